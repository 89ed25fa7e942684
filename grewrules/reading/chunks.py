"""A chunk: a few thousand sentences as columns, with one row per node."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from grewrules.arrays import Index, spread, where
from grewrules.memo import Memo
from grewrules.reading import faults
from grewrules.reading.blocks import CHUNK_BYTES, TextBlock, bundle
from grewrules.reading.columns import Column
from grewrules.reading.edges import Edges, basic_edges, enhanced_edges
from grewrules.reading.features import (
    ANCHOR_FORM,
    FIELD_FEATURES,
    columns_holding,
    conllu_name,
    is_numeric,
    items_of,
    plain_number,
)
from grewrules.reading.ids import RANGE
from grewrules.reading.lines import Lines
from grewrules.reading.nodes import NO_NODE, Nodes, Paragraphs
from grewrules.reading.sentences import Problem, Sentence, Word, comment_values, word_of

_FEW_NODES = 300
_SHARED_OPENING = 7


class Chunk:
    """The readable sentences of some blocks. A column is built when it is first asked for."""

    def __init__(self, blocks: Sequence[TextBlock]) -> None:
        self.blocks = blocks
        self._lines = Lines(blocks)
        self._paragraphs = Paragraphs(self._lines)
        self._faults: dict[int, tuple[int, str]] = {}
        self.remembered = Memo()
        self._sentences: dict[int, Sentence] = {}
        self._note(faults.line_faults(self._paragraphs))
        self._build()
        if self._note(faults.head_faults(self._lines, self.nodes, self.basic, "HEAD")):
            self._build()
        self.unread = len(self._faults)

    def _build(self) -> None:
        chosen = self._paragraphs.sizes > 0
        chosen[list(self._faults)] = False
        self.nodes = Nodes(self._paragraphs, chosen)
        self.basic = basic_edges(self._lines, self.nodes)

    def _note(self, found: faults.Faults) -> bool:
        before = len(self._faults)
        for line, cause in found:
            self._faults.setdefault(int(self._paragraphs.of_line[line]), (int(line), cause))
        return len(self._faults) > before

    def __len__(self) -> int:
        return len(self.nodes.anchors)

    def problems(self, *, cycles: bool = False) -> list[Problem]:
        """One problem per faulty sentence. DEPS counts only once a request has looked at it.

        Grew reads a sentence whose heads form a cycle, so those are listed on request.
        """
        if cycles:
            self._note(faults.cycle_faults(self._lines, self.nodes, self.heads))
        return [
            Problem(self._paragraph(paragraph), self._lines.place(line)[1], cause)
            for paragraph, (line, cause) in sorted(self._faults.items())
        ]

    def unseparated(self) -> list[tuple[str, int]]:
        """The file and line of each sentence that has no blank line before it."""
        firsts, lasts = self._paragraphs.first_lines[1:], self._paragraphs.last_lines[:-1]
        return [self._lines.place(line) for line in firsts[firsts == lasts + 1].tolist()]

    @cached_property
    def heads(self) -> Index:
        """Each node's basic head, or -1."""
        heads = np.full(self.nodes.count, NO_NODE)
        heads[self.basic.target] = self.basic.source
        return heads

    @property
    def edges(self) -> Edges:
        """The basic edges, under the same numbers, and then the enhanced ones."""
        # Before Python 3.12, `cached_property` would let only one thread at a time read DEPS.
        return self.remembered("edges", self._all_edges)

    def _all_edges(self) -> Edges:
        enhanced = enhanced_edges(self._lines, self.nodes)
        if not len(enhanced.source):
            return self.basic
        self._note(faults.head_faults(self._lines, self.nodes, enhanced, "DEPS"))
        return self.basic.followed_by(enhanced.take(enhanced.source >= 0))

    def field(self, name: str) -> Column:
        """One of the file's columns, such as `FEATS`."""
        return self.remembered(name, lambda: self._lines.column(name).take(self.nodes.row))

    def feature(self, name: str, renames_misc: bool = True) -> Column:
        """A node feature, by the name that a request gives it."""
        return self.remembered((name, renames_misc), lambda: self._feature(name, renames_misc))

    def lemmas_of(self, nodes: Index) -> Column:
        """Exceptions ask for a few words' lemmas, which is far less work than encoding them all."""
        if len(nodes) <= _FEW_NODES and "LEMMA" not in self.remembered:
            return self._lines.fields_of("LEMMA", self.nodes.row[nodes])
        return self.field("LEMMA").take(nodes)

    def meta(self, key: str) -> Column:
        """A comment's value, with one row per sentence."""
        return self.remembered(("meta", key), lambda: Column.of(self.comments(key, slice(None))))

    def comments(self, key: str, sentences: Index | slice) -> list[str | None]:
        """A comment's value in each of these sentences, without building them."""
        if key == "_filename":
            files = [os.path.basename(block.file) for block in self.blocks]
            return [files[block] for block in self.block_of[sentences].tolist()]
        paragraphs, lines = self.nodes.paragraphs[sentences], self._lines
        starts = lines.starts[self._paragraphs.first_lines[paragraphs]].tolist()
        ends = lines.ends[self._paragraphs.last_lines[paragraphs]].tolist()
        return comment_values(key, lines.data, zip(starts, ends, strict=True))

    def sentence(self, index: int) -> Sentence:
        return self._paragraph(int(self.nodes.paragraphs[index]))

    def sentences(self) -> list[Sentence]:
        return [self._paragraph(paragraph) for paragraph in self.nodes.paragraphs.tolist()]

    def narrowed(self, indexes: Index) -> Chunk:
        """A chunk of these sentences alone, which gives the very same objects for them."""
        chosen = [self.sentence(index) for index in indexes.tolist()]
        chunk = Chunk([sentence.block() for sentence in chosen])
        chunk._sentences = dict(zip(chunk.nodes.paragraphs.tolist(), chosen, strict=True))
        return chunk

    def words(self, nodes: Index) -> list[Word]:
        """The words at these nodes."""
        lines, sentences, rows = self._lines, self.nodes.sentence[nodes], self.nodes.row[nodes]
        at, blocks = lines.rows[rows], self.block_of[sentences]
        numbers = at + lines.shifts[blocks]
        places = (part.tolist() for part in (rows, lines.starts[at], lines.ends[at], numbers))
        return [
            word_of(lines.data[start:end].decode(), number, lines.names)
            if row >= 0
            else self.sentence(sentence).anchor
            for sentence, row, start, end, number in zip(sentences.tolist(), *places, strict=True)
        ]

    @cached_property
    def block_of(self) -> Index:
        """For each sentence, its place in `blocks`."""
        firsts = self._paragraphs.first_lines[self.nodes.paragraphs]
        return np.searchsorted(self._lines.block_starts, firsts, "right") - 1

    @cached_property
    def sentences_by_file(self) -> dict[str, int]:
        """How many sentences were read from each file, in reading order."""
        counts = dict.fromkeys((block.file for block in self.blocks), 0)
        for block, count in zip(self.blocks, np.bincount(self.block_of).tolist(), strict=False):
            counts[block.file] += count
        return counts

    def _paragraph(self, paragraph: int) -> Sentence:
        if paragraph not in self._sentences:
            first, last = (
                int(self._paragraphs.first_lines[paragraph]),
                int(self._paragraphs.last_lines[paragraph]),
            )
            text = self._lines.text(first, last)
            self._sentences[paragraph] = Sentence(
                *self._lines.place(first), text, self._lines.names
            )
        return self._sentences[paragraph]

    def _feature(self, name: str, renames_misc: bool) -> Column:
        if name == "form":
            return self._forms()
        if name in FIELD_FEATURES:
            return self.field(name.upper())
        if name == "textform":
            return self._textforms()
        if name == "__id__":
            positions = np.arange(self.nodes.count) - self.nodes.anchors[self.nodes.sentence]
            return Column.of_numbers(positions)
        first, *others = (self._item(name, c) for c in columns_holding(name, renames_misc))
        column = first.otherwise(others[0]) if others and len(others[0].values) > 1 else first
        if name == "wordform":
            return column.otherwise(self._spellings("__EMPTY__"))
        return column.map(plain_number) if is_numeric(name) else column

    def _item(self, name: str, field: str) -> Column:
        written = conllu_name(name)
        stem = written.partition("[")[0]
        if not self._may_hold(field, stem):
            return Column(np.zeros(self.nodes.count, np.intp), [None])
        column = self.field(field)
        values = [
            (items := items_of(text)).get(written) or items.get(name)
            if text and stem in text
            else None
            for text in column.values
        ]
        return Column.of(values).take(column.codes)

    def _may_hold(self, field: str, text: str) -> bool:
        """MISC is costly to encode, so the bytes are searched first: once for all of `Correct…`."""
        opening = text[:_SHARED_OPENING].encode()
        if field == "MISC" and not self.remembered(opening, lambda: opening in self._lines.data):
            return False
        values = self.field(field).values
        return text in self.remembered((field, "text"), lambda: "|".join(filter(None, values)))

    def _forms(self) -> Column:
        anchors = Column.constant(ANCHOR_FORM, len(self))
        return self.field("FORM").filled("_").overridden(self.nodes.anchors, anchors)

    def _spellings(self, on_empty_nodes: str) -> Column:
        """Each word's form. The anchor has none."""
        empty = where((self.nodes.row >= 0) & ~self.nodes.is_word)
        spellings = self.field("FORM").filled("_")
        spellings.codes[self.nodes.anchors] = 0
        return spellings.overridden(empty, Column.constant(on_empty_nodes, len(empty)))

    def _textforms(self) -> Column:
        """A multiword token's form on its first word, and `_` on its other words."""
        ids, words = self._paragraphs.ids, where(self.nodes.is_word)
        tokens = where(
            (ids.kind == RANGE) & np.isin(self._paragraphs.of_row, self.nodes.paragraphs)
        )
        firsts = self.nodes.row[words].searchsorted(tokens)
        _, others = spread(firsts + 1, ids.second[tokens] - ids.first[tokens])
        column = self._spellings("_").overridden(words[others], Column.constant("_", len(others)))
        return column.overridden(words[firsts], self._lines.column("FORM").take(tokens))


def chunks_of(blocks: Iterable[TextBlock], size: int = CHUNK_BYTES) -> Iterator[Chunk]:
    """One after another, each of about `size` bytes."""
    return map(Chunk, bundle(blocks, size))
