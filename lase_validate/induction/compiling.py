"""Writing a rule and its exceptions as a Grew request that a linguist can read."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from grewrules import Config, Request, Rule
from grewrules.columns import Index, Mask, where
from grewrules.tools import read_example
from lase_validate.induction.cases import Cases, spread_evenly
from lase_validate.induction.examples import Spoiler, candidates
from lase_validate.induction.search import Branch, Proposal
from lase_validate.induction.settings import Settings
from lase_validate.rulebooks.facts import Exemption, Facts
from lase_validate.rulebooks.verdicts import Verdict
from lase_validate.wording import counted

# Of the cases that keep a rule, so many stand for them all: in its counts, and for its examples.
_KEPT_CASES, _SOUND_CASES = 4000, 500
_NAMED_EXCEPTIONS = 2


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


class Outcomes(NamedTuple):
    """Cases by the rule's first and second node. `outcome` is a place in `breaches.OUTCOMES`, and
    each case stands for `weight` of them.
    """

    first: Index
    second: Index
    outcome: Index
    weight: Index


class LearnedRule(NamedTuple):
    """`examples` are pairs of sentences, of which the first might pass and the second fail."""

    rule: Rule
    facts: Facts
    examples: list[tuple[str, str]]
    outcomes: Outcomes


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
    settings: Settings,
    *,
    ending: Sequence[str] = (),
    shown: Cases | None = None,
) -> LearnedRule:
    """`evident` marks the cases that count as evidence. `ending` are the request's last lines.

    The examples are made from the cases that are `shown`, or else from any that keep the rule.
    """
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
    outside = (Branch(branch.conditions).clauses for branch in branches if branch.conditions)
    following = [draft.facts.following, *(f"without {{ {c} }}" for c in dict.fromkeys(outside))]
    facts = draft.facts._replace(
        following="\n".join(following),
        exceptions=tuple(exceptions),
        doubts=tuple(doubts),
        rejected=tuple(verdict.clauses for verdict in verdicts if not verdict.accepted),
    )
    lines = [draft.request, *_exception_lines(exceptions), *ending]
    for doubt in facts.open_doubts:
        lines += [_comment(f"Doubtful, so still flagged: {doubt.clauses} ({_tally(doubt)})")]
    request = Request("".join(f"{line}\n" for line in lines))
    level = "warning" if facts.strict and not facts.support.is_safe else "error"
    description = _except(
        draft.description, exceptions[: len(branches)], exceptions[len(branches) :]
    )
    rule = Rule(draft.name, level, request, draft.message, description)
    examples = []
    if settings.examples != "none":
        shown = shown or cases.take(spread_evenly(where(evident & ~broken), _SOUND_CASES))
        made_up = settings.examples == "made-up"
        examples = list(candidates(shown, facts.following, draft.spoil, made_up=made_up))
    return LearnedRule(rule, facts, examples, _outcomes(draft, evident, in_doubt))


def with_examples(learned: Sequence[LearnedRule], config: Config) -> list[LearnedRule]:
    """Each rule gets the first of its `examples` that its request bears out."""
    texts = [text for found in learned for pair in found.examples for text in pair]
    chunk, results, first = read_example("\n".join(texts)), [], 0
    for found in learned:
        rule, pairs = found.rule, found.examples
        table = rule.request.table(chunk, config) if pairs and len(chunk) == len(texts) else None
        matched = set((table.sentences - first).tolist()) if table else set()
        sound = (p for n, p in enumerate(pairs) if 2 * n not in matched and 2 * n + 1 in matched)
        if pair := next(sound, None):
            rule = rule._replace(passes=pair[:1], fails=pair[1:])
        results.append(found._replace(rule=rule))
        first += 2 * len(pairs)
    return results


def _outcomes(draft: Draft, evident: Mask, in_doubt: Mask) -> Outcomes:
    """Every case that breaks the rule, and a sample of the others."""
    treebank, names = draft.cases.treebank, draft.facts.nodes
    first, second = draft.cases.nodes[names[0]], draft.cases.nodes[names[-1]]
    rows = where(evident & (evident & draft.broken).any())
    step = 1 << (len(rows) // _KEPT_CASES).bit_length()
    # By sentence, so that a change to one sentence leaves the others' counts alone.
    is_drawn = (treebank.fingerprints % np.uint64(step) == 0)[treebank.sentence[first[rows]]]
    rows = rows[draft.broken[rows] | is_drawn]
    broken = draft.broken[rows]
    outcome = broken.astype(np.intp) + in_doubt[rows]
    return Outcomes(first[rows], second[rows], outcome, np.where(broken, 1, step))


def _except(statement: str, found: list[Exemption], decided: list[Exemption]) -> str:
    """A statement is only true with its exceptions. Those that excuse most are named."""
    used = sorted((exception for exception in found if exception.count), key=lambda e: -e.count)
    parts = [f"where {exception.description}" for exception in used[:_NAMED_EXCEPTIONS]]
    if len(used) + len(decided) > len(parts):
        parts.append(f"in the {'other ' * bool(parts)}cases that the rule lists")
    if not parts:
        return statement
    parts[-1] = "and " * (len(parts) > 1) + parts[-1]
    return f"{statement.removesuffix('.')}, except {'; '.join(parts)}."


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
