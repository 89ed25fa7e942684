"""Sentences and matches as arrays, for callers who work on many words at once."""

from grewrules.arrays import Floats, Index, Mask, runs, spread, where
from grewrules.language.clauses import META, names_in
from grewrules.matching.conditions import Table
from grewrules.matching.search import take
from grewrules.reading.chunks import Chunk
from grewrules.reading.columns import Column, kinds, slices_of
from grewrules.reading.edges import Edges
from grewrules.reading.workers import map_chunks, map_jobs

__all__ = [
    "META",
    "Chunk",
    "Column",
    "Edges",
    "Floats",
    "Index",
    "Mask",
    "Table",
    "kinds",
    "map_chunks",
    "map_jobs",
    "names_in",
    "runs",
    "slices_of",
    "spread",
    "take",
    "where",
]
