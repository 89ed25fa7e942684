"""A chunk as Grew sees it under one config: which nodes pass a test, which edges fit an arrow."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

import numpy as np

from grewrules.arrays import Index, Mask, where
from grewrules.configs import Config, label_parts
from grewrules.language.clauses import Labels, Test
from grewrules.language.regexes import Regex
from grewrules.reading.chunks import Chunk
from grewrules.reading.columns import Column
from grewrules.reading.edges import Edges

T = TypeVar("T")

NODE, EDGE, SENTENCE = "node", "edge", "sentence"


class EdgeIndex(NamedTuple):
    """The edges' numbers in the order of one of their ends, and each node's stretch of them."""

    edges: Index
    starts: Index
    counts: Index


class Graph:
    """Only a view. What it works out is kept by the chunk, which must not point back at a graph:
    a cycle would hold every chunk in memory until the garbage collector came by.
    """

    def __init__(self, chunk: Chunk, config: Config, enhanced: bool) -> None:
        """DEPS is read only if `enhanced`. Basic edges have the same numbers either way."""
        self.chunk, self.config, self.nodes = chunk, config, chunk.nodes
        self.edges: Edges = chunk.edges if enhanced and config.reads_deps else chunk.basic
        self._view = config.name, self.edges is chunk.basic

    def remembered(self, key: Hashable, compute: Callable[[], T]) -> T:
        return self.chunk.remembered((self._view, key), compute)

    @property
    def basic(self) -> Edges:
        """The edges that shape the tree. DEPREL too can mark an edge as enhanced."""
        edges = self.chunk.basic
        return edges.take(~edges.label.test(lambda x: "enhanced" in label_parts(x, self.config)))

    def column(self, kind: str, feature: str) -> Column:
        """A feature of every node, edge or sentence."""
        if kind == NODE:
            return self.chunk.feature(feature, self.config.renames_misc)
        if kind == SENTENCE:
            return self.chunk.meta(feature)
        return self.remembered((EDGE, feature), lambda: self._edge_feature(feature))

    def passes(self, kind: str, test: Test, rows: Index | None) -> Mask:
        """Whether each of these nodes, edges or sentences, or else of all, passes the test."""
        if kind == NODE and test.feature == "lemma" and rows is not None:
            column = self.chunk.lemmas_of(rows)
            codes = column.codes
        else:
            column = self.column(kind, test.feature)
            codes = column.codes if rows is None else column.codes[rows]
        passing = _passing(test, column, codes)
        if test.fallback:
            return np.where(codes == 0, self.passes(kind, test.fallback, rows), passing)
        return passing

    def fits(self, labels: Labels, edges: Index | slice) -> Mask:
        """Whether each of these edges fits an arrow."""
        label = self.edges.label
        fit = self.remembered(
            ("fit", labels), lambda: labels_fit(labels, label.values, self.config)
        )
        return fit.take(label.codes[edges])

    def fitting(self, labels: Labels) -> Index:
        """The numbers of all the edges that fit an arrow."""
        return self.remembered(("fitting", labels), lambda: where(self.fits(labels, slice(None))))

    def index(self, by_source: bool) -> EdgeIndex:
        return self.remembered(("index", by_source), lambda: self._index(by_source))

    def _index(self, by_source: bool) -> EdgeIndex:
        ends = self.edges.source if by_source else self.edges.target
        counts = np.bincount(ends, minlength=self.nodes.count)
        return EdgeIndex(ends.argsort(kind="stable"), counts.cumsum() - counts, counts)

    def _edge_feature(self, feature: str) -> Column:
        edges = self.edges
        if feature in ("delta", "length"):
            deltas = edges.target - edges.source
            return Column.of_numbers(deltas if feature == "delta" else abs(deltas))
        if feature == "label":
            return edges.label.filled("_")
        return edges.label.map(lambda label: label_parts(label, self.config).get(feature))


def sees_enhanced(labels: Labels) -> bool:
    """Whether the arrow could fit an edge from DEPS."""
    if isinstance(labels.whole, frozenset) and not labels.negated:
        return any(label.startswith("E:") or "enhanced=" in label for label in labels.whole)
    return Test("enhanced", negated=True) not in labels.parts


def _passing(test: Test, column: Column, codes: Index) -> Mask:
    """The test is run once per distinct value, and a regex only on those that are reached."""
    if test.wanted is None:
        return codes < 1 if test.negated else codes > 0
    if isinstance(test.wanted, frozenset) and len(test.wanted) == 1 and not test.negated:
        passing: Mask = codes == column.code_of.get(min(test.wanted), -1)
        return passing
    verdicts = np.zeros(len(column.values), bool)
    if isinstance(test.wanted, Regex):
        verdicts[codes] = True
        reached = where(verdicts)
        verdicts[reached] = test.wanted.matches([column.values[code] for code in reached.tolist()])
    else:
        for value in test.wanted:
            verdicts[column.code_of.get(value, 0)] = True
    if test.negated:
        verdicts = ~verdicts
    verdicts[0] = False
    return verdicts.take(codes)


def labels_fit(labels: Labels, texts: Sequence[str | None], config: Config) -> Mask:
    if isinstance(labels.whole, Regex):
        return np.array(labels.whole.matches([text or "" for text in texts]))
    known = _known_fits(labels, config)
    for text in set(texts).difference(known):
        known[text] = _fits(labels, label_parts(text or "", config), config)
    return np.fromiter(map(known.__getitem__, texts), bool, len(texts))


@lru_cache(maxsize=5000)
def _known_fits(labels: Labels, config: Config) -> dict[str | None, bool]:
    """The same few labels come back in every chunk and in every sentence that a server checks."""
    return {}


def _fits(labels: Labels, parts: dict[str, str], config: Config) -> bool:
    if isinstance(labels.whole, frozenset):
        return any(parts == label_parts(label, config) for label in labels.whole) != labels.negated
    return all(
        (test.feature in parts and (parts[test.feature] in test.wanted) != test.negated)
        if isinstance(test.wanted, frozenset)
        else (test.feature in parts) != test.negated
        for test in labels.parts
    )
