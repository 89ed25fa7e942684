"""Stale trees: those that did better under earlier rules than under today's."""

from collections.abc import Iterable, Iterator

from lase_validate.checking.checker import Checker
from lase_validate.checking.findings import Finding
from lase_validate.checking.identity import subject_of
from lase_validate.checking.rechecking import flagged_sentences, in_lots
from lase_validate.dismissals.dismissals import Dismissals


def mark_stale(
    findings: Iterable[Finding], earlier: Checker, dismissals: Dismissals
) -> Iterator[Finding]:
    """The same findings, with the status `old` on all but those that made a tree stale.

    A tree is stale if it has an error and had none, or has a warning and had no finding at all.
    The earlier rules run only on the trees that today's flag.
    """
    notes = dismissals.notes_needed()
    for lot in in_lots(flagged_sentences(findings)):
        blocks = (flagged.sentence.block() for flagged in lot if flagged.open)
        then = flagged_sentences(
            dismissals.mark(earlier.check(blocks, notes=notes, try_fixes=False))
        )
        before = {(old.sentence.file, old.sentence.line): old.open for old in then}
        for now in lot:
            had = before.get((now.sentence.file, now.sentence.line), [])
            is_stale = _gravity(now.open) > _gravity(had)
            same = {(subject_of(f), f.level) for f in had}
            for finding in now.findings:
                is_new = is_stale and (subject_of(finding), finding.level) not in same
                yield finding._replace(status="old") if finding.counts and not is_new else finding


def _gravity(findings: list[Finding]) -> int:
    return max((2 if finding.level == "error" else 1 for finding in findings), default=0)
