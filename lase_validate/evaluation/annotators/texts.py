"""Pairing the sentences of two annotations by their text, and handing them on a few at a time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from itertools import accumulate, groupby, pairwise
from tempfile import TemporaryFile
from typing import NamedTuple
from weakref import finalize

import numpy as np

from grewrules import Problem
from grewrules.columns import Chunk, Index, map_chunks, where
from grewrules.files import Source, TextBlock, read_blocks
from lase_validate.evaluation.annotators.annotations import spelling_of

LEFT_OUT = -1
# About 150,000 words are compared at a time.
_LOT_BYTES = 750_000


class _Part(NamedTuple):
    blocks: list[TextBlock]
    texts: list[bytes]
    problems: list[Problem]


class Text:
    """What one annotation spells, without white space. Its sentences wait in a temporary file.

    Sentence n spells `data[bounds[n] : bounds[n + 1]]`.
    """

    def __init__(self, sources: Sequence[Source]) -> None:
        self.name, self.data = sources[0].name, bytearray()
        self.problems: list[Problem] = []
        self._spool = TemporaryFile()  # noqa: SIM115
        finalize(self, self._spool.close)
        files: dict[tuple[str, tuple[str, ...]], int] = {}
        tables = []
        for blocks, texts, problems in map_chunks(_part, read_blocks(sources)):
            starts = accumulate((len(block.data) for block in blocks), initial=self._spool.tell())
            self._spool.writelines(block.data for block in blocks)
            rows = [
                (files.setdefault((b.file, b.columns), len(files)), b.line, at, len(b.data), len(t))
                for b, t, at in zip(blocks, texts, starts, strict=False)
            ]
            tables.append(np.array(rows, np.int64).reshape(-1, 5))
            self.data += b"".join(texts)
            self.problems += problems
        self._files, self._table = list(files), np.concatenate(tables)
        self.bounds: Index = np.concatenate([[0], self._table[:, -1].cumsum()])

    def __len__(self) -> int:
        return len(self._table)

    def places(self, sentences: Index) -> list[str]:
        return [f"{self._files[f][0]}:{line}" for f, line in self._table[sentences, :2].tolist()]

    def blocks(self, sentences: Index) -> list[TextBlock]:
        blocks = []
        for number, line, start, size, _ in self._table[sentences].tolist():
            file, columns = self._files[number]
            self._spool.seek(start)
            blocks.append(TextBlock(file, line, self._spool.read(size), columns))
        return blocks


def offsets_in_first(a: Text, b: Text) -> tuple[Index, Index]:
    """Where each sentence starts in A's text, unless it is `LEFT_OUT`.

    If the texts differ, equal sentences are paired wherever they stand, and then equal runs of the
    remaining ones, which are the same text split differently.
    """
    starts = a.bounds[:-1], b.bounds[:-1]
    if a.data == b.data:
        return starts
    offsets = np.full(len(a), LEFT_OUT), np.full(len(b), LEFT_OUT)

    def unpaired(side: int, as_runs: bool) -> Iterator[tuple[bytes, int, int]]:
        data, bounds = memoryview((a, b)[side].data), (a, b)[side].bounds.tolist()
        sentences = enumerate(where(offsets[side] == LEFT_OUT).tolist())
        for _, group in groupby(sentences, lambda item: item[1] - item[0] * as_runs):
            run = [sentence for _, sentence in group]
            first, end = run[0], run[-1] + 1
            yield blake2b(data[bounds[first] : bounds[end]], digest_size=12).digest(), first, end

    for as_runs in (False, True):
        last_first: defaultdict[bytes, list[tuple[int, int]]] = defaultdict(list)
        for text, first, end in reversed(list(unpaired(0, as_runs))):
            last_first[text].append((first, end))
        for text, first, end in unpaired(1, as_runs):
            if last_first.get(text):
                ours = slice(*last_first[text].pop())
                offsets[0][ours] = starts[0][ours]
                offsets[1][first:end] = (
                    starts[1][first:end] + starts[0][ours.start] - starts[1][first]
                )
    return offsets


def lots(offsets: tuple[Index, Index]) -> Iterator[tuple[Index, Index]]:
    """Some sentences of each side that spell the same text, in its order."""
    ours, theirs = (
        compared[side[compared].argsort(kind="stable")]
        for side in offsets
        for compared in [where(side != LEFT_OUT)]
    )
    starts = offsets[0][ours], offsets[1][theirs]
    shared = np.intersect1d(*starts)
    cuts = shared[np.diff(shared // _LOT_BYTES, prepend=-1) != 0]
    edges = (pairwise([*side.searchsorted(cuts).tolist(), len(side)]) for side in starts)
    for in_a, in_b in zip(*edges, strict=True):
        yield ours[slice(*in_a)], theirs[slice(*in_b)]


def _part(chunk: Chunk) -> _Part:
    text, lengths, _, sizes = spelling_of(chunk)
    ends = np.concatenate([[0], lengths.cumsum()])[sizes.cumsum()].tolist()
    return _Part(
        [sentence.block() for sentence in chunk.sentences()],
        [text[start:end].encode() for start, end in pairwise([0, *ends])],
        chunk.problems(),
    )
