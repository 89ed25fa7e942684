"""Keeping XPOS true when a word's other tags change."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grewrules.columns import Index
from lase_validate.weighing.lexicon import Lexicon
from lase_validate.weighing.tags import ABSENT, UPOS, differences

# An XPOS leaves a value open if this share of its words have it.
_OPEN_SHARE = 0.05
_USUAL_SHARE = 0.8


@lru_cache(maxsize=20_000)
def xpos_after(lexicon: Lexicon, xpos: str, old: str, new: str) -> str | None:
    """The XPOS that goes with the new tags, or `None` if the treebank does not show which."""
    if xpos == ABSENT:
        return xpos
    vectors, words = _tags_with(lexicon, xpos)
    if not len(words):
        return None
    changed = [lexicon.place[name] for name in {UPOS, *differences(old, new)}]
    is_fitting = (vectors[:, changed] == np.take(lexicon.vector(new), changed)).all(axis=1)
    if words[is_fitting].sum() >= _OPEN_SHARE * words.sum():
        return xpos
    counts = lexicon.statistics.table("xpos-by-tags").counts(new)
    if counts.get(xpos, 0) > _OPEN_SHARE * sum(counts.values()):
        return xpos
    least = _USUAL_SHARE * sum(counts.values())
    if usual := [other for other, n in counts.items() if n >= least]:
        return usual[0]
    # In a positional tag, each changed field is one letter.
    near = [
        other
        for other in counts
        if len(other) == len(xpos) > len(changed)
        and 0 < sum(map(str.__ne__, other, xpos)) < len(changed)
    ]
    return near[0] if len(near) == 1 else None


@lru_cache(maxsize=2_000)
def _tags_with(lexicon: Lexicon, xpos: str) -> tuple[NDArray[Any], Index]:
    """As rows of the lexicon's matrix, and how many words have each."""
    seen, labels = lexicon.statistics.table("xpos").counts(xpos), lexicon.statistics.labels
    return lexicon.matrix[[labels[name] for name in seen]], np.array([*seen.values()], np.intp)
