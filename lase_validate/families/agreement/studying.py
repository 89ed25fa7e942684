"""Deciding whether a construction requires agreement in a feature, once its exceptions are out."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import bdtrc

from grewrules.columns import Mask
from grewrules.names import label_list
from lase_validate.families.agreement.chance import chance_of_agreeing, shows_some_agreement
from lase_validate.families.agreement.constructions import OTHER
from lase_validate.families.agreement.exceptions import is_on_triple, learn_exceptions, no_evidence
from lase_validate.families.agreement.guidelines import guideline_exceptions
from lase_validate.families.agreement.pairs import Pairs
from lase_validate.families.agreement.scope import scope_of, vouched_scope
from lase_validate.induction.compiling import verdicts_on
from lase_validate.induction.conditions import Condition, all_hold
from lase_validate.induction.search import Branch, Proposal
from lase_validate.induction.settings import Settings
from lase_validate.induction.support import support_of
from lase_validate.rulebooks.facts import Support
from lase_validate.rulebooks.verdicts import Verdict
from lase_validate.wording import counted


class _Standard(NamedTuple):
    """The pairs that are left must agree at `rate`, and close this much of the gap between chance
    and all, with this significance. An exception's pairs must clash at `exception_rate`.
    If `lenient`, a relation or part of speech with few pairs gets the benefit of the doubt.
    """

    rate: float
    gap: float
    p_value: float
    exception_rate: float
    lenient: bool = False


_EXPECTED = _Standard(0.75, 0.4, 0.05, 0.5, lenient=True)
_POSSIBLE = _Standard(0.8, 0.6, 0.001, 0.5)
_UNEXPECTED = _Standard(0.96, 0.85, 0.00001, 0.3)
# With no word statistics to explain a match away, the rule itself has to be tighter.
_UNWEIGHED_RATE, _UNWEIGHED_EXCEPTION_RATE = 0.95, 0.15
_FEWEST_PAIRS, _LEAST_SHARE = 6, 0.25
_SAMPLE = 25_000


class Study(NamedTuple):
    """What one set of pairs shows. Where it makes no rule, `obstacle` says why.

    `scope` holds the relations and the two parts of speech that the rule is for. `evident` marks
    the pairs that count as evidence, and `flagged` those that the rule matches. A `vouched` rule
    rests on an expert's label, against the counts.
    """

    pairs: Pairs
    obstacle: str
    support: Support
    scope: tuple[Condition, ...]
    exceptions: tuple[Branch, ...]
    evident: Mask
    flagged: Mask
    proposals: tuple[Proposal, ...]
    verdicts: dict[Verdict, Mask]
    vouched: bool = False

    @property
    def arrow(self) -> str:
        return label_list(self.scope[0].values)

    @property
    def clashes(self) -> Iterator[tuple[Branch, Pairs]]:
        """Those of each proposal."""
        for branch, found, _ in self.proposals:
            yield (
                branch,
                Pairs(found.treebank, self.pairs.construction, found.nodes, self.pairs.names),
            )


def study(
    pairs: Pairs,
    everyone: Pairs,
    settings: Settings,
    believable: Callable[[Branch, Pairs], bool] = lambda *_: True,
) -> Study:
    standard = _standard(pairs, settings.statistics)
    request = f"pattern {{ {pairs.construction.clauses} }}"
    verdicts = verdicts_on(pairs.rule_name, pairs, request, settings.verdicts)
    built_in, excused, evident = _settled(pairs, verdicts)
    proposals: tuple[Proposal, ...] = ()
    if evident.sum() >= _FEWEST_PAIRS and (standard.lenient or shows_some_agreement(pairs)):
        sample = pairs.take(evident).sample(_SAMPLE)
        proposals = tuple(learn_exceptions(sample, standard.exception_rate, believable))
    # One word's repeated error lowers the rule's evidence, but must not cost the treebank the rule.
    undoubted = evident.copy()
    for exception, _, believed in proposals:
        evident &= ~(no_evidence(exception, pairs) & believed)
        one_word = any(condition.is_on_lemma for condition in exception.conditions)
        undoubted &= evident & ~(exception.concerns(pairs) & pairs.clash & one_word)
    accepted = [proposal.branch for proposal in proposals if proposal.believed]
    learned = [exception for exception in accepted if not is_on_triple(exception, pairs)]
    left_out = [exception.conditions[0] for exception in accepted if is_on_triple(exception, pairs)]

    def within(scope: tuple[Condition, ...], learned: list[Branch]) -> Study:
        inside = all_hold(scope, pairs)
        kept = pairs.take(undoubted & inside)
        chance = chance_of_agreeing(kept, pairs, everyone, learned) if len(kept) else 1.0
        agreeing = len(kept) - int(kept.clash.sum())
        obstacle = _obstacle(pairs, support_of(len(kept), agreeing, chance), inside, standard)
        flagged, needed = inside & ~excused & pairs.clash, []
        for exception in learned:
            if (excuses := exception.excuses(pairs) & flagged).any():
                needed.append(exception)
                flagged &= ~excuses
        excepted = inside & ~evident & ~flagged
        support = support_of(int((inside & ~excepted).sum()), agreeing, chance, int(excepted.sum()))
        exceptions = *built_in, *needed
        return Study(
            pairs,
            obstacle,
            support,
            scope,
            exceptions,
            evident & inside,
            flagged,
            proposals,
            verdicts,
        )

    found = within(scope_of(pairs.take(undoubted), left_out, standard.lenient), learned)
    if found.obstacle and (scope := vouched_scope(pairs, settings.labels)):
        evident = undoubted = ~excused
        return within(scope, [])._replace(obstacle="", proposals=(), vouched=True)
    return found


def _settled(pairs: Pairs, verdicts: dict[Verdict, Mask]) -> tuple[list[Branch], Mask, Mask]:
    """The built-in exceptions; what they and the verdicts excuse; and the pairs still to judge."""
    built_in = [
        exception
        for exception in guideline_exceptions(pairs)
        if not any(verdict.rejects(exception.clauses) for verdict in verdicts)
    ]
    excused, known_errors = np.zeros((2, len(pairs)), bool)
    for exception in built_in:
        excused |= exception.excuses(pairs) & (pairs.clash | (not exception.narrowing))
    for verdict, rows in verdicts.items():
        excused |= rows & verdict.accepted
        known_errors |= rows & pairs.clash & (not verdict.accepted)
    return built_in, excused, ~excused & ~known_errors


def _standard(pairs: Pairs, weighed: bool) -> _Standard:
    construction = pairs.construction
    if construction.kind == OTHER or any("psor" in name for name in pairs.names):
        standard = _UNEXPECTED
    else:
        standard = _EXPECTED if construction.expected else _POSSIBLE
    if weighed:
        return standard
    rate = max(standard.rate, _UNWEIGHED_RATE)
    return standard._replace(rate=rate, exception_rate=_UNWEIGHED_EXCEPTION_RATE)


def _obstacle(pairs: Pairs, support: Support, inside: Mask, standard: _Standard) -> str:
    count, agreeing, chance = support[:3]
    if len(pairs) < _FEWEST_PAIRS:
        return f"only {counted(len(pairs), 'pair')} can be compared"
    if support.rate < standard.rate:
        return f"{pairs.clash.sum():,} of {counted(len(pairs), 'pair')} differ"
    if count < _FEWEST_PAIRS:
        return f"only {counted(count, 'pair')} can be compared, once the exceptions are out"
    if support.rate - chance <= standard.gap * (1 - chance):
        return "the pairs agree hardly more often than they would by chance"
    if bdtrc(agreeing - 1, count, chance) > standard.p_value:
        return f"{counted(count, 'pair')} are too few to tell a rule from chance"
    if not standard.lenient and count < _LEAST_SHARE * inside.sum():
        return "the exceptions far outnumber the pairs that agree"
    return ""
