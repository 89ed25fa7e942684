"""Keeping many sentences at hand without keeping them in memory."""

from __future__ import annotations

import os
from functools import cached_property
from typing import IO, NamedTuple
from weakref import finalize

from grewrules.files import TextBlock

_MOST_IN_MEMORY = 8_000_000


class Spool:
    """Holds the sentences' bytes, in a temporary file once they are many."""

    def put(self, single: TextBlock) -> Spooled:
        file, line, data, columns = single
        start = self._stream.seek(0, os.SEEK_END)
        self._stream.write(data)
        lines = data.count(b"\n") + 1
        return Spooled(file, line, lines, columns, hash((columns, data)), self, start, len(data))

    def read(self, start: int, size: int) -> bytes:
        self._stream.seek(start)
        return self._stream.read(size)

    @cached_property
    def _stream(self) -> IO[bytes]:
        from tempfile import SpooledTemporaryFile

        stream = SpooledTemporaryFile(_MOST_IN_MEMORY)  # noqa: SIM115
        finalize(self, stream.close)
        return stream


class Spooled(NamedTuple):
    """A sentence's place in its file and in a spool. Equal sentences have the same `digest`."""

    file: str
    line: int
    lines: int
    columns: tuple[str, ...]
    digest: int
    spool: Spool
    start: int
    size: int

    def block(self) -> TextBlock:
        return TextBlock(self.file, self.line, self.spool.read(self.start, self.size), self.columns)
