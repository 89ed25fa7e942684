"""The one fitted model: a small network from a cause's evidence to the log odds that it is real.

`tools/fit_weigher.py` fits it. A column that it has no weights for counts for nothing, so a new
family of rules works before the next fit.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from grewrules.columns import Floats, Index, kinds

if TYPE_CHECKING:
    from lase_validate.weighing.evidence import Part

PARAMETERS = Path(__file__).with_name("weigher.json")
# The least confidence of each level, and of a fix that is made without asking.
WARNING_FROM, ERROR_FROM, SURE_FROM = 0.4, 0.85, 0.98
# So many causes stay in the processor's cache on their way through the layers.
_AT_ONCE = 500


class Weigher:
    def __init__(self, parameters: dict[str, Any]) -> None:
        self._inputs = {name: row for row, name in enumerate(parameters["inputs"])}
        self._first = np.array([*parameters["inputs"].values(), np.zeros(len(parameters["bias"]))])
        self._bias = np.array(parameters["bias"])
        self._layers = [(np.array(w), np.array(b)) for w, b in parameters["layers"]]

    def log_odds(self, parts: Sequence[Part]) -> Floats:
        sums, odds = list(map(self._first_layer, parts)), np.empty(len(parts[0].rows))
        for start in range(0, len(odds), _AT_ONCE):
            rows = slice(start, start + _AT_ONCE)
            hidden = sum(
                (own[p.rows[rows]] for own, p in zip(sums, parts, strict=True)), self._bias
            )
            for weights, bias in self._layers:
                hidden = np.maximum(hidden, 0) @ weights + bias
            odds[rows] = hidden[:, 0]
        return odds

    def _first_layer(self, part: Part) -> Floats:
        rows = [self._inputs.get(name, -1) for name in part.numbers]
        sums: Floats = np.array(list(part.numbers.values())).T @ self._first[rows]
        chosen, places = kinds(*(column.codes for column in part.categories.values()))
        shared = np.zeros((len(chosen), len(self._bias)))
        for name, column in part.categories.items():
            rows = [self._inputs.get(f"{name}={value}", -1) for value in column.values]
            shared += self._first[np.take(rows, column.codes[chosen])]
        sums += shared.take(places, axis=0)
        return sums


@cache
def weigher() -> Weigher:
    return Weigher(json.loads(PARAMETERS.read_bytes()))


def chances(log_odds: Floats, match: Index, size: int) -> Floats:
    """The causes of a match compete with each other, and with the chance that nothing is wrong."""
    odds = np.exp(np.clip(log_odds, -30, 30))
    shares: Floats = odds / (1 + np.bincount(match, odds, size))[match]
    return shares
