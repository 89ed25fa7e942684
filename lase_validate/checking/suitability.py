"""Whether a file can be what the rules were made for, so that a pass means that it was checked."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from grewrules import Problem, Request
from grewrules.columns import Chunk, Column, Index, Mask, map_chunks, where
from grewrules.files import TextBlock, shortened
from grewrules.names import conllu_name, items_of, main_relation
from grewrules.rulesets import needs_of
from lase_validate.checking.findings import Finding
from lase_validate.schemes import UNIVERSAL_RELATIONS, UNIVERSAL_TAGS
from lase_validate.wording import listed

_BASIC_COLUMNS = ("UPOS", "FEATS", "HEAD", "DEPREL")
_OPEN_CLASSES = frozenset(("ADJ", "NOUN", "VERB"))
_OR_EXCLUDE = "or name the file under 'exclude' in lase-validate.toml"


class _Flaw(NamedTuple):
    """A file has it if this `share` of the words concerned do, and if they are not too few."""

    cause: str
    share: float = 0.0
    words: int = 1
    sentences: int = 1


def _absence(cause: str) -> _Flaw:
    """A few sentences may honestly be unfinished, or hold no word that takes such annotation."""
    cure = f"Annotate it, {_OR_EXCLUDE}"
    return _Flaw(f"{cause}, so the rules cannot check it. {cure}", 1.0, 20, 10)


class _Count(NamedTuple):
    concerned: int
    flawed: int
    sentences: int
    first: Problem | None


class Survey:
    """What some chunks showed. `featureless` counts the sentences with no FEATS to compare.

    That and the places of `unseparated` sentences are for the summary, and are not added up here.
    """

    def __init__(self) -> None:
        self.featureless = 0
        self.unseparated: list[tuple[str, int]] = []
        self.counts: dict[tuple[str, _Flaw], _Count] = {}

    def add(self, other: Survey) -> None:
        for key, count in other.counts.items():
            self.count(key, count)

    def count(self, key: tuple[str, _Flaw], count: _Count) -> None:
        if old := self.counts.get(key):
            sums = old.concerned + count.concerned, old.flawed + count.flawed
            count = _Count(*sums, old.sentences + count.sentences, old.first or count.first)
        self.counts[key] = count

    def signs(self) -> list[tuple[str, _Flaw]]:
        """The flaws that each file would have, if it held enough of the same."""
        return [
            (file, flaw)
            for (file, flaw), count in self.counts.items()
            if count.flawed and count.flawed >= flaw.share * count.concerned
        ]

    def findings(self, among: Collection[tuple[str, _Flaw]] | None = None) -> Iterator[Finding]:
        """One for each unsuitable file, if its flaw is `among` some `signs`."""
        found: dict[str, Problem] = {}
        for file, flaw in (sign for sign in self.signs() if among is None or sign in among):
            count = self.counts[file, flaw]
            least = flaw.words if flaw.share else min(flaw.words, count.concerned)
            if count.first and count.flawed >= least and count.sentences >= flaw.sentences:
                found.setdefault(file, count.first)
        return map(Finding.of_problem, found.values())


class _Probe(NamedTuple):
    """`values` supply the example in the cause."""

    flaw: _Flaw
    concerned: Mask
    flawed: Mask
    values: Column | None = None


class Suitability:
    """Takes the requests of each ruleset, and whether they were learned.

    Learned rules ask only for what their treebank had. A hand-written one may ask for what should
    never be there, or be one of many, so a column counts as needed if most of a ruleset needs it.
    """

    def __init__(self, rulesets: Iterable[tuple[Sequence[Request], bool]]) -> None:
        every = []
        self._columns: set[str] = set()
        self._expected: set[str] = set()
        for requests, are_learned in rulesets:
            every += (needs := list(map(needs_of, requests)))
            for column, count in Counter(c for need in needs for c in need.columns).items():
                if 2 * count > len(needs) or (are_learned and column in _BASIC_COLUMNS):
                    self._columns.add(column)
            self._expected.update(name for need in needs if are_learned for name in need.features)
        self._tags = {tag for need in every for tag in need.tags}
        self._relations = {name for need in every for name in need.relations}
        self._features = {conllu_name(name) for need in every for name in need.features}
        self._compares = any(need.compares for need in every)

    def survey_of(self, blocks: Iterable[TextBlock]) -> Survey:
        whole = Survey()
        for part in map_chunks(self.survey, blocks, workers=1):
            whole.add(part)
        return whole

    def survey(self, chunk: Chunk) -> Survey:
        survey = Survey()
        survey.unseparated = chunk.unseparated()
        if not len(chunk):
            return survey
        survey.featureless = _count_featureless(chunk) if self._compares else 0
        blocks = chunk.block_of[chunk.nodes.sentence]
        for probe in self._probes(chunk):
            for block, count in _counts(chunk, blocks, probe):
                survey.count((chunk.blocks[block].file, probe.flaw), count)
        return survey

    def _probes(self, chunk: Chunk) -> Iterator[_Probe]:
        """Those that can cause the others come first."""
        words, tags = chunk.nodes.is_word, chunk.field("UPOS")
        relations = chunk.field("DEPREL").map(main_relation)
        for name in sorted(self._columns.difference(chunk.blocks[0].columns)):
            cause = f"this file has no {name} column, which the rules need. Add it, {_OR_EXCLUDE}"
            yield _Probe(_Flaw(cause), words, words)
        yield from _vocabulary("UPOS", tags, words, self._tags, UNIVERSAL_TAGS)
        yield from _vocabulary("DEPREL", relations, words, self._relations, UNIVERSAL_RELATIONS)
        if self._features:
            feats, miscased = chunk.field("FEATS"), _miscased(self._features)
            flawed = feats.test(lambda text: any(map(miscased, items_of(text))))
            yield _Probe(_wrong_case("FEATS"), feats.codes > 0, flawed, feats)
        inflecting = words & tags.test(_OPEN_CLASSES.__contains__)
        for name in sorted(self._columns):
            empty = chunk.heads < 0 if name == "HEAD" else chunk.field(name).codes == 0
            flaw = _absence(f"{name} is empty throughout this file")
            yield _Probe(flaw, inflecting if name == "FEATS" else words, empty)
        if self._expected:
            bare = inflecting.copy()
            for name in self._expected:
                bare &= chunk.feature(name).codes == 0
            names = listed(sorted(set(map(conllu_name, self._expected))), "or")
            yield _Probe(_absence(f"no word of this file has {names}"), inflecting, bare)


def _count_featureless(chunk: Chunk) -> int:
    """One word may rightly have no features. A whole sentence with words that inflect does not."""
    inflecting = chunk.field("UPOS").test(_OPEN_CLASSES.__contains__)
    inflected, annotated = (
        np.bincount(chunk.nodes.sentence[chunk.nodes.is_word & words], minlength=len(chunk))
        for words in (inflecting, chunk.field("FEATS").codes > 0)
    )
    return int(np.count_nonzero((inflected >= 2) & (annotated == 0)))


def _vocabulary(
    name: str, column: Column, words: Mask, asked: set[str], universal: frozenset[str]
) -> Iterator[_Probe]:
    if not asked:
        return
    known, filled = universal | asked, words & (column.codes > 0)
    yield _Probe(_wrong_case(name), filled, column.test(_miscased(known)), column)
    if 2 * len(asked & universal) > len(asked):
        cause = (
            f"most values of {name} in this file, such as '{{}}', are not those that the rules "
            f"were made for. Convert the file, or learn rules from it, {_OR_EXCLUDE}"
        )
        yield _Probe(_Flaw(cause, 0.5, 10), filled, column.test(lambda v: v not in known), column)


def _wrong_case(name: str) -> _Flaw:
    cause = (
        f"this file has {name} in the wrong letter case, such as '{{}}', so the rules cannot "
        "match those words. Correct the capitals throughout the file"
    )
    return _Flaw(cause, words=3)


def _miscased(known: Collection[str]) -> Callable[[str], bool]:
    folded = {name.casefold() for name in known}
    return lambda name: name not in known and name.casefold() in folded


def _counts(chunk: Chunk, blocks: Index, probe: _Probe) -> Iterator[tuple[int, _Count]]:
    """For each block that has a word concerned."""
    size, flawed = len(chunk.blocks), where(probe.concerned & probe.flawed)
    sentences = chunk.nodes.sentence[flawed]
    openers = flawed[np.diff(sentences, prepend=-1) > 0]
    totals = (np.bincount(blocks[r], minlength=size).tolist() for r in (probe.concerned, flawed))
    spread = np.bincount(blocks[openers], minlength=size).tolist()
    at = 0
    for block, (concerned, count) in enumerate(zip(*totals, strict=True)):
        first = None
        if count and count >= probe.flaw.share * concerned:
            [word] = chunk.words(flawed[at : at + 1])
            example = shortened(probe.values[int(flawed[at])] or "") if probe.values else ""
            cause = probe.flaw.cause.replace("{}", example)
            first = Problem(chunk.sentence(int(sentences[at])), word.line, cause)
        at += count
        if concerned:
            yield block, _Count(concerned, count, spread[block], first)
