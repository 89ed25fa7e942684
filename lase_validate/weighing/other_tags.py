"""The tags that a word might have had instead, by its form, its XPOS, its lemma and its ending.

The numbers here only choose what is worth weighing. They decide nothing that is reported.
"""

from typing import NamedTuple

import numpy as np

from grewrules.columns import Column, Floats, Index, Mask, kinds, where
from lase_validate.weighing.causes import Causes
from lase_validate.weighing.columns import best_of_each, combined, rows_of, stacked
from lase_validate.weighing.contexts import CONTEXTS
from lase_validate.weighing.readings import Aspects
from lase_validate.weighing.scene import Scene
from lase_validate.weighing.tags import differences, with_value

# Each table, how much its offers count, and how many words it needs to speak against a word.
_TABLES = {
    "form": (4, 1),
    "xpos": (1, 5),
    "lemma": (1, 1),
    "inflection": (1, 4),
    "ending3": (1.5, 2),
    "ending2": (0.7, 5),
}
# A form that is so often tagged alike can still be outvoted by these.
_OUTVOTED = {"xpos": 30, "lemma": 5}
# Tags that a form has more often than this are meant, however much commoner its others are.
_CONVENTION = 50
_RARE, _MOST_OFFERS, _FEW_SIGHTINGS = 0.1, 3, 2


class OtherTags(NamedTuple):
    """`causes` are best first for each word. `against` marks the words that each table doubts."""

    causes: Causes
    against: dict[str, Mask]


class _Offers(NamedTuple):
    word: Index
    tags: Column
    weight: Floats


class _OfTypes(NamedTuple):
    """The best offers for each `word` among the scene's types, and the types that are doubted."""

    word: Index
    field: Column
    tags: Column
    against: dict[str, Mask]


def other_tags(scene: Scene, nodes: Index) -> OtherTags:
    """A cause's `match` is its word's place in `nodes`, which are among the scene's suspects.

    A word that a rule has only selected has none, unless a table doubts it.
    """
    word, fields, tags, against = scene.remembered(_OfTypes, lambda: _of_types(scene))
    places = scene.type_of(nodes)
    rows, found = rows_of(places, word)
    after = scene.readings(nodes[rows])._replace(tags=tags.take(found))
    marks = {name: marked[places] for name, marked in against.items()}
    return OtherTags(Causes(rows, fields.take(found), after), marks)


def is_regular(alike: Index, total: Index) -> Mask:
    """Whether enough words are inflected just like this one for its ending to raise no doubt."""
    return (alike >= _FEW_SIGHTINGS) & (alike >= _RARE / 3 * total)


def _of_types(scene: Scene) -> _OfTypes:
    opinions = {name: _Opinion(scene, name, scene.types) for name in _TABLES}
    against = {name: opinions[name].is_against(least) for name, (_, least) in _TABLES.items()}
    for name in against.keys() - {"form"}:
        against[name] &= opinions["form"].own <= _OUTVOTED.get(name, _FEW_SIGHTINGS)
    against["form"] &= opinions["form"].own <= _CONVENTION
    for name in ("inflection", "ending3", "ending2"):
        against[name] &= ~is_regular(opinions["inflection"].own, opinions["inflection"].total)
    needs_offers = np.logical_or.reduce(list(against.values()))
    needs_offers[scene.type_of(where(scene.matched))] = True
    offers = [
        found._replace(weight=found.weight * weight)
        for name, (weight, _) in _TABLES.items()
        for found in opinions[name].offers(where(needs_offers))
    ]
    word, tags = np.concatenate([o.word for o in offers]), stacked([o.tags for o in offers])
    distinct, same = kinds(word, tags.codes)
    weights = np.bincount(same, np.concatenate([o.weight for o in offers]))
    by_text = np.array([text or "" for text in tags.values], object).argsort().argsort()
    order = by_text[tags.codes[distinct]].argsort()
    best = distinct[order][
        best_of_each(word[distinct][order], weights[order].round(9), _MOST_OFFERS)
    ]
    word, tags = word[best], tags.take(best)
    fields = combined(
        lambda old, new: differences(old, new)[0], scene.types["tags"].take(word), tags
    )
    return _OfTypes(word, fields, tags, against)


