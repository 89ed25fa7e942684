"""Finding the kinds of case that need not keep a rule, one after another, as a tree grows branches.

A set of cases is a row of bits, so that trying all conditions is one `&` and a count.
"""

from collections.abc import Iterable, Iterator
from math import log
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy

from grewrules.columns import Floats, Index, Mask, where
from lase_validate.induction.cases import Cases
from lase_validate.induction.conditions import GOVERNS, Condition, all_hold, phrases_of
from lase_validate.wording import listed

_Bits: TypeAlias = NDArray[np.uint64]

_LEAST_BROKEN, _LEAST_SHARE = 3, 0.01
_FIRST_CONDITIONS, _MOST_TRIES = 6, 60
_LEAST_GAIN = 4.0


class Branch(NamedTuple):
    """An exception: the cases that meet all `conditions` are no evidence for the rule.

    Of those that break it, the ones that also meet `narrowing` are let through.
    """

    conditions: tuple[Condition, ...]
    narrowing: tuple[Condition, ...] = ()
    reason: str = ""

    def concerns(self, cases: Cases) -> Mask:
        return all_hold(self.conditions or self.narrowing, cases)

    def excuses(self, cases: Cases) -> Mask:
        return all_hold(self.conditions + self.narrowing, cases)

    def described(self, cases: Cases) -> str:
        if not self.conditions:
            return self.reason
        told = self.narrowing if self.reason else self.conditions + self.narrowing
        return listed([*filter(None, [self.reason]), *phrases_of(told, cases)])

    @property
    def clauses(self) -> str:
        return "; ".join(condition.clause() for condition in self.conditions + self.narrowing)


class Proposal(NamedTuple):
    """If it is not believed, the cases in which it is `broken` stay flagged."""

    branch: Branch
    broken: Cases
    believed: bool


class Search:
    """A family makes its own demands of an exception by overriding the methods at the end."""

    most = 10

    def __init__(self, cases: Cases, broken: Mask, least_rate: float) -> None:
        self.cases, self.broken, self.least_rate = cases, broken, least_rate
        self.left = np.ones(len(cases), bool)

    def proposals(self, questions: Iterable[Condition]) -> Iterator[Proposal]:
        """Each kind of case that breaks the rule far more often than the rest."""
        least = max(_LEAST_BROKEN, int(_LEAST_SHARE * self.broken.sum()))
        if self.broken.sum() < least:
            return
        plainest: dict[bytes, Condition] = {}
        for question in questions:
            for condition, holds in question.answers_among(self.cases, self.broken, least):
                if self.allows(condition):
                    plainest.setdefault(_bits(holds).tobytes(), condition)
        if not plainest:
            return
        conditions = list(plainest.values())
        tests = np.frombuffer(b"".join(plainest), np.uint64).reshape(len(conditions), -1)
        for _ in range(self.most):
            if not (found := self._best(conditions, tests)):
                return
            branch, rows = found
            believed = self.believes(branch, rows)
            yield Proposal(branch, self.cases.take(rows & self.broken), believed)
            self.left &= ~(self.set_aside(branch, rows) if believed else rows & self.broken)

    def _best(self, conditions: list[Condition], tests: _Bits) -> tuple[Branch, Mask] | None:
        """Of one condition or two. Among many, some look good by luck: each must gain more."""
        left, broken, cost = _bits(self.left), _bits(self.broken), log(len(conditions) + 1)
        live = where(_sizes(tests & left & broken) >= _LEAST_BROKEN)
        branches = tests[live] & left
        singles = self._gains(branches, left, broken)
        singles -= [cost * (not self.is_free(conditions[test])) for test in live.tolist()]
        ranked = (-singles).argsort(kind="stable")
        openings = live[ranked[singles[ranked] > -np.inf]].tolist()
        openings = [t for t in openings if self.may_join(conditions[t])][:_FIRST_CONDITIONS]
        pairs = [self._gains(branches & tests[t], left, broken) for t in openings]
        scores = np.concatenate([singles, *(gains - 2 * cost for gains in pairs)])
        order = (-scores).argsort(kind="stable")
        for place in order[scores[order] > 0][:_MOST_TRIES].tolist():
            pair, last = divmod(place, len(live))
            chosen = [openings[pair - 1], live[last]] if pair else [live[last]]
            asked = tuple(conditions[test] for test in chosen)
            if pair and not (self.may_join(asked[1]) and _go_together(*asked)):
                continue
            bits = np.bitwise_and.reduce(tests[chosen]) & left
            rows = np.unpackbits(bits.view(np.uint8), count=len(self.cases)).view(bool)
            if branch := self.accepted(asked, rows):
                return branch, rows
        return None

    def _gains(self, branches: _Bits, left: _Bits, broken: _Bits) -> Floats:
        total, all_broken = _sizes(left), _sizes(left & broken)
        sizes, counts = _sizes(branches), _sizes(branches & broken)
        gains = _fit(counts, sizes) + _fit(all_broken - counts, total - sizes)
        gains -= _fit(all_broken, total) + _LEAST_GAIN
        worse = (counts >= _LEAST_BROKEN) & (counts * total > all_broken * sizes)
        return np.where(worse, gains, -np.inf).round(6)

    def allows(self, condition: Condition) -> bool:
        return True

    def is_free(self, condition: Condition) -> bool:
        """Whether it is asked of every rule, so that it need not make up for luck."""
        return False

    def may_join(self, condition: Condition) -> bool:
        return True

    def accepted(self, conditions: tuple[Condition, ...], rows: Mask) -> Branch | None:
        return Branch(conditions) if self.broken[rows].mean() >= self.least_rate else None

    def believes(self, branch: Branch, rows: Mask) -> bool:
        return True

    def set_aside(self, branch: Branch, rows: Mask) -> Mask:
        """The cases that are no evidence any more, once the exception is believed."""
        return rows


def _go_together(first: Condition, second: Condition) -> bool:
    same_dependent = first.kind == second.kind == GOVERNS and first.node == second.node
    return not (first == second or same_dependent or (first.is_on_lemma and second.is_on_lemma))


def _fit(broken: Index, cases: Index) -> Floats:
    """The log-likelihood of so many broken cases at their own rate."""
    rate = broken / np.maximum(cases, 1)
    return np.asarray(xlogy(broken, rate) + xlogy(cases - broken, 1 - rate), float)


def _bits(mask: Mask) -> _Bits:
    packed = np.zeros(len(mask) // 64 * 8 + 8, np.uint8)
    packed[: (len(mask) + 7) // 8] = np.packbits(mask)
    return packed.view(np.uint64)


def _sizes(bits: _Bits) -> Index:
    sizes: Index = np.bitwise_count(bits).sum(axis=-1, dtype=np.intp)
    return sizes
