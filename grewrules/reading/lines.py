"""The lines and fields of some blocks, found with array operations on their bytes."""

from bisect import bisect_right
from codecs import BOM_UTF8, utf_8_decode
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from grewrules.arrays import Index, where
from grewrules.errors import InputError
from grewrules.reading.blocks import TextBlock
from grewrules.reading.columns import Column, encode

_TAB, _NEWLINE, _SPACE, _HASH = b"\t\n #"
_ALL = slice(None)
_DECODED_AT_ONCE = 64_000
_GAP = b"\n" * 8


class Lines:
    """Blocks with the same columns, laid end to end. A *row* is a line with every column."""

    def __init__(self, blocks: Sequence[TextBlock]) -> None:
        self.blocks, self.names = blocks, blocks[0].columns
        for block in blocks:
            _require_utf8(block)
        texts = [p.data.replace(b"\r\n", b"\n") if b"\r" in p.data else p.data for p in blocks]
        if not self._scan(texts):
            self._scan([_trimmed(text) for text in texts])
        self.rows = where((self.widths == len(self.names)) & ~self.comment & ~self.blank)
        self._before_row = self._before_line[self.rows]
        # For each block, what turns the place of a line here into its number in the file.
        self.shifts: Index = np.array([p.line for p in blocks]) - self.block_starts
        self._columns: dict[str, Column] = {}

    def _scan(self, texts: list[bytes]) -> bool:
        """Find the lines, and say whether they are free of stray white space and marks."""
        self.data = _GAP.join([b"", *texts, b""])
        self.bytes = np.frombuffer(self.data, np.uint8)
        self._breaks = where(self.bytes <= _NEWLINE)
        kinds = self.bytes.take(self._breaks)
        if kinds.min() < _TAB:
            self._breaks, kinds = self._breaks[kinds >= _TAB], kinds[kinds >= _TAB]
        newlines = where(kinds == _NEWLINE)
        self._before_line, self.widths = newlines[:-1], newlines[1:] - newlines[:-1]
        edges = self._breaks[newlines]
        self.starts, self.ends = edges[:-1] + 1, edges[1:]
        offsets = list(accumulate((len(t) + len(_GAP) for t in texts[:-1]), initial=len(_GAP)))
        self.block_starts: list[int] = self.starts.searchsorted(offsets).tolist()
        first, last = self.bytes[self.starts], self.bytes[self.ends - 1]
        self.blank, self.comment = first == _NEWLINE, first == _HASH
        untidy = (first <= _SPACE) | (first == BOM_UTF8[0]) | ((last <= _SPACE) & ~self.comment)
        return not (untidy & ~self.blank).any()

    def bounds(self, name: str, rows: Index | slice = _ALL) -> tuple[Index, Index]:
        """Where each row's field starts and ends in `data`. A column that is lacking is empty."""
        if name not in self.names:
            return self.ends[self.rows[rows]], self.ends[self.rows[rows]]
        before = self._before_row[rows] + self.names.index(name)
        return self._breaks[before] + 1, self._breaks[1:][before]

    def fields_of(self, name: str, rows: Index) -> Column:
        """One field of some rows. Row -1 has none."""
        starts, ends = self.bounds(name, rows)
        return encode(self.data, starts, np.where(rows < 0, starts, ends))

    def column(self, name: str) -> Column:
        """One field of each row, and then one more that is absent, which row -1 reaches."""
        if name not in self._columns:
            column = encode(self.data, *self.bounds(name))
            self._columns[name] = Column(np.append(column.codes, 0), column.values)
        return self._columns[name]

    def text(self, first: int, last: int) -> str:
        return self.data[self.starts[first] : self.ends[last]].decode()

    def place(self, line: int) -> tuple[str, int]:
        """The file of a line, and its number there."""
        index = bisect_right(self.block_starts, line) - 1
        return self.blocks[index].file, int(line + self.shifts[index])


def _require_utf8(block: TextBlock) -> None:
    """Piece by piece, since one letter outside ASCII slows the decoding of all that follows it."""
    data, start = memoryview(block.data), 0
    try:
        while start < len(data):
            end = start + _DECODED_AT_ONCE
            start += utf_8_decode(data[start:end], None, end >= len(data))[1]
        fault = block.data.find(b"\0")
    except UnicodeDecodeError as error:
        fault = start + error.start
    if fault >= 0:
        raise InputError(f"{block.place(fault)}: this is not UTF-8 text. Save the file as UTF-8.")


def _trimmed(text: bytes) -> bytes:
    """A line that `_scan` finds tidy must stay as it is, or its text would depend on the chunk."""
    lines = [line.lstrip().removeprefix(BOM_UTF8).lstrip() for line in text.split(b"\n")]
    return b"\n".join([line if line[:1] == b"#" else line.rstrip() for line in lines])
