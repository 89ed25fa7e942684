"""Cutting a source into bounded runs of whole sentences."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from grewrules import limits
from grewrules.errors import InputError, LimitError
from grewrules.reading.marks import PILE, find_pile
from grewrules.reading.sources import Source, check_unpacked

COLUMNS: tuple[str, ...] = (
    "ID",
    "FORM",
    "LEMMA",
    "UPOS",
    "XPOS",
    "FEATS",
    "HEAD",
    "DEPREL",
    "DEPS",
    "MISC",
)
CHUNK_BYTES = 4_000_000

_PIECES = 16
_BLANK_LINE = re.compile(rb"\n[ \t\r]*\n")
_DECLARED = re.compile(rb"(?:%s)?\s*(?:#.*\n)*?#[ \t]*global\.columns[ \t]*=(.*)" % BOM_UTF8)
_MENTION = re.compile(rb"global\.columns.*")
_SIGN_OF_CONLLU = re.compile(
    rb"(?m)^(?:%s)?[ \t]*(?:# ?(?:sent_id|text) ?=|\d+\t.*\t.*\t|\d+ .* _ )" % BOM_UTF8
)


class TextBlock(NamedTuple):
    """Whole sentences from one file, starting at `line`."""

    file: str
    line: int
    data: bytes
    columns: tuple[str, ...] = COLUMNS

    def place(self, offset: int) -> str:
        """`file:line` of one of its bytes."""
        return f"{self.file}:{self.line + count_lines(self.data[:offset])}"


def read_blocks(sources: Iterable[Source], size: int = CHUNK_BYTES) -> Iterator[TextBlock]:
    """Each source in blocks of about `size` bytes. An empty source gives one empty block."""
    for source in sources:
        line, columns = 1, COLUMNS
        for data in _cut(source, size):
            if line == 1:
                columns = columns_of(data, source.name)
            yield text_block(source.name, line, data, columns)
            line += count_lines(data)


def text_block(file: str, line: int, data: bytes, columns: tuple[str, ...]) -> TextBlock:
    """A block of text that is safe to read."""
    block = TextBlock(file, line, data, columns)
    _require_same_columns(block)
    if (pile := find_pile(data)) is not None:
        raise LimitError(f"{block.place(pile)}: the line has {PILE}.")
    return block


def count_lines(data: bytes | memoryview) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))


def columns_of(opening: bytes, file: str) -> tuple[str, ...]:
    """The columns of the file that opens with these bytes, if it is CoNLL-U or CoNLL-U Plus."""
    if b"\0" in opening[:100]:
        cure = "If it is UTF-16, save it as UTF-8; if it is an archive, unpack it"
        raise InputError(f"{file} is not UTF-8 text. {cure}.")
    if b"\n" not in opening and b"\r" in opening.strip():
        raise InputError(f"{file}:1: its lines end in a bare CR. Save it with LF or CRLF.")
    if declared := _DECLARED.match(opening):
        columns = _named_in(declared)
        if "ID" not in columns or len(set(columns)) < len(columns):
            line = opening.count(b"\n", 0, declared.end()) + 1
            raise InputError(f"{file}:{line}: global.columns must name ID, and no column twice.")
        return columns
    if not _SIGN_OF_CONLLU.search(opening):
        for line, text in enumerate(opening.removeprefix(BOM_UTF8).split(b"\n"), 1):
            if text.strip() and not text.lstrip().startswith(b"#"):
                cause = "expected a word's number and nine more columns, separated by tabs"
                raise InputError(f"{file}:{line}: this is not CoNLL-U ({cause}).")
    return COLUMNS


def _named_in(declaration: re.Match[bytes]) -> tuple[str, ...]:
    return tuple(declaration[1].decode(errors="replace").upper().split())


def _require_same_columns(block: TextBlock) -> None:
    """Files that were joined with `cat` may each have declared their own."""
    data = block.data
    # Looking for the bare word is many times quicker than trying a pattern on each line.
    first = data.find(b"global.columns")
    for mention in _MENTION.finditer(data, first) if first >= 0 else ():
        found = _DECLARED.match(data, data.rfind(b"\n", 0, mention.start()) + 1, mention.end())
        if found and _named_in(found) != block.columns:
            raise InputError(
                f"{block.place(found.start())}: global.columns names other columns than the "
                "file began with. Move the sentences from here on to a file of their own."
            )


def bundle(blocks: Iterable[TextBlock], size: int = CHUNK_BYTES) -> Iterator[list[TextBlock]]:
    """Blocks gathered into chunks' worth, so that many small files cost what one large does."""
    gathered: list[TextBlock] = []
    held = 0
    for block in blocks:
        if gathered and (held + len(block.data) > size or block.columns != gathered[0].columns):
            yield gathered
            gathered, held = [], 0
        gathered.append(block)
        held += len(block.data)
    if gathered:
        yield gathered


def shared_out(blocks: list[TextBlock], shares: int) -> Iterator[list[TextBlock]]:
    """The same text as so many bundles of about one size, or a few more."""
    size = sum(len(block.data) for block in blocks) // shares
    pieces = []
    for block in blocks:
        while gap := _BLANK_LINE.search(block.data, size // _PIECES, len(block.data) - 1):
            pieces.append(block._replace(data=block.data[: gap.end()]))
            line = block.line + count_lines(pieces[-1].data)
            block = block._replace(line=line, data=block.data[gap.end() :])
        pieces.append(block)
    return bundle(pieces, size + 2 * size // _PIECES)


def _cut(source: Source, size: int) -> Iterator[bytes]:
    rest, total = b"", 0
    with source.open() as stream:
        while piece := stream.read(size):
            total += len(piece)
            if source.packed:
                check_unpacked(source.name, source.packed, total)
            if len(piece) == size and (end := _after_last_blank_line(piece)):
                yield rest + memoryview(piece)[:end]
                rest = piece[end:]
            elif len(rest := rest + piece) > max(limits.SENTENCE_BYTES, 2 * size):
                columns_of(rest, source.name)
                raise LimitError(
                    f"{source.name} goes on for more than {limits.SENTENCE_BYTES:,} bytes, the "
                    "limit, without the blank line that ends a sentence."
                )
    if rest or not total:
        yield rest


def _after_last_blank_line(piece: bytes) -> int:
    for start in (max(0, len(piece) - 20_000), 0):
        if ends := [blank.end() for blank in _BLANK_LINE.finditer(piece, start)]:
            return ends[-1]
    return 0
