"""Checking against a git revision. A finding is old only if it was an open finding then."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from grewrules.files import TextBlock, read_blocks
from lase_validate.checking.checker import Checker
from lase_validate.checking.findings import Finding
from lase_validate.checking.summary import Summary
from lase_validate.dismissals.dismissals import Dismissals
from lase_validate.wording import counted
from lase_validate.workspace.old_version import OldVersion

if TYPE_CHECKING:
    from lase_validate.workspace.core import Workspace


def findings_since(
    workspace: Workspace,
    revisions: Sequence[str],
    summary: Summary,
    skip_unchanged: bool,
    blocks: Iterable[TextBlock] | None,
    dismissals: Dismissals,
    notes: bool,
) -> Iterator[Finding]:
    versions = [OldVersion(workspace, revision, dismissals) for revision in revisions]
    checker, first = workspace.checker, versions[0]
    wanted = notes or dismissals.notes_needed(
        *filter(None, (version.dismissals for version in versions))
    )

    def marked(rules: Checker, blocks: Iterable[TextBlock], summary: Summary) -> Iterator[Finding]:
        findings = dismissals.mark(rules.check(blocks, summary, notes=wanted, only=workspace.only))
        for version in versions:
            findings = version.mark(findings, rules, notes=notes)
        return findings

    with workspace.progress("Checking", workspace.sources) as progress:
        blocks = blocks or read_blocks(progress.sources)
        if skip_unchanged:
            blocks = first.added()
            if unchanged := first.diff.count_unchanged(first.changes):
                sentences = counted(unchanged, "sentence")
                workspace.remark(f"Skipped {sentences} unchanged since {revisions[0]}.")
        findings = marked(checker, blocks, summary)
        if earlier := first.checker():
            from lase_validate.workspace.earlier_findings import with_earlier

            also = marked(earlier, first.added(), Summary())
            findings = with_earlier(workspace, findings, earlier, also, revisions[0])
        faults = []
        for finding in progress.making_way_for(findings):
            if finding.kind == "format" and finding.status == "old":
                faults.append(f"{finding.file}:{finding.line}: still unreadable: {finding.message}")
            yield finding
    judges = [earlier, checker] if earlier else [checker]
    yield from {
        f.file: f for judge in judges for f in _unsuitable(workspace, judge, versions)
    }.values()
    for fault in faults:
        workspace.remark(fault)


def _unsuitable(
    workspace: Workspace, checker: Checker, versions: Sequence[OldVersion]
) -> Iterator[Finding]:
    """The files that the rules cannot check, if their new sentences have a part in that."""
    survey = checker.suitability.survey_of
    added = [survey(version.added()) for version in versions]
    signs = set.intersection(*(set(part.signs()) for part in added))
    suspect = {file for file, _ in signs}
    whole = survey(read_blocks(s for s in workspace.sources if s.name in suspect))
    return whole.findings(signs)
