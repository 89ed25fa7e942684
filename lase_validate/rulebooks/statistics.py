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
from pathlib import Path
from threading import Lock
from typing import TypeAlias
from unicodedata import normalize

import numpy as np

from grewrules.columns import Column, Index, kinds, slices_of, spread, where
from lase_validate.rulebooks.hashing import Finder, hashes_of_keys, hashes_of_slices

FORMAT = 2
_TITLE = b"# Word statistics, written by `lase-validate learn`.\n"
_HEADING = f"# format = {FORMAT}\n".encode() + _TITLE
_LINE = re.compile(r"[^\t\n]*\t([^\t\n]*)\t(.*)\n")
_BYTES_PER_LANDMARK = 4096
# Once a key has been sought for every so many bytes of a table, reading it whole is quicker.
_BYTES_PER_SEARCH = 300

Counts: TypeAlias = Mapping[str, int]


def statistics_path(ruleset: Path) -> Path:
    return ruleset.with_name(f"{ruleset.stem}.words.tsv")


def is_statistics(data: bytes) -> bool:
    first, _, rest = as_written(data[:200]).partition(b"\n")
    return first.startswith(b"# format = ") and rest.startswith(_TITLE)


def as_written(data: bytes) -> bytes:
    """Without what an editor adds in saving. Only the hash can tell whether that was all."""
    lines = normalize("NFC", data.decode("utf-8-sig", "replace")).encode().splitlines()
    return b"".join(row + b"\n" for row in map(bytes.rstrip, lines) if row)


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
        data.writelines(line + b"\n" for line in sorted(map(str.encode, lines)))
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
        lines = _LINE.findall(self._data[self._start : self._end].decode())
        return ((key, _counts(entries)) for key, entries in lines)

    def counts(self, key: str) -> dict[str, int]:
        return _counts(self._entries(key))

    def rows(self, key: Sequence[Column]) -> tuple[Rows, Index]:
        """Some rows, and that of each key, whose parts are in these columns. It may be empty."""
        if self._asked * _BYTES_PER_SEARCH < self._end - self._start:
            keys, places = keys_of(key)
            self._asked += len(keys)
            if self._asked * _BYTES_PER_SEARCH < self._end - self._start:
                return Rows.of(list(map(self._entries, keys)), self.labels), places
        rows, lines = self._whole
        return rows, lines.places(hashes_of_keys(key))

    @cached_property
    def _whole(self) -> tuple[Rows, Finder]:
        data = self._data[self._start : self._end] + bytes(8)
        codes = np.frombuffer(data, np.uint8)
        ends = where((codes == ord("\t")) | (codes == ord("\n")))
        lasts = where(codes[ends] == ord("\n"))
        firsts = np.append(-1, lasts)[:-1] + 1
        sizes = (lasts - firsts - 1) // 2
        owners, places = spread(np.zeros_like(sizes), sizes)
        at = firsts[owners] + 1 + 2 * places
        labels, counts = (
            np.array(list(map(number, texts)), np.intp)[found]
            for number, fields in ((self.labels.__getitem__, at), (int, at + 1))
            for texts, found in [slices_of(data, ends[fields] + 1, ends[fields + 1])]
        )
        keys, _ = hashes_of_slices(codes, ends[firsts] + 1, ends[firsts + 1])
        return Rows(np.append(sizes, 0), labels, counts), Finder(keys)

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

    def __init__(self, sizes: Index, labels: Index, counts: Index) -> None:
        self.sizes, self.labels, self.counts = sizes, labels, counts
        self.starts: Index = sizes.cumsum() - sizes
        self.keys = np.arange(len(sizes)).repeat(sizes)
        self.totals = np.bincount(self.keys, counts, len(sizes)).astype(np.intp)

    @classmethod
    def of(cls, lines: Sequence[str], labels: Labels) -> Rows:
        """From all that follows the key on each line."""
        sizes = np.array([(line.count("\t") + 1) // 2 for line in lines], np.intp)
        fields = "\t".join([*filter(None, lines), ""]).split("\t")
        numbers = np.fromiter(map(labels.__getitem__, fields[:-1:2]), np.intp)
        return cls(sizes, numbers, np.fromiter(map(int, fields[1::2]), np.intp))

    def entries(self, keys: Index) -> tuple[Index, Index]:
        """All entries of these keys, as (place in `keys`, entry)."""
        return spread(self.starts[keys], self.sizes[keys])

    def commonest(self, keys: Index, most: int) -> tuple[Index, Index]:
        """As `entries`, for the few with the highest counts. Of equals, the earlier is taken."""
        asked, found = spread(self.starts[keys], np.minimum(self.sizes[keys], most))
        return asked, self._by_count[found]

    def count(self, keys: Index, labels: Index) -> Index:
        """A label of -1 is one that the table lacks."""
        cells, counts = self._cells
        return counts[cells.places((keys << 32 | labels).view(np.uint64))]

    @cached_property
    def _by_count(self) -> Index:
        return np.lexsort((-self.counts, self.keys))

    @cached_property
    def _cells(self) -> tuple[Finder, Index]:
        return Finder((self.keys << 32 | self.labels).view(np.uint64)), np.append(self.counts, 0)


def keys_of(columns: Sequence[Column]) -> tuple[list[str], Index]:
    """The distinct keys that these parts make, and each row's place among them."""
    chosen, places = kinds(*(column.codes for column in columns))
    fields = [column.take(chosen).fields() for column in columns]
    return list(map(" ".join, zip(*fields, strict=True))), places
