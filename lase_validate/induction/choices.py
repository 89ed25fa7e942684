"""Finding where one thing, such as a word's relation or its marker, narrows down a value."""

from typing import NamedTuple

import numpy as np

from grewrules.columns import Column, Floats, Index, kinds, where
from grewrules.names import value_list
from lase_validate.weighing.tags import ABSENT, compatible

_LEAST_CASES, _USUAL_SHARE, _MOST_VALUES = 8, 0.22, 2
# The other values must be this much rarer than chance would have them, by so many deviations.
_RARER, _DEVIATIONS, _LEAST_EXPECTED_SHARE = 0.35, 2.5, 0.15


class Choice(NamedTuple):
    """With `decider`, the field has one of the `values`, as `chance` of the words would anyway."""

    decider: str
    values: tuple[str, ...]
    chance: float


def counts_of(rows: Column, columns: Column, weights: Index | None = None) -> Floats:
    """How often each value of one column meets each of the other, by their codes."""
    shape = len(rows.values), len(columns.values)
    cells = np.bincount(rows.codes * shape[1] + columns.codes, weights, shape[0] * shape[1])
    return cells.reshape(shape).astype(float)


def shares_by(classes: Column, values: Column) -> Floats:
    """Each value's share in each class."""
    counts = counts_of(classes, values)
    shares: Floats = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    return shares


def choices(deciders: Column, values: Column, classes: Index, usual: Floats) -> list[Choice]:
    """`usual` has the values' shares in each class, and so what to expect of each decider."""
    common = np.bincount(deciders.codes, minlength=len(deciders.values)) >= _LEAST_CASES
    rows = where(common[deciders.codes] & (deciders.codes > 0))
    chosen, places = kinds(deciders.codes[rows])
    size, width = len(chosen), len(values.values)
    counts = np.bincount(places * width + values.codes[rows], minlength=size * width)
    mix = np.bincount(places * len(usual) + classes[rows], minlength=size * len(usual))
    seen, expected = counts.reshape(size, width), mix.reshape(size, len(usual)) @ usual
    totals = seen.sum(axis=1)
    allowed = seen >= _USUAL_SHARE * totals[:, None]
    others, by_chance = (seen * ~allowed).sum(axis=1), (expected * ~allowed).sum(axis=1)
    chance = 1 - by_chance / totals
    telling = (allowed.sum(axis=1) <= _MOST_VALUES) & (others <= _RARER * by_chance)
    telling &= by_chance - others >= _DEVIATIONS * np.sqrt(by_chance * chance + 1)
    found = (
        Choice(
            deciders[rows[chosen[place]]] or "",
            tuple(sorted(values.values[code] or ABSENT for code in where(allowed[place]))),
            float(chance[place]),
        )
        for place in where(telling & (chance <= 1 - _LEAST_EXPECTED_SHARE))
    )
    return sorted(found)


def fitting(column: Column, wanted: tuple[str, ...]) -> tuple[str, ...]:
    """The wanted values, and the lists in this column that hold one of them."""
    lists = (v for v in column.values if v and "," in v and any(compatible(v, w) for w in wanted))
    return tuple(dict.fromkeys([*wanted, *sorted(lists)]))


def node_with(node: str, name: str, values: tuple[str, ...]) -> str:
    """`W [Case=Acc|Dat]`. One of the values may be `_`, for none."""
    present = [value for value in values if value != ABSENT]
    tests = [f"[{name}={value_list(present)}]"] * bool(present) + [f"[!{name}]"] * (
        ABSENT in values
    )
    return f"{node} {' | '.join(tests)}"


def node_without(node: str, name: str, values: tuple[str, ...], *, or_none: bool = False) -> str:
    """`W [Case<>Acc|Dat]`. If `or_none`, a word that lacks the feature is matched too."""
    present = [value for value in values if value != ABSENT]
    other = f"[{name}<>{value_list(present)}]" if present else f"[{name}]"
    return f"{node} {other}" + f" | [!{name}]" * (or_none and ABSENT not in values)
