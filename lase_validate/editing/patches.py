"""Fixes as a patch that `git apply` and `patch -p1` take."""

import io
import os
import re
from collections.abc import Iterator
from itertools import groupby, islice

from lase_validate.editing.rewriting import Editor, Revision
from lase_validate.files import portable_path

_CONTEXT = 3


def patch(editor: Editor, file: str, revisions: list[Revision]) -> Iterator[bytes]:
    """For revisions that keep every line in its place, as fixes do.

    `difflib` would hold both files as lines, and search them for changes that are known already.
    """
    new = (line for piece in editor.revised(file, revisions) for line in io.BytesIO(piece))
    path = portable_path(os.path.realpath(file))
    yield os.fsencode(f"--- {_spelled(f'a/{path}')}\n+++ {_spelled(f'b/{path}')}\n")
    with editor.sources[file].open() as old:
        pairs, line = zip(old, new, strict=True), 1
        for first, last in _hunks(sorted(n for each in revisions for n in each.changed_lines())):
            shown = list(islice(pairs, first - line, last + 1 - line))
            line = last + 1
            yield b"@@ -%d,%d +%d,%d @@\n" % (first, len(shown), first, len(shown))
            yield from _hunk(shown)


def _spelled(path: str) -> str:
    """As git writes a name: quoted if need be, and ended by a tab if it holds a space."""
    escaped = re.sub(r'["\\\x00-\x1f]', lambda found: f"\\{ord(found[0]):03o}", path)
    return f'"{escaped}"' if escaped != path else path + "\t" * (" " in path)


def _hunks(lines: list[int]) -> list[tuple[int, int]]:
    hunks: list[tuple[int, int]] = []
    for line in lines:
        first = max(line - _CONTEXT, 1)
        if hunks and first <= hunks[-1][1] + 1:
            first = hunks.pop()[0]
        hunks.append((first, line + _CONTEXT))
    return hunks


def _hunk(pairs: list[tuple[bytes, bytes]]) -> Iterator[bytes]:
    for same, run in groupby(pairs, lambda pair: pair[0] == pair[1]):
        old, new = zip(*run, strict=True)
        for sign, lines in [(b" ", old)] if same else [(b"-", old), (b"+", new)]:
            for line in lines:
                yield sign + line + b"\n\\ No newline at end of file\n" * (line[-1:] != b"\n")
