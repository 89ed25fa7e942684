"""Joining what today's rules and the earlier ones find in the same new sentences."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from heapq import merge
from itertools import groupby
from typing import TYPE_CHECKING

from grewrules import UserError
from lase_validate.checking.checker import Checker
from lase_validate.checking.findings import LEVELS, Finding
from lase_validate.wording import counted, listed

if TYPE_CHECKING:
    from lase_validate.workspace.core import Workspace


def with_earlier(
    workspace: Workspace,
    today: Iterable[Finding],
    earlier: Checker,
    theirs: Iterable[Finding],
    revision: str,
) -> Iterator[Finding]:
    """What both find is given once, at the graver of its levels."""
    ranks = {source.name: rank for rank, source in enumerate(workspace.sources)}
    try:
        # Read first, or two sets of workers would run at once.
        extra = [finding for finding in theirs if finding.counts and finding.kind != "format"]
    except UserError as error:
        workspace.remark(f"The rules at {revision} could not be used: {error}")
        extra = []
    workspace.earlier_rules.update((f.rule, earlier.rules[f.rule]) for f in extra)
    by_rule: Counter[str] = Counter()

    def place(pair: tuple[Finding, bool]) -> tuple[int, int]:
        return ranks[pair[0].file], pair[0].sentence.line

    both = merge(((f, False) for f in today), ((f, True) for f in extra), key=place)
    for _, pairs in groupby(both, place):
        same = list(pairs)
        own = [finding for finding, is_earlier in same if not is_earlier]
        added = [f for f, is_earlier in same if is_earlier and not _is_covered(f, own)]
        by_rule.update(finding.rule for finding in added)
        replaced = set(map(_claim, added))
        kept = (f for f in own if f.status == "dismissed" or _claim(f) not in replaced)
        yield from sorted([*kept, *added], key=lambda finding: finding.line)
    if by_rule:
        workspace.remark(
            f"The rules as they were at {revision} gave {counted(by_rule.total(), 'finding')} that "
            f"today's excuse: {listed(sorted(by_rule))}. If a rule was dropped or weakened on "
            "purpose, run 'lase-validate rules retire RULE --reason TEXT'. To dismiss one of these "
            "findings, give 'lase-validate dismiss' a --since too."
        )


def _is_covered(finding: Finding, own: list[Finding]) -> bool:
    """A hand-written rule may have been renamed, so its words alone tell."""
    about, rank = _claim(finding)[1:], LEVELS.index(finding.level)
    return any(f.counts and LEVELS.index(f.level) <= rank and _claim(f)[1:] == about for f in own)


def _claim(finding: Finding) -> tuple[Hashable, ...]:
    lines = frozenset(word.line for word in finding.words_at_issue)
    return finding.feature or finding.rule, finding.feature, lines