class _Opinion:
    """What one table says of some words. Those with the same line and tags are one question."""

    def __init__(self, scene: Scene, name: str, seen: Aspects) -> None:
        self._lexicon, self._name = scene.lexicon, name
        rows, lines, labels = self._lexicon.look_up(CONTEXTS[name], seen)
        is_own = scene.own_share(CONTEXTS[name], seen.nodes)
        chosen, self._places = kinds(lines, seen["tags"].codes, is_own)
        self._tags, size = seen["tags"].take(chosen), len(chosen)
        lines, labels = lines[chosen], labels[chosen]
        own = rows.count(lines, labels)
        is_own = is_own[chosen] & (own > 0)
        self._own, self._total = own - is_own, rows.totals[lines] - is_own
        self.own, self.total = self._own[self._places], self._total[self._places]
        # Tags that are usual in this context need no alternative from it.
        unusual = where(self._own <= self._total * (0.7 if name == "form" else 0.3))
        asked, entries = rows.entries(lines[unusual])
        kept = where(rows.labels[entries] != labels[unusual][asked])
        self._asked, entries = unusual[asked[kept]], entries[kept]
        self._counts, self._labels = rows.counts[entries], rows.labels[entries]
        self._vectors = vectors = self._lexicon.vectors(self._tags)
        self._is_alike = self._lexicon.matrix[self._labels, 0] == vectors[self._asked, 0]
        alike, width = where(self._is_alike), vectors.shape[1]
        asked, counts = self._asked[alike], self._counts[alike]
        self._alike = np.bincount(asked, counts, size) + self._own
        theirs = self._lexicon.matrix.take(self._labels[alike], axis=0)
        differing, fields = np.divmod(where((theirs != vectors.take(asked, axis=0)).ravel()), width)
        self._distance = np.full(len(self._asked), 2.5)
        self._distance[alike] = np.bincount(differing, minlength=len(alike))
        cells = asked[differing] * width + fields
        against = np.bincount(cells, counts[differing], size * width).reshape(size, width)
        self._odd = (against > 0) & (against >= (1 - _RARE) * self._alike[:, None])
        if name == "lemma":
            self._odd &= self._lexicon.steady[vectors[:, 0]]

    def is_against(self, least: int) -> Mask:
        odd = self._odd.any(axis=1) & (self._alike >= least)
        enough = self._total >= least
        odd |= enough & (self._alike <= _RARE / 2 * self._total)
        if self._name == "form":
            odd |= enough & (self._own <= _RARE * self._total)
        elif self._name not in ("lemma", "xpos"):
            odd |= (self._own == 0) & (self._total >= 3 * least)
        return odd[self._places]

    def offers(self, words: Index) -> list[_Offers]:
        """The likeliest whole tags of each line, and the word's own with one odd value replaced."""
        is_wanted = np.bincount(self._places[words], minlength=len(self._own)) > 0
        lexicon, entries = self._lexicon, where(is_wanted[self._asked])
        asked, labels, is_alike = (
            self._asked[entries],
            self._labels[entries],
            self._is_alike[entries],
        )
        weights = (
            self._counts[entries] / (self._total[asked] + 1) * 0.4 ** (self._distance[entries] - 1)
        )
        if self._name == "lemma":
            weights = weights * np.where(is_alike, 0.2, 2)
        best = best_of_each(asked, weights, 3 if self._name == "form" else 2)
        whole = _Offers(asked[best], lexicon.texts(labels[best], True), weights[best])
        alike = where(is_alike)
        closest = alike[best_of_each(asked[alike], weights[alike], 1)]
        differ = self._odd[asked[closest]]
        rows, fields = (differ & (differ.sum(axis=1) <= 2)[:, None]).nonzero()
        questions = asked[closest[rows]]
        values = lexicon.matrix[labels[closest[rows]], fields].astype(np.intp)
        own = self._tags.take(questions)
        names = Column(fields + 1, [None, *lexicon.fields])
        tags = combined(with_value, own, names, Column(values + 1, [None, *lexicon.values]))
        changed = where(values != self._vectors[questions, fields])
        shares = self._alike[questions] / (self._total[questions] + 2)
        single = _Offers(questions[changed], tags.take(changed), shares[changed])
        return [self._for(words, whole), self._for(words, single)]

    def _for(self, words: Index, offers: _Offers) -> _Offers:
        rows, found = rows_of(self._places[words], offers.word)
        return _Offers(words[rows], offers.tags.take(found), offers.weight[found])
