"""The words of a chunk or of a whole treebank, as columns with one row per node."""

from __future__ import annotations

from collections.abc import Collection
from functools import cached_property, lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from grewrules.columns import Chunk, Column, Index, Mask, spread, where
from grewrules.names import grew_name, items_of, main_relation
from lase_validate.weighing.columns import combined
from lase_validate.weighing.tags import DEPREL, LEMMA, XPOS, fields_of, with_value

_MARKERS = ("ADP", "SCONJ")
# The dependents that show what kind of phrase their head is.
_TELLING = ("aux", "case", "cc", "cop", "det", "fixed", "mark", "nsubj", "nummod", "obj", "subj")
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Words:
    """Each sentence opens with an anchor, on which its root depends. A head left open is -1."""

    def __init__(self, columns: dict[str, Column], heads: Index, is_word: Mask, anchors: Index):
        self.columns, self.heads, self.is_word, self.anchors = columns, heads, is_word, anchors
        self.form, self.lemma, self.xpos, self.deprel, self.tags = (
            columns[name] for name in ("FORM", LEMMA, XPOS, DEPREL, "tags")
        )
        self._fields = {name: columns[name] for name in (LEMMA, XPOS, DEPREL)}
        self._of_tags: dict[str, Column] = {}
        self._so_far: dict[tuple[str, ...], Index] = {}

    @classmethod
    def of_chunk(cls, chunk: Chunk, features: Collection[str]) -> Words:
        """The tags hold only these features."""
        known = frozenset(features)
        listed = chunk.field("FEATS").map(lambda feats: _kept(feats, known))
        tags = combined(_joined, chunk.field("UPOS"), listed)
        # Only a layer, or a name that says so, can stand in MISC.
        for name in sorted(name for name in known if "__" in name):
            if len((values := chunk.feature(name)).values) > 1:
                tags = combined(with_value, tags, Column.constant(name, len(tags.codes)), values)
        columns = {name: chunk.field(name) for name in ("FORM", LEMMA, XPOS, DEPREL)}
        return cls(columns | {"tags": tags}, chunk.heads, chunk.nodes.is_word, chunk.nodes.anchors)

    def __len__(self) -> int:
        return len(self.heads)

    def field(self, name: str) -> Column:
        """A feature or a column, such as `Gender` or `UPOS`."""
        if name not in self._fields:
            self._fields[name] = self.of_tags(name).take(self.tags.codes)
        return self._fields[name]

    def of_tags(self, name: str) -> Column:
        """A feature or `UPOS`, with one row for each code of `tags`."""
        if name not in self._of_tags:
            values = (fields_of(tags).get(name) if tags else None for tags in self.tags.values)
            self._of_tags[name] = Column.of(None if value == "_" else value for value in values)
        return self._of_tags[name]

    @property
    def upos(self) -> Column:
        return self.field("UPOS")

    @cached_property
    def spelling(self) -> Column:
        """The form in lower case."""
        return self.form.map(str.lower)

    @cached_property
    def relation(self) -> Column:
        """`deprel` without its subtype."""
        return self.deprel.map(main_relation)

    @cached_property
    def sentence(self) -> Index:
        return np.arange(len(self.anchors)).repeat(np.diff(self.anchors, append=len(self)))

    @cached_property
    def fingerprints(self) -> NDArray[np.uint64]:
        """A number for each sentence's text, which a change of annotation leaves alone."""
        forms = np.array([crc32((form or "").encode()) for form in self.form.values], np.uint64)
        places = (np.arange(len(self)) - self.anchors[self.sentence]).astype(np.uint64)
        mixed = (forms[self.form.codes] + (places << np.uint64(32))) * _MIXER
        mixed = (mixed ^ (mixed >> np.uint64(29))) * _MIXER
        sums: NDArray[np.uint64] = np.add.reduceat(mixed, self.anchors)
        return sums >> np.uint64(24)

    def so_far(self, tags: tuple[str, ...]) -> Index:
        """How many words up to each one have any of these parts of speech."""
        if tags not in self._so_far:
            self._so_far[tags] = self.upos.test(tags.__contains__).cumsum()
        return self._so_far[tags]

    def children(self, nodes: Index) -> tuple[Index, Index]:
        """Each dependent of these nodes, as (place in `nodes`, dependent)."""
        order, starts = self._by_head
        rows, found = spread(starts[nodes + 1], starts[nodes + 2] - starts[nodes + 1])
        return rows, order[found]

    @cached_property
    def _by_head(self) -> tuple[Index, Index]:
        counts = np.bincount(self.heads + 1, minlength=len(self) + 1)
        return self.heads.argsort(kind="stable"), np.append(0, counts.cumsum())

    @cached_property
    def marker(self) -> Index:
        """The adposition or subordinator of each word, below it in UD and above in SUD, or 0."""
        is_marker, markers = self.upos.test(_MARKERS.__contains__), np.zeros(len(self), np.intp)
        above = where(self.relation.test("comp".__eq__) & is_marker[self.heads])
        markers[above] = np.maximum(self.heads[above], 0)
        below = where(self.relation.test(("case", "mark").__contains__) & (self.heads >= 0))[::-1]
        markers[self.heads[below]] = below
        return markers

    @cached_property
    def dependents(self) -> Index:
        """One bit for each telling relation that a word has below it."""
        bits = [1 << _TELLING.index(r) if r in _TELLING else 0 for r in self.relation.values]
        found = np.zeros(len(self) + 1, np.intp)
        np.bitwise_or.at(found, self.heads, np.array(bits)[self.relation.codes])
        return found[:-1]

    def is_below(self, nodes: Index, others: Index) -> Mask:
        """Whether each node is the other, or hangs somewhere below it."""
        found, rows = np.zeros(len(nodes), bool), np.arange(len(nodes))
        for _ in range(int(np.diff(self.anchors, append=len(self)).max(initial=0))):
            found[rows[nodes == others[rows]]] = True
            going = (nodes >= 0) & ~found[rows]
            rows, nodes = rows[going], self.heads[nodes[going]]
            if not len(rows):
                break
        return found


def dependents_named(bits: int) -> str:
    return ",".join(name for place, name in enumerate(_TELLING) if bits >> place & 1)


@lru_cache(maxsize=20_000)
def _kept(feats: str, known: frozenset[str]) -> str | None:
    items = ((grew_name(name), value) for name, value in items_of(feats).items())
    return "|".join(sorted(f"{name}={value}" for name, value in items if name in known)) or None


def _joined(upos: str, features: str) -> str:
    return upos if features == "_" else f"{upos}|{features}"
