"""Writing a rule and its exceptions as a Grew request that a linguist can read."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from grewrules import Request, Rule, Word
from grewrules.columns import Mask
from lase_validate.induction.cases import Cases
from lase_validate.induction.search import Branch, Proposal
from lase_validate.rulebooks.facts import Exemption, Facts
from lase_validate.rulebooks.verdicts import Verdict
from lase_validate.wording import counted

# From the words of a case that keeps a rule, by their nodes' names, to some that might break it.
Spoiler: TypeAlias = Callable[[dict[str, Word]], Iterable[list[Word]]]


class Draft(NamedTuple):
    """A rule before its exceptions. `request` matches the `broken` ones among its `cases`."""

    name: str
    description: str
    message: str
    request: str
    facts: Facts
    cases: Cases
    broken: Mask
    spoil: Spoiler


class LearnedRule(NamedTuple):
    """`cases` are those that no exception covers. Some of the `broken` ones are `doubted`."""

    rule: Rule
    facts: Facts
    cases: Cases | None = None
    broken: Mask | None = None
    spoil: Spoiler | None = None
    doubted: Mask | None = None


def rule_name(*parts: str) -> str:
    """Made of what a rule is about and nothing that is counted, so that it survives re-learning."""
    return re.sub(r"[\W_]+", "-", " ".join(parts).lower()).strip("-")


def verdicts_on(
    name: str, cases: Cases, request: str, verdicts: Iterable[Verdict]
) -> dict[Verdict, Mask]:
    """What each verdict that concerns the rule covers."""
    ours = (verdict for verdict in verdicts if verdict.concerns(name, cases.nodes))
    return {verdict: cases.covered_by(verdict, request) for verdict in ours}


def compiled(
    draft: Draft,
    branches: Sequence[Branch],
    doubted: Iterable[Proposal],
    verdicts: Mapping[Verdict, Mask],
    evident: Mask,
    ending: Sequence[str] = (),
) -> LearnedRule:
    """`evident` marks the cases that count as evidence. `ending` are the request's last lines."""
    cases, broken = draft.cases, draft.broken

    def tallied(clauses: str, description: str, rows: Mask) -> Exemption:
        return Exemption(clauses, description, int(rows.sum()), int((rows & broken).sum()))

    exceptions = [tallied(b.clauses, b.described(cases), b.concerns(cases)) for b in branches]
    exceptions += (
        tallied(verdict.clauses, verdict.reason or "the maintainer's verdict", rows)
        for verdict, rows in verdicts.items()
        if verdict.accepted
    )
    doubted = [p for p in doubted if not any(v.rejects(p.branch.clauses) for v in verdicts)]
    in_doubt = np.zeros(len(cases), bool)
    for rows in (*(p.branch.excuses(cases) for p in doubted), *verdicts.values()):
        in_doubt |= rows & broken
    doubts = [
        tallied(branch.clauses, _with_words(branch, found), branch.concerns(cases))
        for branch, found, _ in doubted
    ]
    lines = [draft.request, *_exception_lines(exceptions), *ending]
    lines += (_comment(f"Doubtful, so still flagged: {d.clauses} ({_tally(d)})") for d in doubts)
    outside = (Branch(branch.conditions).clauses for branch in branches if branch.conditions)
    following = [draft.facts.following, *(f"without {{ {c} }}" for c in dict.fromkeys(outside))]
    facts = draft.facts._replace(
        following="\n".join(following),
        exceptions=tuple(exceptions),
        doubts=tuple(doubts),
        rejected=tuple(verdict.clauses for verdict in verdicts if not verdict.accepted),
    )
    request = Request("".join(f"{line}\n" for line in lines))
    level = "warning" if facts.strict and not facts.support.is_safe else "error"
    rule = Rule(draft.name, level, request, draft.message, draft.description)
    return LearnedRule(
        rule, facts, cases.take(evident), broken[evident], draft.spoil, in_doubt[evident]
    )


def _with_words(branch: Branch, broken: Cases) -> str:
    columns = [broken.treebank.form.take(nodes).fields() for nodes in broken.nodes.values()]
    counts = Counter(" ~ ".join(forms) for forms in zip(*columns[:2], strict=True))
    shown = sorted(counts, key=lambda words: (-counts[words], words))
    return f"{branch.described(broken)}, as in {', '.join(shown[:3])}"


def _exception_lines(exceptions: Iterable[Exemption]) -> Iterator[str]:
    for exception in exceptions:
        yield _comment(f"{exception.description} ({_tally(exception)})")
        yield without_block(exception.clauses)


def without_block(clauses: str, keyword: str = "without") -> str:
    return f"{keyword} {{ {clauses}{chr(10) if '%' in clauses else ' '}}}"


def _tally(exception: Exemption) -> str:
    if not exception.cases:
        return "no such case in training"
    return f"{exception.count:,} of {counted(exception.cases, 'case')} would break the rule"


def _comment(text: str) -> str:
    return "% " + " ".join(text.split())
