"""The evidence for each cause of each match, as named columns of numbers and of categories."""

from __future__ import annotations

from collections.abc import Iterator
from math import expm1
from typing import NamedTuple

import numpy as np

from grewrules.columns import Column, Floats, Index, Mask, kinds, spread
from lase_validate.weighing.breaches import OUTCOMES, breaches_like
from lase_validate.weighing.causes import Causes, Matches, Ties
from lase_validate.weighing.columns import combined, computed
from lase_validate.weighing.contexts import NEARBY, SIBLINGS
from lase_validate.weighing.phrases import Carried, partners_of
from lase_validate.weighing.readings import Readings
from lase_validate.weighing.scene import Scene
from lase_validate.weighing.sightings import Sightings, sightings_of
from lase_validate.weighing.tags import ABSENT, COLUMNS, differences, value_in
from lase_validate.weighing.words import Words


class Part(NamedTuple):
    """Columns that several causes share. `rows` has each cause's row in them."""

    rows: Index
    numbers: dict[str, Floats]
    categories: dict[str, Column]


class Evidence(NamedTuple):
    """The same edit may be a cause of several matches: `edit` is each cause's row among the edits,
    which `sightings` and `carried` go by.
    """

    matches: Matches
    causes: Causes
    edit: Index
    sightings: dict[str, Sightings]
    carried: Carried
    parts: tuple[Part, ...]

    def partners_mended(self, edit: int) -> int:
        return round(expm1(self.parts[0].numbers["partners mended"][edit]))


def evidence_for(scene: Scene, matches: Matches, causes: Causes, ties: Ties) -> Evidence:
    chosen, edit = kinds(causes.after.kinds()[1], causes.field.codes)
    after, fields = causes.after.take(chosen), causes.field.take(chosen)
    sightings = sightings_of(scene, after, fields)
    partners, carried = partners_of(scene, ties, after)
    numbers = dict(_counts(sightings)) | partners | dict(_in_the_tree(scene, after))
    numbers |= dict(_of_the_word(scene.words, after, matches))
    numbers["matches explained"] = np.log(np.bincount(edit))
    of_matches, of_pairs = _of_the_match(scene, matches, causes)
    parts = Part(edit, numbers, _kinds_of_edit(scene.words, after, fields)), of_matches, of_pairs
    of_pairs.numbers.update(_rivals(causes, edit, numbers, matches))
    return Evidence(matches, causes, edit, sightings, carried, parts)


def _log(counts: Index | Floats) -> Floats:
    return np.log(np.maximum(counts, 0) + 0.25)


def _counts(sightings: dict[str, Sightings]) -> Iterator[tuple[str, Floats]]:
    for table, (same, total, alike, of_class) in sightings.items():
        for side, when in enumerate(("before", "after")):
            yield f"{table} {when} same", _log(same[side])
            if alike and of_class:
                yield f"{table} {when} alike", _log(alike[side])
                yield f"{table} {when} unlike", _log(of_class[side] - alike[side])
                yield f"{table} {when} other", _log(total[side] - of_class[side])
            else:
                yield f"{table} {when} other", _log(total[side] - same[side])


def _in_the_tree(scene: Scene, after: Readings) -> Iterator[tuple[str, Floats]]:
    words, statistics = scene.words, scene.lexicon.statistics
    for when, readings in (("before", scene.readings(after.nodes)), ("after", after)):
        rows, others = words.children(np.maximum(readings.heads, 0))
        labels = np.array([words.deprel.code_of.get(v, -1) for v in readings.deprel.values])
        same = words.deprel.codes[others] == labels[readings.deprel.codes[rows]]
        twins = np.bincount(rows, same & (others != readings.nodes[rows]), len(after.nodes)) > 0

        def doubling(relation: str) -> float:
            counts = statistics.table(SIBLINGS).counts(relation)
            return float(np.log((counts.get("more", 0) + 0.5) / (counts.get("one", 0) + 1)))

        yield f"twin {when}", twins.astype(float)
        yield f"twin {when} odds", twins * computed(doubling, readings.deprel)
        yield f"crossing {when}", _crosses(words, readings).astype(float)
        yield (
            f"length {when}",
            np.log1p(abs(readings.heads - readings.nodes) * (readings.heads >= 0)),
        )


