"""An expert's answers to "must these two words agree?", as a table of tab-separated values."""

import csv
import io
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TypeAlias
from unicodedata import normalize

from grewrules import MistakesError
from grewrules.files import did_you_mean, read_text, too_new
from grewrules.names import registered_features
from lase_validate.rulebooks.trees import Triple
from lase_validate.schemes import UNIVERSAL_TAGS, is_feature_name
from lase_validate.wording import listed

FORMAT = 1
COLUMNS = ("feature", *Triple._fields, "label")
ALMOST_ALWAYS, NEED_NOT = "almost-always", "need-not"
ANSWERS = ALMOST_ALWAYS, "sometimes", NEED_NOT
# `_` stands for a word that has none.
_TAGS = (*sorted(UNIVERSAL_TAGS), "_")

Labels: TypeAlias = Mapping[tuple[str, Triple], str]


def read_labels(path: str | os.PathLike[str]) -> Labels:
    """The answer for each feature and triple. A row with no label is an unanswered question."""
    rows = _rows(read_text(Path(path)), str(path))
    places = _header(rows, str(path))
    labels: dict[tuple[str, Triple], str] = {}
    lines: dict[tuple[str, Triple], int] = {}
    mistakes = []
    for line, cells in rows:
        values = [cells[place] if place < len(cells) else "" for place in places]
        feature, relation, head, dependent, written = values
        triple = Triple(relation.lower(), head.upper(), dependent.upper())
        question = feature[:1].upper() + feature[1:], triple
        answer = re.sub(r"[\s_]+", "-", written.lower())
        if empty := [repr(name) for n, name in enumerate(COLUMNS[:-1]) if not values[n]]:
            cause = f"there is nothing under {listed(empty)}. Separate the columns with tabs."
        elif not answer:
            continue
        elif typo := _typo(*question):
            cause = typo
        elif answer not in ANSWERS:
            guess = did_you_mean(answer, ANSWERS)
            cause = f"the label is {written!r}, but must be {listed(ANSWERS, 'or')}.{guess}"
        elif labels.setdefault(question, answer) != answer:
            cause = f"line {lines[question]} has the same question, labelled {labels[question]}."
        else:
            lines.setdefault(question, line)
            continue
        mistakes.append(f"{path}:{line}: {cause}")
    if mistakes or not labels:
        raise MistakesError(mistakes or [f"{path}: no row has a label."])
    return labels


def _typo(feature: str, triple: Triple) -> str:
    """A misspelt row would be scored as a question of its own."""
    for tag in (triple.head, triple.dependent):
        if tag not in _TAGS and (guess := did_you_mean(tag, _TAGS)):
            return f"{tag!r} is not a part of speech.{guess}"
    known = registered_features()
    is_name = is_feature_name(feature)
    if feature not in known and (not is_name or feature.lower() in map(str.lower, known)):
        return f"{feature!r} is not the name of a feature.{did_you_mean(feature, known)}"
    return ""


def _rows(text: str, name: str) -> Iterator[tuple[int, list[str]]]:
    """The line and cells of each row that is neither empty nor a comment."""
    # A spreadsheet saves with commas or semicolons unless it is told otherwise.
    header = re.search(r'(?i)\brelation"? *([\t,;]) *"?head\b', text)
    reader = csv.reader(io.StringIO(text), delimiter=header[1] if header else "\t", strict=True)
    line = 1
    try:
        for row in reader:
            # A spreadsheet keeps a cell such as `=x` as text by putting an apostrophe before it.
            cells = [normalize("NFKC", cell).strip().removeprefix("'") for cell in row]
            if any(cells) and cells[0].startswith("#"):
                _require_format(cells[0], f"{name}:{line}")
            elif any(cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise MistakesError([f"{name}:{line}: this row cannot be read: {error}."]) from None


def _require_format(comment: str, place: str) -> None:
    found = re.fullmatch(r"#\s*format\s*=\s*(.*)", comment)
    if found and found[1] != str(FORMAT):
        raise MistakesError([f"{place}: {too_new('file', found[1], FORMAT)}"])


def _header(rows: Iterator[tuple[int, list[str]]], name: str) -> list[int]:
    """Where each of `COLUMNS` is. Titles, which fill a single cell, may stand above the header."""
    line, names = next(((n, cells) for n, cells in rows if any(cells[1:])), (1, []))
    names = [cell.lower() for cell in names]
    if any(names.count(column) != 1 for column in COLUMNS):
        cause = f"the header must name the columns {listed(COLUMNS)} once each, separated by tabs."
        raise MistakesError([f"{name}:{line}: {cause}"])
    return [names.index(column) for column in COLUMNS]
