"""The matches that the weigher does not decide, because a person or a plain fact has done so."""

from functools import cache
from typing import NamedTuple

import numpy as np

from grewrules import Request, Word
from grewrules.columns import Mask
from grewrules.names import items_of
from lase_validate.checking.gathering import Gathered
from lase_validate.families import FAMILIES
from lase_validate.weighing.tags import DEPREL, HEAD, LEMMA

_parsed = cache(Request)
# A slip in the text, a foreign word and a part of a set phrase need not agree or be governed.
_MARKS = ("Typo", "Foreign", "ExtPos", "Idiom", "InIdiom", "Title", "InTitle")


class Overruled(NamedTuple):
    """The causes that are `ruled_out`, and the matches that are `reported` however they weigh.

    Those that are `plain` contradictions are known to be wrong as often as a warning is.
    """

    ruled_out: Mask
    reported: Mask
    plain: Mask


def overruled(gathered: Gathered) -> Overruled:
    matches, causes = gathered.evidence.matches, gathered.evidence.causes
    is_rejected = _is_rejected(gathered)
    is_excused = _is_marked_as_slip(gathered) & ~is_rejected
    ruled_out = is_excused[causes.match] | _awaits_features(gathered)
    is_plain = np.zeros(matches.size, bool)
    for family in FAMILIES.values():
        is_plain |= family.contradictions(gathered.scene, matches)
    is_plain &= np.bincount(causes.match, ~ruled_out, matches.size) > 0
    return Overruled(ruled_out, is_rejected | matches.is_strict & ~is_excused, is_plain)


def _is_rejected(gathered: Gathered) -> Mask:
    """Whether the maintainer has refused an exception that would cover each match.

    A suspected one is a single question for the old sentences, and must not spread meanwhile.
    """
    matches, scene = gathered.evidence.matches, gathered.scene
    rejected, size = np.zeros(matches.size, bool), len(scene.words)
    for number in set(matches.rule.tolist()):
        facts, text = matches.rules[number][1], gathered.rules[number].request.text
        for clauses in (*facts.rejected, *facts.suspected):
            if found := _parsed(f"{text}\nwith {{ {clauses}\n}}").table(scene.chunk, scene.config):
                covered = found[facts.nodes[0]] * size + found[facts.nodes[-1]]
                is_covered = np.isin(matches.first * size + matches.second, covered)
                if clauses not in facts.rejected:
                    is_covered &= ~scene.is_counted(matches.first)
                rejected |= is_covered & (matches.rule == number)
    return rejected


def _awaits_features(gathered: Gathered) -> Mask:
    """A sentence that has not been given any features yet lacks none."""
    scene, causes = gathered.scene, gathered.evidence.causes
    has_features = np.bincount(scene.words.sentence, scene.chunk.field("FEATS").codes) > 0
    needs_none = causes.field.test((DEPREL, HEAD, LEMMA).__contains__)
    is_bare: Mask = ~has_features[scene.words.sentence[causes.after.nodes]]
    return is_bare & ~needs_none & bool(scene.lexicon.fields[1:])


def _is_marked_as_slip(gathered: Gathered) -> Mask:
    """So it is even under a rule whose own treebank had no use for these marks."""
    matches, chunk = gathered.evidence.matches, gathered.scene.chunk
    heeds = [FAMILIES[f.kind].meets_typos and not f.ignores_marks for _, f in matches.rules]
    marked: Mask = np.array(heeds)[matches.rule]
    own = matches.take(marked)
    pairs = zip(own.rule.tolist(), chunk.words(own.first), chunk.words(own.second), strict=True)
    marked[marked] = [
        any(_has_mark(word, own.rules[rule][1].feature) for word in words) for rule, *words in pairs
    ]
    return marked


def _has_mark(word: Word, feature: str) -> bool:
    names = {*items_of(word.feats), *items_of(word.misc)}
    return not names.isdisjoint((*_MARKS, f"Correct{feature.partition('[')[0]}"))
