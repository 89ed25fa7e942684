"""Checking a released file that a UD repository builds from its sources, where it differs."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from grewrules import Sentence, UserError
from grewrules.files import Source, TextBlock, find_sources
from lase_validate.checking.findings import Finding
from lase_validate.checking.identity import sentence_of, subject_of
from lase_validate.dismissals.dismissals import Dismissals
from lase_validate.history.git import commits_changing, repository_of
from lase_validate.history.places import is_treebank_file
from lase_validate.history.versions import Version
from lase_validate.layout import NOT_TO_RELEASE
from lase_validate.wording import counted
from lase_validate.workspace.copies import is_our_copy, sentences_in

if TYPE_CHECKING:
    from lase_validate.workspace.core import Workspace

# A finding that has outlasted so many changes of the file is not waiting for the next build.
_MOST_BUILDS = 10


class BuiltFile:
    """A finding is its own if the sources lack it, and lacked it when it came into this file.

    Otherwise it is reported in the sources, or was corrected there and goes with the next build.
    """

    def __init__(self, workspace: Workspace, source: Source) -> None:
        self._workspace, self._source = workspace, source
        self._path = Path(os.path.realpath(source.name))
        self._folder = Path(os.path.abspath(source.name)).parent / NOT_TO_RELEASE

    def findings(self, revisions: Sequence[str]) -> Iterator[Finding]:
        """Its own. With revisions, only those that it did not have at any of them."""
        workspace, name = self._workspace, self._source.name
        sources = self._sources(workspace.staged)
        earlier = [file for revision in revisions for file in self._itself(Version(revision))]
        known = {_digest(single) for single in _sentences([*sources, *earlier])}
        differing = (s for s in sentences_in([self._source]) if _digest(s) not in known)
        try:
            found = list(workspace.checker.check(differing, notes=False))
        except UserError as error:
            workspace.remark(f"Where {name} differs from its sources, it was not checked: {error}")
            return
        found = self._not_in(earlier, self._not_in(sources, found))
        own = self._own(found, sources) if found else []
        if behind := len(found) - len(own):
            corrected = counted(behind, "finding")
            workspace.remark(f"{name} still has {corrected} that the sources lost. Build it again.")
        own = list(Dismissals([self._source], workspace.read_dismissals).mark(own))
        if shown := sum(finding.counts and workspace.is_chosen(finding) for finding in own):
            workspace.remark(
                f"{name} has {counted(shown, 'finding')} that its sources do not have. "
                f"Make your edits in {NOT_TO_RELEASE}, and build it again."
            )
        yield from own

    def _own(self, findings: list[Finding], sources: list[Source]) -> list[Finding]:
        """Goes back through the file's commits. Without git, the files' dates must tell."""
        if not (top := repository_of(self._path)):
            edited = max((os.path.getmtime(s.path) for s in sources if s.path), default=0)
            return findings if os.path.getmtime(self._path) >= edited else []
        inherited: set[Finding] = set()
        unsettled = findings
        for commit in ["HEAD", *commits_changing(top, self._path, _MOST_BUILDS)]:
            then = Version(commit, top)
            lacking = self._not_in(self._sources(then), unsettled)
            inherited |= set(unsettled) - set(lacking)
            later = set(self._not_in(self._itself(then), lacking))
            if not (unsettled := [finding for finding in lacking if finding not in later]):
                break
        return [finding for finding in findings if finding not in inherited]

    def _not_in(self, files: list[Source], findings: list[Finding]) -> list[Finding]:
        """Those that the same sentences do not have in these files."""
        if not (names := {name for finding in findings for name in _names(finding.sentence)}):
            return findings
        same = (single for single in _sentences(files) if names & _names(sentence_of(single)))
        same = (single for single in same if not is_our_copy(single))
        theirs: set[Hashable] = set()
        with suppress(UserError):
            for finding in self._workspace.checker.check(same, notes=False, try_fixes=False):
                theirs |= _keys(finding)
        return [finding for finding in findings if theirs.isdisjoint(_keys(finding))]

    def _itself(self, version: Version) -> list[Source]:
        return version.sources_of(self._path, self._source.name)

    def _sources(self, version: Version | None) -> list[Source]:
        """As that version has them, or else on disk."""
        if version:
            paths = (p for p in version.files_under(self._folder) if is_treebank_file(p.name))
            files = [file for path in paths for file in version.sources_of(path, str(path))]
        else:
            files = find_sources([self._folder])
        return [file for file in files if not self._workspace.project.excludes(file.name)]


def _sentences(files: Iterable[Source]) -> Iterator[TextBlock]:
    """A file that cannot be read has none, and is named when it is checked."""
    for file in files:
        with suppress(UserError):
            yield from sentences_in([file])


def _digest(single: TextBlock) -> int:
    return hash(single.data.replace(b"\r", b"").strip())


def _names(sentence: Sentence) -> set[tuple[str, str]]:
    """A build may give a sentence another id, or add its text."""
    return {(key, value) for key in ("sent_id", "text") if (value := sentence.meta(key))}


def _keys(finding: Finding) -> set[Hashable]:
    subject = subject_of(finding)
    return {(name, subject) for name in _names(finding.sentence)}
