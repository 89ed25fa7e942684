"""Making the fixes that are safe without asking, or those that the user names."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from grewrules import Sentence, UserError
from grewrules.files import STDIN
from lase_validate.checking.findings import Finding, Fix
from lase_validate.checking.problems import problems_of
from lase_validate.checking.summary import Summary
from lase_validate.editing.fixing import Mended as Mended
from lase_validate.editing.fixing import mend, mend_with
from lase_validate.editing.patches import patch
from lase_validate.editing.rewriting import Editor, require_plain_files
from lase_validate.wording import counted
from lase_validate.workspace.core import Workspace
from lase_validate.workspace.targets import Named, Targets


class Fixes:
    """The mended sentences `by_file`. Nothing is written until `save`.

    Each problem among the `targets` gets its fix number `choice`, whether or not that is sure.
    """

    def __init__(
        self,
        workspace: Workspace,
        since: str | Sequence[str] = (),
        targets: Targets | None = None,
        choice: int = 1,
    ) -> None:
        self.is_filter = [source.name for source in workspace.sources] == [STDIN]
        require_plain_files([] if self.is_filter else workspace.sources)
        self.summary, self._editor = Summary(), Editor(workspace.sources)
        self.by_file: dict[str, list[Mended]] = {}
        self._workspace, self._found = workspace, Counter[str]()
        findings = workspace.findings(
            self.summary, since=since, blocks=self._editor.blocks(), notes=bool(targets)
        )
        # A dismissal protects its words from the fixes of every rule.
        findings = (f for f in findings if workspace.is_chosen(f) or f.status == "dismissed")
        findings = self._noting(self.summary.tally(findings))
        if targets:
            named = targets.among(findings, lambda finding: finding.status != "dismissed")
            sentences = self._as_chosen(named, choice)
        else:
            sentences = mend(workspace.checker, findings, workspace.is_chosen)
        for mended in sentences:
            self.by_file.setdefault(mended.revision.sentence.file, []).append(mended)
        self.summary.require_sentences()

    def left_after(self, done: Sequence[Mended]) -> Counter[str]:
        """The errors and warnings that are there once these are saved, by their status."""
        before = _by_status(finding for mended in done for finding in mended.before)
        after = (f for mended in done for f in mended.after if self._workspace.is_chosen(f))
        return self._found + _by_status(after) - before

    def patch(self, file: str) -> Iterator[bytes]:
        return patch(self._editor, file, [mended.revision for mended in self.by_file[file]])

    def revised(self, file: str) -> Iterator[bytes]:
        return self._editor.revised(file, [m.revision for m in self.by_file.get(file, [])])

    def save(self, file: str) -> None:
        self._editor.save(file, [mended.revision for mended in self.by_file[file]])

    def _noting(self, findings: Iterable[Finding]) -> Iterator[Finding]:
        for finding in findings:
            if finding.kind == "format":
                place = f"{finding.file}:{finding.line}"
                self._workspace.remark(f"{place}: not fixed: {finding.message}")
            self._found[finding.status] += finding.level != "note"
            yield finding

    def _as_chosen(self, named: Sequence[Named], choice: int) -> Iterator[Mended]:
        """Findings of one problem that are named together have the fixes that a report shows."""
        by_sentence: dict[Sentence, list[Named]] = {}
        for one in named:
            if not one.findings:
                raise UserError(f"{one.name} is dismissed. 'dismiss --undo' opens it again.")
            by_sentence.setdefault(one.flagged.sentence, []).append(one)
        for same in by_sentence.values():
            flagged, names = same[0].flagged, " ".join(one.name for one in same)
            wanted = {finding for one in same for finding in one.findings}
            problems = problems_of(finding for finding in flagged.findings if finding in wanted)
            try:
                fixes = [_numbered(problem.fixes, choice) for problem in problems]
                if len(fixes) > len(same):
                    ids = ", ".join(sorted(finding.id for finding in wanted))
                    raise UserError(f"there are {len(fixes)} problems here. Give an id: {ids}.")
                yield mend_with(self._workspace.checker, flagged, fixes)
            except UserError as error:
                raise UserError(f"{names}: {error}") from None


def _numbered(fixes: Sequence[Fix], number: int) -> Fix:
    if not fixes:
        raise UserError("this finding has no fix. Edit the sentence, or dismiss it.")
    if number > len(fixes):
        offered = counted(len(fixes), "fix", "fixes")
        raise UserError(f"there is no fix {number}. This finding has {offered}.")
    return fixes[number - 1]


def _by_status(findings: Iterable[Finding]) -> Counter[str]:
    return Counter(finding.status for finding in findings if finding.level != "note")
