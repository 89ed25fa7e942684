"""Dictionary-encoded columns, so that Python code runs once per distinct value."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain, count, islice, repeat
from typing import Any, cast
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from grewrules.arrays import Index, Mask, spread, where
from grewrules.memo import Memo


class Values(list[str | None]):
    """A column's distinct texts. Columns taken from it share them, and all that they remember."""

    def __init__(self, texts: Iterable[str | None]) -> None:
        super().__init__(texts)
        self.remembered = Memo()

    def __reduce__(self) -> tuple[type[Values], tuple[list[str | None]]]:
        return Values, (list(self),)


class Column:
    """One text or none per row. `values` are distinct, and code 0 stands for none."""

    __slots__ = ("codes", "values")

    def __init__(self, codes: Index, values: list[str | None]) -> None:
        self.codes, self.values = codes, values if isinstance(values, Values) else Values(values)

    @classmethod
    def of(cls, texts: Iterable[str | None]) -> Column:
        known = defaultdict[str | None, int](count(1).__next__, {None: 0})
        return cls(np.fromiter(map(known.__getitem__, texts), np.intp), Values(known))

    @classmethod
    def constant(cls, text: str | None, rows: int) -> Column:
        return cls.of([text]).take(np.zeros(rows, np.intp))

    @classmethod
    def of_numbers(cls, numbers: Index) -> Column:
        low, high = int(numbers.min(initial=0)), int(numbers.max(initial=0))
        return cls(numbers - low + 1, [None, *map(str, range(low, high + 1))])

    @classmethod
    def joined(cls, columns: Sequence[Column]) -> Column:
        """The rows of several columns, one after another."""
        merged = cls.of(chain.from_iterable(column.values for column in columns))
        offsets = np.cumsum([0, *(len(column.values) for column in columns)])
        parts = [merged.codes[at:][c.codes] for at, c in zip(offsets, columns, strict=False)]
        return cls(np.concatenate(parts), merged.values)

    def __getitem__(self, row: int) -> str | None:
        value: str | None = self.values[self.codes[row]]
        return value

    @property
    def code_of(self) -> dict[str | None, int]:
        return self.values.remembered("codes", lambda: dict(zip(self.values, count())))

    def texts(self) -> list[str | None]:
        return [self.values[code] for code in self.codes.tolist()]

    def fields(self) -> list[str]:
        """The texts as a file has them, with `_` for none."""
        values = self.values
        return [values[code] or "_" for code in self.codes.tolist()]

    def counts(self) -> Counter[str]:
        """How many rows have each text."""
        counts = zip(self.values, np.bincount(self.codes).tolist(), strict=False)
        return Counter({value: count for value, count in counts if value and count})

    def counts_with(self, other: Column) -> Counter[tuple[str, str | None]]:
        """How many rows have each text, or `_`, beside each of the other column's."""
        width = len(other.values)
        cells, counts = np.unique(self.codes * width + other.codes, return_counts=True)
        pairs = [(self.values[c // width] or "_", other.values[c % width]) for c in cells.tolist()]
        return Counter(dict(zip(pairs, counts.tolist(), strict=True)))

    def take(self, rows: Index | Mask) -> Column:
        return Column(self.codes[rows], self.values)

    def map(self, change: Callable[[str], str | None]) -> Column:
        """The column with each text changed. Rows without a text stay so."""
        return Column.of([None, *map(change, cast(list[str], self.values[1:]))]).take(self.codes)

    def test(self, holds: Callable[[str], object]) -> Mask:
        """For each row, whether it has a text for which the test holds."""
        has_few_rows = len(self.codes) < len(self.values)
        texts = self.texts() if has_few_rows else self.values
        results = np.array([text is not None and bool(holds(text)) for text in texts], bool)
        return results if has_few_rows else results[self.codes]

    def overridden(self, rows: Index, other: Column) -> Column:
        """The column with these rows replaced by the rows of `other`."""
        both = Column.joined([self, other])
        codes = both.codes[: len(self.codes)]
        codes[rows] = both.codes[len(self.codes) :]
        return Column(codes, both.values)

    def filled(self, text: str) -> Column:
        """The column with this text in its gaps."""
        return Column.of([text, *self.values[1:]]).take(self.codes)

    def otherwise(self, other: Column) -> Column:
        """The column with its gaps filled from the same rows of another."""
        gaps = where(self.codes == 0)
        return self.overridden(gaps, other.take(gaps))


def encode(data: bytes, starts: Index, ends: Index) -> Column:
    """The slices of UTF-8 `data`, trimmed and in NFC. An empty slice or `_` gives none."""
    texts, places = slices_of(data, starts, ends)
    trimmed = map(str.strip, map(partial(normalize, "NFC"), texts), repeat(" "))
    known = defaultdict[str | None, int](count(1).__next__, {"": 0, "_": 0})
    codes = np.fromiter(map(known.__getitem__, trimmed), np.intp, len(texts))
    return Column(codes[places], [None, *islice(known, 2, None)])


def slices_of(data: bytes, starts: Index, ends: Index) -> tuple[list[str], Index]:
    """Some texts, and each slice's place among them. A slice must lie within one line.

    `data` must go on for eight bytes after the last slice.
    """
    if len(starts) <= _FEW:
        slices = zip(starts.tolist(), ends.tolist(), strict=True)
        return [data[start:end].decode() for start, end in slices], np.arange(len(starts))
    chosen, places = distinct(_fingerprints(data, starts, ends))
    sizes = ends[chosen] - starts[chosen] + 1
    lines = np.frombuffer(data, np.uint8).take(spread(starts[chosen], sizes)[1])
    lines[sizes.cumsum() - 1] = ord("\n")
    return lines[:-1].tobytes().decode().split("\n"), places


def kinds(*codes: NDArray[Any]) -> tuple[Index, Index]:
    """One row for each distinct combination of numbers, and each row's place in that list."""
    keys = codes[0].astype(np.int64)
    for more in codes[1:]:
        keys *= _SCRAMBLE.view(np.int64)
        keys += more
    return distinct(keys.view(np.uint64))


def distinct(keys: NDArray[np.uint64]) -> tuple[Index, Index]:
    """One row for each distinct key, and each row's key as a place in that list.

    A scatter into a table settles most rows, which makes this several times faster than a sort.
    """
    if len(keys) <= _FEW_KEYS:
        listed = keys.tolist()
        row_of = dict(zip(listed, count()))
        numbers = map(dict(zip(row_of, count())).__getitem__, listed)
        return np.fromiter(row_of.values(), np.intp), np.fromiter(numbers, np.intp)
    rows = np.arange(len(keys))
    if (highest := int(keys.max())) < 2 * len(keys):
        table, slots = np.full(highest + 1, -1), keys.view(np.int64)
        table[slots] = rows
        return table[table >= 0], ((table >= 0).cumsum() - 1)[slots]
    bits = min(len(keys).bit_length(), 20)
    slots = ((keys * _SCRAMBLE) >> np.uint64(64 - bits)).view(np.int64)
    table = np.empty(1 << bits, np.intp)
    table[slots] = rows
    twins = table[slots]
    if len(crowded := where(keys[twins] != keys)):
        chosen, places = distinct(_mixed(keys[crowded]))
        twins[crowded] = crowded[chosen][places]
    chosen = where(twins == rows)
    rows[chosen] = np.arange(len(chosen))
    return chosen, rows[twins]


# Up to this many slices or keys, a Python loop is quicker than a round of array operations.
_FEW, _FEW_KEYS = 150, 60
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)
_FIRST_BYTES = np.array([(1 << 8 * n) - 1 for n in range(9)], np.uint64)


def _fingerprints(data: bytes, starts: Index, ends: Index) -> NDArray[np.uint64]:
    """A 64-bit key per slice: its bytes if there are at most eight, else a hash of them."""
    eights = np.ndarray(len(data) - 7, np.dtype("<u8"), data, strides=(1,))
    lengths = ends - starts
    keys: NDArray[np.uint64] = eights[starts] & _FIRST_BYTES[np.minimum(lengths, 8)]
    rows = where(lengths > 8)
    at, last = starts[rows], ends[rows] - 8
    state = _mixed(keys[rows]) + lengths[rows].astype(np.uint64)
    while len(rows) > _FEW:
        at += 8
        state = _mixed(_mixed(state) ^ eights[np.minimum(at, last)])
        going = where(at < last)
        if len(going) < len(rows):
            keys[rows] = state
            rows, at, last, state = rows[going], at[going], last[going], state[going]
    known: dict[bytes, int] = {}
    longest = zip(starts[rows].tolist(), ends[rows].tolist(), strict=True)
    numbers = [known.setdefault(data[start:end], len(known)) for start, end in longest]
    # No UTF-8 text holds the byte FF, so these keys cannot be a short slice's.
    keys[rows] = ~np.array(numbers, np.uint64)
    return keys


def _mixed(keys: NDArray[np.uint64]) -> NDArray[np.uint64]:
    keys = keys * _SCRAMBLE
    keys ^= keys >> _HALF
    return keys
