"""The lemma, XPOS, relation or head that a word might have had instead.

A cause's `match` is its word's place in `nodes`. The numbers here only choose what is worth
weighing. They decide nothing that is reported.
"""

from collections.abc import Callable

import numpy as np

from grewrules.columns import Column, Index, Mask, spread, where
from lase_validate.weighing.causes import Causes
from lase_validate.weighing.columns import best_of_each, combined, rows_of, stacked, tested
from lase_validate.weighing.contexts import CONTEXTS, LINK, Context
from lase_validate.weighing.counting import nearby
from lase_validate.weighing.lemmas import leaves_a_stem, lemma_by
from lase_validate.weighing.other_tags import is_regular
from lase_validate.weighing.scene import Scene
from lase_validate.weighing.tags import DEPREL, HEAD, LEMMA, XPOS

_BY_LEMMA = ("lemma-by-form", "lemma-by-ending1", "lemma-by-ending3")
_BY_RELATION = ("relation-by-dependents", "relation-by-marker", "relation-by-lemma")
# A wrong lemma is often copied to the next few uses of its form.
_RARE, _FEW_SIGHTINGS = 0.3, 10


def other_lemmas(scene: Scene, nodes: Index) -> tuple[Causes, Mask]:
    """For the suspects whose lemma is unusual. The mask has those whose form speaks against it."""
    lexicon, seen, places = scene.lexicon, scene.types, scene.type_of(nodes)
    contexts = [CONTEXTS[name] for name in _BY_LEMMA]
    counts = [_made_alike(scene, context) for context in contexts]
    unusual = [
        (own <= _RARE * total) & (total > context.by_type)
        for context, (own, total) in zip(contexts, counts, strict=True)
    ]
    (of_form, _), of_inflection, _ = counts
    is_open = unusual[0] | (of_form <= _FEW_SIGHTINGS) & ~is_regular(*of_inflection)
    asking, labels, shares = [], [], []
    for context, (_, total), is_unusual in zip(contexts, counts, unusual, strict=True):
        rows, lines, _ = lexicon.look_up(context, seen)
        doubted = where(is_unusual & is_open)
        asked, found = rows.commonest(lines[doubted], 4)
        asking.append(doubted[asked])
        labels.append(rows.labels[found])
        weight = 1 if context.by_type else 4
        shares.append(weight * rows.counts[found] / (total[doubted[asked]] + 1))
    word, weights = np.concatenate(asking), np.concatenate(shares)
    forms, patterns = seen["form"].take(word), lexicon.texts(np.concatenate(labels))
    lemmas = combined(lemma_by, forms, patterns)
    new = tested(lambda a, b: a.lower() not in ("_", b.lower()), lemmas, seen["lemma"].take(word))
    # Other words with its ending say nothing about a word that is hardly more than that ending.
    new &= (np.arange(len(word)) < len(asking[0])) | tested(leaves_a_stem, forms, patterns)
    word, weights, lemmas = word[new], weights[new], lemmas.take(new)
    _, firsts, same = np.unique(word << 32 | lemmas.codes, return_index=True, return_inverse=True)
    order = firsts.argsort()
    sums = np.bincount(same, weights).round(9)
    order = order[sums[order] >= _RARE / 2]
    best = firsts[order][best_of_each(word[firsts[order]], sums[order], 2)]
    rows_, found = rows_of(places, word[best])
    after = scene.readings(nodes[rows_])._replace(lemma=lemmas.take(best[found]))
    return Causes(rows_, Column.constant(LEMMA, len(rows_)), after), unusual[0][places]


def _made_alike(scene: Scene, context: Context) -> tuple[Index, Index]:
    """For each type, how many other words on its line make their lemma so, and of how many."""
    rows, lines, labels = scene.lexicon.look_up(context, scene.types)
    own = rows.count(lines, labels)
    is_own = scene.own_share(context, scene.types.nodes) & (own > 0)
    return own - is_own, rows.totals[lines] - is_own


def other_xpos(scene: Scene, nodes: Index) -> Causes:
    """The commonest XPOS of each word's tags, where it has another."""
    if not len(nodes):
        return Causes.none(scene.words)
    before = scene.readings(nodes)
    rows, lines, own = scene.lexicon.look_up(CONTEXTS["xpos-by-tags"], scene.aspects(before))
    asked, found = rows.commonest(lines, 1)
    labels = rows.labels[found]
    new = (labels != own[asked]) & (before.xpos.codes[asked] > 0)
    after = before.take(asked[new])._replace(xpos=scene.lexicon.texts(labels[new]))
    return Causes(asked[new], Column.constant(XPOS, int(new.sum())), after)


def other_relations(scene: Scene, nodes: Index, most: int = 2) -> Causes:
    if not len(nodes):
        return Causes.none(scene.words)
    before, lexicon = scene.readings(nodes), scene.lexicon
    seen = scene.aspects(before)
    rows, lines, own = lexicon.look_up(CONTEXTS["relation"], seen)
    asked, entries = rows.entries(lines)
    kept = (rows.labels[entries] != own[asked]) & scene.words.is_word[before.heads[asked]]
    asked, labels = asked[kept], rows.labels[entries[kept]]
    usual = rows.counts[entries[kept]] / rows.totals[lines[asked]]
    scores = -np.log(usual)
    for name in _BY_RELATION:
        rows, lines, _ = lexicon.look_up(CONTEXTS[name], seen)
        scores += np.log(rows.count(lines[asked], labels) + usual)
    best = best_of_each(asked, scores.round(9), most)
    after = before.take(asked[best])._replace(deprel=lexicon.texts(labels[best]))
    return Causes(asked[best], Column.constant(DEPREL, len(best)), after)


def other_heads(
    scene: Scene, nodes: Index, fits: Callable[[Index, Index], Mask] | None = None
) -> Causes:
    """The likeliest nearby word, or the head's head. `fits` takes places in `nodes`, and heads."""
    if not len(nodes):
        return Causes.none(scene.words)
    words = scene.words
    asked, heads = nearby(words, nodes)
    asked = np.concatenate([asked, np.arange(len(nodes))])
    heads = np.concatenate([heads, words.heads[words.heads[nodes]]])
    kept = (words.heads[nodes[asked]] >= 0) & words.is_word[words.heads[nodes[asked]]]
    kept &= (heads >= 0) & words.is_word[heads]
    asked, heads = asked[kept], heads[kept]
    if fits:
        kept = fits(asked, heads)
        asked, heads = asked[kept], heads[kept]
    after = scene.readings(nodes[asked])._replace(heads=heads)
    rows, lines, labels = scene.lexicon.look_up(LINK, scene.aspects(after))
    shares = rows.count(lines, labels) / (rows.totals[lines] + 1)
    likely = where(shares > 0)
    likely = likely[~words.is_below(heads[likely], nodes[asked[likely]])]
    best = likely[best_of_each(asked[likely], shares[likely], 1)]
    return Causes(asked[best], Column.constant(HEAD, len(best)), after.take(best))


def each_of(lists: Column) -> tuple[Index, Column]:
    """Every value of lists such as `Acc|Dat`, as (row, value)."""
    parts = [(text or "").split("|") if text else [] for text in lists.values]
    sizes = np.array([len(part) for part in parts])
    rows, found = spread((sizes.cumsum() - sizes)[lists.codes], sizes[lists.codes])
    return rows, stacked([Column.of(value for part in parts for value in part).take(found)])
