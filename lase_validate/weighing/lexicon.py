"""The word statistics as arrays, in which tags and their fields are numbers."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grewrules.columns import Column, Index, kinds, spread, where
from lase_validate.rulebooks.statistics import Rows, WordStatistics
from lase_validate.weighing.columns import computed
from lase_validate.weighing.contexts import FEATURES, STEADY, TAGS, Context
from lase_validate.weighing.readings import Aspects
from lase_validate.weighing.tags import ABSENT, UPOS, fields_of

_UNKNOWN = -1
_REMEMBERED = 20_000


class Lexicon:
    """`matrix` has a row for each known set of tags, and a column for each of `fields`."""

    def __init__(self, statistics: WordStatistics, features: Iterable[str] = ()) -> None:
        self.statistics = statistics
        self.columns = {name: min(column) for name, column in statistics.table(FEATURES)}
        self.fields = [UPOS, *sorted({*self.columns, *features} - {UPOS})]
        self.place = {name: place for place, name in enumerate(self.fields)}
        self.tags = {statistics.labels[name]: min(tags) for name, tags in statistics.table(TAGS)}
        self._codes = {tags: code for code, tags in self.tags.items()}
        self.values = sorted({v for tags in self._codes for v in fields_of(tags).values()})
        self.values.insert(0, ABSENT)
        self._numbers = {value: number for number, value in enumerate(self.values)}
        self.vector = lru_cache(_REMEMBERED)(self._vector_of)
        narrowest = np.min_scalar_type(-len(self.values) - 1)
        self.matrix = np.zeros((max(self.tags, default=0) + 1, len(self.fields)), narrowest)
        if self.tags:
            self.matrix[list(self.tags)] = [self._vector_of(tags) for tags in self._codes]
        self.steady = np.zeros((len(self.values) + 1, len(self.fields)), bool)
        for upos, names in statistics.table(STEADY):
            self.steady[self._numbers[upos], [self.place[name] for name in names]] = True

    def look_up(self, context: Context, seen: Aspects) -> tuple[Rows, Index, Index]:
        """The lines for some readings, each reading's line, and the number of its own label."""
        if context not in seen.looked_up:
            rows, lines = self.statistics.table(context.name).rows(seen.key(context))
            labels = self.numbers(seen[context.label], context.label == "tags")
            seen.looked_up[context] = rows, lines, labels
        return seen.looked_up[context]

    def numbers(self, labels: Column, are_tags: bool = False) -> Index:
        """A label that no line has shown so far gets a number that none has."""
        known = self._codes if are_tags else self.statistics.labels
        texts = [value or ABSENT for value in labels.values]
        return np.fromiter(map(known.get, texts, repeat(_UNKNOWN)), np.intp)[labels.codes]

    def texts(self, labels: Index, are_tags: bool = False) -> Column:
        known = self.tags if are_tags else self.statistics.labels.texts
        chosen, places = kinds(labels)
        return Column.of(known[label] for label in labels[chosen].tolist()).take(places)

    def vectors(self, tags: Column) -> NDArray[Any]:
        """As the rows of `matrix`, for any tags."""
        rows = self.numbers(tags, are_tags=True)
        vectors, new = self.matrix.take(rows, axis=0), where(rows == _UNKNOWN)
        if len(new):
            vectors[new] = computed(self.vector, tags.take(new), kind=int)
        return vectors

    def count_alike(
        self, rows: Rows, lines: Index, upos: NDArray[Any], field: Index, value: NDArray[Any]
    ) -> tuple[Index, Index]:
        """How many words of each line have this part of speech, and how many also this value."""
        chosen, places = kinds(lines, upos, field, value)
        lines, upos, field, value = (column[chosen] for column in (lines, upos, field, value))
        classes, class_of = kinds(lines, upos)
        owners, entries = rows.entries(lines[classes])
        kept = where(self.matrix[:, 0][rows.labels[entries]] == upos[classes][owners])
        owners, labels, counts = (
            owners[kept],
            rows.labels[entries[kept]],
            rows.counts[entries[kept]],
        )
        sizes = np.bincount(owners, minlength=len(classes))
        asked, found = spread((sizes.cumsum() - sizes)[class_of], sizes[class_of])
        is_alike = self.matrix[labels[found], field[asked]] == value[asked]
        of_class = np.bincount(owners, counts, len(classes))[class_of]
        alike = np.bincount(asked, counts[found] * is_alike, len(chosen))
        return of_class.astype(np.intp)[places], alike.astype(np.intp)[places]

    def _vector_of(self, tags: str) -> list[int]:
        vector = [0] * len(self.fields)
        for name, value in fields_of(tags).items():
            vector[self.place[name]] = self._numbers.get(value, _UNKNOWN)
        return vector
