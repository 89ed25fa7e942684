"""A whole treebank as columns, which Grew requests can also be run on."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grewrules import Problem, Request, Word, config_named
from grewrules.columns import Chunk, Column, Index, Mask, MatchTable, kinds, map_chunks, where
from grewrules.files import TextBlock
from grewrules.names import (
    conllu_name,
    grew_name,
    is_name,
    items_of,
    misc_name,
    registered_features,
)
from lase_validate.induction.settings import recognised_scheme
from lase_validate.schemes import ANY_SCHEME, telling_relations
from lase_validate.weighing.columns import combined
from lase_validate.weighing.tags import ABSENT, DEPREL, LEMMA, UPOS, XPOS, fields_of, tags_of
from lase_validate.weighing.words import Words

SUD_MARKS = ("Idiom", "InIdiom", "Title", "InTitle")
# A feature with more values than this is an index or a gloss.
MOST_VALUES = 200
# A chunk takes ten times the memory of its text. A treebank of more is read again as needed.
_KEPT_BYTES = 24_000_000


class _Part(NamedTuple):
    """What is kept of every chunk."""

    blocks: Sequence[TextBlock]
    columns: dict[str, Column]
    heads: Index
    is_word: Mask
    anchors: Index
    in_misc: set[str]
    problems: list[Problem]
    relations: dict[str, Counter[str]]


class Treebank(Words):
    """Its tags hold all of FEATS, and the features and marks in MISC."""

    def __init__(self, blocks: Sequence[TextBlock], config: str | None) -> None:
        self.config = config_named(config or ANY_SCHEME)
        self.is_large = sum(len(block.data) for block in blocks) > _KEPT_BYTES
        self._chunks: list[Chunk] = []
        parts: list[_Part] = []
        for chunk, part in map_chunks(lambda chunk: (chunk, _read(chunk)), blocks):
            parts.append(part)
            self._chunks += [chunk] * (not self.is_large)
        self._blocks = [part.blocks for part in parts]
        self._offsets = np.cumsum([0, *(len(part.heads) for part in parts)]).tolist()
        placed = list(zip(parts, self._offsets, strict=False))
        super().__init__(
            {name: Column.joined([p.columns[name] for p in parts]) for name in parts[0].columns},
            np.concatenate([np.where(p.heads < 0, -1, p.heads + at) for p, at in placed]),
            np.concatenate([part.is_word for part in parts]),
            np.concatenate([part.anchors + at for part, at in placed]),
        )
        self.size = int(self.is_word.sum())
        self.in_misc: frozenset[str] = frozenset().union(*(part.in_misc for part in parts))
        self.problems = [found for part in parts for found in part.problems]
        uses: dict[str, Counter[str]] = {}
        for part in parts:
            for file, counts in part.relations.items():
                uses.setdefault(file, Counter()).update(counts)
        self.scheme = recognised_scheme(uses, config)

    def prepare(self) -> None:
        """Works out now what each process would otherwise work out, and hold, for itself."""
        for name in (
            "features",
            "attached",
            "with_features",
            "spelling",
            "fingerprints",
            "_by_head",
        ):
            getattr(self, name)

    @cached_property
    def tag_fields(self) -> list[dict[str, str]]:
        """For each code of `tags`, the fields that it stands for."""
        return [fields_of(tags or "_") for tags in self.tags.values]

    @cached_property
    def _tag_columns(self) -> dict[str, Column]:
        """`of_tags` for every name, in one pass, since most tags have few of them."""
        found: dict[str, dict[int, str]] = defaultdict(dict)
        for code, fields in enumerate(self.tag_fields):
            for name, value in fields.items():
                if value != ABSENT:
                    found[name][code] = value
        columns = {}
        for name, values in sorted(found.items()):
            filled, codes = Column.of(values.values()), np.zeros(len(self.tag_fields), np.intp)
            codes[list(values)] = filled.codes
            columns[name] = Column(codes, filled.values)
        return columns

    def of_tags(self, name: str) -> Column:
        return self._tag_columns.get(name) or Column.constant(None, len(self.tag_fields))

    def field(self, name: str) -> Column:
        """A feature's column is not kept: a large treebank has a hundred."""
        is_feature = name in self.features
        return self.of_tags(name).take(self.tags.codes) if is_feature else super().field(name)

    @cached_property
    def names(self) -> list[str]:
        """Every feature and mark that some word has."""
        return [name for name in self._tag_columns if name != UPOS]

    def names_in(self, tags: Index) -> list[str]:
        """The features and marks that any of these codes of `tags` stands for."""
        found = np.unpackbits(np.bitwise_or.reduce(self._name_bits[tags], axis=0))
        return list(compress(self.names, found))

    @cached_property
    def _name_bits(self) -> NDArray[np.uint8]:
        has = np.array([self.of_tags(name).codes > 0 for name in self.names], bool)
        return np.packbits(has.reshape(-1, len(self.tag_fields)).T, axis=1)

    @cached_property
    def features(self) -> dict[str, str]:
        """The column of each feature. The marks of a slip in the text are no features."""
        return {
            name: "MISC" if name in self.in_misc else "FEATS"
            for name in self.names
            if is_name(name) and name not in ("Typo", *SUD_MARKS) and not name.startswith("Correct")
            if name.upper() not in self.columns and len(self.of_tags(name).values) <= MOST_VALUES
        }

    def as_checked(self) -> Words:
        """The words as a check sees them, with nothing but `features` in their tags."""
        known = {UPOS, *self.features}

        def kept(tags: str) -> str:
            fields = fields_of(tags)
            is_known = known.issuperset(fields)
            return tags if is_known else tags_of({n: v for n, v in fields.items() if n in known})

        tags = self.tags.map(kept)
        words = Words(self.columns | {"tags": tags}, self.heads, self.is_word, self.anchors)
        words.spelling, words.sentence = self.spelling, self.sentence
        return words

    @cached_property
    def annotated(self) -> Index:
        """The words that have a part of speech."""
        return where(self.is_first_copy & self.is_word & (self.upos.codes > 0))

    @cached_property
    def is_first_copy(self) -> Mask:
        """A sentence that recurs with the very same annotation counts once. One row per node."""
        places = np.arange(len(self)) - self.anchors[self.sentence]
        columns = (column.codes for column in self.columns.values())
        _, words = kinds(places, self.heads - self.anchors[self.sentence], *columns)
        marks = np.random.RandomState(0).randint(2**62, size=len(self), dtype=np.int64)[words]
        is_first = np.zeros(len(self.anchors), bool)
        is_first[np.unique(np.add.reduceat(marks, self.anchors), return_index=True)[1]] = True
        return is_first[self.sentence]

    @cached_property
    def with_features(self) -> Index:
        """The same, in those sentences that have been given features."""
        has_some = self.tags.test(lambda tags: "|" in tags)
        given = np.bincount(self.sentence, has_some) > 0
        return self.annotated[given[self.sentence[self.annotated]]]

    @cached_property
    def attached(self) -> Index:
        """The words that have a part of speech, a relation, and such a word as their head."""
        nodes = self.annotated[self.deprel.codes[self.annotated] > 0]
        heads = self.heads[nodes]
        return nodes[(heads >= 0) & self.is_word[heads] & (self.upos.codes[heads] > 0)]

    @cached_property
    def lexeme(self) -> Index:
        """A number for each node's lemma or, where it has none, its form."""
        return np.where(self.lemma.codes > 0, self.lemma.codes, -self.form.codes)

    @cached_property
    def classes_above(self) -> set[tuple[str, str | None]]:
        """Each part of speech with each main relation that it has below it."""
        return set(self.upos.take(self.heads).counts_with(self.relation))

    def middle_chunk(self) -> Chunk:
        return Chunk(self._blocks[len(self._blocks) // 2])

    def matches(self, *requests: Request) -> list[dict[str, Index]]:
        """For each request, the nodes of each match, by their names."""

        def tables_in(chunk: Chunk) -> list[MatchTable | None]:
            return [request.table(chunk, self.config) for request in requests]

        by_chunk = map(tables_in, self._chunks or map(Chunk, self._blocks))
        return list(map(self._joined, requests, zip(*by_chunk, strict=True)))

    def _joined(self, request: Request, tables: Sequence[MatchTable | None]) -> dict[str, Index]:
        placed = [(table, at) for table, at in zip(tables, self._offsets, strict=False) if table]
        nodes = {
            name: np.concatenate([np.zeros(0, np.intp), *(t[name] + at for t, at in placed)])
            for name in request.nodes
        }
        kept = self.is_first_copy[nodes[request.nodes[0]]]
        return {name: column[kept] for name, column in nodes.items()}

    def word(self, node: int) -> Word:
        """Its ID and HEAD are node numbers, and it has no more than its tags in FEATS and MISC."""
        fields, columns = self.tag_fields[self.tags.codes[node]], (list[str](), list[str]())
        for name in sorted(fields.keys() - {UPOS}, key=str.lower):
            columns[name in self.in_misc].append(f"{conllu_name(name)}={fields[name]}")
        feats, misc = ("|".join(items) or "_" for items in columns)
        form, lemma, xpos, deprel = (
            column[node] or "_" for column in (self.form, self.lemma, self.xpos, self.deprel)
        )
        head = str(self.heads[node])
        return Word(str(node), form, lemma, fields[UPOS], xpos, feats, head, deprel, "_", misc, 0)


def _read(chunk: Chunk) -> _Part:
    misc = chunk.field("MISC").map(_misc_tags)
    tags = combined(_tags, chunk.field(UPOS), chunk.field("FEATS"), misc)
    columns = {name: chunk.field(name) for name in ("FORM", LEMMA, XPOS, DEPREL)} | {"tags": tags}
    in_misc = {name for text in misc.values for name in items_of(text or "")}
    tree = chunk.heads, chunk.nodes.is_word, chunk.nodes.anchors
    remarks = in_misc, chunk.problems(cycles=True), telling_relations(chunk)
    return _Part(chunk.blocks, columns, *tree, *remarks)


@cache
def _tags(upos: str, feats: str, misc: str) -> str:
    features = {grew_name(name): value for name, value in items_of(feats).items()}
    return tags_of(items_of(misc) | features | {UPOS: upos})


def _misc_tags(misc: str) -> str | None:
    items = re.findall(r"(?:^|\|) *([A-Z]\w*(?:\[\w+\])?) *= *([^| ][^|]*)", misc)
    return "|".join([f"{misc_name(n)}={value}" for n, value in items if _matters(n)]) or None


@cache
def _matters(name: str) -> bool:
    return (
        name in SUD_MARKS or name.removeprefix("Correct").partition("[")[0] in registered_features()
    )
