"""Keeping what comes down a pipe, since learning and dismissals read their input again."""

import io
import os
from collections.abc import Callable
from functools import cache
from typing import IO

from grewrules.files import STDIN, Source

_MOST_IN_MEMORY = 32_000_000


def rereadable(source: Source) -> Source:
    if source.name != STDIN and (source.path is None or os.path.isfile(source.path)):
        return source
    kept = cache(lambda: _kept(source))
    return source._replace(open=lambda: kept()(), path=None)


def _kept(source: Source) -> Callable[[], IO[bytes]]:
    with source.open() as stream:
        opening = stream.read(_MOST_IN_MEMORY)
        if len(opening) < _MOST_IN_MEMORY:
            return lambda: io.BytesIO(opening)
        from shutil import copyfileobj
        from tempfile import TemporaryDirectory

        folder = TemporaryDirectory(ignore_cleanup_errors=True)
        with open(os.path.join(folder.name, "input"), "wb") as copy:
            copy.write(opening)
            copyfileobj(stream, copy)
    # The folder lasts for as long as this function refers to it.
    return lambda: open(os.path.join(folder.name, "input"), "rb")
