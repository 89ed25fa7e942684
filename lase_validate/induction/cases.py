"""The places in a treebank that a rule is about, whether they keep it or break it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from operator import attrgetter
from typing import Self

import numpy as np

from grewrules import Request, RequestError, UserError
from grewrules.columns import Column, Index, Mask, Memo, kinds, where
from lase_validate.induction.treebank import Treebank
from lase_validate.rulebooks.verdicts import Verdict
from lase_validate.weighing.tags import DEPREL, LEMMA, UPOS, XPOS

_COLUMNS: dict[str, Callable[[Treebank], Column]] = {
    name: attrgetter(name.lower()) for name in ("lemma", "deprel", "relation", LEMMA, XPOS, DEPREL)
}


def spread_evenly(rows: Index, most: int) -> Index:
    return rows[:: (len(rows) - 1) // most + 1 or 1].copy()


class Cases:
    """One row for each place. `roles` are what a linguist calls each of a request's nodes."""

    def __init__(self, treebank: Treebank, nodes: dict[str, Index], roles: Mapping[str, str]):
        self.treebank, self.nodes, self.roles = treebank, nodes, roles
        self.remembered = Memo()

    def __len__(self) -> int:
        return len(next(iter(self.nodes.values())))

    def take(self, rows: Index | Mask) -> Self:
        places = rows.nonzero()[0] if rows.dtype == bool else rows
        taken = copy(self)
        taken.nodes = {name: nodes[places] for name, nodes in self.nodes.items()}
        taken.remembered = Memo()
        return taken

    def having(self, node: str, name: str, values: Iterable[str]) -> Self:
        """Those in which the node has one of these values."""
        return self.take(self.wanted(name, values)[self.of(node, name).codes])

    def wanted(self, name: str, values: Iterable[str]) -> Mask:
        """For each code under this name, whether it is that of one of the values."""
        code_of = self.column(name).code_of
        wanted = np.zeros(len(code_of), bool)
        wanted[[code_of[value] for value in values if value in code_of]] = True
        return wanted

    def sample(self, size: int) -> Self:
        return self if len(self) <= size else self.take(spread_evenly(np.arange(len(self)), size))

    def of(self, node: str, name: str) -> Column:
        """What a request sees on the node under this name."""
        return self.column(name).take(self.nodes[node] if name in _COLUMNS else self.tags(node))

    def has(self, node: str, name: str) -> Mask:
        """Whether the node has this feature or mark."""
        return (self.column(name).codes > 0)[self.tags(node)]

    def at(self, nodes: Index, name: str) -> Column:
        """The same, on any nodes of the treebank."""
        return self.column(name).take(
            nodes if name in _COLUMNS else self.treebank.tags.codes[nodes]
        )

    def column(self, name: str) -> Column:
        """All that the treebank has under this name. What the tags hold has a row for each code."""
        if name in _COLUMNS:
            return _COLUMNS[name](self.treebank)
        return self.treebank.of_tags(UPOS if name == "upos" else name)

    def tags(self, node: str) -> Index:
        """The codes of the node's tags."""
        return self.remembered(("tags", node), lambda: self.treebank.tags.codes[self.nodes[node]])

    def distinct(self, node: str, name: str = "") -> tuple[Cases, Index]:
        """One case for all that are alike in the node's tags and under `name`, and their number."""
        others = [name] if name in _COLUMNS else []

        def found() -> tuple[Cases, Index]:
            chosen, places = kinds(self.tags(node), *(self.of(node, n).codes for n in others))
            return self.take(chosen), np.bincount(places)

        return self.remembered(("distinct", node, *others), found)

    def counts(self, node: str, name: str) -> Counter[str]:
        """How many cases have each value."""
        some, sizes = self.distinct(node, name)
        column = some.of(node, name)
        counts = zip(column.values, np.bincount(column.codes, sizes).tolist(), strict=False)
        return Counter({value: int(count) for value, count in counts if value and count})

    def names_on(self, node: str) -> list[str]:
        """The features and marks that the node has in any case."""
        return self.treebank.names_in(self.distinct(node)[0].tags(node))

    def lexemes(self, node: str) -> int:
        """How many different words stand there."""
        return len(set(self.treebank.lexeme[self.nodes[node]].tolist()))

    def children(self, node: str) -> tuple[Index, Index]:
        """The node's dependents that the request does not name, as (row, dependent)."""

        def found() -> tuple[Index, Index]:
            rows, children = self.treebank.children(self.nodes[node])
            others = where(
                np.logical_and.reduce([children != n[rows] for n in self.nodes.values()])
            )
            return rows[others], children[others]

        return self.remembered(("children", node), found)

    def covered_by(self, verdict: Verdict, request: str) -> Mask:
        """Those among the request's matches that the verdict's clauses hold for."""
        try:
            [found] = self.treebank.matches(Request(f"{request}\nwith {{ {verdict.clauses}\n}}"))
        except RequestError as error:
            raise UserError(f"{verdict.place}: in {verdict.rule}, {error.cause}.") from None
        first, *others = (name for name in self.nodes if name in found)
        second, size = (others or [first])[0], len(self.treebank)
        ours = self.nodes[first] * size + self.nodes[second]
        return np.isin(ours, found[first] * size + found[second])
