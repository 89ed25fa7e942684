"""Finding the words that two annotations tokenise alike, by their places in the text."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from grewrules.columns import Column, Index, Mask, spread, where
from lase_validate.evaluation.annotators.annotations import Annotation


class Side(NamedTuple):
    """`alike` has the rows of the words that are tokenised alike, in one order on both sides."""

    annotation: Annotation
    alike: Index

    def ranks(self) -> Index:
        """Each word's place in `alike`, or -1."""
        ranks = np.full(len(self.annotation.heads), -1)
        ranks[self.alike] = np.arange(len(self.alike))
        return ranks


class Alignment(NamedTuple):
    a: Side
    b: Side
    sentences_alike: int


class _Words(NamedTuple):
    """Where each word's token starts in the text."""

    starts: Index
    in_multiword: Mask


def align(a: Annotation, b: Annotation) -> Alignment:
    """The two must spell the same text."""
    words = _words(a), _words(b)
    # A stretch runs from one token boundary that both annotations have to the next.
    boundaries = np.zeros((2, a.lengths.sum() + 1), bool)
    for marks, side in zip(boundaries, words, strict=True):
        marks[side.starts] = True
    shared = where(boundaries[0] & boundaries[1])
    stretches = np.concatenate([shared.searchsorted(side.starts, "right") for side in words])
    forms = Column.joined([a.fields["FORM"], b.fields["FORM"]])
    ours, theirs = _same_words(stretches, forms.map(str.lower), *words)
    return Alignment(Side(a, ours), Side(b, theirs), len(_spans(a) & _spans(b)))


def _same_words(stretches: Index, forms: Column, a: _Words, b: _Words) -> tuple[Index, Index]:
    """Words are alike if they are the same characters of the text. The words of a multiword token
    have no characters of their own, so in its stretch the nth word of each form meets the nth.
    """
    keys = stretches * len(forms.values) + forms.codes
    order = keys.argsort(kind="stable")
    starts = where(np.diff(keys[order], prepend=-1) != 0)
    in_a = np.add.reduceat(order < len(a.starts), starts) if len(starts) else starts
    in_both = np.minimum(in_a, np.diff(starts, append=len(keys)) - in_a)
    groups, places = spread(starts, in_both)
    ours, theirs = order[places], order[places + in_a[groups]] - len(a.starts)
    is_loose = np.zeros(stretches.max(initial=0) + 1, bool)
    is_loose[stretches[np.concatenate([a.in_multiword, b.in_multiword])]] = True
    kept = where(is_loose[stretches[ours]] | (a.starts[ours] == b.starts[theirs]))
    kept = kept[ours[kept].argsort(kind="stable")]
    return ours[kept], theirs[kept]


def _words(annotation: Annotation) -> _Words:
    joins, lengths = annotation.joins, annotation.lengths
    starts = np.maximum.accumulate((lengths.cumsum() - lengths) * ~joins)
    return _Words(starts, joins | np.roll(joins, -1))


def _spans(annotation: Annotation) -> set[tuple[int, int]]:
    """Where each sentence starts and ends in the text."""
    ends = np.add.reduceat(annotation.lengths, annotation.firsts).cumsum()
    return set(pairwise([0, *ends.tolist()]))
