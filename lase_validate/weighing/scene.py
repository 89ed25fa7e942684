"""Some sentences beside the word statistics: all that a cause is judged by."""

from functools import cached_property

import numpy as np

from grewrules import Config
from grewrules.columns import Chunk, Column, Index, Mask, Memo, kinds, where
from lase_validate.weighing.contexts import CONTEXTS, SENTENCES, Context
from lase_validate.weighing.lexicon import Lexicon
from lase_validate.weighing.readings import Aspects, Readings
from lase_validate.weighing.words import Words


class Scene:
    def __init__(
        self, chunk: Chunk, config: Config, lexicon: Lexicon, matched: Mask, selected: Mask
    ) -> None:
        """The *suspects* are the nodes that a rule has `matched`, or only `selected`."""
        self.matched, self.remembered = matched, Memo()
        self.chunk, self.config, self.lexicon = chunk, config, lexicon
        self.words = Words.of_chunk(chunk, lexicon.fields[1:])
        suspects, words = where(matched | selected), self.words
        columns = words.spelling, words.lemma, words.xpos, words.tags
        chosen, places = kinds(self.is_counted(suspects), *(c.codes[suspects] for c in columns))
        # One suspect stands for all that are spelled and annotated alike.
        self.types = self.aspects(self.readings(suspects[chosen]))
        self._type, self._known = np.full(len(words), -1), np.full(len(words), -1, np.int8)
        self._type[suspects], self._known[suspects] = places, self._are_known(self.types)[places]

    def type_of(self, suspects: Index) -> Index:
        """Each one's row in `types`."""
        return self._type[suspects]

    def readings(self, nodes: Index) -> Readings:
        return Readings.of(self.words, nodes)

    def aspects(self, readings: Readings) -> Aspects:
        return Aspects(self.words, readings)

    def own_share(self, context: Context, nodes: Index) -> Mask:
        """Whether each word's own annotation is among a table's counts, and must be left out."""
        return self.is_known(nodes) if context.by_type else self.is_counted(nodes)

    def is_counted(self, nodes: Index) -> Mask:
        """Whether the statistics were learned from each word's sentence."""
        return self._counted[self.words.sentence[nodes]]

    def is_known(self, nodes: Index) -> Mask:
        """Whether the statistics have each word's form with these very tags and this lemma."""
        if len(new := nodes[self._known[nodes] < 0]):
            self._known[new] = self._are_known(self.aspects(self.readings(new)))
        return self._known[nodes] > 0

    def _are_known(self, seen: Aspects) -> Mask:
        rows, lines, tags = self.lexicon.look_up(CONTEXTS["form"], seen)
        has_tags = rows.count(lines, tags) > 0
        rows, lines, lemmas = self.lexicon.look_up(CONTEXTS["lemma-by-form"], seen)
        known: Mask = has_tags & ((rows.count(lines, lemmas) > 0) | (rows.totals[lines] == 0))
        return known

    @cached_property
    def _counted(self) -> Mask:
        marks = [f"{mark:010x}" for mark in self.words.fingerprints.tolist()]
        rows, lines = self.lexicon.statistics.table(SENTENCES).rows([Column.of(marks)])
        return rows.sizes[lines] > 0
