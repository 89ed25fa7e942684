"""What makes a kind of pair an exception to agreement."""

from collections.abc import Callable, Iterator

import numpy as np

from grewrules.columns import Mask
from lase_validate.families.agreement.pairs import SIDES, Pairs
from lase_validate.induction.conditions import IS, ORDER, ROLE, Condition, questions_about
from lase_validate.induction.search import Branch, Proposal, Search

_LEAST_LEXEMES = 3
# A relation or a part of speech is left out of a rule at a lower rate of clashes than an exception.
_TRIPLE_RATE = 0.2
_MAIN_SHARE = 0.25
# An exception may hold for one value alone, as when a verb before a plural subject is singular.
_ONE_WAY_RATE = 0.8
# In concord, pairs that clash at this much of the rate of random ones are an exception too.
_AS_IF_BY_CHANCE = 0.7
# To except a value blinds the rule to every slip that gives it, so most of its pairs must clash.
_VALUE_RATE = 0.5
_NEARLY_ALL, _CONSTANT, _RARE = 0.9, 0.97, 0.02


def learn_exceptions(
    pairs: Pairs, least_rate: float, believable: Callable[[Branch, Pairs], bool]
) -> Iterator[Proposal]:
    """Each kind of pair that clashes at `least_rate` or more, and far more often than the rest."""
    questions = [Condition(ROLE, pairs.construction.labelled)]
    questions += (*(Condition(IS, side, "upos") for side in SIDES), Condition(ORDER, "D", "H"))
    clashes = pairs.take(pairs.clash)
    questions += (question for node in pairs.nodes for question in questions_about(clashes, node))
    return _PairSearch(pairs, least_rate, believable).proposals(dict.fromkeys(questions))


def is_on_triple(branch: Branch, pairs: Pairs) -> bool:
    return len(branch.conditions) == 1 and pairs.is_on_triple(branch.conditions[0])


def no_evidence(branch: Branch, pairs: Pairs) -> Mask:
    """If a plural subject may have a singular verb, one with a plural verb is still evidence."""
    is_one_way = pairs.is_on_value(branch.conditions[0])
    return branch.excuses(pairs) if is_one_way else branch.concerns(pairs)


class _PairSearch(Search):
    most = 25

    def __init__(
        self, pairs: Pairs, least_rate: float, believable: Callable[[Branch, Pairs], bool]
    ):
        super().__init__(pairs, pairs.clash, least_rate)
        self._pairs, self._believable, self._values = pairs, believable, pairs.values
        self._excepted_side = ""
        first, second = (np.bincount(s.codes, minlength=len(s.values)) for s in self._values)
        # Where one word always has one value, a clash is just the other word's having another.
        self._is_constant = [counts.max() >= _CONSTANT * len(pairs) for counts in (first, second)]
        if pairs.is_concord:
            by_chance = 1 - float(first @ pairs.agreement_table @ second) / len(pairs) ** 2
            self.least_rate = min(least_rate, max(_AS_IF_BY_CHANCE * by_chance, _TRIPLE_RATE))

    def allows(self, condition: Condition) -> bool:
        trivial = self._pairs.is_on_value(condition) and self._is_constant[condition.node == "D"]
        return not trivial and not self._pairs.betrays_value(condition)

    def is_free(self, condition: Condition) -> bool:
        return self._pairs.is_on_triple(condition)

    def may_join(self, condition: Condition) -> bool:
        return not self._pairs.is_on_value(condition)

    def accepted(self, conditions: tuple[Condition, ...], rows: Mask) -> Branch | None:
        """One phrase that recurs is no evidence: the words must vary."""
        if not self._clashes_enough(conditions, rows):
            return None
        clashes = self._pairs.take(rows & self.broken)
        # A language may have just one article for a noun to clash with.
        one_noun = clashes.is_concord and any(c.is_on_lemma and c.node == "H" for c in conditions)
        if one_noun or max(map(clashes.lexemes, SIDES)) >= _LEAST_LEXEMES:
            return Branch(conditions, _narrowing(conditions, clashes))
        return None

    def believes(self, branch: Branch, rows: Mask) -> bool:
        believed = self._believable(branch, self._pairs.take(rows & self.broken))
        if believed and self._pairs.is_on_value(first := branch.conditions[0]):
            self._excepted_side = self._excepted_side or first.node
        return believed

    def set_aside(self, branch: Branch, rows: Mask) -> Mask:
        return no_evidence(branch, self._pairs)

    def _clashes_enough(self, conditions: tuple[Condition, ...], rows: Mask) -> bool:
        pairs, rate = self._pairs, self.broken[rows].mean()
        # Where a main relation or part of speech often clashes, a construction in it is why.
        if is_on_triple(Branch(conditions), pairs) and rows.mean() < _MAIN_SHARE:
            return bool(rate >= min(_TRIPLE_RATE, self.least_rate))
        if pairs.is_on_value(conditions[0]):
            # To except common values of both words would leave nothing that could clash.
            other_side = self._excepted_side not in ("", conditions[0].node)
            return bool(
                rate >= _VALUE_RATE and not (other_side and rows.sum() >= _RARE * self.left.sum())
            )
        if rate >= self.least_rate:
            return True
        codes = self._values[pairs.construction.controller == "H"].codes
        clashing = np.bincount(codes[rows & self.broken])
        of_that_value = (codes[rows] == clashing.argmax()).sum()
        one_way = clashing.max() >= max(_NEARLY_ALL * clashing.sum(), _ONE_WAY_RATE * of_that_value)
        return bool(one_way) and not any(condition.is_on_lemma for condition in conditions)


def _narrowing(conditions: tuple[Condition, ...], clashes: Pairs) -> tuple[Condition, ...]:
    """Where the clashes all go one way, such as singular with plural, only that way is excused."""
    asked = [(side, clashes.name_on(side)) for side in SIDES]
    if clashes.is_on_value(conditions[0]) and len(clashes) >= 20:
        # A word that declines to agree tends to fall back on one form, such as feminine singular.
        asked.append((clashes.construction.target, "Gender"))
    narrowing = []
    for side, name in dict.fromkeys(asked):
        column = clashes.of(side, name)
        counts = np.bincount(column.codes)
        if (value := column.values[counts.argmax()]) and counts.max() >= _NEARLY_ALL * len(clashes):
            narrowing.append(Condition(IS, side, name, (value,)))
    return tuple(condition for condition in narrowing if condition not in conditions)
