"""Sentences and matches as arrays, for callers who work on many words at once."""

from grewrules.arrays import Floats, Index, Mask, runs, spread, where
from grewrules.memo import Memo
from grewrules.reading.chunks import Chunk, chunks_of
from grewrules.reading.columns import Column, kinds, slices_of
from grewrules.reading.workers import map_chunks, map_jobs
from grewrules.request import MatchTable

__all__ = [
    "Chunk",
    "Column",
    "Floats",
    "Index",
    "Mask",
    "MatchTable",
    "Memo",
    "chunks_of",
    "kinds",
    "map_chunks",
    "map_jobs",
    "runs",
    "slices_of",
    "spread",
    "where",
]
