"""Working on several columns at once, with Python code run once per distinct combination."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grewrules.columns import Column, Index, Mask, kinds, spread, where

_HUGE = np.finfo(float).max


def combined(function: Callable[..., str | None], *columns: Column) -> Column:
    """The function of each row's texts, with `_` for none."""
    results, places = _results(function, columns)
    return Column.of(results).take(places)


def mapped(function: Callable[[str], str | None], column: Column) -> Column:
    """As `combined`, worked out once for all the columns that share these values."""
    return column.values.remembered(
        function, lambda: Column.of(map(function, [value or "_" for value in column.values]))
    ).take(column.codes)


def computed(function: Callable[..., Any], *columns: Column, kind: type = float) -> NDArray[Any]:
    """As `combined`, for a function that gives numbers."""
    results, places = _results(function, columns)
    return np.array(results, kind)[places]


def tested(function: Callable[..., object], *columns: Column) -> Mask:
    return computed(function, *columns, kind=bool)


def _results(function: Callable[..., Any], columns: Sequence[Column]) -> tuple[list[Any], Index]:
    chosen, places = kinds(*(column.codes for column in columns))
    return list(map(function, *(column.take(chosen).fields() for column in columns))), places


def stacked(columns: Sequence[Column]) -> Column:
    """`Column.joined`, at a cost that does not depend on the values that no row has."""
    if all(column.values is columns[0].values for column in columns):
        return Column(np.concatenate([column.codes for column in columns]), columns[0].values)
    return Column.joined([_compact(column) for column in columns])


def _compact(column: Column) -> Column:
    used = np.zeros(len(column.values), bool)
    used[column.codes] = used[0] = True
    values = [column.values[code] for code in where(used).tolist()]
    return Column((used.cumsum() - 1)[column.codes], values)


def best_of_each(groups: Index, scores: NDArray[Any], most: int) -> Index:
    """The rows with the highest scores in each group. Of equals, the earlier row is taken."""
    left, size = scores.astype(float), int(groups.max(initial=0)) + 1
    best = np.full((most, size), len(groups))
    for firsts in best:
        highest = np.full(size, -_HUGE)
        np.maximum.at(highest, groups, left)
        rows = where(left == highest[groups])
        np.minimum.at(firsts, groups[rows], rows)
        left[firsts[firsts < len(groups)]] = -np.inf
    chosen: Index = best.T.ravel()
    return chosen[chosen < len(groups)]


def rows_of(wanted: Index, groups: Index) -> tuple[Index, Index]:
    """The rows of each wanted group, as (place in `wanted`, row). `groups` must be in order."""
    sizes = np.bincount(groups, minlength=int(wanted.max(initial=0)) + 1)
    return spread((sizes.cumsum() - sizes)[wanted], sizes[wanted])
