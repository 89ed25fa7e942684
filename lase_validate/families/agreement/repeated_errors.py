"""Telling an exception from an error that the treebank repeats."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from grewrules.columns import Floats, Index, Mask, runs, where
from lase_validate.families.agreement.constructions import MODIFIER
from lase_validate.families.agreement.exceptions import is_on_triple
from lase_validate.families.agreement.pairs import SIDES, Pairs
from lase_validate.families.agreement.studying import Study
from lase_validate.induction.search import Branch
from lase_validate.induction.treebank import Treebank

# So many different words, on the two sides, make a pattern of the language, whatever the words say.
_SEVERAL_WORDS, _MANY_WORDS = 4, 12
_DOUBTFUL, _DOUBTFUL_LEMMA = 0.35, 0.2
# How much less suspect a word is when another partner bears out its value.
_BORNE_OUT = 0.05


class Sceptic:
    """Doubts an exception if its words could well have the values that would agree.

    That is so when the same form, or others with its ending, has such a value elsewhere, and no
    other partner bears out the value that it was given.
    """

    def __init__(self, treebank: Treebank, studies: Sequence[Study]) -> None:
        self._treebank, self._trusted = treebank, treebank.is_word.copy()
        self._agreeing: dict[str, Mask] = defaultdict(lambda: np.zeros(len(treebank), bool))
        self._sorted: dict[tuple[str, int], Index] = {}
        tags = len(treebank.upos.values)
        endings = treebank.spelling.map(lambda form: form[-2:])
        words = 0, endings.codes, treebank.spelling.codes
        self._classes = [codes * tags + treebank.upos.codes for codes in words]
        for study in studies:
            pairs, suspect = study.pairs, study.flagged.copy()
            for branch, _, believed in study.proposals:
                clashes = branch.excuses(pairs) & pairs.clash
                if (
                    believed
                    and not is_on_triple(branch, pairs)
                    and not _is_widespread(pairs.take(clashes))
                ):
                    suspect |= clashes
            for side, name in zip(SIDES, pairs.names, strict=True):
                self._trusted[pairs.nodes[side][suspect]] = False
                self._agreeing[name][pairs.nodes[side][study.evident & ~pairs.clash]] = True

    def believes(self, branch: Branch, clashes: Pairs) -> bool:
        if _is_widespread(clashes):
            return True
        lemma_of = next(
            (c.node for c in branch.conditions if c.is_on_lemma and c.node in SIDES), None
        )
        if not lemma_of:
            return self._suspicion(clashes) < _DOUBTFUL
        if lemma_of == clashes.construction.target:
            if self._is_invariable(clashes, lemma_of):
                return True
            return not clashes.is_concord and self._suspicion(clashes) < _DOUBTFUL_LEMMA
        backed = self._agreeing[clashes.name_on(lemma_of)][clashes.nodes[lemma_of]].any()
        return bool(backed or not clashes.is_concord) and self._suspicion(clashes) < _DOUBTFUL_LEMMA

    def _is_invariable(self, clashes: Pairs, side: str) -> bool:
        """Whether the word's forms never have a value that suits these partners.

        A form that is only ever seen in a clash may always be mistagged. In concord that is taken
        for granted, and of a verb it is if its ending says so.
        """
        _, wanted, total = self._counts(clashes, side, len(self._classes) - 1)
        modifies = clashes.construction.kind == MODIFIER
        if_unseen = (not clashes.is_concord) & (modifies | (self._odds(clashes, side) < 1))
        return bool(np.where(total > 0, wanted == 0, if_unseen).mean() >= 1 - _DOUBTFUL_LEMMA)

    def _suspicion(self, clashes: Pairs) -> float:
        odds = np.zeros(len(clashes))
        for side in SIDES:
            backed = self._agreeing[clashes.name_on(side)][clashes.nodes[side]]
            odds += self._odds(clashes, side) * np.where(backed, _BORNE_OUT, 1)
        return float((odds / (1 + odds)).mean())

    def _odds(self, clashes: Pairs, side: str) -> Floats:
        """How much better the partner's value fits each word's spelling than its own does."""
        own, wanted, total = self._counts(clashes, side, 0)
        usual = shares = np.array([own + 0.5, wanted + 0.5]) / (total + 1)
        for level in range(1, len(self._classes)):
            own, wanted, total = self._counts(clashes, side, level)
            shares = (np.array([own, wanted]) + shares) / (total + 1)
        odds: Floats = shares[1] / usual[1] / (shares[0] / usual[0])
        return odds

    def _counts(self, clashes: Pairs, side: str, level: int) -> tuple[Index, Index, Index]:
        """The trusted words of each word's class: with its value, with its partner's, in all."""
        name, place = clashes.name_on(side), SIDES.index(side)
        column, classes = self._treebank.of_tags(name), self._classes[level]
        width = len(column.values)
        if (name, level) not in self._sorted:
            codes = self._treebank.field(name).codes
            nodes = where(self._trusted & (codes > 0))
            self._sorted[name, level] = np.sort(classes[nodes] * width + codes[nodes])
        cells, starts = self._sorted[name, level], classes[clashes.nodes[side]] * width
        own, other = clashes.values[place], clashes.values[1 - place]
        theirs = np.array([column.code_of.get(value, 0) for value in other.values])[other.codes]
        total = cells.searchsorted(starts + width) - cells.searchsorted(starts)
        return runs(starts + own.codes, cells)[1], runs(starts + theirs, cells)[1], total


def _is_widespread(clashes: Pairs) -> bool:
    fewer, more = sorted(map(clashes.lexemes, SIDES))
    return fewer >= _SEVERAL_WORDS and more >= _MANY_WORDS
