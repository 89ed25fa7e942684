"""Checking and learning from Python. Callers import these names from `lase_validate`."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple, TypeAlias

from grewrules import InputError, Problem, UserError
from grewrules.files import Sentences, Source, find_sources, read_blocks, source_of_sentences
from lase_validate.checking.checker import Checker
from lase_validate.checking.findings import Finding
from lase_validate.checking.summary import Summary
from lase_validate.project import LEVEL_SETTINGS
from lase_validate.rulebooks.loading import load_rulebooks
from lase_validate.rulebooks.rulebook import Rulebook

_Path: TypeAlias = str | os.PathLike[str]


class LearnedRules(NamedTuple):
    """What `learn` gives. `remarks` are for the maintainer; `problems` are unreadable sentences."""

    rulebook: Rulebook
    remarks: list[str]
    problems: list[Problem]

    def save(self, path: _Path) -> None:
        """Write the ruleset, and its word statistics beside it."""
        from lase_validate.rulebooks.saving import save_rulebook

        save_rulebook(self.rulebook, Path(path))


def learn(*paths: _Path, method: str = "refined", config: str | None = None) -> LearnedRules:
    """Learn from files, folders and archives. Raises `UserError` if they hold too little."""
    from lase_validate.induction.settings import Settings
    from lase_validate.learning import learner
    from lase_validate.rulebooks.recipes import Recipe
    from lase_validate.workspace.sources import in_order, without_copies

    result = learner.learn(
        in_order(without_copies(_sources(paths)).sources), Settings(method, config)
    )
    rulebook = Recipe(method=method, config=config or "").recorded_in(result.rulebook)
    return LearnedRules(rulebook, result.remarks, result.problems)


class Validator:
    """Rules, loaded once. It keeps nothing of a check, so any number of threads can share one.

    Each of `rules` is what `--rules` takes, or what `learn` gave. `levels` maps rule names, or
    patterns with `*`, to `error`, `warning` or `off`.
    """

    def __init__(
        self,
        *rules: _Path | LearnedRules,
        config: str | None = None,
        lang: str | None = None,
        levels: Mapping[str, str] | None = None,
    ) -> None:
        for name, level in (levels or {}).items():
            if level not in LEVEL_SETTINGS:
                raise UserError(f"the level of '{name}' is '{level}', not error, warning or off.")
        books = load_rulebooks(name for name in rules if not isinstance(name, LearnedRules))
        books += (learned.rulebook for learned in rules if isinstance(learned, LearnedRules))
        self._checker = Checker(books, config=config, language=lang, levels=levels)
        if not self._checker.rules:
            raise UserError("there is no rule to check with. Name a ruleset that has some.")

    def check(
        self, sentences: Sentences, *, notes: bool = False, summary: Summary | None = None
    ) -> list[Finding]:
        """The findings in CoNLL-U text or in `conllu` sentences. Text is never taken for a path.

        Notes are left out unless asked for. The counts are added to `summary`.
        """
        summary = summary or Summary()
        before = summary.sentences + summary.unread
        findings = list(self._findings([source_of_sentences(sentences)], notes, summary))
        if summary.sentences + summary.unread == before:
            raise InputError("there is no sentence to check in this text.")
        return findings

    def check_files(
        self, *paths: _Path, notes: bool = False, summary: Summary | None = None
    ) -> Iterator[Finding]:
        """As `check`, for files, folders and archives of any size, which are read as it goes."""
        return self._findings(_sources(paths), notes, summary or Summary())

    def _findings(self, sources: list[Source], notes: bool, summary: Summary) -> Iterator[Finding]:
        found = self._checker.check(read_blocks(sources), summary, whole_files=True, notes=notes)
        return summary.tally(found)


def _sources(paths: Iterable[_Path]) -> list[Source]:
    if not (sources := find_sources(paths)):
        raise InputError("name the CoNLL-U files or folders to read.")
    return sources
