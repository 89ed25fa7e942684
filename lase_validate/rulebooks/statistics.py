"""The word statistics beside a ruleset: sorted lines of counts, parsed only as they are needed.

A line is a table's name, a key, and then labels with their counts, all separated by tabs.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from hashlib import blake2b, sha256
from io import BytesIO
from itertools import count, repeat
from pathlib import Path
from threading import Lock
from typing import TypeAlias

import numpy as np

from grewrules.columns import Index, distinct, spread

FORMAT = 2
_TITLE = b"# Word statistics, written by `lase-validate learn`.\n"
_HEADING = f"# format = {FORMAT}\n".encode() + _TITLE
_LINE = re.compile(r"[^\t\n]*\t([^\t\n]*)\t(.*)\n")
_BYTES_PER_LANDMARK = 4096
# Once a key has been sought for every so many bytes of a table, reading it whole is quicker.
_BYTES_PER_SEARCH = 70

Counts: TypeAlias = Mapping[str, int]


def statistics_path(ruleset: Path) -> Path:
    return ruleset.with_name(f"{ruleset.stem}.words.tsv")


def is_statistics(data: bytes) -> bool:
    first, _, rest = data[:200].replace(b"\r\n", b"\n").partition(b"\n")
    return first.startswith(b"# format = ") and rest.startswith(_TITLE)


def line_of(table: str, key: str, counts: Counts) -> str:
    return "\t".join([table, key, *(f"{label}\t{counts[label]}" for label in sorted(counts))])


def short_names(all_tags: Iterable[str]) -> dict[str, str]:
    """Tags are long and recur in most lines. Their names do not depend on the other tags."""
    names: dict[str, str] = {}
    for tags in sorted(all_tags):
        digest, length = blake2b(tags.encode(), digest_size=8).hexdigest(), 5
        while digest[:length] in names:
            length += 1
        names[digest[:length]] = tags
    return {tags: name for name, tags in names.items()}


class WordStatistics:
    """Raises `ValueError`, whose text goes after "the word statistics", if they are unreadable."""

    def __init__(self, data: bytes = _HEADING) -> None:
        # Git on Windows changes line ends, and that must not change the hash.
        self.data = data.replace(b"\r\n", b"\n") if b"\r" in data else data
        version = self.data[:30].partition(b"\n")[0].removeprefix(b"# format = ")
        self.format = int(version) if version.isdigit() else FORMAT
        if self.format > FORMAT:
            raise ValueError(f"are in format {self.format}, which needs a newer lase-validate")
        self.labels = Labels()
        self._tables: dict[str, Table] = {}

    def __reduce__(self) -> tuple[type[WordStatistics], tuple[bytes]]:
        return WordStatistics, (self.data,)

    @classmethod
    def of(cls, lines: Iterable[str]) -> WordStatistics:
        data = BytesIO()
        data.write(_HEADING)
        # Texts sort as their UTF-8 does.
        data.writelines(f"{line}\n".encode() for line in sorted(lines))
        return cls(data.getvalue())

    @cached_property
    def sha256(self) -> str:
        return sha256(self.data).hexdigest()

    def table(self, name: str) -> Table:
        """It is empty if the file lacks it."""
        if name not in self._tables:
            start, end = (self._first_line_from(f"{name}{mark}".encode()) for mark in "\t\n")
            self._tables.setdefault(name, Table(name, self.data, start, end, self.labels))
        return self._tables[name]

    def _first_line_from(self, opening: bytes) -> int:
        data = self.data

        def line_at(offset: int) -> bytes:
            start = data.rfind(b"\n", 0, offset) + 1
            return data[start : start + len(opening)]

        return bisect_left(range(len(data)), opening, min(len(_HEADING), len(data)), key=line_at)


class Labels(dict[str, int]):
    """Numbers labels as they are met. Many threads may look them up at once."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self._lock = Lock()

    def __missing__(self, label: str) -> int:
        with self._lock:
            if label not in self:
                self.texts.append(label)
                self[label] = len(self.texts) - 1
        return self[label]


