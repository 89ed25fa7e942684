"""What a change of rules does to the treebank, and having its stale trees corrected."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from grewrules import UserError
from grewrules.files import read_blocks
from lase_validate.checking.checker import Checker
from lase_validate.checking.findings import Finding
from lase_validate.checking.rechecking import Flagged, flagged_sentences
from lase_validate.checking.summary import Summary
from lase_validate.dismissals.dismissals import Dismissals
from lase_validate.editing.rewriting import require_plain_files
from lase_validate.history.earlier_rules import earlier_rules
from lase_validate.stale.batches import batches_at, require_no_batches, write_batches
from lase_validate.stale.marking import mark_stale
from lase_validate.stale.merging import Merge, merge_batches
from lase_validate.stale.rule_changes import RuleChange, rule_changes
from lase_validate.workspace.core import Workspace


class StaleTrees:
    """The counts, and the trees for the `batches` folder, are complete once `findings` is read."""

    def __init__(self, workspace: Workspace, old: Sequence[str], batches: Path | None) -> None:
        if batches:
            require_plain_files(workspace.sources)
            require_no_batches(batches)
        self.by_rule: Counter[str] = Counter()
        self.by_file: Counter[str] = Counter()
        self._workspace, self._batches = workspace, batches
        self._earlier = _old_checker(workspace, old)
        self._kept: list[Flagged] = []

    def findings(self, summary: Summary, *, notes: bool = False) -> Iterator[Finding]:
        dismissals = Dismissals(self._workspace.sources)
        findings = self._workspace.findings(summary, dismissals=dismissals, notes=notes)
        for tree in flagged_sentences(mark_stale(findings, self._earlier, dismissals)):
            if tree.open:
                self.by_rule.update(list(dict.fromkeys(finding.rule for finding in tree.open)))
                self.by_file[tree.sentence.file] += 1
                self._kept += [tree] * bool(self._batches)
            elif tree.fault:
                place = f"{tree.sentence.file}:{tree.sentence.line}"
                self._workspace.remark(f"{place}: this sentence was not compared: {tree.fault}")
            yield from summary.tally(tree.findings)
        summary.require_sentences()

    def write_batches(self, size: int) -> list[Path]:
        if not (self._batches and self._kept):
            return []
        return write_batches(self._kept, self._batches, size, self._workspace.project.root)


def merge(workspace: Workspace, paths: Sequence[str]) -> Merge:
    batches = batches_at(paths)
    apart = {os.path.realpath(batch.name) for batch in batches}
    treebank = [s for s in workspace.sources if os.path.realpath(s.name) not in apart]
    return merge_batches(batches, treebank, workspace.project.root)


def changes_of_rules(
    workspace: Workspace, old: Sequence[str], summary: Summary
) -> list[RuleChange]:
    dismissals = Dismissals(workspace.sources)
    checker, earlier = workspace.checker, _old_checker(workspace, old)
    then = dismissals.mark(
        earlier.check(read_blocks(workspace.sources), notes=dismissals.notes_needed())
    )
    now = summary.tally(workspace.findings(summary, dismissals=dismissals))
    changes = rule_changes(earlier.rules, then, checker.rules, now)
    summary.require_sentences()
    return changes


def _old_checker(workspace: Workspace, old: Sequence[str]) -> Checker:
    if not old:
        raise UserError("name the earlier rules with --old-rules: a ruleset or a git revision.")
    rulebooks, levels, absent = earlier_rules(old, workspace.named_rules, workspace.project)
    for name in absent:
        workspace.remark(f"There is no {name} at {old[0]}, so all its rules count as new.")
    return workspace.checker_with(rulebooks, levels)
