"""Ranking fixes by the sentence that they leave, which is checked again after each of them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from grewrules import Sentence, Word
from grewrules.columns import Chunk, Mask, chunks_of
from lase_validate.checking.edits import can_take, edits_of, with_fix
from lase_validate.checking.findings import Finding, Fix
from lase_validate.weighing.columns import computed


class Flag(NamedTuple):
    """Where a finding is. Working out its fixes costs far more, and is often not needed."""

    rule: str
    sentence: Sentence
    words: tuple[Word, ...]
    finding: Callable[[], Finding]


_Check: TypeAlias = Callable[[Chunk, Mask], Iterable[Flag]]
_Trial: TypeAlias = tuple[Sentence, Fix]

# Each fix costs a check of its whole sentence, so the work in one sentence is bounded.
_MOST_WORDS_TRIED = 2_000


def ranked_by_outcome(findings: list[Finding], check: _Check) -> list[Finding]:
    """The same findings. No first fix brings a new finding, if it can be helped, and findings that
    one fix mends all put it first, so that they never give opposite advice.
    """
    by_sentence: dict[Sentence, list[Finding]] = defaultdict(list)
    for finding in sorted(findings, key=lambda found: (-(found.confidence or 0), found.line)):
        if finding.counts:
            by_sentence[finding.sentence].append(finding)
    outcomes = _Outcomes(by_sentence, check)
    tried = [
        finding
        for sentence, same in by_sentence.items()
        for finding in same[: _MOST_WORDS_TRIED // (sentence.text.count("\n") + 1)]
        if finding.fixes
    ]
    outcomes.work_out(((f.sentence, f.fixes[0]) for f in tried), with_fixes=True)
    options = {
        id(f): _options(f, outcomes) for f in tried if outcomes.added((f.sentence, f.fixes[0]))
    }
    outcomes.work_out((f.sentence, fix) for f in tried for fix in options.get(id(f), ()))
    ranked: dict[int, Finding] = {}
    leaders: dict[Sentence, list[Finding]] = defaultdict(list)
    for finding in tried:
        sentence, better = finding.sentence, finding
        mending = (f for f in leaders[sentence] if outcomes.mends((sentence, f.fixes[0]), finding))
        if leader := next(mending, None):
            better = _following(finding, leader)
        else:
            if id(finding) in options:
                better = _without_harm(finding, options[id(finding)], outcomes)
            better = _without_conflict(better, leaders[sentence])
            leaders[sentence] += [better] * bool(better.fixes)
        ranked[id(finding)] = better
    return [ranked.get(id(finding), finding) for finding in findings]


class _Outcomes:
    def __init__(self, before: dict[Sentence, list[Finding]], check: _Check) -> None:
        self._check, self._after = check, dict[_Trial, dict[Hashable, tuple[Fix, ...]]]()
        self._before = {s: {_place(found) for found in same} for s, same in before.items()}
        self._flagged = {
            sentence: {int(w.id) for found in same for w in found.words[:2] if w.id.isdigit()}
            for sentence, same in before.items()
        }

    def work_out(self, trials: Iterable[_Trial], *, with_fixes: bool = False) -> None:
        """Each sentence is checked at its own lines. Only a finding that is new needs its fixes."""
        new = [t for t in dict.fromkeys(trials) if t not in self._after and can_take(*t)]
        blocks = (
            with_fix(sentence, fix).block()._replace(file=str(number))
            for number, (sentence, fix) in enumerate(new)
        )
        self._after |= {trial: {} for trial in new}
        for chunk in filter(None, chunks_of(blocks)):
            own = [new[int(block.file)] for block in chunk.blocks]
            for flag in self._check(chunk, self._concerned(chunk, own)):
                trial, place = new[int(flag.sentence.file)], _place(flag)
                is_needed = with_fixes and place not in self._before[trial[0]]
                self._after[trial][place] = flag.finding().fixes if is_needed else ()

    def _concerned(self, chunk: Chunk, trials: Sequence[_Trial]) -> Mask:
        """The edited words, their old and new heads, their dependents, and the flagged words."""
        numbers = computed(
            lambda id_: int(id_) if id_.isdigit() else 0, chunk.field("ID"), kind=int
        )
        places = chunk.block_of[chunk.nodes.sentence] << 32 | numbers
        edited, flagged = [], []
        for number, (sentence, fix) in enumerate(trials):
            words = [sentence.word_at(edit.line) for edit in edits_of(fix)]
            edited += [number << 32 | int(word.id) for word in words if word.id.isdigit()]
            flagged += [number << 32 | int(word.head) for word in words if word.head.isdigit()]
            flagged += [number << 32 | word for word in self._flagged[sentence]]
        is_edited = np.isin(places, edited)
        concerned: Mask = is_edited | is_edited[chunk.heads] | np.isin(places, flagged)
        concerned[chunk.heads[is_edited]] = True
        return concerned

    def added(self, trial: _Trial) -> list[tuple[Fix, ...]]:
        """The fixes of each finding that it brings."""
        before = self._before[trial[0]]
        return [fixes for place, fixes in self._after.get(trial, {}).items() if place not in before]

    def mends(self, trial: _Trial, finding: Finding) -> bool:
        after = self._after.get(trial)
        return after is not None and _place(finding) not in after


def _place(found: Finding | Flag) -> Hashable:
    return found.rule, *(word.line - found.sentence.line for word in found.words)


def _following(finding: Finding, leader: Finding) -> Finding:
    first = leader.fixes[0]
    others = (fix._replace(sure=False) for fix in finding.fixes if fix[:3] != first[:3])
    return finding._replace(fixes=(first, *others), suspect=leader.suspect, reason=leader.reason)


def _without_conflict(finding: Finding, leaders: Sequence[Finding]) -> Finding:
    """If its first fix would undo a surer finding's, it waits for that one to be settled."""
    ours = {edit[:2]: edit.value for fix in finding.fixes[:1] for edit in edits_of(fix)}
    for leader in leaders:
        if any(ours.get(edit[:2], edit.value) != edit.value for edit in edits_of(leader.fixes[0])):
            return _following(finding, leader)
    return finding


