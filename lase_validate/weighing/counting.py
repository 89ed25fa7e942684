"""Counting a treebank's words into the lines of the word statistics."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np

from grewrules.columns import Column, Index, kinds, spread, where
from lase_validate.rulebooks.statistics import keys_of, line_of, short_names
from lase_validate.weighing.contexts import (
    CONTEXTS,
    FEATURES,
    LINK,
    NEARBY,
    SENTENCES,
    SIBLINGS,
    STEADY,
    TAGS,
    UNLINKED,
    Context,
)
from lase_validate.weighing.readings import Aspects, Readings
from lase_validate.weighing.tags import UPOS, fields_of
from lase_validate.weighing.words import Words

# These keep the file, and the time that a hook takes, within bounds. The commonest keys stay.
MOST_KEYS, _MOST_FORMS = 60_000, 200_000
_WORDS_FOR_LINKS = 40_000
_OF_TYPES = {"form", "lemma", "tags", "upos", "pattern"}
# A feature belongs to the lemma, as a noun's gender does, if this share of lemmas never vary in it.
_STEADY_SHARE = 0.8


def count_words(words: Words, nodes: Index, features: Mapping[str, str]) -> Iterator[str]:
    """The lines, or whole tables, that count the words at `nodes`.

    `features` gives the column of each feature in their tags.
    """
    names = short_names(words.tags.take(nodes).counts())
    yield from (line_of(FEATURES, name, {column: 1}) for name, column in features.items())
    yield from (line_of(TAGS, name, {tags: 1}) for tags, name in names.items())
    marks = np.unique(words.fingerprints).tolist()
    yield "\n".join(f"{SENTENCES}\t{mark:010x}\tseen\t1" for mark in marks)
    yield from (_links(words, nodes), _siblings(words, nodes))
    chosen, places = kinds(*(c.codes[nodes] for c in (words.spelling, words.lemma, words.tags)))
    types, named = Aspects(words, Readings.of(words, nodes[chosen])), words.tags.map(names.get)
    yield from _steady(types)
    tokens = Aspects(words, Readings.of(words, nodes))
    for context in CONTEXTS.values():
        aspects = {*context.key, context.label}
        # What holds for all tokens of a type is worked out once, and counted as often as they are.
        is_of_types = context.by_type or aspects <= _OF_TYPES
        seen = types if is_of_types else tokens
        labels = named.take(seen.nodes) if context.label == "tags" else seen[context.label]
        weights = np.bincount(places) if is_of_types and not context.by_type else None
        yield _table(context, seen, labels, weights)


def table_text(
    table: str, keys: Sequence[str], places: Index, labels: Column, weights: Index | None = None
) -> str:
    """A line for each key, in order, with the count of each label among the rows in its place."""
    texts = np.array([value or "" for value in labels.values], object)
    order = texts.argsort()
    ranks, width = order.argsort(), len(order)
    cells = places * width + ranks[labels.codes]
    if weights is None:
        cells, counts = np.unique(cells, return_counts=True)
    else:
        cells, inverse = np.unique(cells, return_inverse=True)
        counts = np.bincount(inverse, weights).astype(np.intp)
    owners = cells // width
    totals = np.bincount(owners, counts, len(keys))
    most = _MOST_FORMS if table in ("form", "lemma-by-form") else MOST_KEYS
    if len(keys) > most:
        kept = totals[owners] > np.partition(totals, -most)[-most]
        cells, counts, owners = cells[kept], counts[kept], owners[kept]
    starts = where(np.diff(owners, prepend=-1) > 0)
    openings = [f"\n{table}\t{keys[owner]}\t" for owner in owners[starts].tolist()]
    lines = np.array(sorted(range(len(openings)), key=openings.__getitem__), np.intp)
    sizes = np.diff(starts, append=len(owners))[lines]
    _, rows = spread(starts[lines], sizes)
    chosen, numbers = kinds(counts)
    # Each entry is three pieces: a tab or the opening of its line, its label, and its count.
    pieces = np.full((len(rows), 3), "\t", object)
    pieces[sizes.cumsum() - sizes, 0] = np.array(openings, object)[lines]
    pieces[:, 1] = texts[order][cells[rows] % width]
    pieces[:, 2] = np.array([f"\t{n}" for n in counts[chosen].tolist()], object)[numbers[rows]]
    return "".join(pieces.ravel().tolist())[1:]


def _table(context: Context, seen: Aspects, labels: Column, weights: Index | None = None) -> str:
    keys, places = keys_of(seen.key(context))
    filled = labels.codes > 0
    # What an annotator has not filled in yet says nothing.
    for name in {"lemma", "xpos"}.intersection(context.key):
        filled &= seen[name].codes > 0
    if "pattern" in (context.label, *context.key):
        filled &= seen["lemma"].codes > 0
    weights = None if weights is None else weights[filled]
    return table_text(context.name, keys, places[filled], labels.take(filled), weights)


def _links(words: Words, nodes: Index) -> str:
    nodes = nodes[(words.heads[nodes] >= 0) & (words.deprel.codes[nodes] > 0)]
    nodes = nodes[words.fingerprints[words.sentence[nodes]] % _step(nodes) == 0]
    rows, others = nearby(words, nodes)
    unlinked = Readings.of(words, nodes[rows])._replace(
        heads=others, deprel=Column.constant(UNLINKED, len(rows))
    )
    seen = Aspects(words, Readings.joined([Readings.of(words, nodes), unlinked]))
    return _table(LINK, seen, seen["deprel"])


def _step(nodes: Index) -> np.uint64:
    return np.uint64(len(nodes) // _WORDS_FOR_LINKS + 1)


def nearby(words: Words, nodes: Index) -> tuple[Index, Index]:
    """The words around each node, but for its head, as (place in `nodes`, word)."""
    offsets = np.array([step for step in range(-NEARBY, NEARBY + 1) if step])
    rows = np.arange(len(nodes)).repeat(len(offsets))
    others = np.clip((nodes[:, None] + offsets).ravel(), 0, len(words) - 1)
    ours = nodes[rows]
    kept = words.is_word[others] & (words.sentence[others] == words.sentence[ours])
    kept &= (others != words.heads[ours]) & (others - ours == np.tile(offsets, len(nodes)))
    return rows[kept], others[kept]


def _siblings(words: Words, nodes: Index) -> str:
    chosen, places = kinds(words.heads[nodes], words.deprel.codes[nodes])
    several = Column((np.bincount(places) > 1) + np.intp(1), [None, "one", "more"])
    labels = words.deprel.filled("_").take(nodes[chosen])
    return table_text(SIBLINGS, [label or "" for label in labels.values], labels.codes, several)


def _steady(types: Aspects) -> Iterator[str]:
    """Many lemmas show the same tags in their forms, so the work is done once for each such set."""
    chosen, _ = kinds(types["lemma"].codes, types["tags"].codes)
    chosen = chosen[types["lemma"].codes[chosen] > 0]
    tags = types["tags"].take(chosen)
    _, lexemes = kinds(types["lemma"].codes[chosen], types["upos"].codes[chosen])
    codes, ends = (
        tags.codes[np.lexsort((tags.codes, lexemes))].tolist(),
        np.bincount(lexemes).cumsum(),
    )
    paradigms = Counter(tuple(codes[a:b]) for a, b in pairwise([0, *ends.tolist()]) if b - a > 1)
    steady: dict[str, Counter[str]] = defaultdict(Counter)
    lemmas: Counter[tuple[str, str]] = Counter()
    for paradigm, count in paradigms.items():
        first, *others = (fields_of(tags.values[code] or "") for code in paradigm)
        for name in set(first).union(*others) - {UPOS}:
            lemmas[first[UPOS], name] += count
            if all(other.get(name) == first.get(name) for other in others):
                steady[first[UPOS]][name] += count
    for upos, counts in steady.items():
        if kept := {f: n for f, n in counts.items() if n >= _STEADY_SHARE * (lemmas[upos, f] + 1)}:
            yield line_of(STEADY, upos, kept)
