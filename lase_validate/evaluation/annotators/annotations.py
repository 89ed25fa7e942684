"""A part of one annotator's work as columns, with one row per word."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from grewrules.columns import Chunk, Column, Index, Mask, map_chunks, where
from grewrules.files import TextBlock

FIELDS = ("FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "DEPREL", "MISC")
# What stands in `heads` for a word with HEAD `_`, and for the root. Any other is a word's ID.
UNATTACHED, ROOT = -1, 0


class Spelling(NamedTuple):
    """`text` is every token's characters, without white space, and `lengths` says how many of them
    each word brings: a multiword token's first word brings all, and the words that it `joins` none.
    `sizes` has each sentence's number of words.
    """

    text: str
    lengths: Index
    joins: Mask
    sizes: Index


class Annotation(NamedTuple):
    """`blocks` holds each sentence. For `lengths`, `joins` and `sizes`, see `Spelling`."""

    blocks: Sequence[TextBlock]
    fields: dict[str, Column]
    heads: Index
    lengths: Index
    joins: Mask
    sizes: Index

    @property
    def firsts(self) -> Index:
        """Each sentence's first word."""
        firsts: Index = self.sizes.cumsum() - self.sizes
        return firsts

    def head_rows(self) -> Index:
        """Each word's head as a row, which means nothing for a root or an unattached word."""
        rows: Index = self.firsts.repeat(self.sizes) + np.maximum(self.heads, 1) - 1
        return rows


def read_annotation(blocks: Sequence[TextBlock]) -> Annotation:
    parts = list(map_chunks(_annotation, blocks))
    return Annotation(
        blocks,
        {name: Column.joined([part.fields[name] for part in parts]) for name in FIELDS},
        np.concatenate([part.heads for part in parts]),
        np.concatenate([part.lengths for part in parts]),
        np.concatenate([part.joins for part in parts]),
        np.concatenate([part.sizes for part in parts]),
    )


def spelling_of(chunk: Chunk) -> Spelling:
    words = where(chunk.nodes.is_word)
    tokens = chunk.feature("textform").take(words)
    has_form = chunk.field("FORM").codes[words] != 0
    joins = (tokens.codes == tokens.code_of.get("_", -1)) & has_form
    spellings = ["".join((token or "_").split()) for token in tokens.values]
    return Spelling(
        "".join(np.array(spellings, object)[tokens.codes[~joins]].tolist()),
        np.array([*map(len, spellings)], np.intp)[tokens.codes] * ~joins,
        joins,
        np.bincount(chunk.nodes.sentence[words], minlength=len(chunk)),
    )


def _annotation(chunk: Chunk) -> Annotation:
    nodes, words = chunk.nodes, where(chunk.nodes.is_word)
    fields = {name: chunk.field(name).take(words) for name in FIELDS}
    counts = nodes.is_word.cumsum()
    ids, heads = counts - counts[nodes.anchors][nodes.sentence], chunk.heads[words]
    _, lengths, joins, sizes = spelling_of(chunk)
    return Annotation(
        (), fields, np.where(heads < 0, UNATTACHED, ids[heads]), lengths, joins, sizes
    )