def _options(finding: Finding, outcomes: _Outcomes) -> list[Fix]:
    """The first fix with those of what it brings, unless they would undo it; then the others."""
    first = finding.fixes[0]
    own = {edit[:2] for edit in edits_of(first)}
    added = (fixes[0] for fixes in outcomes.added((finding.sentence, first)) if fixes)
    further = {
        edit[:2]: edit for fix in added for edit in (fix._replace(also=(), sure=False), *fix.also)
    }
    is_further = (
        further and own.isdisjoint(further) and all(field != "Typo" for _, field in further)
    )
    longer = first._replace(also=(*first.also, *further.values()), sure=False)
    return [*[longer] * bool(is_further), *finding.fixes[1:]]


def _without_harm(finding: Finding, options: Sequence[Fix], outcomes: _Outcomes) -> Finding:
    """If every fix would only trade this finding for another, none is offered."""
    sentence, first = finding.sentence, finding.fixes[0]._replace(sure=False)
    trials = ((sentence, fix) for fix in options)
    sound = [t[1] for t in trials if outcomes.mends(t, finding) and not outcomes.added(t)]
    if not sound:
        return finding._replace(fixes=())
    others = [fix for fix in finding.fixes[1:] if set(edits_of(fix)) != set(edits_of(sound[0]))]
    if sound[0][:3] == first[:3]:
        return finding._replace(fixes=(sound[0], *others))
    reason = "Of the likely fixes, this is the best one that leaves no new problem in the sentence."
    suspect = sentence.word_at(sound[0].line)
    return finding._replace(fixes=(sound[0], first, *others), suspect=suspect, reason=reason)
