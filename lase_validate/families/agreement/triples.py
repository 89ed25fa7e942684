"""Counting how often head and dependent agree, for each feature and triple."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from grewrules import Problem
from grewrules.columns import Chunk, Column, Index, Mask, map_chunks, where
from grewrules.files import Source, read_blocks
from grewrules.names import grew_name
from lase_validate.rulebooks.trees import Triple
from lase_validate.schemes import telling_relations
from lase_validate.weighing.tags import ABSENT

FEATURES = ("Gender", "Person", "Number", "Tense", "Mood", "Case")


class Tally(NamedTuple):
    pairs: int = 0
    agreeing: int = 0

    @property
    def rate(self) -> float:
        return self.agreeing / self.pairs if self.pairs else 0.0

    @classmethod
    def total(cls, tallies: Iterable["Tally"]) -> "Tally":
        return cls(*map(sum, zip(*tallies, strict=True)))


Tallies: TypeAlias = dict[Triple, Tally]


class DirectPairs(NamedTuple):
    """A chunk's basic edges with a feature at both ends. `kinds` are places in `triples`."""

    heads: Index
    dependents: Index
    agree: Mask
    kinds: Index
    triples: list[Triple]


class Census:
    """What some sentences show. `values` counts each feature's values on the pairs' dependents,
    and `seen` has those on either word.
    """

    def __init__(self) -> None:
        self.tallies: defaultdict[str, Tallies] = defaultdict(dict)
        self.values: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.seen: defaultdict[str, set[str]] = defaultdict(set)
        self.relations: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.problems: list[Problem] = []
        self.sentences = self.words = 0

    def chance(self, feature: str) -> float:
        """How often two dependents drawn at random have the same value."""
        values = self.values[feature]
        return sum(count**2 for count in values.values()) / values.total() ** 2

    def add(self, other: "Census") -> None:
        for feature, tallies in other.tallies.items():
            ours = self.tallies[feature]
            for triple, tally in tallies.items():
                ours[triple] = Tally.total([tally, ours.get(triple, Tally())])
            self.values[feature].update(other.values[feature])
            self.seen[feature] |= other.seen[feature]
        for file, uses in other.relations.items():
            self.relations[file].update(uses)
        self.problems += other.problems
        self.sentences += other.sentences
        self.words += other.words


def take_census(sources: Iterable[Source], features: Sequence[str]) -> Census:
    census = Census()
    for part in map_chunks(lambda chunk: census_of(chunk, features), read_blocks(sources)):
        census.add(part)
    return census


def census_of(chunk: Chunk, features: Sequence[str]) -> Census:
    census = Census()
    for feature in features:
        pairs, values = pairs_of(chunk, feature), _values(chunk, feature)
        totals = np.bincount(pairs.kinds, minlength=len(pairs.triples)).tolist()
        agreeing = np.bincount(pairs.kinds[pairs.agree], minlength=len(pairs.triples)).tolist()
        counts = zip(pairs.triples, totals, agreeing, strict=True)
        census.tallies[feature] = {triple: Tally(n, k) for triple, n, k in counts if n}
        census.values[feature] = values.take(pairs.dependents).counts()
        census.seen[feature] = {*census.values[feature], *values.take(pairs.heads).counts()}
    census.relations.update(telling_relations(chunk))
    census.problems = chunk.problems()
    census.sentences, census.words = len(chunk), int(chunk.nodes.is_word.sum())
    return census


def pairs_of(chunk: Chunk, feature: str) -> DirectPairs:
    """As in the paper, two words agree when their sets of values are equal."""
    codes = _values(chunk, feature).codes
    heads, dependents, kinds, triples = chunk.remembered("triples", lambda: _triples(chunk))
    rows = where((codes[heads] != 0) & (codes[dependents] != 0))
    heads, dependents = heads[rows], dependents[rows]
    return DirectPairs(heads, dependents, codes[heads] == codes[dependents], kinds[rows], triples)


def _values(chunk: Chunk, feature: str) -> Column:
    def as_sets() -> Column:
        return chunk.feature(grew_name(feature)).map(lambda v: ",".join(sorted({*v.split(",")})))

    return chunk.remembered(("value sets", feature), as_sets)


def _triples(chunk: Chunk) -> tuple[Index, Index, Index, list[Triple]]:
    # Grew takes a DEPREL such as `E:nsubj` for an enhanced edge.
    edges = chunk.basic.take(~chunk.basic.label.test(lambda label: label.startswith("E:")))
    tags = chunk.field("UPOS")
    columns = edges.label.map(str.lower), tags.take(edges.source), tags.take(edges.target)
    shape = [len(column.values) for column in columns]
    cells = np.ravel_multi_index([column.codes for column in columns], shape)
    keys, kinds = np.unique(cells, return_inverse=True)
    parts = (
        Column(codes, column.values).filled(ABSENT).texts()
        for codes, column in zip(np.unravel_index(keys, shape), columns, strict=True)
    )
    return edges.source, edges.target, kinds, list(map(Triple._make, zip(*parts, strict=True)))
