"""The figures of an evaluation on planted slips."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from grewrules import Problem
from lase_validate.weighing.model import ERROR_FROM, SURE_FROM, WARNING_FROM

# How many slips of each kind annotators are taken to make in 10,000 words.
RATES = {
    "shared value": 30,
    "phrase": 2,
    "value": 12,
    "missing feature": 12,
    "spare feature": 12,
    "part of speech": 12,
    "lemma": 12,
    "XPOS": 4,
    "relation": 14,
    "head": 5,
    "modifier's head": 4,
    "slip in the text": 4,
}
BANDS = (0.0, round((WARNING_FROM + ERROR_FROM) / 2, 2), ERROR_FROM, SURE_FROM, 1.0)


class SlipsOfKind(NamedTuple):
    """How many were planted, reported, reported at level error, and undone by the first fix."""

    planted: int
    caught: int
    as_errors: int
    mended: int


class Band(NamedTuple):
    """Those with a confidence from `low` to `high`: its mean, and the share that are `right`."""

    low: float
    high: float
    problems: int
    confidence: float
    right: float


class PlantedFigures(NamedTuple):
    """`alarms` are the problems reported in the untouched `words`, and `errors` are among them.

    `precision`, `recall` and the `bands` take slips to occur at the `RATES`, and every alarm to be
    false. The rules were learned anew for each of the `folds`, if there are any.
    """

    words: int
    alarms: int
    errors: int
    kinds: dict[str, SlipsOfKind]
    precision: float
    bands: list[Band]
    folds: int = 0
    unread: Sequence[Problem] = ()

    @property
    def slip_rate(self) -> int:
        """In 10,000 words, of the kinds that this treebank has room for."""
        return sum(RATES[kind] for kind in self.kinds)

    @property
    def recall(self) -> float:
        caught = sum(RATES[kind] * s.caught / s.planted for kind, s in self.kinds.items())
        return caught / (self.slip_rate or 1)

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall or 1)

    def to_json(self) -> dict[str, Any]:
        plain = "words", "folds", "alarms", "errors", "slip_rate", "recall", "precision", "f1"
        return {name: getattr(self, name) for name in plain} | {
            "kinds": {kind: slips._asdict() for kind, slips in self.kinds.items()},
            "bands": [band._asdict() for band in self.bands],
        }
