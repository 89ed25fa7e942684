"""Matches of learned rules, and their possible causes: each a word, as an edit would leave it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from grewrules.columns import Column, Floats, Index, Mask, where
from lase_validate.rulebooks.facts import Facts, Support
from lase_validate.weighing.columns import combined, stacked
from lase_validate.weighing.readings import Readings
from lase_validate.weighing.tags import with_value
from lase_validate.weighing.words import Words


class Rules(list[tuple[str, Facts]]):
    """Learned rules by name and facts. Each column has one row for each of them."""

    @cached_property
    def columns(self) -> dict[str, Column]:
        every = [facts for _, facts in self]
        return {
            "name": Column.of(name for name, _ in self),
            "kind": Column.of(facts.kind for facts in every),
            "variety": Column.of(facts.variety for facts in every),
            "wanted": Column.of("|".join(facts.wanted) or None for facts in every),
            "field 0": Column.of(facts.names[0] if facts.names else None for facts in every),
            "field 1": Column.of(facts.names[1] if facts.names[1:] else None for facts in every),
        }

    @cached_property
    def figures(self) -> dict[str, Floats]:
        """Those of the rules' support, how many cases are `doubted`, and whether it is `strict`."""
        figures = np.array([facts.support for _, facts in self], float).T
        doubted = np.array([sum(doubt.count for doubt in facts.doubts) for _, facts in self], float)
        others = {
            "doubted": doubted,
            "strict": np.array([facts.strict for _, facts in self], float),
        }
        return dict(zip(Support._fields, figures, strict=True)) | others


class Matches(NamedTuple):
    """`rule` is a place in `rules`, and `row` one in the table of that rule's matches.

    `first` and `second` are the nodes that its facts name. With only one, they are the same.
    """

    rules: Rules
    rule: Index
    row: Index
    first: Index
    second: Index

    @classmethod
    def joined(cls, parts: Sequence[Matches]) -> Matches:
        return cls(parts[0].rules, *map(np.concatenate, zip(*(p[1:] for p in parts), strict=True)))

    def take(self, rows: Index | Mask) -> Matches:
        return Matches(self.rules, *(column[rows] for column in self[1:]))

    @property
    def size(self) -> int:
        return len(self.rule)

    def node(self, place: int) -> Index:
        return self.second if place else self.first

    def about_rule(self, name: str) -> Column:
        return self.rules.columns[name].take(self.rule)

    def field(self, place: int) -> Column:
        """The field at issue on the first or the second node."""
        return self.about_rule(f"field {place}")

    @property
    def is_strict(self) -> Mask:
        return self.rules.figures["strict"][self.rule] > 0

    @property
    def variety(self) -> Column:
        return self.about_rule("variety")

    @property
    def wanted(self) -> Column:
        """With `|` between the values."""
        return self.about_rule("wanted")


class Causes(NamedTuple):
    """`match` is the match that each would explain, and `field` what it chiefly changes."""

    match: Index
    field: Column
    after: Readings

    @classmethod
    def joined(cls, parts: Sequence[Causes]) -> Causes:
        filled = [part for part in parts if len(part.match)] or parts
        matches, fields, readings = zip(*filled, strict=True)
        return cls(np.concatenate(matches), stacked(fields), Readings.joined(readings))

    @classmethod
    def none(cls, words: Words) -> Causes:
        nodes = np.zeros(0, np.intp)
        return cls(nodes, Column.of([]), Readings.of(words, nodes))

    @classmethod
    def setting(cls, words: Words, nodes: Index, field: Column, value: Column) -> Causes:
        """One for each node: that a feature should have this value, or `_`."""
        before = Readings.of(words, nodes)
        tags = combined(with_value, before.tags, field, value)
        return cls(np.arange(len(nodes)), field, before._replace(tags=tags))

    def take(self, rows: Index | Mask) -> Causes:
        return Causes(self.match[rows], self.field.take(rows), self.after.take(rows))

    def of(self, matches: Index) -> Causes:
        """The same, where they were found for these matches only."""
        return self._replace(match=matches[self.match])


class Ties(NamedTuple):
    """Pairs of words that a rule requires to share a value. Each pair is listed both ways round."""

    node: Index
    other: Index
    field: Column
    other_field: Column

    @classmethod
    def joined(cls, parts: Sequence[Ties]) -> Ties:
        nothing = np.zeros(0, np.intp)
        empty = cls(nothing, nothing, Column.of([]), Column.of([]))
        nodes, others, fields, other_fields = zip(empty, *parts, strict=True)
        return cls(
            np.concatenate(nodes), np.concatenate(others), stacked(fields), stacked(other_fields)
        )

    def take(self, rows: Index | Mask) -> Ties:
        return Ties(self.node[rows], self.other[rows], *(c.take(rows) for c in self[2:]))


def values_of(words: Words, nodes: Index, fields: Column) -> Column:
    """Each node's value of its own field."""
    codes, values = np.zeros(len(nodes), np.intp), dict[str | None, int]({None: 0})
    for code in (where(np.bincount(fields.codes)[1:] > 0) + 1).tolist():
        rows, column = fields.codes == code, words.field(fields.values[code] or "")
        numbers = np.array([values.setdefault(value, len(values)) for value in column.values])
        codes[rows] = numbers[column.codes[nodes[rows]]]
    return Column(codes, list(values))
