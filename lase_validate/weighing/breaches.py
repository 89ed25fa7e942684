"""How often a rule was broken in cases like this one: with these values, lemmas, forms or tags."""

from collections.abc import Iterator

import numpy as np

from grewrules.columns import Column, Index, kinds, where
from lase_validate.rulebooks.statistics import keys_of
from lase_validate.weighing.causes import Matches, values_of
from lase_validate.weighing.contexts import BREACHES
from lase_validate.weighing.counting import table_text
from lase_validate.weighing.readings import Aspects, Readings
from lase_validate.weighing.scene import Scene
from lase_validate.weighing.words import Words

# A breach is doubted where it seems one of many like errors.
OUTCOMES = "kept", "broken", "doubted"
# A 1 is an aspect of the rule's first word, and a 2 one of its second.
LIKENESSES = {
    "values": ("value 1", "value 2"),
    "classes": ("upos 1", "upos 2", "deprel 1", "order"),
    "both": ("upos 1", "upos 2", "order", "value 1", "value 2"),
    **{f"lemma{n}": (f"lemma {n}",) for n in "12"},
    **{f"form{n}": (f"form {n}", f"value {n}") for n in "12"},
    **{f"phrase{n}": (f"deprel {n}", f"dependents {n}") for n in "12"},
}


def count_breaches(words: Words, cases: Matches, outcomes: Index, weights: Index) -> Iterator[str]:
    """Only what was broken at least once gets a line. `weights` make up for sampling."""
    columns, labels = _Columns(words, cases), Column(outcomes + 1, [None, *OUTCOMES])
    for name, aspects in LIKENESSES.items():
        chosen, places = kinds(cases.rule, *(columns[aspect].codes for aspect in aspects))
        is_met = np.bincount(places, outcomes) > 0
        rows, numbers = where(is_met[places]), is_met.cumsum() - 1
        keys, lines = keys_of([column.take(chosen[is_met]) for column in columns.key(aspects)])
        yield table_text(
            f"{BREACHES}-{name}",
            keys,
            lines[numbers[places[rows]]],
            labels.take(rows),
            weights[rows],
        )


def breaches_like(scene: Scene, matches: Matches) -> Iterator[tuple[str, list[Index]]]:
    """For each likeness, how many other such cases had each of the `OUTCOMES`."""
    columns, statistics = _Columns(scene.words, matches), scene.lexicon.statistics
    is_own = scene.is_counted(matches.first)
    for name, aspects in LIKENESSES.items():
        rows, lines = statistics.table(f"{BREACHES}-{name}").rows(columns.key(aspects))
        kept, broken, doubted = (
            rows.count(lines, np.full(len(lines), statistics.labels[label])) for label in OUTCOMES
        )
        broken = np.maximum(broken - (is_own & (doubted == 0)), 0)
        doubted = np.maximum(doubted - is_own, 0)
        # A line is there only because of a breach, so one's own must not show in any way.
        yield name, [kept * (broken + doubted > 0), broken, doubted]


class _Columns(dict[str, Column]):
    def __init__(self, words: Words, cases: Matches) -> None:
        self._seen = [Aspects(words, Readings.of(words, cases.node(place))) for place in (0, 1)]
        self["rule"] = cases.about_rule("name")
        self["order"] = Column((cases.first > cases.second) + np.intp(1), [None, "<", ">"])
        for place in (0, 1):
            self[f"value {place + 1}"] = values_of(words, cases.node(place), cases.field(place))

    def __missing__(self, name: str) -> Column:
        aspect, number = name.split()
        return self._seen[int(number) - 1][aspect]

    def key(self, aspects: tuple[str, ...]) -> list[Column]:
        return [self[aspect] for aspect in ("rule", *aspects)]