def _crosses(words: Words, readings: Readings) -> Mask:
    """Whether one of the first words under an edge hangs from outside it."""
    left, right = (
        np.minimum(readings.nodes, readings.heads),
        np.maximum(readings.nodes, readings.heads),
    )
    edges, inner = spread(left + 1, np.clip(right - left - 1, 0, NEARBY) * (left >= 0))
    heads = words.heads[inner]
    return np.bincount(edges, (heads < left[edges]) | (heads > right[edges]), len(left)) > 0


def _of_the_word(words: Words, after: Readings, matches: Matches) -> Iterator[tuple[str, Floats]]:
    nodes, before = after.nodes, words.tags.take(after.nodes)
    involved = np.concatenate([matches.first, matches.second[matches.second != matches.first]])
    yield "matches of the word", np.log1p(np.bincount(involved, minlength=len(words))[nodes])
    yield "letters", np.log(computed(len, words.form.take(nodes)))
    yield "features", computed(lambda tags: tags.count("|"), before)
    yield "fields changed", computed(lambda a, b: len(differences(a, b)), before, after.tags)
    yield "children", np.log1p(np.bincount(words.heads + 1, minlength=len(words) + 1)[nodes + 1])
    for when, lemmas in (("before", words.lemma.take(nodes)), ("after", after.lemma)):
        forms = words.spelling.take(nodes)
        yield f"lemma is form {when}", computed(lambda a, b: a == b.lower(), forms, lemmas)


def _kinds_of_edit(words: Words, after: Readings, fields: Column) -> dict[str, Column]:
    def kind(field: str, old: str, new: str) -> str:
        if field in (*COLUMNS, ABSENT):
            return field
        if value_in(old, field) == ABSENT:
            return "add"
        return "remove" if value_in(new, field) == ABSENT else "change"

    return {
        "edit": combined(kind, fields, words.tags.take(after.nodes), after.tags),
        "field": fields,
        "upos": words.upos.take(after.nodes),
        "relation": words.relation.take(after.nodes),
    }


def _of_the_match(scene: Scene, matches: Matches, causes: Causes) -> tuple[Part, Part]:
    """What holds for all of a match's causes, and what depends on which of its words is edited."""
    cases, kept, chance, excepted, doubted = (
        matches.rules.figures[name][matches.rule]
        for name in ("cases", "kept", "chance", "excepted", "doubted")
    )
    numbers = {
        "rule kept": _log(kept),
        "rule broken": _log(cases - kept - scene.is_counted(matches.first)),
        "rule chance": chance,
        "rule doubted": _log(doubted),
        "rule excepted": excepted / (cases + excepted + 1),
        "distance": np.log1p(abs(matches.first - matches.second)),
    }
    by_place: dict[str, Floats] = {}
    for name, counts in breaches_like(scene, matches):
        into = by_place if name[-1].isdigit() else numbers
        into |= {f"{outcome} {name}": _log(n) for outcome, n in zip(OUTCOMES, counts, strict=True)}
    match = causes.match
    is_second = causes.after.nodes != matches.first[match]
    of_pairs = {"second": is_second * 1.0}
    for name in sorted({name[:-1] for name in by_place}):
        first, second = by_place[f"{name}1"][match], by_place[f"{name}2"][match]
        of_pairs[f"{name} own"] = np.where(is_second, second, first)
        of_pairs[f"{name} other"] = np.where(is_second, first, second)
    kinds_ = matches.about_rule("kind")
    variety = combined("{} {}".format, kinds_, matches.variety)
    role = combined("{} {}".format, variety.take(match), Column(is_second + 1, [None, "1", "2"]))
    return Part(match, numbers, {"kind": kinds_}), Part(
        np.arange(len(match)), of_pairs, {"role": role}
    )


def _rivals(
    causes: Causes, edit: Index, numbers: dict[str, Floats], matches: Matches
) -> Iterator[tuple[str, Floats]]:
    """How strongly the words' own statistics speak for any cause of the match, on either word."""
    is_second = causes.after.nodes != matches.first[causes.match]
    cells = 2 * causes.match + is_second
    for table in ("form", "lemma", "ending3"):
        odds = (numbers[f"{table} after alike"] - numbers[f"{table} before alike"])[edit]
        best = np.zeros(2 * matches.size)
        np.maximum.at(best, cells, odds)
        yield f"{table} for any edit of the word", best[cells]
        yield f"{table} for an edit of the other", best[cells ^ 1]
