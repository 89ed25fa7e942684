"""The one object that joins a project's settings, files, rules, dismissals and history."""

from __future__ import annotations

import os
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import chain
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, NoReturn, TypeAlias

from grewrules import UserError
from grewrules.files import Source, TextBlock, did_you_mean, read_blocks, source_of_sentences
from lase_validate.checking.checker import KINDS, ActiveRule, Checker, is_among, names_rule
from lase_validate.checking.findings import Finding
from lase_validate.checking.summary import Summary
from lase_validate.dismissals.dismissals import Dismissals
from lase_validate.files import read_if_there
from lase_validate.project import find_project, is_under
from lase_validate.rulebooks.loading import load_rulebooks, ruleset_paths
from lase_validate.rulebooks.rulebook import Rulebook
from lase_validate.wording import counted, listed
from lase_validate.workspace.copies import is_built
from lase_validate.workspace.progress import Progress
from lase_validate.workspace.sources import select

if TYPE_CHECKING:
    from lase_validate.history.versions import Version

_Path: TypeAlias = str | os.PathLike[str]


class Workspace:
    """A treebank as the commands see it. What the arguments leave unsaid comes from the project.

    They mean what the options of the same names do, and the project is looked for from `near`.
    With no rules named or configured, it learns some from the files if it `may_learn`.
    `processes` lets it share large inputs among processes.
    It prints nothing: it calls `remark` with what the user should know, and reads through
    `progress`. It loads the rules and the list of files once, when they are first needed.
    """

    def __init__(
        self,
        *paths: _Path,
        project: _Path | None = None,
        near: _Path = ".",
        rules: Sequence[_Path] = (),
        config: str | None = None,
        lang: str | None = None,
        only: Sequence[str] = (),
        may_learn: bool = False,
        processes: bool = False,
        remark: Callable[[str], None] = lambda text: None,
        progress: type[Progress] = Progress,
    ) -> None:
        self.project = find_project(None if project is None else os.fspath(project), near)
        self.named_paths = tuple(os.fspath(path) for path in paths)
        self.named_rules = tuple(os.fspath(name) for name in rules)
        self._config, self._lang = config, lang
        self.only, self.remark, self.progress = tuple(only), remark, progress
        self._may_learn, self.processes = may_learn, processes
        # The files that are left out as copies, and those of them that a UD repository builds.
        self.copies: list[Source] = []
        self.built: list[Source] = []
        self.earlier_rules: dict[str, ActiveRule] = {}
        # A hook has these read from git's index.
        self.staged: Version | None = None
        self.read_dismissals: Callable[[Path], bytes | None] = read_if_there
        self._reopen = partial(
            Workspace, *paths, project=project, near=near, rules=rules, config=config, lang=lang,
            only=only, may_learn=may_learn, processes=processes, remark=remark, progress=progress,
        )  # fmt: skip

    @property
    def config(self) -> str | None:
        return self._config or self.project.config

    @property
    def lang(self) -> str | None:
        return self._lang or self.project.lang

    @property
    def rules(self) -> Mapping[str, ActiveRule]:
        """By name. A check since a revision adds the rules of that time that found something."""
        return ChainMap(self.checker.rules, self.earlier_rules)

    @property
    def rulesets(self) -> tuple[str, ...]:
        """The names of those in use."""
        return self.named_rules or self.project.rules

    @cached_property
    def sources(self) -> list[Source]:
        """Each can be opened again and again, standard input too."""
        return self.sources_at(self.named_paths)

    def sources_at(self, paths: Sequence[str]) -> list[Source]:
        """Or, with no paths, the project's."""
        selection = select(paths, self.project)
        for text in selection.remarks:
            self.remark(text)
        self.copies += selection.copies
        self.built += filter(is_built, selection.copies)
        return selection.sources

    def holds(self, file: _Path) -> bool:
        """Whether a file, which need not be saved yet, lies where the treebank's files do."""
        name = os.fspath(file)
        if self.named_paths:
            return is_under(name, self.named_paths) and not self.project.excludes(name)
        return self.project.holds(name)

    def settings_files(self) -> list[Path]:
        """The configuration and the rulesets. Once one changes, use the workspace `reopened`."""
        rulesets = [path for name in self.rulesets for path in ruleset_paths(name)]
        return [*filter(None, [self.project.file]), *rulesets]

    def reopened(self) -> Workspace:
        """The same, with the configuration, the rules and the list of files read afresh."""
        return self._reopen()

    @cached_property
    def checker(self) -> Checker:
        rulebooks = self.rulebooks
        checker = self.checker_with(rulebooks)
        for book in checker.rulebooks:
            for doubt in book.ruleset.remarks:
                self.remark(doubt)
        for other in checker.skipped:
            languages = listed(other.languages)
            self.remark(f"Skipped {other.source}: it is for {languages}, not {self.lang}.")
        if not self.named_rules:
            for key, hint in _idle_keys(self.project.levels, rulebooks):
                self.remark(f"{self.project.file}: '{key}' under [levels] matches no rule.{hint}")
        if not checker.rules:
            raise UserError("there is no rule to run, so nothing would be checked.")
        for name in self.only:
            if not any(names_rule(name, n, active.kind) for n, active in checker.rules.items()):
                self._refuse_only(name, self.checker_with(rulebooks, {}).rules)
        return checker

    def _refuse_only(self, name: str, every: Mapping[str, ActiveRule]) -> NoReturn:
        if any(names_rule(name, n, active.kind) for n, active in every.items()):
            raise UserError(f"'{name}' is switched off under [levels] in {self.project.file}.")
        known = [*every, *(active.kind for active in every.values())]
        raise UserError(f"no rule matches '{name}'.{did_you_mean(name, known)}")

    def checker_with(
        self, rulebooks: Sequence[Rulebook], levels: Mapping[str, str] | None = None
    ) -> Checker:
        """Runs other rules with this workspace's settings."""
        return Checker(
            rulebooks,
            config=self.config,
            language=self.lang,
            levels=self.project.levels if levels is None else levels,
            processes=self.processes,
        )

    def is_chosen(self, finding: Finding) -> bool:
        """Whether `only` takes it in. What could not be read is never left out."""
        return finding.kind == "format" or is_among(self.only, finding.rule, finding.kind)

    def check(
        self,
        *,
        since: str | Sequence[str] = (),
        skip_unchanged: bool = False,
        summary: Summary | None = None,
        notes: bool = True,
    ) -> Iterator[Finding]:
        """The findings of `check --show all`, as the files are read. They are counted in `summary`.

        With several revisions, a finding is old if any of them has it. Without `notes`, those are
        only counted, which is far quicker.
        """
        summary, dismissals = summary or Summary(), Dismissals(self.sources, self.read_dismissals)
        findings = self.findings(
            summary, since=since, skip_unchanged=skip_unchanged, dismissals=dismissals, notes=notes
        )
        chosen = filter(self.is_chosen, chain(findings, self.findings_in_built_files(since)))
        yield from (f for f in summary.tally(chosen) if notes or not f.is_note)
        if not skip_unchanged:
            summary.require_sentences()
        if dismissals.entries and not since:
            from lase_validate.workspace.dismissing import remark_on_unused

            remark_on_unused(self, dismissals)

    def check_text(self, text: str, file: _Path) -> list[Finding]:
        """What `check` would find in this file if it held this text, as an editor's buffer does."""
        source = source_of_sentences(text, os.fspath(file).replace(os.sep, "/"))
        findings = self.checker.check(read_blocks([source]), whole_files=True)
        return list(filter(self.is_chosen, Dismissals([source]).mark(findings)))

    def findings(
        self,
        summary: Summary,
        *,
        since: str | Sequence[str] = (),
        skip_unchanged: bool = False,
        blocks: Iterable[TextBlock] | None = None,
        dismissals: Dismissals | None = None,
        notes: bool = False,
    ) -> Iterator[Finding]:
        """What jobs build on: every finding with its status, whatever `only` says, not yet counted.

        A job that reads the sources in its own way, or changes dismissals, brings its own.
        Without `notes`, most of those go straight into the summary's count.
        """
        dismissals = dismissals or Dismissals(self.sources, self.read_dismissals)
        if revisions := _revisions(since):
            from lase_validate.workspace.since import findings_since

            yield from findings_since(
                self, revisions, summary, skip_unchanged, blocks, dismissals, notes
            )
            return
        checker = self.checker
        with self.progress("Checking", self.sources) as progress:
            found = checker.check(
                blocks or read_blocks(progress.sources),
                summary,
                whole_files=True,
                notes=notes or dismissals.notes_needed(),
                only=self.only,
            )
            yield from progress.making_way_for(dismissals.mark(found))

    def findings_in_built_files(self, since: str | Sequence[str] = ()) -> Iterator[Finding]:
        """Those that the sources lack. No job edits these files, so `findings` leaves them out."""
        for source in self.built:
            from lase_validate.workspace.built_files import BuiltFile

            yield from BuiltFile(self, source).findings(_revisions(since))

    @cached_property
    def rulebooks(self) -> list[Rulebook]:
        if self.rulesets:
            return load_rulebooks(self.rulesets)
        if not self._may_learn:
            raise UserError("name a ruleset with --rules. 'lase-validate learn' makes one.")
        from lase_validate.workspace.learning import learn_for_now

        self.remark(
            "No ruleset is named or configured, so rules are learned from these files first."
        )
        rulebook = learn_for_now(self, self.sources)
        self.remark(
            f"Learned {counted(len(rulebook.ruleset.rules), 'rule')}. To save them, run "
            "'lase-validate init', or 'lase-validate learn PATH... -o rules.toml' and then pass "
            "--rules rules.toml."
        )
        return [rulebook]


def _revisions(since: str | Sequence[str]) -> Sequence[str]:
    return [since] if isinstance(since, str) else since


def _idle_keys(levels: Mapping[str, str], books: Sequence[Rulebook]) -> Iterator[tuple[str, str]]:
    """The keys that match no rule, each with its likely spelling."""
    names = [
        name
        for book in books
        for rule in book.ruleset.rules
        for name in (rule.name, f"{PurePath(book.ruleset.source).stem}/{rule.name}")
    ]
    for key in levels:
        if not any(names_rule(key, name, kind) for name in names for kind in KINDS):
            yield key, did_you_mean(key, [*names, *KINDS])
