"""Running rulebooks over sentences."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import partial
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from grewrules import Config, LimitError, Rule, UserError, config_named
from grewrules.columns import Chunk, map_chunks
from grewrules.files import CHUNK_BYTES, TextBlock
from grewrules.rulesets import fill
from lase_validate.checking.commands import with_commands
from lase_validate.checking.findings import FORMAT_RULE, Finding, Notes
from lase_validate.checking.gathering import table_of
from lase_validate.checking.judging import Judge
from lase_validate.checking.suitability import Suitability, Survey
from lase_validate.checking.summary import Summary
from lase_validate.families import FAMILIES
from lase_validate.rulebooks.facts import Facts
from lase_validate.rulebooks.rulebook import Rulebook
from lase_validate.schemes import (
    ANY_SCHEME,
    SCHEMES,
    clear_scheme,
    scheme_described,
    telling_relations,
)

OFF = "off"
PATTERN = "pattern"
KINDS = (*FAMILIES, PATTERN)


class ActiveRule(NamedTuple):
    """A rule as it runs: under a name of its own, at the level that the user chose, if any."""

    rule: Rule
    config: Config
    facts: Facts | None
    rulebook: Rulebook
    level_is_chosen: bool = False

    @property
    def kind(self) -> str:
        return self.facts.kind if self.facts else PATTERN


class _Checked(NamedTuple):
    findings: list[Finding]
    sentences_by_file: dict[str, int]
    words: int
    unattached: int
    survey: Survey
    unread: int
    notes: dict[str, int]
    relations: dict[str, Counter[str]]


class Checker:
    """Holds no state of a run, so one checker can serve many threads.

    `config` overrides the rulesets' own, and with it the refusal of the other scheme's data.
    `levels` maps names, kinds, or patterns with `*`, to `error`, `warning` or `off`; the last wins.
    `processes` lets large inputs be shared among processes, which only a program should allow.
    """

    def __init__(
        self,
        rulebooks: Sequence[Rulebook],
        *,
        config: str | None = None,
        language: str | None = None,
        levels: Mapping[str, str] | None = None,
        processes: bool = False,
    ) -> None:
        self._processes = processes
        self.rulebooks = [book for book in rulebooks if book.ruleset.suits(language)]
        self.skipped = [book.ruleset for book in rulebooks if not book.ruleset.suits(language)]
        self._schemes = {} if config else {b.ruleset.config: b.ruleset for b in self.rulebooks}
        self._judges: list[Judge] = []
        self.rules: dict[str, ActiveRule] = {}
        for book in self.rulebooks:
            known = config_named(config or book.ruleset.config or ANY_SCHEME)
            actives = {}
            for rule in book.ruleset.rules:
                name = self._free_name(rule.name, book)
                facts = book.facts.get(rule.name)
                if facts and facts.kind not in FAMILIES:
                    raise UserError(
                        f"{book.ruleset.source}: rule '{name}' is of the kind '{facts.kind}', "
                        "which this version does not know. Upgrade lase-validate."
                    )
                chosen = chosen_level(name, facts.kind if facts else PATTERN, levels or {})
                if chosen != OFF:
                    active = rule._replace(name=name, level=chosen or rule.level)
                    actives[rule.name] = ActiveRule(active, known, facts, book, bool(chosen))
                    self.rules[name] = actives[rule.name]
            kept = frozenset(name for name, active in actives.items() if active.level_is_chosen)
            if learned := {name: active.rule for name, active in actives.items() if active.facts}:
                self._judges.append(Judge(book, known, learned, kept))
        self.suitability = Suitability(
            ([a.rule.request for a in self.rules.values() if a.rulebook is b], bool(b.training))
            for b in self.rulebooks
        )

    def _free_name(self, name: str, book: Rulebook) -> str:
        while name in self.rules or name == FORMAT_RULE:
            name = f"{PurePath(book.ruleset.source).stem}/{name}"
        return name

    def check(
        self,
        blocks: Iterable[TextBlock],
        summary: Summary | None = None,
        *,
        whole_files: bool = False,
        notes: Notes = True,
        only: Sequence[str] = (),
        try_fixes: bool = True,
        workers: int | None = None,
        chunk_bytes: int = CHUNK_BYTES,
    ) -> Iterator[Finding]:
        """Every finding, sentence by sentence. `summary` learns what was read.

        The `notes` that are not wanted are just counted, which is far quicker. That count is kept
        to the rules that `only` names, if it names any. A caller that will offer no fix can save
        the work to `try_fixes` out, by which they are ranked.
        If the blocks are `whole_files`, one follows for each file that the rules cannot check.
        """
        summary, survey = summary or Summary(), Survey()
        relations: dict[str, Counter[str]] = {}
        for checked in map_chunks(
            partial(self._check, notes, try_fixes),
            blocks,
            workers=workers,
            size=chunk_bytes,
            processes=self._processes,
        ):
            for file, uses in checked.relations.items():
                relations.setdefault(file, Counter()).update(uses)
                self._refuse_other_scheme(file, relations[file])
            summary.sentences_by_file.update(checked.sentences_by_file)
            summary.words += checked.words
            summary.unattached += checked.unattached
            summary.note(checked.survey)
            survey.add(checked.survey)
            summary.unread += checked.unread
            chosen = (n for r, n in checked.notes.items() if is_among(only, r, self.rules[r].kind))
            summary.set_aside += Counter(note=sum(chosen))
            yield from checked.findings
        if whole_files:
            yield from survey.findings()

    def _refuse_other_scheme(self, file: str, uses: Counter[str]) -> None:
        scheme = clear_scheme(uses)
        for expected, ruleset in self._schemes.items():
            if scheme and expected in SCHEMES and expected != scheme:
                raise UserError(
                    f"{file} uses {scheme_described(scheme, uses)}, but {ruleset.source} is for "
                    f"{expected.upper()}, so most of its rules could never match. Learn rules from "
                    f"{scheme.upper()} data, or pass --config {scheme} to run these anyway."
                )

    def _check(self, notes: Notes, try_fixes: bool, chunk: Chunk) -> _Checked:
        judged = [judge.judge(chunk, notes=notes, try_fixes=try_fixes) for judge in self._judges]
        findings = [finding for found in judged for finding in found.findings]
        for active in self.rules.values():
            findings += () if active.facts else _matched(active, chunk)
        findings += map(Finding.of_problem, chunk.problems(cycles=True))
        files = chunk.sentences_by_file
        ranks = {file: rank for rank, file in enumerate(files)}
        findings.sort(key=lambda finding: (ranks[finding.file], finding.line))
        words = chunk.nodes.is_word
        unattached = int(np.count_nonzero(words & (chunk.heads < 0)))
        relations = telling_relations(chunk) if any(self._schemes) else {}
        return _Checked(
            findings,
            files,
            int(words.sum()),
            unattached,
            self.suitability.survey(chunk),
            chunk.unread,
            {rule: count for found in judged for rule, count in found.notes.items()},
            relations,
        )


def names_rule(pattern: str, rule: str, kind: str) -> bool:
    """Whether a kind, or a name in which `*` stands for any text, takes in this rule."""
    return pattern in (rule, kind) or fnmatchcase(rule, pattern)


def is_among(only: Sequence[str], rule: str, kind: str) -> bool:
    """With no names, every rule is."""
    return not only or any(names_rule(name, rule, kind) for name in only)


def chosen_level(rule: str, kind: str, levels: Mapping[str, str]) -> str | None:
    chosen = [level for key, level in levels.items() if names_rule(key, rule, kind)]
    return chosen[-1] if chosen else None


def _matched(active: ActiveRule, chunk: Chunk) -> Iterator[Finding]:
    """The findings of a hand-written rule."""
    rule = active.rule
    table = table_of(rule, chunk, active.config)
    try:
        matches = rule.request.matches(chunk, active.config, table) if table else []
    except LimitError as error:
        raise LimitError(f"rule '{rule.name}': {error}.") from None
    for match in matches:
        words, message = tuple(match.nodes.values()), fill(rule.message, match)
        line = next((word.line for word in words if word.id != "0"), match.sentence.line)
        finding = Finding(rule.name, PATTERN, rule.level, message, match.sentence, line, words)
        yield with_commands(finding, rule.request, match, active.config)
