"""From the draft of a rule to the rule, if its cases bear it out once the exceptions are out."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from grewrules.columns import Mask
from lase_validate.induction.cases import Cases, spread_evenly
from lase_validate.induction.compiling import Draft, LearnedRule, compiled, verdicts_on
from lase_validate.induction.conditions import GOVERNS, IS, LACKS, ROLE, Condition
from lase_validate.induction.search import Branch, Proposal, Search
from lase_validate.induction.settings import Settings
from lase_validate.induction.support import support_of

_SAMPLE = 12_000
_MOST_EXCEPTIONS = 6
_LEAST_LEFT = 0.3
# So many different words make a pattern of the language, however they are annotated elsewhere.
_MANY_WORDS = 8
# A minority that is no exception is put to the maintainer from this size and share.
_LARGE_MINORITY, _LARGE_SHARE = 20, 0.04


class Standard(NamedTuple):
    """At least so many `cases` must be left, and keep the rule at `rate`.

    An exception's cases must break it at `exception_rate`. A `wary` search takes the same few words
    being annotated both ways for a repeated error.
    """

    cases: int = 20
    rate: float = 0.96
    exception_rate: float = 0.25
    wary: bool = True


# With no word statistics to explain a match away, the rule itself has to be tighter.
_UNWEIGHED = Standard(cases=300, rate=0.997, exception_rate=0.1)


def studied(
    draft: Draft,
    chance: float,
    questions: Iterable[Condition],
    standard: Standard,
    settings: Settings,
) -> LearnedRule | None:
    """`chance` is the share of cases that would keep the rule if nothing made them."""
    cases, broken = draft.cases, draft.broken
    if not settings.statistics:
        standard = _UNWEIGHED
    if len(cases) - broken.sum() < standard.cases:
        return None
    covered = verdicts_on(draft.name, cases, draft.request, settings.verdicts)
    excused, settled = np.zeros((2, len(cases)), bool)
    for verdict, marks in covered.items():
        excused |= marks & verdict.accepted
        settled |= marks
    rows = spread_evenly(np.arange(len(cases)), _SAMPLE)
    rows = rows[~settled[rows]]
    search = _WarySearch(draft, cases.take(rows), broken[rows], standard)
    proposals = list(search.proposals(questions))
    branches = _merged([proposal.branch for proposal in proposals if proposal.believed])
    doubted = [proposal for proposal in proposals if not proposal.believed]
    for branch in branches:
        excused |= branch.concerns(cases)
    # A repeated error lowers the rule's evidence, but must not cost the treebank the rule.
    for proposal in doubted:
        settled |= proposal.branch.concerns(cases) & broken
    suspected = []
    for minority, marks in _large_minorities(draft, ~excused & ~settled):
        doubted.append(minority)
        if _is_inconsistent(cases, draft.facts.nodes[0], marks, ~excused & ~broken):
            settled |= marks
            suspected.append(minority.branch.clauses)
    judged = ~excused & ~settled
    count, kept = int(judged.sum()), int((judged & ~broken).sum())
    if kept < max(standard.cases, _LEAST_LEFT * (~broken).sum(), standard.rate * count):
        return None
    if len(branches) > _MOST_EXCEPTIONS:
        return None
    support = support_of(
        int((~excused).sum()), int((~excused & ~broken).sum()), chance, int(excused.sum())
    )
    draft = draft._replace(facts=draft.facts._replace(support=support, suspected=tuple(suspected)))
    return compiled(draft, branches, doubted, covered, ~excused, settings)


class _WarySearch(Search):
    def __init__(self, draft: Draft, cases: Cases, broken: Mask, standard: Standard) -> None:
        super().__init__(cases, broken, standard.exception_rate)
        self._node, self._is_wary = draft.facts.nodes[0], standard.wary
        self._at_issue = set(zip(draft.facts.nodes, draft.facts.names, strict=False))

    def allows(self, condition: Condition) -> bool:
        """What a word lacks would excuse every word that has not been fully annotated."""
        if condition.kind == LACKS and condition.node == self._node:
            return False
        return self._at_issue.isdisjoint((condition.node, name) for name in condition.features)

    def believes(self, branch: Branch, rows: Mask) -> bool:
        broken, kept = rows & self.broken, rows & ~self.broken
        return not (self._is_wary and _is_inconsistent(self.cases, self._node, broken, kept))


def _is_inconsistent(cases: Cases, node: str, broken: Mask, kept: Mask) -> bool:
    """Whether a few words break the rule that, in the same forms, also keep it."""
    forms = cases.treebank.spelling.codes[cases.nodes[node]]
    both_ways = np.isin(forms[broken], forms[kept]).mean() >= 0.5
    return bool(both_ways and cases.take(broken).lexemes(node) < _MANY_WORDS)


def _merged(branches: Sequence[Branch]) -> list[Branch]:
    """Exceptions that differ only in their last answer become one."""
    merged: dict[tuple[Condition, ...], Branch] = {}
    for branch in branches:
        *opening, last = branch.conditions
        can_merge = last.kind in (IS, ROLE, GOVERNS)
        key = *opening, last._replace(values=()) if can_merge else last
        if can_merge and key in merged:
            values = sorted({*last.values, *merged[key].conditions[-1].values})
            branch = Branch((*opening, last._replace(values=tuple(values))))
        merged[key] = branch
    return list(merged.values())


def _large_minorities(draft: Draft, judged: Mask) -> Iterator[tuple[Proposal, Mask]]:
    """The wrong values that are too common to pass over, each with the cases that have it."""
    node, name = draft.facts.nodes[0], draft.facts.names[0]
    if name not in draft.cases.treebank.features or not draft.facts.wanted:
        return
    column, broken = draft.cases.of(node, name), judged & draft.broken
    for value, count in sorted(column.take(broken).counts().items()):
        if count >= max(_LARGE_MINORITY, _LARGE_SHARE * judged.sum()):
            marks = broken & column.test(value.__eq__)
            branch = Branch((Condition(IS, node, name, (value,)),))
            yield Proposal(branch, draft.cases.take(marks), False), marks
