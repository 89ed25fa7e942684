"""Words as they are annotated, or as an edit would leave them, and what can be said of each."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from grewrules.columns import Column, Index, Mask, kinds
from lase_validate.rulebooks.statistics import Rows
from lase_validate.weighing.columns import combined, mapped, stacked, tested
from lase_validate.weighing.contexts import Context
from lase_validate.weighing.lemmas import pattern_of
from lase_validate.weighing.tags import DEPREL, LEMMA, UPOS, XPOS, fields_of, upos_of, value_in
from lase_validate.weighing.words import Words, dependents_named

_FUNCTION_WORDS = ("ADP", "AUX", "CCONJ", "DET", "PART", "PUNCT", "SCONJ")
_BETWEEN = {"n": ("NOUN", "PROPN"), "v": ("VERB",), "p": ("PUNCT", "CCONJ")}
_DISTANCES = np.array([-8, -4, -2, -1, 0, 2, 3, 5, 9])


class Readings(NamedTuple):
    nodes: Index
    heads: Index
    tags: Column
    lemma: Column
    xpos: Column
    deprel: Column

    @classmethod
    def of(cls, words: Words, nodes: Index) -> Readings:
        columns = words.tags, words.lemma, words.xpos, words.deprel
        return cls(nodes, words.heads[nodes], *(column.take(nodes) for column in columns))

    @classmethod
    def joined(cls, parts: Sequence[Readings]) -> Readings:
        nodes, heads, *columns = zip(*parts, strict=True)
        return cls(np.concatenate(nodes), np.concatenate(heads), *map(stacked, columns))

    def take(self, rows: Index | Mask) -> Readings:
        return Readings(self.nodes[rows], self.heads[rows], *(c.take(rows) for c in self[2:]))

    def kinds(self) -> tuple[Index, Index]:
        return kinds(self.nodes, self.heads, *(column.codes for column in self[2:]))

    def differs_from(self, words: Words) -> Mask:
        before = Readings.of(words, self.nodes)
        differ = [tested(str.__ne__, *pair) for pair in zip(before[2:], self[2:], strict=True)]
        changed: Mask = np.any([before.heads != self.heads, *differ], axis=0)
        return changed

    def value(self, row: int, field: str) -> str:
        column = {LEMMA: self.lemma, XPOS: self.xpos, DEPREL: self.deprel}.get(field)
        return (column[row] or "_") if column else value_in(self.tags[row] or "_", field)


class Aspects(dict[str, Column]):
    """Each of `ASPECTS` as a column, worked out when it is first asked for."""

    def __init__(self, words: Words, readings: Readings) -> None:
        self.words, self.nodes, self.heads = words, readings.nodes, readings.heads
        self.looked_up: dict[Context, tuple[Rows, Index, Index]] = {}
        self.update(
            tags=readings.tags, lemma=readings.lemma, xpos=readings.xpos, deprel=readings.deprel
        )

    def __missing__(self, name: str) -> Column:
        self[name] = ASPECTS[name](self)
        return self[name]

    def key(self, context: Context) -> list[Column]:
        return [self[name] for name in context.key]

    def of_head(self, column: Column) -> Column:
        # A head that is left open reads as the first anchor, which has no fields.
        return column.take(np.maximum(self.heads, 0))


def _shape(form: str, lemma: str, place: str) -> str:
    letters = "9" if form[0].isdigit() else "A" if form[0].isupper() else "a"
    letters += "A" * form[1:].isupper() + "." * (not form.isalnum())
    return letters + place * form[0].isupper() + "L" * lemma[0].isupper()


def _kind(tags: str) -> str:
    fields = fields_of(tags)
    names = "VerbForm", "PronType", "Poss", "Case"
    return ",".join([fields[UPOS], *(fields[name] for name in names if name in fields)])


def _side(seen: Aspects) -> Column:
    return Column((seen.nodes > seen.heads) + np.intp(1), [None, "before", "after"])


def _distance(seen: Aspects) -> Column:
    codes = _DISTANCES.searchsorted(seen.heads - seen.nodes, "right")
    return Column(codes + 1, [None, "far", *map(str, _DISTANCES.tolist())])


def _between(seen: Aspects) -> Column:
    """How many nouns, verbs and breaks stand between a word and its head: none, one or more."""
    left = np.maximum(np.minimum(seen.nodes, seen.heads), 0)
    right = np.maximum(np.maximum(seen.nodes, seen.heads) - 1, left)
    codes = np.zeros(len(left), np.intp)
    for tags in _BETWEEN.values():
        so_far = seen.words.so_far(tags)
        codes = codes * 3 + np.minimum(so_far[right] - so_far[left], 2)
    names = ["n" * (c // 9) + "v" * (c // 3 % 3) + "p" * (c % 3) or "-" for c in range(27)]
    return Column(codes + 1, [None, *names])


def _dependents(seen: Aspects) -> Column:
    bits, places = np.unique(seen.words.dependents[seen.nodes], return_inverse=True)
    return Column.of(dependents_named(found) or None for found in bits.tolist()).take(places)


def _next(seen: Aspects) -> Column:
    words, nodes = seen.words, (seen.nodes + 1) % len(seen.words)
    tags, forms = words.upos.take(nodes), words.spelling.take(nodes)
    forms.codes *= tags.test(_FUNCTION_WORDS.__contains__)
    return combined(lambda upos, form: upos if form == "_" else form, tags, forms)


def _ending(letters: int) -> Callable[[Aspects], Column]:
    wider = "form" if letters == 3 else f"ending{letters + 1}"
    ending = itemgetter(slice(-letters, None))
    return lambda seen: mapped(ending, seen[wider])


ASPECTS: dict[str, Callable[[Aspects], Column]] = {
    "form": lambda seen: seen.words.spelling.take(seen.nodes),
    **{f"ending{letters}": _ending(letters) for letters in (1, 2, 3)},
    "shape": lambda seen: combined(
        _shape,
        seen.words.form.take(seen.nodes),
        seen["lemma"],
        Column(seen.words.is_word[seen.nodes - 1] + np.intp(1), [None, "1", ""]),
    ),
    "pattern": lambda seen: combined(pattern_of, seen["form"], seen["lemma"]),
    "upos": lambda seen: mapped(upos_of, seen["tags"]),
    "kind": lambda seen: mapped(_kind, seen["tags"]),
    "marker": lambda seen: seen.words.spelling.take(seen.words.marker[seen.nodes]),
    "dependents": _dependents,
    "next": _next,
    "side": _side,
    "distance": _distance,
    "between": _between,
    "head upos": lambda seen: seen.of_head(seen.words.upos),
    "head kind": lambda seen: mapped(_kind, seen.of_head(seen.words.tags)),
}
