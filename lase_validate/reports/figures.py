"""The figures of `evaluate` and `iaa`, as plain tables."""

from collections.abc import Iterator, Mapping, Sequence

from lase_validate.evaluation.annotators.iaa import Study
from lase_validate.evaluation.annotators.kappa import Accord
from lase_validate.evaluation.paper.comparison import SIGNIFICANCE, Comparison
from lase_validate.evaluation.paper.scores import Scores
from lase_validate.evaluation.planted_figures import PlantedFigures
from lase_validate.reports.tables import table_lines
from lase_validate.reports.terminal import printable
from lase_validate.wording import counted

_CONFUSIONS_SHOWN = 15


def score_lines(name: str, scores: Scores) -> Iterator[str]:
    titles = {"arm": "ARM", "baseline": "all chance"} | ({"hrm": "HRM"} if scores.hrm else {})
    rows = [
        [
            feature,
            f"{scores.triples.get(feature, 0):,}",
            *(_decimal(getattr(scores, measure).get(feature)) for measure in titles),
        ]
        for feature in dict.fromkeys([*scores.arm, *scores.hrm])
    ]
    mean = ["mean", "", *(_decimal(scores.means().get(measure)) for measure in titles)]
    yield printable(name)
    yield from _table([["feature", "triples", *titles.values()], *rows, mean])


def comparison_lines(comparisons: Mapping[str, Comparison]) -> Iterator[str]:
    def row(feature: str, found: Comparison) -> list[str]:
        better = "first" if found.wins[0] > found.wins[1] else "second"
        return [
            feature,
            *map(str, (found.triples, *found.wins)),
            f"{found.corrected_p_value:.2g}",
            better if found.corrected_p_value < SIGNIFICANCE else "neither",
        ]

    tests = counted(len(comparisons), "feature")
    yield f"Triples that only one ruleset labels rightly (sign test, p corrected for {tests})"
    heading = ["feature", "triples", "first", "second", "p", f"better at {SIGNIFICANCE:.0%}"]
    yield from _table([heading, *(row(*item) for item in comparisons.items())])
    yield "\nTriples in which agreement is required"
    rows = [[f, *map(str, (*c.required, c.shared))] for f, c in comparisons.items()]
    yield from _table([["feature", "first", "second", "shared"], *rows])


def planted_lines(figures: PlantedFigures) -> Iterator[str]:
    planted = counted(sum(slips.planted for slips in figures.kinds.values()), "slip")
    yield f"Planted {planted} in a copy of {counted(figures.words, 'word')}."
    if figures.folds:
        yield f"Each of {figures.folds} parts was checked by rules learned from the other parts.\n"
    else:
        yield "The rules were used as given. If they come from this text, the figures flatter.\n"
    rows = (
        [kind, f"{n:,}", _share(caught, n), _share(errors, n), _share(mended, caught)]
        for kind, (n, caught, errors, mended) in figures.kinds.items()
    )
    yield from _table(
        [["kind of slip", "planted", "caught", "as errors", "first fix right"], *rows]
    )
    rate = 10_000 * figures.alarms / figures.words
    yield (
        f"\nThe untouched text has {counted(figures.alarms, 'alarm')}, or {rate:.1f} in 10,000 "
        f"words, with {figures.errors:,} at level error. Some may be real."
    )
    yield f"Suppose that they are all false, and that 10,000 words have {figures.slip_rate} slips."
    yield (
        f"Then the rules catch {figures.recall:.0%} of the slips, and {figures.precision:.0%} of "
        f"their reports are right (F1 {figures.f1:.2f})."
    )
    if bands := [
        [f"{low:.2f} to {high:.2f}", f"{problems:,}", f"{confidence:.0%}", f"{right:.0%}"]
        for low, high, problems, confidence, right in figures.bands
    ]:
        yield ""
        yield from _table([["confidence", "reports", "expected right", "right"], *bands])


def study_lines(study: Study) -> Iterator[str]:
    for label, (a, b, alike, share) in (
        ("Words tokenised", study.words),
        ("Sentences split", study.sentences),
    ):
        yield f"{label} alike: {_percentage(share)} ({alike:,} of {a:,} in A and {b:,} in B)"
    for title, accords in (("layer", study.layers), ("feature", study.features)):
        if accords:
            yield ""
            rows = (_accord_row(name, accord) for name, accord in accords.items())
            yield from _table([[title, "kappa", "agreement", "disagreements"], *rows])
    if confusions := study.confusions[:_CONFUSIONS_SHOWN]:
        yield "\nCommonest confusions"
        lines = ([field, a, b, f"{words:,}"] for field, a, b, words in confusions)
        yield from _table([["in", "A", "B", "words"], *lines], texts=3)
    if (caught := study.caught) and caught.disagreements:
        of = counted(caught.disagreements, "disagreement")
        yield f"\nThe rules would have caught {caught.caught:,} of {of} ({caught.share:.1%})."
        if caught.by_rule:
            shares = ([r, f"{n:,}", f"{n / caught.disagreements:.1%}"] for r, n in caught.by_rule)
            yield from _table([["rule", "caught", "share"], *shares])


def _accord_row(name: str, accord: Accord) -> list[str]:
    return [
        name,
        _decimal(accord.kappa),
        _percentage(accord.agreement),
        f"{accord.disagreements:,}",
    ]


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.0%}" if whole else "-"


def _percentage(share: float) -> str:
    """Only full agreement reads as 100%."""
    return f"{share if share == 1 else min(share, 0.9999):.2%}"


def _decimal(number: float | None) -> str:
    return "-" if number is None else f"{number:.3f}"


def _table(rows: Sequence[Sequence[str]], texts: int = 1) -> list[str]:
    """Indented. The columns after the first `texts` hold figures."""
    return [f"  {line}" for line in table_lines(rows, numbers=range(texts, len(rows[0])))]
