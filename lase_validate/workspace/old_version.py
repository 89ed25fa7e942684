"""What a project was at a revision: its files, its dismissals and its rules."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from grewrules import UserError
from grewrules.files import TextBlock
from lase_validate.checking.checker import OFF, Checker
from lase_validate.checking.findings import Finding
from lase_validate.dismissals.dismissals import Dismissals
from lase_validate.history.changes import Changes, Diff
from lase_validate.history.earlier_rules import project_in, rulebook_in, rulesets_in
from lase_validate.history.places import is_treebank_file
from lase_validate.history.since import Baseline
from lase_validate.history.versions import Version
from lase_validate.layout import NOT_TO_RELEASE
from lase_validate.project import Project, is_under
from lase_validate.rulebooks.loading import load_rulebooks, ready_rulesets, ruleset_paths
from lase_validate.rulebooks.rulebook import Rulebook
from lase_validate.workspace.copies import has_batch_name

if TYPE_CHECKING:
    from lase_validate.workspace.core import Workspace

# Fewer changed sentences than this cannot cost a rule, and are not worth learning again for.
_ENOUGH_TO_TEACH = 10


class OldVersion:
    def __init__(self, workspace: Workspace, revision: str, dismissals: Dismissals) -> None:
        self._workspace, self._dismissals = workspace, dismissals
        self._then = Version(revision, workspace.project.root)
        self.diff = Diff(self._then, workspace.sources, self._was_checked, workspace.staged)

    @cached_property
    def changes(self) -> Changes:
        return self.diff.changes()

    def added(self) -> Iterator[TextBlock]:
        """The new and the edited sentences of the sources, in their order."""
        ranks = {source.name: rank for rank, source in enumerate(self._workspace.sources)}
        own = [single for single in self.changes.added if single.file in ranks]
        return (single.block() for single in sorted(own, key=lambda s: (ranks[s.file], s.line)))

    @cached_property
    def dismissals(self) -> Dismissals | None:
        """Those of that time for today's files, unless they are the same as today's."""
        are_same = all(map(self._is_unchanged, self._dismissals.files))
        return None if are_same else Dismissals(self._workspace.sources, self._then.read)

    def mark(
        self, findings: Iterable[Finding], checker: Checker, *, notes: bool
    ) -> Iterator[Finding]:
        """The same findings, with the status `old` on those that were open then."""

        def check_removed(blocks: Iterable[TextBlock]) -> Iterator[Finding]:
            then = Dismissals(self.diff.old_sources, self._then.read)
            wanted = notes or then.notes_needed()
            return then.mark(checker.check(blocks, notes=wanted, try_fixes=False))

        mark_kept = self.dismissals.mark if self.dismissals else None
        return Baseline(self.changes, check_removed, mark_kept).mark(findings)

    def checker(self) -> Checker | None:
        """The rules of that time that are not today's, less those that were retired since."""
        workspace, project = self._workspace, self._workspace.project
        if not self.changes.added:
            return None
        try:
            rulebooks = list(self._other_rulebooks())
        except UserError as error:
            workspace.remark(f"The rules at {self._then.name} could not be used: {error}")
            return None
        then = self._project or Project()
        retired = {entry.rule: OFF for entry in Counter(project.retired) - Counter(then.retired)}
        levels: dict[str, str] = {}
        for name, level in (*then.levels.items(), *project.levels.items(), *retired.items()):
            levels.pop(name, None)
            levels[name] = level
        return workspace.checker_with(rulebooks, levels) if rulebooks else None

    @cached_property
    def _project(self) -> Project | None:
        """One that could not be read then is taken to have been today's."""
        try:
            return project_in(self._then, self._workspace.project)
        except UserError:
            return self._workspace.project

    def _was_checked(self, path: Path) -> bool:
        """Whether a file's findings were reported then, so that they can excuse today's."""
        if path in self._built:
            return False
        project, named = self._project or self._workspace.project, self._workspace.named_paths
        if has_batch_name(path.name) and path not in self._sources:
            return False
        if project.file:
            return project.holds(path) or (is_under(path, named) and self._was_not_excluded(path))
        return not self._folders or is_under(path, named)

    def _was_not_excluded(self, path: Path) -> bool:
        project = self._project or self._workspace.project
        return not project.excludes(path) or path in self._named_files

    @cached_property
    def _sources(self) -> set[Path]:
        return {Path(os.path.abspath(source.name)) for source in self._workspace.sources}

    @cached_property
    def _named_files(self) -> set[Path]:
        return {Path(os.path.abspath(name)) for name in self._workspace.named_paths}

    @cached_property
    def _folders(self) -> list[str]:
        """With no configuration, the named folders are the treebank, unless they were renamed."""
        folders = filter(os.path.isdir, self._workspace.named_paths)
        return [f for f in folders if self._then.covers(f) and self._then.files_under(f)]

    @cached_property
    def _built(self) -> set[Path]:
        """Today's copies, if what they repeat was there already."""
        copies = {Path(os.path.abspath(copy.name)) for copy in self._workspace.copies}
        return {
            path
            for path in copies
            if NOT_TO_RELEASE in path.parts
            or any(
                is_treebank_file(source.name)
                for source in self._then.files_under(path.parent / NOT_TO_RELEASE)
            )
        }

    def _is_unchanged(self, path: Path) -> bool:
        if not self._then.covers(path):
            return True
        if (staged := self._workspace.staged) and staged.has(path):
            return staged.read(path) == self._then.read(path)
        return self._then.is_as_on_disk(path)

    def _other_rulebooks(self) -> Iterator[Rulebook]:
        workspace, then = self._workspace, self._then
        in_use = {path.resolve() for name in workspace.rulesets for path in ruleset_paths(name)}
        others: list[Rulebook] = []
        for name in workspace.named_rules or (self._project or Project()).rules:
            if paths := rulesets_in(then, name) if then.covers(name) else []:
                changed = (
                    p for p in paths if p.resolve() not in in_use or not self._is_unchanged(p)
                )
                others += (rulebook_in(then, path) for path in changed)
            elif name not in workspace.rulesets and name in ready_rulesets():
                others += load_rulebooks([name])
        yield from others
        if not any(book.training for book in others):
            yield from self._learned_then()

    def _learned_then(self) -> Iterator[Rulebook]:
        """What stands in for learned rules that did not exist then, and have seen the new data."""
        for book in self._workspace.rulebooks:
            if self._has_seen_the_change(book) and (sources := self.diff.all_old_sources()):
                from lase_validate.workspace.learning import learn_alike

                yield from learn_alike(self._workspace, book, sources)

    def _has_seen_the_change(self, book: Rulebook) -> bool:
        workspace, file, changed = self._workspace, book.ruleset.source, len(self.changes.added)
        if not workspace.rulesets:
            return True
        if not book.training or changed < _ENOUGH_TO_TEACH or not self._then.covers(file):
            return False
        if self._then.has(file) or Path(file) in ready_rulesets().values():
            return False
        # A ruleset that is merely named may come from another treebank, and its size tells.
        size = self.diff.count_unchanged(self.changes) + sum(1 for _ in self.added())
        return not workspace.named_rules or book.training.sentences == size
