"""A treebank's words: how varied they are, and which values each part of speech takes."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from typing import TypeAlias

import numpy as np

from grewrules.columns import Chunk, Column

# The number of words for each part of speech and value. A word without the feature has `None`.
Values: TypeAlias = Counter[tuple[str, str | None]]


class Vocabulary:
    """`forms` are in lower case and leave out punctuation. `values` are by feature.

    `names` has, for each feature, what requests call it: `Gender`, `Gender__lex`.
    """

    def __init__(self, names: Mapping[str, Sequence[str]]) -> None:
        self._names = names
        self.forms: Counter[str] = Counter()
        self.values: dict[str, Values] = {feature: Counter() for feature in names}

    @property
    def entropy(self) -> float:
        return shrinkage_entropy(self.forms.values())

    def add(self, chunk: Chunk) -> None:
        words = chunk.nodes.is_word
        tags = chunk.field("UPOS").take(words)
        written = chunk.field("FORM").take(words).take(~tags.test("PUNCT".__eq__))
        self.forms.update(written.map(str.lower).counts())
        for feature, names in self._names.items():
            values = reduce(Column.otherwise, map(chunk.feature, names)).take(words)
            self.values[feature].update(tags.counts_with(values))


def shrinkage_entropy(counts: Iterable[int]) -> float:
    """In bits, by the James-Stein estimator of Hausser and Strimmer (2009)."""
    seen = np.array(sorted(counts), float)
    if len(seen) < 2:
        return 0.0
    observed, uniform = seen / seen.sum(), 1 / len(seen)
    variance = (1 - (observed**2).sum()) / (seen.sum() - 1)
    distance = ((uniform - observed) ** 2).sum()
    shrinkage = variance / distance if variance < distance else 1.0
    shares = shrinkage * uniform + (1 - shrinkage) * observed
    return float(-(shares * np.log2(shares)).sum())
