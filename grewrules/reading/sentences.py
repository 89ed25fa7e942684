"""Sentences and words as Python objects, built only for what is reported."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import normalize

from grewrules.reading.blocks import COLUMNS, TextBlock
from grewrules.reading.features import (
    ANCHOR_FORM,
    FIELD_FEATURES,
    columns_holding,
    conllu_name,
    items_of,
)

if TYPE_CHECKING:
    from conllu import TokenList


class Word(NamedTuple):
    """The ten fields of a line, in NFC and with `_` for none, and the line's number."""

    id: str
    form: str
    lemma: str
    upos: str
    xpos: str
    feats: str
    head: str
    deprel: str
    deps: str
    misc: str
    line: int

    def get(self, name: str) -> str | None:
        """A feature by the name that a request gives it: `lemma`, `Gender`, `Gender__lex`."""
        if name in FIELD_FEATURES:
            field: str = getattr(self, name)
            return field if field != "_" or name == "form" else None
        written = conllu_name(name)
        for column in columns_holding(name):
            if value := items_of(self.feats if column == "FEATS" else self.misc).get(written):
                return value
        return None


def word_of(text: str, line: int, columns: tuple[str, ...]) -> Word:
    fields = normalize("NFC", text).split("\t")
    if columns != COLUMNS:
        named = dict(zip(columns, fields, strict=False))
        fields = [named.get(name, "_") for name in COLUMNS]
    if " " in text or "" in fields:
        fields = [field.strip(" ") or "_" for field in fields]
    return Word._make([*fields, line])


class Sentence:
    """A sentence's lines, without their line ends, and where they start."""

    def __init__(self, file: str, line: int, text: str, columns: tuple[str, ...] = COLUMNS) -> None:
        self.file, self.line, self.text, self.columns = file, line, text, columns

    def __repr__(self) -> str:
        return f"<Sentence {self.sent_id!r} at {self.file}:{self.line}>"

    def __reduce__(self) -> tuple[type[Sentence], tuple[str, int, str, tuple[str, ...]]]:
        return Sentence, (self.file, self.line, self.text, self.columns)

    @cached_property
    def sent_id(self) -> str | None:
        return self.meta("sent_id")

    @property
    def last_line(self) -> int:
        return self.line + self.text.count("\n")

    def meta(self, key: str) -> str | None:
        """The value of the first comment `# key = value`."""
        data = self.text.encode()
        return comment_values(key, data, [(0, len(data))])[0]

    def word_at(self, line: int) -> Word:
        """The word, token or empty node on a line of the file."""
        return word_of(self._lines[line - self.line], line, self.columns)

    @property
    def anchor(self) -> Word:
        """Grew's node 0, on which the root depends."""
        return Word._make(["0", ANCHOR_FORM, *"_" * 8, self.line])

    @cached_property
    def rows(self) -> list[Word]:
        """Words, multiword tokens and empty nodes: every line that has all its columns."""
        tabs = len(self.columns) - 1
        return [
            self.word_at(line)
            for line, text in enumerate(self._lines, self.line)
            if text.count("\t") == tabs and not text.startswith("#")
        ]

    @cached_property
    def words(self) -> list[Word]:
        """The syntactic words: in a readable sentence, word n is `words[n - 1]`."""
        return [word for word in self.rows if word.id.isdigit()]

    def block(self) -> TextBlock:
        """The sentence as a reader takes it, at its place in its file."""
        return TextBlock(self.file, self.line, f"{self.text}\n".encode(), self.columns)

    def to_conllu(self) -> TokenList:
        """The sentence as the `conllu` library holds it."""
        from conllu import parse

        return parse(self.text, fields=[name.lower() for name in self.columns])[0]

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")


class Problem(NamedTuple):
    """Why a sentence is not sound CoNLL-U, and the line at which that shows."""

    sentence: Sentence
    line: int
    cause: str

    def __str__(self) -> str:
        return f"{self.sentence.file}:{self.line}: {self.cause}"


def comment_values(key: str, data: bytes, spans: Iterable[tuple[int, int]]) -> list[str | None]:
    """In each span of the data, the value of the first comment with this key."""
    search = _comment_pattern(key).search
    found = [search(data, start, end) for start, end in spans]
    return [normalize("NFC", match[1].decode().strip()) if match else None for match in found]


@lru_cache(maxsize=256)
def _comment_pattern(key: str) -> re.Pattern[bytes]:
    if key == "__RAW_META__":
        return re.compile(rb"(?m)^(#[^=\n]*)$")
    return re.compile(rb"(?m)^#(?:[ \t]*|[^=\n]*>)%s[ \t]*=(.*)" % re.escape(key.encode()))
