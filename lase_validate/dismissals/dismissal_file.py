"""The file of dismissals: one JSON object a line, sorted, with no heading for git to trip on."""

import json
import os
import re
from codecs import BOM_UTF8
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from pathlib import Path
from sys import intern
from typing import Any, NamedTuple
from unicodedata import normalize

from grewrules import InputError, MistakesError
from grewrules.files import did_you_mean, too_new
from lase_validate.files import portable_path, read_if_there, write_atomically
from lase_validate.layout import OWN_FOLDER

FORMAT = 2
FILE_NAME = f"{OWN_FOLDER}/dismissed.jsonl"
_KEY = re.compile(rb'"key"\s*:\s*"([^"]*)"')


class Dismissal(NamedTuple):
    """`file` is named from the dismissals' home. `text` holds the sentence's forms.

    `key` is a digest of the flagged `words` with their annotation, and of the feature or the
    hand-written rule. If `sent_id` did not tell the sentence from the others in its file, it was
    number `copy` among the `copies` that also have the same text. `beside` names the other
    annotators' folders, with `/` between them. In `format` 1, one dismissal stood for all the
    learned rules that flagged its words.
    """

    format: int
    file: str
    sent_id: str
    words: str
    feature: str
    rule: str
    who: str
    when: str
    why: str
    copy: int
    copies: int
    beside: str
    key: str
    text: str


_BLANK = Dismissal(1, "", "", "", "", "", "", "", "", 0, 0, "", "", "")._asdict()
_FROM_SENTENCE = ("sent_id", "words", "text")
_NEEDED = ("file", "words", "key", "text")


class Entry(NamedTuple):
    """A dismissal, and the folder from which it names its file."""

    home: Path
    dismissal: Dismissal

    @property
    def path(self) -> Path:
        return _path_from(self.home, self.dismissal.file)


def parse_dismissals(data: bytes, path: Path) -> list[Dismissal]:
    dismissals, mistakes = [], []
    try:
        for number, line in enumerate(data.removeprefix(BOM_UTF8).splitlines(), 1):
            try:
                dismissals += [_dismissal(line.decode())] if line.strip() else []
            except MistakesError as error:
                mistakes += [f"{portable_path(path)}:{number}: {cause}" for cause in error.mistakes]
    except UnicodeDecodeError:
        raise InputError(f"{portable_path(path)} is not UTF-8 text. Save it as UTF-8.") from None
    if mistakes:
        raise MistakesError(mistakes)
    return dismissals


def update_file(path: Path, added: Iterable[Dismissal], removed: Collection[Dismissal]) -> None:
    """Works on the file as it is now, and leaves its other lines as they are."""
    keys = {dismissal.key.encode(errors="replace") for dismissal in removed}

    def stays(line: bytes) -> bool:
        is_suspect = keys and not keys.isdisjoint(_KEY.findall(line))
        return not (is_suspect and _dismissal(line.decode()) in removed)

    def lines() -> Iterator[bytes]:
        old = map(bytes.strip, (read_if_there(path) or b"").removeprefix(BOM_UTF8).splitlines())
        every = dict.fromkeys([*filter(stays, filter(None, old)), *map(_line, added)])
        yield b"\n".join([*sorted(every), b""])

    write_atomically(path, lines())


@cache
def _path_from(home: Path, file: str) -> Path:
    return Path(os.path.normpath(home / file))


def _line(dismissal: Dismissal) -> bytes:
    filled = {key: value for key, value in dismissal._asdict().items() if value or key in _NEEDED}
    return json.dumps(filled, ensure_ascii=False).encode(errors="backslashreplace")


def _dismissal(line: str) -> Dismissal:
    if line.startswith(("<<<<<<<", "=======", ">>>>>>>", "|||||||")):
        cure = "Delete the marks, and keep the lines of both sides that neither took back."
        raise MistakesError([f"this marks a merge conflict. {cure}"])
    try:
        entry = json.loads(line)
    except (ValueError, RecursionError):
        entry = None
    if not isinstance(entry, dict):
        raise MistakesError(["this is not a dismissal, which is one JSON object on one line."])
    if mistakes := list(_mistakes(entry)):
        raise MistakesError(mistakes)
    entry |= {key: normalize("NFC", entry[key]) for key in _FROM_SENTENCE if key in entry}
    # Most values come again in other lines, and are held once.
    return Dismissal._make(intern(v) if type(v) is str else v for v in (_BLANK | entry).values())


def _mistakes(entry: dict[str, Any]) -> Iterator[str]:
    version = entry.get("format", 1)
    if type(version) is not int or version < 1:
        yield "'format' must be a whole number, 1 or more."
        return
    if version > FORMAT:
        yield too_new("dismissal", version, FORMAT)
        return
    for key, value in entry.items():
        if key not in _BLANK:
            yield f"unknown key '{key}'.{did_you_mean(key, _BLANK)}"
        elif type(value) is not type(_BLANK[key]):
            yield f"'{key}' must be {'text in quotes' if _BLANK[key] == '' else 'a whole number'}."
    yield from (f"'{key}' is missing." for key in _NEEDED if key not in entry)
