"""What someone types into a sentence's table, as edits that leave it sound CoNLL-U."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from unicodedata import normalize

from grewrules import Sentence, UserError, Word
from grewrules.files import COLUMNS, did_you_mean
from grewrules.names import items_of
from lase_validate.checking.findings import Fix

EDITABLE = COLUMNS[1:]
_WITH_SPACES = ("FORM", "LEMMA", "MISC")
_ENDS_A_FIELD = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ud800-\udfff]")
_NAME = re.compile(r"[^\s=|]+")
_DEPS = re.compile(r"[0-9]+(\.[0-9]+)?:[^|]+")


class Cell(NamedTuple):
    """A new `value` for a whole `column` of the word with this id, or for one `item` in it."""

    word: str
    column: str
    value: str
    item: str = ""


def fix_of(sentence: Sentence, cells: Iterable[Cell]) -> Fix | None:
    """All the cells as one fix, if any differs. Raises `UserError` for one that will not do."""
    words = {word.id: word for word in sentence.rows}
    edits: list[Fix] = []
    for cell in cells:
        if cell.word not in words:
            raise UserError(f"the sentence has no word {cell.word}.")
        if cell.column not in EDITABLE or cell.column not in sentence.columns:
            hint = did_you_mean(cell.column, sentence.columns)
            raise UserError(f"{cell.column} is no column that can be edited here.{hint}")
        edits += _edits(words[cell.word], cell._replace(value=_cleaned(cell)))
    return edits[0]._replace(also=tuple(edits[1:])) if edits else None


def _cleaned(cell: Cell) -> str:
    value, where = normalize("NFC", cell.value.strip(" ")), f"{cell.column} of word {cell.word}"
    if _ENDS_A_FIELD.search(value + cell.item):
        raise UserError(f"{where} cannot hold a tab, a line break or a control character.")
    if cell.column not in _WITH_SPACES and re.search(r"\s", value):
        raise UserError(f"{where} cannot hold a space.")
    if cell.column == "FORM" and not value:
        raise UserError(f"{where} cannot be empty.")
    if cell.column == "HEAD" and not re.fullmatch("0|[1-9][0-9]{0,5}|_?", value):
        raise UserError(f"{where} must be a word's number, or 0 for the root.")
    is_edges = value in ("", "_") or all(map(_DEPS.fullmatch, value.split("|")))
    if cell.column == "DEPS" and not is_edges:
        raise UserError(f"{where} must be like 2:nsubj|4:nsubj.")
    is_item = cell.column in ("FEATS", "MISC") and _NAME.fullmatch(cell.item) and "|" not in value
    if cell.item and not is_item:
        raise UserError(f"{where} cannot hold {cell.item}={value}.")
    return value or "_"


def _edits(word: Word, cell: Cell) -> Iterator[Fix]:
    old, value = str(word[COLUMNS.index(cell.column)]), cell.value
    if cell.item:
        if items_of(old).get(cell.item, "_") != value:
            yield Fix(word.line, cell.item, None if value == "_" else value, cell.column)
    elif cell.column == "FEATS" and value != old:
        # Feature by feature, so that each goes where UD's order puts it.
        before, after = items_of(old), _features(cell)
        for name in {**before, **after}:
            if before.get(name) != after.get(name):
                yield Fix(word.line, name, after.get(name), "FEATS")
    elif value != old:
        yield Fix(word.line, cell.column, value)


def _features(cell: Cell) -> dict[str, str]:
    features: dict[str, str] = {}
    for item in filter(None, cell.value.split("|") if cell.value != "_" else ()):
        name, _, value = item.partition("=")
        if not name or not value or "=" in value or name in COLUMNS:
            raise UserError(f"FEATS of word {cell.word}: write '{item}' like Gender=Fem.")
        if name in features:
            raise UserError(f"FEATS of word {cell.word} has {name} twice.")
        features[name] = value
    return features
