"""Lexicon: a form, lemma, ending or XPOS decides a word's tags or its lemma.

Its few requests only select words. Its facts are the lines of the word statistics.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from grewrules import Rule, Word
from grewrules.columns import Index, Mask, where
from grewrules.names import conllu_name
from lase_validate.families.family import Family, Learned
from lase_validate.rulebooks.facts import Facts, value_on
from lase_validate.weighing.alternatives import other_lemmas, other_xpos
from lase_validate.weighing.causes import Causes, Matches
from lase_validate.weighing.columns import rows_of
from lase_validate.weighing.contexts import CONTEXTS
from lase_validate.weighing.lexicon import Lexicon
from lase_validate.weighing.other_tags import other_tags
from lase_validate.weighing.scene import Scene
from lase_validate.weighing.tags import ABSENT, LEMMA, UPOS, XPOS

if TYPE_CHECKING:
    from lase_validate.induction.settings import Settings
    from lase_validate.induction.treebank import Treebank

# Each rule's variety, with the tables that it rests on. The first that doubts a word reports it.
TAGS_BY = {
    "tags-by-form": ("form",),
    "tags-by-xpos": ("xpos",),
    "tags-by-lemma": ("lemma",),
    "tags-by-ending": ("inflection", "ending3", "ending2"),
}
LEMMA_BY = ("lemma-by-form", "lemma-by-ending")
_STEADY_TAGS, _STEADY_LEMMA = 10, 20


class Lexical(Family):
    kind = "lexicon"
    title = "The lexicon"
    about = "A word's form, lemma, ending or XPOS decides its part of speech, features or lemma."
    selects = True

    def learn(self, treebank: Treebank, settings: Settings) -> Learned:
        from lase_validate.families.lexicon.learning import lexicon_rules

        return Learned(list(lexicon_rules(treebank, settings)))

    def explain(self, scene: Scene, matches: Matches) -> tuple[Matches, list[Causes]]:
        is_selected = np.zeros(len(scene.words), bool)
        is_selected[matches.first] = True
        nodes, places = where(is_selected), (is_selected.cumsum() - 1)[matches.first]
        retagged, against = other_tags(scene, nodes)
        relemmatised, by_form = other_lemmas(scene, nodes)
        doubts = {v: np.logical_or.reduce([against[t] for t in by]) for v, by in TAGS_BY.items()}
        tags = _first_to_doubt(matches, places, doubts, retagged)
        by_lemma = dict(zip(LEMMA_BY, (by_form, ~by_form), strict=True))
        lemmas = _first_to_doubt(matches, places, by_lemma, relemmatised)
        by_xpos = where(against["xpos"][places[tags]])
        causes = [
            _of_words(retagged, places[tags], 0),
            other_xpos(scene, matches.first[tags[by_xpos]]).of(by_xpos),
            _of_words(relemmatised, places[lemmas], len(tags)),
        ]
        return matches.take(np.concatenate([tags, lemmas])), causes

    def contradictions(self, scene: Scene, matches: Matches) -> Mask:
        """A common form with a lemma that it never has, or an XPOS and tags that never meet."""
        by_tags = matches.variety.test(("tags-by-form", "tags-by-xpos").__contains__)
        by_tags &= scene.words.xpos.codes[matches.first] > 0
        for table in ("xpos-by-tags", "xpos"):
            by_tags[by_tags] = _is_alone(scene, matches.first[by_tags], table, _STEADY_TAGS)
        by_lemma = matches.variety.test("lemma-by-form".__eq__)
        by_lemma[by_lemma] = _is_alone(
            scene, matches.first[by_lemma], "lemma-by-form", _STEADY_LEMMA
        )
        return by_tags | by_lemma

    def message(self, facts: Facts, word: Word, field: str) -> str:
        value, clue = value_on(word, field), facts.variety.rpartition("-")[2]
        if field == XPOS:
            return f"'{word.form}' has the XPOS {value}, which does not suit its other tags"
        has = {UPOS: f"is tagged {value}", LEMMA: f"has the lemma '{value}'"}.get(field)
        name = conllu_name(field)
        has = has or (f"has no {name}" if value == ABSENT else f"has {name}={value}")
        named = {"xpos": f"XPOS {word.xpos}", "lemma": f"lemma '{word.lemma}'"}
        return f"'{word.form}' {has}, which is unusual for its {named.get(clue, clue)}"

    def for_grew(self, rule: Rule, facts: Facts, lexicon: Lexicon) -> Iterator[Rule]:
        from lase_validate.families.lexicon.spelling_out import spelled_out

        return spelled_out(rule, facts, lexicon)


def _is_alone(scene: Scene, nodes: Index, table: str, others: int) -> Mask:
    """Whether each word differs from all others on its line, who agree and are at least so many."""
    if not len(nodes):
        return np.zeros(0, bool)
    rows, lines, own = scene.lexicon.look_up(CONTEXTS[table], scene.aspects(scene.readings(nodes)))
    asked, usual = rows.commonest(lines, 1)
    most, count = np.bincount(asked, rows.counts[usual], len(nodes)), rows.count(lines, own)
    is_new: Mask = count <= scene.own_share(CONTEXTS[table], nodes)
    is_steady: Mask = (most >= others) & (most + count == rows.totals[lines])
    return is_new & is_steady


def _first_to_doubt(
    matches: Matches, places: Index, doubts: dict[str, Mask], causes: Causes
) -> Index:
    """For each word that has an alternative, its match under the first rule that doubts it."""
    variety, rows = matches.variety, []
    is_open = np.bincount(causes.match, minlength=int(places.max(initial=0)) + 1) > 0
    for name, doubted in doubts.items():
        rows.append(where(variety.test(name.__eq__) & (doubted & is_open)[places]))
        is_open[places[rows[-1]]] = False
    return np.concatenate(rows)


def _of_words(causes: Causes, words: Index, first_match: int) -> Causes:
    rows, found = rows_of(words, causes.match)
    return causes.take(found)._replace(match=rows + first_match)
