"""Matching a rulebook's learned rules, and gathering each family's causes with their evidence."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from grewrules import Config, LimitError, Rule
from grewrules.columns import Chunk, Column, Mask, MatchTable, kinds, where
from lase_validate.checking.guidelines import is_allowed
from lase_validate.families import FAMILIES
from lase_validate.rulebooks.rulebook import Rulebook
from lase_validate.rulebooks.statistics import WordStatistics
from lase_validate.weighing.causes import Causes, Matches, Rules, Ties
from lase_validate.weighing.evidence import Evidence, evidence_for
from lase_validate.weighing.lexicon import Lexicon
from lase_validate.weighing.scene import Scene
from lase_validate.weighing.tags import ABSENT, COLUMNS

# The evidence for one cause takes some kilobytes.
_CAUSES_AT_ONCE = 12_000
# If so small a share of many sentences has a match, it is quicker to read those again on their own.
_FEW, _MANY = 0.3, 500


class Gathered(NamedTuple):
    """`tables` has the matches of each rule's request, by the rule's place in `rules`."""

    scene: Scene
    rules: Sequence[Rule]
    tables: dict[int, MatchTable]
    evidence: Evidence


class Gatherer:
    """`rules` are the learned ones that are switched on, by their names in the rulebook."""

    def __init__(self, rulebook: Rulebook, config: Config, rules: Mapping[str, Rule]) -> None:
        self.rulebook, self.config, self.rules = rulebook, config, list(rules.values())
        self.facts = Rules((name, rulebook.facts[name]) for name in rules)

    @cached_property
    def lexicon(self) -> Lexicon:
        names = {name for _, facts in self.facts for name in facts.names} - set(COLUMNS)
        return Lexicon(self.rulebook.statistics or WordStatistics(), names)

    def gather(self, chunk: Chunk) -> Gathered | None:
        """All at once, however much memory that takes."""
        return next(self.in_parts(chunk, causes_at_once=sys.maxsize), None)

    def in_parts(
        self, chunk: Chunk, words: Mask | None = None, causes_at_once: int = _CAUSES_AT_ONCE
    ) -> Iterator[Gathered]:
        """Each part has whole sentences. With `words`, only the matches of those are weighed."""
        if not (tables := self._tables(chunk)):
            return
        if words is None and len(chunk) > _MANY:
            has_match = np.zeros(len(chunk), bool)
            for table in tables.values():
                has_match[table.sentences] = True
            if has_match.mean() < _FEW:
                chunk = chunk.narrowed(where(has_match))
                tables = self._tables(chunk)
        standing = self._matches(tables, words)
        matched, selected = np.zeros((2, chunk.nodes.count), bool)
        for kind, own in standing.items():
            marks = selected if FAMILIES[kind].selects else matched
            marks[own.first] = marks[own.second] = True
        scene, size = Scene(chunk, self.config, self.lexicon, matched, selected), 0
        causes: list[Causes] = []
        for kind, own in standing.items():
            standing[kind], found_causes = FAMILIES[kind].explain(scene, own)
            causes += (part._replace(match=part.match + size) for part in found_causes)
            size += standing[kind].size
        if not size:
            return
        matches = Matches.joined(list(standing.values()))
        none = matches.take(np.zeros(0, np.intp))
        ties = [tie for k, f in FAMILIES.items() for tie in f.ties(scene, standing.get(k, none))]
        causes_ = self._sifted(
            scene, matches, Causes.joined([*causes, _unexplained(scene, matches)])
        )
        for part in _parts(scene, matches, causes_, Ties.joined(ties), causes_at_once):
            yield Gathered(scene, self.rules, tables, evidence_for(scene, *part))

    def _tables(self, chunk: Chunk) -> dict[int, MatchTable]:
        distinct = {rule.request.text: rule for rule in self.rules}
        found = {text: table_of(rule, chunk, self.config) for text, rule in distinct.items()}
        return {n: table for n, r in enumerate(self.rules) if (table := found[r.request.text])}

    def _matches(self, tables: Mapping[int, MatchTable], words: Mask | None) -> dict[str, Matches]:
        """By their kind."""
        by_kind = dict[str, list[Matches]]()
        for number, table in tables.items():
            facts = self.facts[number][1]
            first, second = table[facts.nodes[0]], table[facts.nodes[-1]]
            rows = np.arange(len(first)) if words is None else where(words[first] | words[second])
            found = np.full(len(rows), number), rows, first[rows], second[rows]
            by_kind.setdefault(facts.kind, []).append(Matches(self.facts, *found))
        return {kind: Matches.joined(parts) for kind, parts in by_kind.items()}

    def _sifted(self, scene: Scene, matches: Matches, causes: Causes) -> Causes:
        """Each cause once, in the order of the matches, if it is an edit that may be offered."""
        _, places = kinds(causes.match, causes.after.kinds()[1])
        kept: Mask = np.zeros(len(places), bool)
        kept[np.unique(places, return_index=True)[1]] = True
        changes = causes.after.differs_from(scene.words)
        if self.rulebook.ruleset.config == "ud":
            changes &= is_allowed(scene, causes.after)
        is_unexplained = causes.field.test(ABSENT.__eq__)
        rows = where(kept & changes | is_unexplained)
        return causes.take(rows[causes.match[rows].argsort(kind="stable")])


def _parts(
    scene: Scene, matches: Matches, causes: Causes, ties: Ties, size: int
) -> Iterator[tuple[Matches, Causes, Ties]]:
    """Runs of sentences that have about so many causes. A match that has none is left out."""
    sentence = scene.words.sentence
    counts = np.bincount(sentence[matches.first[causes.match]], minlength=len(scene.words.anchors))
    part_of = ((counts.cumsum() - counts) // size)[sentence]
    has_cause = np.bincount(causes.match, minlength=matches.size) > 0
    for part in sorted(set(part_of[matches.first[has_cause]].tolist())):
        is_inside = has_cause & (part_of[matches.first] == part)
        own = causes.take(where(is_inside[causes.match]))
        yield (
            matches.take(where(is_inside)),
            own._replace(match=(is_inside.cumsum() - 1)[own.match]),
            ties.take(where(part_of[ties.node] == part)),
        )


def _unexplained(scene: Scene, matches: Matches) -> Causes:
    """Where a rule is broken, something may be wrong that no offered edit would mend."""
    rows = where(matches.about_rule("kind").test(lambda kind: not FAMILIES[kind].selects))
    return Causes(rows, Column.constant(ABSENT, len(rows)), scene.readings(matches.first[rows]))


def table_of(rule: Rule, chunk: Chunk, config: Config) -> MatchTable | None:
    try:
        return rule.request.table(chunk, config)
    except LimitError as error:
        raise LimitError(f"rule '{rule.name}': {error}.") from None
