"""Matching a rulebook's learned rules, and gathering each family's causes with their evidence."""

import sys
from collections.abc import Iterator, Mapping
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


class Gathered(NamedTuple):
    """`tables` has the matches of each rule's request, by the rule's place among the rules."""

    scene: Scene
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
        """Each part has whole sentences. A rule that only selects words is kept to any `words`."""
        tables, by_kind = {}, dict[str, list[Matches]]()
        by_request: dict[str, MatchTable | None] = {}
        for number, (rule, (_, facts)) in enumerate(zip(self.rules, self.facts, strict=True)):
            if rule.request.text not in by_request:
                by_request[rule.request.text] = table_of(rule, chunk, self.config)
            if table := by_request[rule.request.text]:
                tables[number], first, second = table, table[facts.nodes[0]], table[facts.nodes[-1]]
                rows = np.arange(len(first))
                if words is not None and FAMILIES[facts.kind].selects:
                    rows = where(words[first])
                found = np.full(len(rows), number), rows, first[rows], second[rows]
                by_kind.setdefault(facts.kind, []).append(Matches(self.facts, *found))
        if not tables:
            return
        standing = {kind: Matches.joined(parts) for kind, parts in by_kind.items()}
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
            yield Gathered(scene, tables, evidence_for(scene, *part))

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
    """Runs of sentences that have about so many causes."""
    sentence = scene.words.sentence
    counts = np.bincount(sentence[matches.first[causes.match]], minlength=len(scene.words.anchors))
    part_of = ((counts.cumsum() - counts) // size)[sentence]
    for part in sorted(set(part_of[matches.first].tolist())):
        is_inside = part_of[matches.first] == part
        own = causes.take(where(is_inside[causes.match]))
        yield (
            matches.take(where(is_inside)),
            own._replace(match=(is_inside.cumsum() - 1)[own.match]),
            ties.take(where(part_of[ties.node] == part)),
        )


def _unexplained(scene: Scene, matches: Matches) -> Causes:
    """Something may be wrong that no offered edit would mend."""
    field = Column.constant(ABSENT, matches.size)
    return Causes(np.arange(matches.size), field, scene.readings(matches.first))


def table_of(rule: Rule, chunk: Chunk, config: Config) -> MatchTable | None:
    try:
        return rule.request.table(chunk, config)
    except LimitError as error:
        raise LimitError(f"rule '{rule.name}': {error}.") from None
