"""How often a construction's pairs would agree if nothing made them."""

from collections.abc import Sequence

import numpy as np

from grewrules.columns import Column, Floats, Index, Mask
from lase_validate.families.agreement.pairs import SIDES, Pairs
from lase_validate.induction.search import Branch

_SAMPLE = 15_000
# Of the clashes that chance would bring: the share, and the number, that a triple must be spared.
_PROMISING, _LEAST_SPARED = 0.3, 3


def chance_of_agreeing(
    kept: Pairs, compared: Pairs, everyone: Pairs, exceptions: Sequence[Branch]
) -> float:
    """One word of each `kept` pair is drawn anew from the same triple, and then the other is.

    Where agreement is expected, a word may be drawn from pairs whose other word lacks the feature:
    an article that is only ever genitive still agrees, if the nouns that lack one are not genitive.
    """
    construction = kept.construction
    everyone = everyone.comparing(kept.names) if construction.expected else compared
    kept, pool = kept.sample(_SAMPLE), everyone.sample(_SAMPLE)
    one_way = [e for e in exceptions if kept.is_on_value(e.conditions[0])]
    for exception in exceptions:
        if exception not in one_way:
            pool = pool.take(~exception.concerns(pool))
    counted = _counted_values(kept, one_way)
    kinds, codes = np.unique(np.concatenate([_triples(kept), _triples(pool)]), return_inverse=True)
    ours, theirs = codes[: len(kept)], codes[len(kept) :]
    chances = []
    for drawn in (0, 1):
        tables = [t.T if drawn else t for t in (kept.agreement_table & counted, counted)]
        # The pairs themselves count a little, for the sake of a triple that the sample missed.
        shares = _counts(theirs, len(kinds), pool.values[drawn])
        shares += 1e-6 * _counts(ours, len(kinds), kept.values[drawn])
        agreeing, possible = ((shares @ t)[ours, kept.values[1 - drawn].codes] for t in tables)
        chances.append(float((agreeing / np.maximum(possible, 1e-12)).mean()))
    return min(min(chances) if construction.expected else max(chances), 1.0)


def _counted_values(pairs: Pairs, exceptions: Sequence[Branch]) -> Mask:
    """Whether each value of `D` with each value of `H` is a pair that no exception excuses."""
    columns = pairs.values
    counted = np.ones([len(column.values) for column in columns], bool)
    counted[0] = counted[:, 0] = False
    for exception in exceptions:
        excused = [np.ones(size, bool) for size in counted.shape]
        for condition in filter(pairs.is_on_value, exception.conditions + exception.narrowing):
            place = SIDES.index(condition.node)
            excused[place] &= [value in condition.values for value in columns[place].values]
        counted &= ~np.outer(*excused)
    return counted


def shows_some_agreement(pairs: Pairs) -> bool:
    """Whether some triple agrees well above its own chance. If none does, no search will help."""
    pairs = pairs.sample(_SAMPLE)
    kinds, triples = np.unique(_triples(pairs), return_inverse=True)
    first, second = (_counts(triples, len(kinds), side) for side in pairs.values)
    counts = first.sum(axis=1)
    by_chance = counts - ((first @ pairs.agreement_table) * second).sum(axis=1) / counts
    spared = by_chance - np.bincount(triples[pairs.clash], minlength=len(kinds))
    promising = spared > _PROMISING * by_chance
    return bool(
        spared[promising].sum() >= max(_LEAST_SPARED, 2 * np.sqrt(by_chance[promising].sum()))
    )


def _counts(triples: Index, size: int, values: Column) -> Floats:
    """How often each triple has each value."""
    width = len(values.values)
    cells = np.bincount(triples * width + values.codes, minlength=size * width)
    return cells.reshape(size, width).astype(float)


def _triples(pairs: Pairs) -> Index:
    tags = len(pairs.treebank.upos.values)
    first, second = (pairs.of(side, "upos").codes for side in SIDES)
    return (pairs.label.codes * tags + first) * tags + second
