"""How many planted slips the rules catch, at how many alarms, and how far confidence holds."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import cycle
from math import ceil
from random import Random
from typing import NamedTuple

from grewrules import Sentence, Word
from grewrules.columns import Chunk
from grewrules.files import Source, read_blocks
from grewrules.names import items_of
from lase_validate.checking.checker import Checker
from lase_validate.checking.edits import with_fix
from lase_validate.checking.findings import Finding
from lase_validate.checking.problems import ReportedProblem, problems_of
from lase_validate.evaluation.folds import Fold, source_of
from lase_validate.evaluation.planted_figures import (
    BANDS,
    RATES,
    Band,
    PlantedFigures,
    SlipsOfKind,
)
from lase_validate.evaluation.planting import Planter, Slip, text_with

# A small treebank is planted in several times, to come near this many slips.
_WANTED_SLIPS, _MOST_ROUNDS = 2000, 5


class _Outcome(NamedTuple):
    """The problems that a slip brought about: those on its own words, and the others."""

    kind: str
    hits: list[ReportedProblem]
    strays: list[ReportedProblem]
    is_mended: bool


def measure_planted(
    folds: Sequence[Fold], checker_for: Callable[[Source], Checker], seed: int = 0
) -> PlantedFigures:
    """`checker_for` is given the sentences that a fold's rules may be learned from."""
    random, alarms, outcomes = Random(seed), list[ReportedProblem](), list[_Outcome]()
    rounds = min(ceil(_WANTED_SLIPS / sum(len(fold.tested) for fold in folds)), _MOST_ROUNDS)
    words = 0
    for fold in folds:
        checker = checker_for(source_of(fold.training))
        sentences = Chunk(list(read_blocks([source_of(fold.tested)]))).sentences()
        words += sum(len(sentence.words) for sentence in sentences)
        untouched = list(_reported(checker, fold.tested))
        alarms += problems_of(untouched)
        planter, known = Planter(sentences, random), set(map(_identity, untouched))
        for _ in range(rounds):
            kinds = cycle(random.sample(list(RATES), len(RATES)))
            slips = [planter.slip(sentence, next(kinds)) for sentence in sentences]
            found = _reported(checker, map(text_with, sentences, slips))
            outcomes += _outcomes(sentences, slips, (f for f in found if _identity(f) not in known))
    return _figures(words, alarms, outcomes)


def _reported(checker: Checker, texts: Iterable[str]) -> Iterator[Finding]:
    findings = checker.check(read_blocks([source_of(texts)]), notes=False)
    return (finding for finding in findings if finding.counts)


def _identity(finding: Finding) -> Hashable:
    """A word that was flagged before its slip was planted has not been caught for it."""
    return finding.rule, finding.feature, tuple(word.line for word in finding.words)


def _outcomes(
    sentences: Sequence[Sentence], slips: Sequence[Slip | None], new: Iterable[Finding]
) -> Iterator[_Outcome]:
    by_line: dict[int, list[ReportedProblem]] = {sentence.line: [] for sentence in sentences}
    for problem in problems_of(new):
        by_line[problem.sentence.line].append(problem)
    for sentence, slip in zip(sentences, slips, strict=True):
        if slip:
            lines, problems = {word.line for word in slip.spoilt}, by_line[sentence.line]
            hits = [problem for problem in problems if lines & {w.line for w in problem.words}]
            strays = [problem for problem in problems if problem not in hits]
            surest = max(hits, key=lambda problem: problem.sureness, default=None)
            yield _Outcome(slip.kind, hits, strays, bool(surest and _mends(surest, sentence)))


def _mends(problem: ReportedProblem, sound: Sentence) -> bool:
    """A slip in the text is not undone, but marked."""

    def annotation(word: Word) -> tuple[object, ...]:
        return word.lemma, word.upos, word.xpos, items_of(word.feats), word.head, word.deprel

    if not problem.fixes:
        return False
    fix, spoilt = problem.fixes[0], problem.sentence
    if miswritten := [w.line for w in sound.words if w.form != spoilt.word_at(w.line).form]:
        return (fix.field, [fix.line]) == ("Typo", miswritten)
    return [*map(annotation, with_fix(spoilt, fix).words)] == [*map(annotation, sound.words)]


def _figures(words: int, alarms: list[ReportedProblem], outcomes: list[_Outcome]) -> PlantedFigures:
    kinds = {
        kind: SlipsOfKind(
            len(own),
            sum(bool(outcome.hits) for outcome in own),
            sum(any(hit.level == "error" for hit in outcome.hits) for outcome in own),
            sum(outcome.is_mended for outcome in own),
        )
        for kind in RATES
        if (own := [outcome for outcome in outcomes if outcome.kind == kind])
    }
    # Slips are planted far more densely than annotators make them, which would flatter.
    weights = {kind: RATES[kind] * words / 10_000 / slips.planted for kind, slips in kinds.items()}
    weighed = [(problem, 1.0, False) for problem in alarms]
    for kind, hits, strays, _ in outcomes:
        weighed += ((problem, weights[kind], problem in hits) for problem in (*hits, *strays))
    errors = Counter(problem.level for problem in alarms)["error"]
    right = sum(weight for _, weight, is_right in weighed if is_right)
    precision = right / sum(weight for _, weight, _ in weighed) if weighed else 0.0
    return PlantedFigures(words, len(alarms), errors, kinds, precision, list(_bands(weighed)))


def _bands(weighed: list[tuple[ReportedProblem, float, bool]]) -> Iterator[Band]:
    rows: list[list[tuple[float, float, bool]]] = [[] for _ in BANDS[1:]]
    for problem, weight, is_right in weighed:
        if (confidence := problem.confidence) is not None:
            rows[bisect_right(BANDS[1:-1], confidence)].append((confidence, weight, is_right))
    for low, high, own in zip(BANDS, BANDS[1:], rows, strict=False):
        if total := sum(weight for _, weight, _ in own):
            stated = sum(confidence * weight for confidence, weight, _ in own) / total
            right = sum(weight for _, weight, is_right in own if is_right) / total
            yield Band(low, high, len(own), stated, right)
