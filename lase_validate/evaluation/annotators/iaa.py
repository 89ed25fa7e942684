"""A study of how far two annotations of one text agree."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from grewrules import UserError
from grewrules.columns import where
from lase_validate.checking.checker import Checker
from lase_validate.evaluation.annotators.alignment import Alignment, align
from lase_validate.evaluation.annotators.annotations import read_annotation
from lase_validate.evaluation.annotators.caught import Caught, caught_by, together
from lase_validate.evaluation.annotators.kappa import LAYERS, Accord, Tally, features_of, layers_of
from lase_validate.evaluation.annotators.texts import LEFT_OUT, Text, lots, offsets_in_first
from lase_validate.weighing.tags import COLUMNS


class Overlap(NamedTuple):
    """How many words or sentences each side has, and how many are alike. `share` is their F1."""

    a: int
    b: int
    alike: int
    share: float


class Confusion(NamedTuple):
    field: str
    a: str
    b: str
    words: int


class Study(NamedTuple):
    """`left_out` names each side's sentences whose text the other lacks. No figure counts them."""

    words: Overlap
    sentences: Overlap
    layers: dict[str, Accord]
    features: dict[str, Accord]
    confusions: list[Confusion]
    caught: Caught | None
    left_out: tuple[list[str], list[str]]

    def to_json(self) -> dict[str, object]:
        caught = self.caught
        return {
            "words": self.words._asdict(),
            "sentences": self.sentences._asdict(),
            "layers": {name: accord._asdict() for name, accord in self.layers.items()},
            "features": {name: accord._asdict() for name, accord in self.features.items()},
            "confusions": [confusion._asdict() for confusion in self.confusions],
            "rules": caught
            and caught._asdict() | {"by_rule": dict(caught.by_rule), "share": caught.share},
            "left_out": dict(zip("ab", self.left_out, strict=True)),
        }


def study_of(a: Text, b: Text, checker: Checker | None = None) -> Study:
    """Raises `UserError` if the two have no word in common."""
    for side, text in (("A", a), ("B", b)):
        if not len(text):
            raise UserError(f"{text.name} ({side}) has no sentence to compare.")
    offsets, totals = offsets_in_first(a, b), _Totals(checker)
    for ours, theirs in lots(offsets):
        totals.add(align(read_annotation(a.blocks(ours)), read_annotation(b.blocks(theirs))))
    if not (alike := int(totals.words[2])):
        openings = " and ".join(
            f"{side.name} {side.data[:120].decode(errors='ignore')[:30]!r}" for side in (a, b)
        )
        raise UserError(f"these are not annotations of the same text. They begin: {openings}.")
    confusions = (Confusion(*key, words) for key, words in totals.confusions.items())
    return Study(
        _overlap(*totals.words.tolist()),
        _overlap(*totals.sentences.tolist()),
        {name: totals.layers[name].accord(alike) for name in LAYERS if name in totals.layers},
        {name: totals.features[name].accord(alike) for name in sorted(totals.features)},
        sorted(confusions, key=lambda confusion: (-confusion.words, confusion)),
        together(totals.caught) if checker else None,
        (a.places(where(offsets[0] == LEFT_OUT)), b.places(where(offsets[1] == LEFT_OUT))),
    )


class _Totals:
    """`words` and `sentences` count A's, B's, and those that are alike."""

    def __init__(self, checker: Checker | None) -> None:
        self.words, self.sentences = np.zeros((2, 3), np.int64)
        self.layers: dict[str, Tally] = defaultdict(Tally)
        self.features: dict[str, Tally] = defaultdict(Tally)
        self.confusions: Counter[tuple[str, str, str]] = Counter()
        self.caught: list[Caught] = []
        self._checker = checker

    def add(self, alignment: Alignment) -> None:
        a, b = alignment.a.annotation, alignment.b.annotation
        self.words += len(a.heads), len(b.heads), len(alignment.a.alike)
        self.sentences += len(a.sizes), len(b.sizes), alignment.sentences_alike
        if not len(alignment.a.alike):
            return
        layers = layers_of(alignment)
        features = features_of(layers["FEATS"]) if "FEATS" in layers else {}
        for tallies, found in ((self.layers, layers), (self.features, features)):
            for name, choices in found.items():
                tallies[name].add(choices)
        labels = features | {name: layers[name] for name in ("UPOS", "DEPREL") if name in layers}
        for field, choices in labels.items():
            for ours, theirs, words in choices.confusions():
                self.confusions[field, ours, theirs] += words
        if self._checker:
            grammar = labels | {name: layers[name] for name in COLUMNS if name in layers}
            self.caught.append(caught_by(self._checker, alignment, grammar))


def _overlap(a: int, b: int, alike: int) -> Overlap:
    return Overlap(a, b, alike, 2 * alike / (a + b))
