"""Cutting a treebank into parts, so that rules are never tried on what they were learned from."""

from collections.abc import Iterable
from math import ceil
from typing import NamedTuple

import numpy as np

from grewrules import Problem, Sentence
from grewrules.columns import Chunk, Column, map_chunks
from grewrules.files import COLUMNS, Source, read_blocks, source_of_sentences
from lase_validate.rulebooks.rulebook import Rulebook
from lase_validate.weighing.contexts import SENTENCES
from lase_validate.weighing.words import Words

# Neighbouring sentences share their words, so they are held out together.
_RUN = 20
_MOST_TESTED_WORDS = 60_000
# Any two treebanks of a language share a few short sentences.
_SHARED_BY_CHANCE = 0.05


class Fold(NamedTuple):
    """Sentences as text."""

    training: list[str]
    tested: list[str]


class Sentences:
    """A treebank's readable sentences as text, each with a fingerprint of its forms."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self.texts: list[str] = []
        self.unread: list[Problem] = []
        self.words = 0
        self._marks: list[int] = []
        for chunk in map_chunks(lambda chunk: chunk, read_blocks(sources)):
            self._add(chunk)

    def _add(self, chunk: Chunk) -> None:
        self.unread += (problems := chunk.problems(cycles=True))
        self.words += int(chunk.nodes.is_word.sum())
        faulty = {(problem.sentence.file, problem.sentence.line) for problem in problems}
        marks = Words.of_chunk(chunk, ()).fingerprints.tolist() if len(chunk) else []
        for sentence, mark in zip(chunk.sentences(), marks, strict=True):
            if (sentence.file, sentence.line) not in faulty:
                self.texts.append(_in_ten_columns(sentence))
                self._marks.append(mark)

    def taught(self, rulebook: Rulebook) -> bool:
        """Whether the rulebook was learned from these sentences, or from a fair part of them."""
        seen = rulebook.statistics and rulebook.statistics.table(SENTENCES)
        if not seen:
            return bool(rulebook.training and rulebook.training.words == self.words)
        rows, lines = seen.rows([Column.of(f"{mark:010x}" for mark in set(self._marks))])
        return bool(np.mean(rows.sizes[lines] > 0) > _SHARED_BY_CHANCE)

    def folds(self, count: int) -> list[Fold]:
        """Copies of a sentence go together. Of a large treebank, an even sample is tested."""
        first: dict[int, int] = {}
        homes = [first.setdefault(m, n // _RUN % count) for n, m in enumerate(self._marks)]
        step, folds = ceil(self.words / _MOST_TESTED_WORDS), [Fold([], []) for _ in range(count)]
        for text, home in zip(self.texts, homes, strict=True):
            for number, fold in enumerate(folds):
                (fold.tested if number == home else fold.training).append(text)
        return [fold._replace(tested=fold.tested[::step]) for fold in folds if fold.tested]


def source_of(texts: Iterable[str]) -> Source:
    return source_of_sentences("".join(text.rstrip("\r\n") + "\n\n" for text in texts), "the data")


def _in_ten_columns(sentence: Sentence) -> str:
    if sentence.columns == COLUMNS:
        return sentence.text
    return "\n".join("\t".join(row[:10]) for row in sentence.rows)
