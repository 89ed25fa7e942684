"""From the matches of learned rules to findings, each with its confidence, level and fixes."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from grewrules import Config, Match, Rule, Word
from grewrules.columns import Chunk, Index, Mask, where
from grewrules.names import conllu_name
from grewrules.rulesets import fill
from lase_validate.checking.advice import Adviser
from lase_validate.checking.findings import Finding, Notes
from lase_validate.checking.gathering import Gathered, Gatherer
from lase_validate.checking.outcomes import Flag, ranked_by_outcome
from lase_validate.checking.overruling import overruled
from lase_validate.families import FAMILIES
from lase_validate.rulebooks.facts import value_on
from lase_validate.rulebooks.rulebook import Rulebook
from lase_validate.weighing import model

# A request that only selects words has a match where the statistics raise at least this much doubt.
_LEAST_DOUBT = 0.05


class Judged(NamedTuple):
    """`notes` counts those that were left out, by their rule."""

    findings: list[Finding]
    notes: Mapping[str, int] = {}


class Judge:
    """`rules` go by their names in the rulebook. Those in `chosen` keep their level."""

    def __init__(
        self, rulebook: Rulebook, config: Config, rules: Mapping[str, Rule], chosen: frozenset[str]
    ) -> None:
        self._arguments = rulebook, config, rules, chosen
        self._gatherer, self._chosen = Gatherer(rulebook, config, rules), chosen
        self._selects = np.array([FAMILIES[f.kind].selects for _, f in self._gatherer.facts])

    def __reduce__(self) -> tuple[object, ...]:
        return Judge, self._arguments

    def judge(self, chunk: Chunk, *, notes: Notes, try_fixes: bool = True) -> Judged:
        left_out, parts = Counter[str](), self._gatherer.in_parts(chunk)
        findings = [f.finding() for part in parts for f in self._weighed(part, notes, left_out)]
        if try_fixes:
            findings = _without_idle_doubts(ranked_by_outcome(findings, self._flags))
        return Judged(findings, left_out)

    def shares_reported(self, chunk: Chunk) -> dict[str, float]:
        """For each rule that has matches, the share of them that are errors or warnings."""
        reported, sizes = Counter[str](), {}
        for part in self._gatherer.in_parts(chunk):
            reported.update(flag.rule for flag in self._weighed(part, False, Counter()))
            sizes = {part.rules[n].name: table.size for n, table in part.tables.items()}
        return {name: reported[name] / size for name, size in sizes.items()}

    def _flags(self, chunk: Chunk, words: Mask | None = None) -> Iterator[Flag]:
        for gathered in self._gatherer.in_parts(chunk, words):
            yield from self._weighed(gathered, False, Counter())

    def _weighed(self, gathered: Gathered, notes: Notes, left_out: Counter[str]) -> Iterator[Flag]:
        """The notes that are not wanted are counted in `left_out`."""
        matches, causes = gathered.evidence.matches, gathered.evidence.causes
        odds = model.weigher().log_odds(gathered.evidence.parts)
        ruled_out, is_insisted, is_plain = overruled(gathered)
        chances = model.chances(odds, causes.match, matches.size) * ~ruled_out
        confidence = np.bincount(causes.match, chances, matches.size).round(3)
        confidence = np.maximum(confidence, is_plain * model.WARNING_FROM)
        counts = is_insisted | (confidence >= model.WARNING_FROM)
        stands = counts | ~self._selects[matches.rule] | (confidence >= _LEAST_DOUBT)
        is_shown = counts | _in_sentences(notes, gathered, stands & ~counts)
        adviser, rules = Adviser(gathered, chances), self._gatherer.rules
        left_out.update(rules[number].name for number in matches.rule[stands & ~is_shown].tolist())
        for row, match in self._as_objects(gathered, where(is_shown)):
            number, weight = matches.rule[row], (confidence.item(row), counts.item(row))
            words = matches.rules[number][1].words_in(match)
            finding = partial(self._finding, adviser, row, match, words, *weight)
            yield Flag(rules[number].name, match.sentence, words, finding)

    def _as_objects(self, gathered: Gathered, rows: Index) -> Iterator[tuple[int, Match]]:
        matches, scene = gathered.evidence.matches, gathered.scene
        for number in sorted(set(matches.rule[rows].tolist())):
            own = rows[matches.rule[rows] == number]
            table = gathered.tables[number].take(matches.row[own])
            found = self._gatherer.rules[number].request.matches(scene.chunk, scene.config, table)
            yield from zip(own.tolist(), found, strict=True)

    def _finding(
        self,
        adviser: Adviser,
        row: int,
        match: Match,
        words: tuple[Word, ...],
        confidence: float,
        counts: bool,
    ) -> Finding:
        number = adviser.matches.rule[row]
        rule, (name, facts) = self._gatherer.rules[number], self._gatherer.facts[number]
        keeps_level = facts.strict or name in self._chosen or confidence >= model.ERROR_FROM
        level = (rule.level if keeps_level else "warning") if counts else "note"
        advice = adviser.advice(row, words, level)
        feature, values, message = facts.feature, facts.values_on(words), None
        if not facts.names:
            feature, values = conllu_name(advice.field), (value_on(words[0], advice.field),)
            message = FAMILIES[facts.kind].message(facts, words[0], advice.field)
        return Finding(
            rule.name,
            facts.kind,
            level,
            message or fill(rule.message, match),
            match.sentence,
            words[0].line,
            words,
            feature,
            values,
            advice.fixes,
            advice.suspect,
            advice.reason,
            confidence=confidence,
        )


def _without_idle_doubts(findings: list[Finding]) -> list[Finding]:
    """A word that was only selected is reported for its likelier reading. That says nothing if the
    reading does harm, or if a broken rule asks for the same fix at least as loudly.
    """
    asked = {
        (found.sentence, found.fixes[0][:3], level)
        for found in findings
        if found.fixes and found.counts and not FAMILIES[found.kind].selects
        for level in (found.level, "warning")
    }
    return [
        found
        for found in findings
        if not (found.counts and FAMILIES[found.kind].selects)
        or (found.fixes and (found.sentence, found.fixes[0][:3], found.level) not in asked)
    ]


def _in_sentences(wanted: Notes, gathered: Gathered, marked: Mask) -> Mask:
    """Those of the marked matches whose sentences are wanted."""
    if isinstance(wanted, bool):
        return marked & wanted
    chunk = gathered.scene.chunk
    sentences = chunk.nodes.sentence[gathered.evidence.matches.first]
    chosen = [n for n in set(sentences[marked].tolist()) if wanted(chunk.sentence(n))]
    return marked & np.isin(sentences, chosen)
