"""Two annotators' choices for the same words, layer by layer, and Cohen's kappa."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from grewrules.columns import Column, Index, Mask, where
from grewrules.names import items_of
from lase_validate.evaluation.annotators.alignment import Alignment, Side
from lase_validate.evaluation.annotators.annotations import ROOT, UNATTACHED

# A tokeniser writes these into MISC. They are no annotator's choice.
_SPACING = re.compile(r"(SpaceAfter|Spaces[A-Za-z]+|TokenRange|start_char|end_char)=")

LAYERS = ("LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "MISC")


class Accord(NamedTuple):
    """`kappa` is undefined where both annotators only ever make one choice."""

    kappa: float | None
    agreement: float
    disagreements: int


class Choices(NamedTuple):
    """Each distinct pair of choices, once: `both` has A's in its first half and B's in its second.
    `counts` says how many words have each pair, and `pair_of` which pair each word has.
    """

    both: Column
    counts: Index
    pair_of: Index

    @classmethod
    def of(cls, a: Column, b: Column) -> Choices:
        both = Column.joined([a, b])
        ours, theirs = both.codes.reshape(2, -1)
        # Most words are annotated alike, and need no sorting to be counted.
        width, unlike = len(both.values), where(ours != theirs)
        cells, places = np.unique(ours[unlike] * width + theirs[unlike], return_inverse=True)
        pair_of = ours.copy()
        pair_of[unlike] = width + places
        codes = np.concatenate([np.arange(width), cells // width, np.arange(width), cells % width])
        return cls(Column(codes, both.values), np.bincount(pair_of, minlength=width), pair_of)

    def map(self, change: Callable[[str], str | None]) -> Choices:
        return self._replace(both=self.both.map(change))

    @property
    def differ(self) -> Mask:
        """For each pair of choices."""
        ours, theirs = self.both.codes.reshape(2, -1)
        differ: Mask = ours != theirs
        return differ

    def is_filled(self) -> bool:
        return bool(self.both.codes.reshape(2, -1)[:, self.counts > 0].any())

    @property
    def disagreements(self) -> int:
        return int(self.counts[self.differ].sum())

    def confusions(self) -> Iterator[tuple[str, str, int]]:
        """A's choice, B's, and a number of words. After `map`, the same two can come again."""
        for pair in where(self.differ).tolist():
            ours, theirs = self.both[pair], self.both[len(self.counts) + pair]
            yield ours or "_", theirs or "_", int(self.counts[pair])


class Tally:
    """One layer's choices so far. Values are kept as hashes, as MISC may have one for each word."""

    def __init__(self) -> None:
        self._disagreements = 0
        self._hashes: Index = np.zeros(0, np.intp)
        self._counts = np.zeros((2, 0))

    def add(self, choices: Choices) -> None:
        values = choices.both.values
        hashes = np.concatenate([self._hashes, np.array([*map(hash, values[1:])], np.intp)])
        self._hashes, places = np.unique(hashes, return_inverse=True)
        new = [
            np.bincount(c, choices.counts, len(values))[1:]
            for c in choices.both.codes.reshape(2, -1)
        ]
        self._counts = np.array([np.bincount(places, n) for n in np.hstack([self._counts, new])])
        self._disagreements += choices.disagreements

    def accord(self, words: int) -> Accord:
        """The words that were not added have no value on either side."""
        ours, theirs = (np.append(counts, words - counts.sum()) / words for counts in self._counts)
        observed, expected = 1 - self._disagreements / words, math.fsum(ours * theirs)
        kappa = (observed - expected) / (1 - expected) if expected < 1 else None
        return Accord(kappa, observed, self._disagreements)


def layers_of(alignment: Alignment) -> dict[str, Choices]:
    """The columns that either annotator filled in."""
    a, b, _ = alignment

    def field(name: str) -> Choices:
        return Choices.of(*(side.annotation.fields[name].take(side.alike) for side in (a, b)))

    layers = {name: field(name) for name in ("LEMMA", "UPOS", "XPOS")} | {
        "FEATS": field("FEATS").map(_sorted_features),
        "HEAD": Choices.of(_heads(a, "A"), _heads(b, "B")),
        "DEPREL": field("DEPREL"),
        "MISC": field("MISC").map(_without_spacing),
    }
    return {name: choices for name, choices in layers.items() if choices.is_filled()}


def features_of(feats: Choices) -> dict[str, Choices]:
    """Leaving a feature out is a choice like any other."""

    def feature(name: str) -> Choices:
        return feats.map(lambda text: items_of(text).get(name))

    names = {name for text in feats.both.values for name in items_of(text or "")}
    features = {name: feature(name) for name in sorted(names)}
    return {name: choices for name, choices in features.items() if choices.is_filled()}


def _heads(side: Side, name: str) -> Column:
    """How far off the head is, counted in the words that both have, since IDs shift with every
    difference in splitting. A head that the other lacks can equal none of the other's choices.
    """
    ids = side.annotation.heads[side.alike]
    heads = side.ranks()[side.annotation.head_rows()[side.alike]]
    distances = Column.of_numbers(np.where(heads < 0, 0, heads - np.arange(len(heads))))
    root, lacking = len(distances.values), len(distances.values) + 1
    cases = [ids == UNATTACHED, ids == ROOT, heads < 0]
    codes = np.select(cases, [0, root, lacking], distances.codes)
    return Column(codes, [*distances.values, "root", f"only in {name}"])


def _sorted_features(feats: str) -> str | None:
    items = sorted(items_of(feats).items())
    return "|".join(f"{name}={','.join(sorted(value.split(',')))}" for name, value in items) or None


def _without_spacing(misc: str) -> str | None:
    items = (item.strip() for item in misc.split("|"))
    return "|".join(sorted(x for x in items if x and not _SPACING.match(x))) or None
