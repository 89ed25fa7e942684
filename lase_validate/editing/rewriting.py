"""Putting revised sentences back into their files, leaving every other byte as it is."""

import io
import os
import re
import sys
from collections import deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple
from unicodedata import normalize
from zlib import crc32

from grewrules import Sentence, UserError
from grewrules.files import STDIN, Source, TextBlock, count_lines, read_blocks
from lase_validate.files import ChangedError, locked, stamp_of, write_atomically

_PIECE_BYTES = 250_000
# What the reader ignores at either end of a line.
_MARGINS = re.compile(r"(?s)([ \t\r\f\v\N{BOM}]*)(.*?)([ \t\r\f\v]*\n?)")


class Revision(NamedTuple):
    """A sentence as it was read, and the text that is to take its place."""

    sentence: Sentence
    text: str

    def changed_lines(self) -> dict[int, tuple[str, str]]:
        """Each by its number, before and after, if every line has kept its place, as in a fix."""
        pairs = zip(self.sentence.text.split("\n"), self.text.split("\n"), strict=True)
        return {n: pair for n, pair in enumerate(pairs, self.sentence.line) if pair[0] != pair[1]}


class Editor:
    """Reads files through `blocks`, and then writes to those that have not changed since."""

    def __init__(self, sources: Iterable[Source]) -> None:
        # A file that is also reached through a link must be edited once.
        distinct: dict[Hashable, Source] = {}
        for source in sources:
            distinct.setdefault(_on_disk(source.name), source)
        self.sources = {source.name: source for source in distinct.values()}
        self._checksums: dict[str, int] = {}
        self._stamps: dict[str, tuple[int, ...]] = {}

    def blocks(self, files: Iterable[str] | None = None) -> Iterator[TextBlock]:
        """Of all the files, or of these. Reading a file again allows it to be saved again."""
        for file in self.sources if files is None else files:
            stamp, checksum = stamp_of(file), 0
            for block in read_blocks([self.sources[file]]):
                checksum = crc32(block.data, checksum)
                yield block
            self._stamps[file], self._checksums[file] = stamp, checksum

    def has_changed(self, file: str) -> bool:
        """Whether someone else has changed it since it was read. This is quick unless they have."""
        if (stamp := stamp_of(file)) == self._stamps[file]:
            return False
        if not stamp or self._checksum_of(file) != self._checksums[file]:
            return True
        self._stamps[file] = stamp
        return False

    def revised(self, file: str, revisions: Iterable[Revision]) -> Iterator[bytes]:
        """The whole file with the revisions made, in pieces of whole lines."""
        if self.has_changed(file):
            raise ChangedError(file)
        return self._revised(file, revisions)

    def save(self, file: str, revisions: Iterable[Revision]) -> None:
        """One atomic write. Raises `UserError`, and writes nothing, if it would not be safe."""
        checksum = 0

        def pieces() -> Iterator[bytes]:
            nonlocal checksum
            for piece in self.revised(file, revisions):
                checksum = crc32(piece, checksum)
                yield piece

        with locked(Path(file)):
            write_atomically(Path(file), pieces())
            self._stamps[file], self._checksums[file] = stamp_of(file), checksum

    def _revised(self, file: str, revisions: Iterable[Revision]) -> Iterator[bytes]:
        """The bytes are compared too, as two writes within a clock's tick leave one stamp."""
        with self.sources[file].open() as stream:
            old = _Lines(stream)
            for sentence, text in sorted(revisions, key=lambda revision: revision.sentence.line):
                yield from old.before(sentence.line)
                saved = b"".join(old.before(sentence.last_line + 1)).decode(errors="replace")
                lines = re.findall(r".*\n|.+", saved)
                if list(map(as_read, lines)) != list(map(as_read, sentence.text.split("\n"))):
                    raise ChangedError(file)
                yield _respelled(lines, text.split("\n")).encode()
            yield from old.before(sys.maxsize)
        if old.checksum != self._checksums[file]:
            raise ChangedError(file)

    def _checksum_of(self, file: str) -> int:
        with self.sources[file].open() as stream:
            lines = _Lines(stream)
            deque(lines.before(sys.maxsize), maxlen=0)
        return lines.checksum


class _Lines:
    """Hands a file on in pieces of whole lines, and splits only those in which it must stop."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.checksum = 0
        self._stream, self._line = stream, 1
        self._held, self._left = io.BytesIO(), 0

    def before(self, line: int) -> Iterator[bytes]:
        while self._line < line:
            if not self._left:
                if not (piece := self._stream.read(_PIECE_BYTES) + self._stream.readline()):
                    return
                self.checksum = crc32(piece, self.checksum)
                self._held = io.BytesIO(piece)
                self._left = count_lines(piece) + (not piece.endswith(b"\n"))
            taken = min(self._left, line - self._line)
            self._line, self._left = self._line + taken, self._left - taken
            yield b"".join(islice(self._held, taken)) if self._left else self._held.read()


def _on_disk(name: str) -> Hashable:
    """The same for every name of one file. Some file systems number no files."""
    found = os.path.exists(name) and os.stat(name)
    return (found.st_dev, found.st_ino) if found and found.st_ino else os.path.realpath(name)


def require_plain_files(sources: Iterable[Source]) -> None:
    """Refuse, before any work is done, whatever cannot be edited in place."""
    for source in sources:
        if source.packed:
            raise UserError(f"{source.name} is packed, so it cannot be edited. Unpack it first.")
        if not source.path or not os.path.isfile(source.path):
            name = "standard input" if source.name == STDIN else source.name
            raise UserError(f"{name} is not a file, so it cannot be edited. Save it first.")


def as_read(text: str) -> str:
    """A line or a field as it reads, however an editor has saved it."""
    return normalize("NFC", text.strip(" \t\r\n\f\v\N{BOM}"))


def _respelled(saved: Sequence[str], lines: Sequence[str]) -> str:
    """The new lines, spelled as the saved ones are wherever they read the same."""
    ending = "\r\n" if saved[0].endswith("\r\n") else "\n"
    mark = "\N{BOM}" * saved[0].startswith("\N{BOM}")
    is_last_in_file = not saved[-1].endswith("\n")
    saved = [saved[0].removeprefix(mark), *saved[1:]]
    saved[-1] += ending * is_last_in_file
    partners = _partners([as_read(line) for line in saved], [as_read(line) for line in lines])
    text = "".join(
        _respelled_line(saved[partners[n]], line) if n in partners else line + ending
        for n, line in enumerate(lines)
    )
    return mark + text.removesuffix(ending * is_last_in_file)


def _partners(old: list[str], new: list[str]) -> dict[int, int]:
    """For each new line that stands for an old one, the old one's index."""
    if len(old) == len(new):
        return {n: n for n in range(len(new))}
    return {
        after: before
        for _, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes()
        for before, after in zip(range(start, end), range(new_start, new_end), strict=False)
    }


def _respelled_line(saved: str, line: str) -> str:
    if as_read(saved) == as_read(line):
        return saved
    margins = _MARGINS.fullmatch(saved)
    assert margins, "each part may be empty"
    old, new = margins[2].split("\t"), line.strip(" ").split("\t")
    if len(old) == len(new):
        new = [
            was if as_read(was) == as_read(now) else now for was, now in zip(old, new, strict=True)
        ]
    return margins[1] + "\t".join(new) + margins[3]
