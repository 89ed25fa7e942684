"""Presence: a feature or a value that such a word always has, or never has."""

from __future__ import annotations

from typing import TYPE_CHECKING

from grewrules.columns import Column, where
from lase_validate.families.family import Family, Learned
from lase_validate.weighing.alternatives import other_relations
from lase_validate.weighing.causes import Causes, Matches
from lase_validate.weighing.mending import is_among, other_values
from lase_validate.weighing.scene import Scene
from lase_validate.weighing.tags import ABSENT

if TYPE_CHECKING:
    from lase_validate.induction.settings import Settings
    from lase_validate.induction.treebank import Treebank

MISSING, SPARE, COMBINATION, DEPENDENT = "missing", "spare", "combination", "dependent"


class Presence(Family):
    kind = "presence"
    title = "Features that must or must not be there"
    about = "Such a word always has this feature or value, or never has it."

    def learn(self, treebank: Treebank, settings: Settings) -> Learned:
        from lase_validate.families.presence.features import feature_rules
        from lase_validate.families.presence.values import value_rules

        return Learned([*feature_rules(treebank, settings), *value_rules(treebank, settings)])

    def explain(self, scene: Scene, matches: Matches) -> tuple[Matches, list[Causes]]:
        variety, field, wanted = matches.variety, matches.field(0), matches.wanted
        causes: list[Causes] = []
        for is_missing, fits in ((True, lambda value, _: value != ABSENT), (False, is_among)):
            rows = where(variety.test(MISSING.__eq__) == is_missing)
            found = other_values(
                scene, matches.first[rows], field.take(rows), wanted.take(rows), fits
            )
            causes += (part.of(rows) for part in found)
        if len(rows := where(variety.test(COMBINATION.__eq__))):
            gone = Column.constant(ABSENT, len(rows))
            found = other_values(
                scene, matches.first[rows], matches.field(1).take(rows), gone, _any
            )
            causes += (part.of(rows) for part in found)
        if len(rows := where(variety.test(DEPENDENT.__eq__))):
            causes.append(other_relations(scene, matches.second[rows]).of(rows))
        return matches, causes


def _any(value: str, wanted: str) -> bool:
    return True