class Table:
    """The few lines that a sentence needs are sought one by one. A long job reads them all."""

    def __init__(self, name: str, data: bytes, start: int, end: int, labels: Labels) -> None:
        self.name, self.labels = name, labels
        self._data, self._start, self._end, self._asked = data, start, end, 0

    def __bool__(self) -> bool:
        return self._start < self._end

    def __iter__(self) -> Iterator[tuple[str, dict[str, int]]]:
        return ((key, _counts(entries)) for key, entries in self._keys_and_entries())

    def counts(self, key: str) -> dict[str, int]:
        return _counts(self._entries(key))

    def rows(self, keys: Sequence[str]) -> tuple[Rows, Index]:
        """Some rows, and each key's row among them. That of a key with no line is empty."""
        self._asked += len(keys)
        if self._asked * _BYTES_PER_SEARCH < self._end - self._start:
            return Rows(list(map(self._entries, keys)), self.labels), np.arange(len(keys))
        rows, places = self._whole
        return rows, np.fromiter(map(places.get, keys, repeat(len(places))), np.intp, len(keys))

    @cached_property
    def _whole(self) -> tuple[Rows, dict[str, int]]:
        lines = dict(self._keys_and_entries())
        return Rows([*lines.values(), ""], self.labels), dict(zip(lines, count()))

    def _keys_and_entries(self) -> list[tuple[str, str]]:
        return _LINE.findall(self._data[self._start : self._end].decode())

    def _entries(self, key: str) -> str:
        """All that follows the key on its line."""
        opening, (lines, offsets) = f"\n{self.name}\t{key}\t".encode(), self._landmarks
        place = bisect_left(lines, opening)
        at = self._data.find(opening, offsets[max(place - 1, 0)], offsets[place] + len(opening))
        if at < 0:
            return ""
        return self._data[at + len(opening) : self._data.find(b"\n", at + 1)].decode()

    @cached_property
    def _landmarks(self) -> tuple[list[bytes], list[int]]:
        """A line here and there, from the line end before it. The last offset ends the table."""
        data, spots = self._data, range(self._start, self._end, _BYTES_PER_LANDMARK)
        offsets = [data.rfind(b"\n", 0, spot) for spot in spots]
        return [data[at : data.find(b"\n", at + 1)] for at in offsets], [*offsets, self._end]


def _counts(entries: str) -> dict[str, int]:
    fields = entries.split("\t")
    return dict(zip(fields[::2], map(int, fields[1::2]), strict=False))


class Rows:
    """Lines of a table, one after another. An *entry* is one label with its count."""

    def __init__(self, lines: Sequence[str], labels: Labels) -> None:
        tabs = np.fromiter(map(str.count, lines, repeat("\t")), np.intp, len(lines))
        self.sizes: Index = (tabs + 1) // 2
        self.starts: Index = self.sizes.cumsum() - self.sizes
        self.keys = np.arange(len(lines)).repeat(self.sizes)
        fields, size = "\t".join(filter(None, lines)).split("\t"), len(self.keys)
        self.labels = np.fromiter(map(labels.__getitem__, fields[::2]), np.intp, size)
        self.counts = np.fromiter(map(int, fields[1::2]), np.intp, size)
        self.totals = np.bincount(self.keys, self.counts, len(lines)).astype(np.intp)

    def entries(self, keys: Index) -> tuple[Index, Index]:
        """All entries of these keys, as (place in `keys`, entry)."""
        return spread(self.starts[keys], self.sizes[keys])

    def commonest(self, keys: Index, most: int) -> tuple[Index, Index]:
        """As `entries`, for the few with the highest counts. Of equals, the earlier is taken."""
        asked, found = spread(self.starts[keys], np.minimum(self.sizes[keys], most))
        return asked, self._by_count[found]

    def count(self, keys: Index, labels: Index) -> Index:
        """A label of -1 is one that the table lacks."""
        if not len(self.keys):
            return np.zeros(len(keys), np.intp)
        order, cells = self._by_cell
        wanted = keys << 32 | labels
        chosen, places = distinct(wanted.view(np.uint64))
        found = np.minimum(cells.searchsorted(wanted[chosen]), len(cells) - 1)
        return np.where(cells[found] == wanted[chosen], self.counts[order[found]], 0)[places]

    @cached_property
    def _by_count(self) -> Index:
        return np.lexsort((-self.counts, self.keys))

    @cached_property
    def _by_cell(self) -> tuple[Index, Index]:
        cells = self.keys << 32 | self.labels
        order = cells.argsort(kind="stable")
        return order, cells[order]
