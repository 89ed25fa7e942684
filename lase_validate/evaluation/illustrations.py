"""Sentences that show each rule at work: kept, broken, and excused by each of its exceptions."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from grewrules import Request, Sentence, Word, grep
from grewrules.columns import Chunk
from lase_validate.checking.checker import ActiveRule
from lase_validate.checking.findings import Finding
from lase_validate.families import FAMILIES
from lase_validate.induction.compiling import without_block
from lase_validate.rulebooks.facts import Facts
from lase_validate.weighing.tags import COLUMNS

SHOWN = 4
# A sentence of about this many words is short enough to read at a glance, and seldom a fragment.
_BEST_LENGTH = 6


class Example(NamedTuple):
    """The words of a match. The first ones have `labels`: their values, or their names in Grew."""

    sentence: Sentence
    words: tuple[Word, ...] = ()
    labels: tuple[str, ...] = ()

    @classmethod
    def of_finding(cls, finding: Finding, active: ActiveRule) -> "Example":
        return cls(finding.sentence, finding.words, finding.values or active.rule.request.nodes)


class Illustration:
    """One rule's examples. `excused` has one for each exception that this treebank has a use for.

    `breaches` counts the rule's findings, and `reported` those of them that are not notes.
    """

    def __init__(self, active: ActiveRule) -> None:
        self._active, facts = active, active.facts
        self.breaches = self.reported = 0
        self.selects = bool(facts and FAMILIES[facts.kind].selects)
        self.following = [] if facts else _sentences(active.rule.passes)
        self.excused: dict[str, Example] = {}
        self._breaking: dict[bool, list[Example]] = {True: [], False: []}
        self._following: Request | None = None
        self._excusing: dict[str, Request] = {}
        if facts and not self.selects:
            self._following = Request(facts.following) if facts.following else None
            text = active.rule.request.text
            for clauses, *_ in facts.exceptions:
                if (block := without_block(clauses)) in text:
                    turned = text.replace(block, without_block(clauses, "with"))
                    self._excusing[clauses] = Request(turned)

    @property
    def breaking(self) -> list[Example]:
        """Notes only fill up what the reported findings leave."""
        return [*_clearest(self._breaking[True]), *_clearest(self._breaking[False])][:SHOWN]

    def add_finding(self, finding: Finding) -> None:
        self.breaches += 1
        self.reported += finding.counts
        kept = self._breaking[finding.counts]
        kept.append(Example.of_finding(finding, self._active))
        if len(kept) > 100 * SHOWN:
            kept[:] = _clearest(kept)

    def search(self, chunk: Chunk) -> None:
        if not (facts := self._active.facts):
            return
        if self._following:
            found = self._candidates(chunk, self._following, facts)
            self.following = _clearest([*self.following, *found])
        for clauses, request in self._excusing.items():
            if clauses not in self.excused and (found := self._candidates(chunk, request, facts)):
                self.excused[clauses] = _clearest(found)[0]

    def _candidates(self, chunk: Chunk, request: Request, facts: Facts) -> list[Example]:
        """The matches of the best length, overall and for each value. Only those become objects."""
        config = self._active.config
        if not (table := request.table(chunk, config)):
            return []
        order = abs(chunk.nodes.sizes[table.sentences] - 1 - _BEST_LENGTH).argsort(kind="stable")
        name = facts.names[0]
        values = chunk.field(name) if name in COLUMNS else chunk.feature(name, config.renames_misc)
        _, firsts = np.unique(values.codes[table[facts.nodes[0]][order]], return_index=True)
        rows = np.union1d(order[firsts], order[: 2 * SHOWN])
        matches = request.matches(chunk, config, table.take(rows))
        # Where a rule bars a second word, the cases that keep it have only the first.
        facts = facts._replace(nodes=tuple(node for node in facts.nodes if node in table))
        return [Example(m.sentence, w := facts.words_in(m), facts.values_on(w)) for m in matches]


def _clearest(examples: Iterable[Example]) -> list[Example]:
    """A few short ones, each from another sentence, with as many different values as there are."""
    by_sentence = {(e.sentence.file, e.sentence.line): e for e in examples}
    shortest = sorted(by_sentence.values(), key=_awkwardness)
    turns: Counter[tuple[str, ...]] = Counter()

    def turn(example: Example) -> int:
        turns[example.labels] += 1
        return turns[example.labels]

    return sorted(shortest, key=turn)[:SHOWN]


def _awkwardness(example: Example) -> int:
    lines = example.sentence.text.split("\n")
    return abs(sum(not line.startswith("#") for line in lines) - _BEST_LENGTH)


def _sentences(texts: Sequence[str]) -> list[Example]:
    """Naming the unreadable ones among them is the job of `rules test`."""
    anchors = "pattern { X [form=__0__] }"
    found = (match for text in texts for match in grep(anchors, text, on_problem=lambda _: None))
    return [Example(match.sentence) for match in found][:SHOWN]
