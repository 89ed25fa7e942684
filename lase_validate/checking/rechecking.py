"""Checking flagged sentences again: after a change, or under other rules."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from grewrules import Sentence
from lase_validate.checking.checker import Checker
from lase_validate.checking.findings import Finding
from lase_validate.checking.identity import key_of

# One run of the rules costs much the same for this many sentences as for one.
_AT_ONCE = 2_000


class Flagged(NamedTuple):
    """A sentence and all its findings."""

    sentence: Sentence
    findings: list[Finding]

    @property
    def fault(self) -> str | None:
        """Why it cannot be read or is no tree, if so."""
        return next((found.message for found in self.findings if found.kind == "format"), None)

    @property
    def open(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.counts]


def flagged_sentences(findings: Iterable[Finding]) -> Iterator[Flagged]:
    for sentence, same in groupby(findings, lambda finding: finding.sentence):
        yield Flagged(sentence, list(same))


def in_lots(sentences: Iterable[Flagged]) -> Iterator[list[Flagged]]:
    sentences = iter(sentences)
    while lot := list(islice(sentences, _AT_ONCE)):
        yield lot


def recheck(checker: Checker, sentences: Sequence[Flagged]) -> list[Flagged]:
    """Each sentence with its findings as it is now. One on the same words keeps its status."""
    found: dict[tuple[str, int], list[Finding]] = defaultdict(list)
    # What was dismissed may turn into a note, and must be known again if it turns back.
    notes = any(f.status == "dismissed" for flagged in sentences for f in flagged.findings)
    for finding in checker.check((s.sentence.block() for s in sentences), notes=notes):
        found[finding.file, finding.sentence.line].append(finding)
    return [
        Flagged(sentence, _with_statuses(found[sentence.file, sentence.line], earlier))
        for sentence, earlier in sentences
    ]


def _with_statuses(findings: list[Finding], earlier: list[Finding]) -> list[Finding]:
    if not (statuses := {_sameness(f): f.status for f in earlier if f.status != "open"}):
        return findings
    return [f._replace(status=statuses.get(_sameness(f), "open")) for f in findings]


def _sameness(finding: Finding) -> tuple[str, str, int]:
    return finding.rule, key_of(finding), finding.line
