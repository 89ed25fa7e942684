"""What an expert is asked: each feature's commonest triples, with pairs drawn at random."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from grewrules.columns import Chunk, Index, where
from grewrules.names import grew_name
from lase_validate.evaluation.illustrations import Example
from lase_validate.families.agreement import Agreement
from lase_validate.families.agreement.triples import FEATURES, pairs_of
from lase_validate.rulebooks.rulebook import Rulebook
from lase_validate.rulebooks.trees import Triple

TRIPLES_PER_FEATURE, EXAMPLES_PER_TRIPLE = 20, 10


class Question(NamedTuple):
    feature: str
    triple: Triple
    pairs: int
    examples: list[Example]


class Questionnaire:
    """Asks about the paper's features, and any other in which the rulebooks require agreement.

    Every pair draws a lot, and each triple keeps its lowest, so one reading is enough.
    """

    def __init__(self, rulebooks: Iterable[Rulebook] = ()) -> None:
        facts = (facts for book in rulebooks for facts in book.facts.values())
        learned = (about.feature for about in facts if about.kind == Agreement.kind)
        self._pairs = {feature: Counter[Triple]() for feature in (*FEATURES, *learned)}
        self._drawn: dict[tuple[str, Triple], list[tuple[float, Example]]] = defaultdict(list)
        self._lots = np.random.RandomState(0)  # unlike a Generator, it draws alike in every numpy

    def add(self, chunk: Chunk) -> None:
        for feature, counts in self._pairs.items():
            pairs = pairs_of(chunk, feature)
            lots = self._lots.random_sample(len(pairs.kinds))
            for kind in np.unique(pairs.kinds).tolist():
                rows, triple = where(pairs.kinds == kind), pairs.triples[kind]
                counts[triple] += len(rows)
                drawn = self._drawn[feature, triple]
                if len(drawn) == EXAMPLES_PER_TRIPLE:
                    rows = rows[lots[rows] < drawn[-1][0]]
                rows = rows[lots[rows].argsort()[:EXAMPLES_PER_TRIPLE]]
                found = _examples(chunk, pairs.heads[rows], pairs.dependents[rows], feature)
                drawn += zip(lots[rows].tolist(), found, strict=True)
                drawn[:] = sorted(drawn, key=lambda entry: entry[0])[:EXAMPLES_PER_TRIPLE]

    def __iter__(self) -> Iterator[Question]:
        for feature, counts in self._pairs.items():
            commonest = sorted(counts.items(), key=lambda row: (-row[1], row[0]))
            for triple, pairs in commonest[:TRIPLES_PER_FEATURE]:
                yield Question(feature, triple, pairs, [e for _, e in self._drawn[feature, triple]])


def _examples(chunk: Chunk, heads: Index, dependents: Index, feature: str) -> list[Example]:
    sentences = map(chunk.sentence, chunk.nodes.sentence[heads].tolist())
    pairs = zip(chunk.words(heads), chunk.words(dependents), strict=True)
    return [
        Example(sentence, pair, tuple(word.get(grew_name(feature)) or "_" for word in pair))
        for sentence, pair in zip(sentences, pairs, strict=True)
    ]
