"""Structure: what a relation joins, on which side, and how many a head may have."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from grewrules.columns import Index, Mask, where
from lase_validate.families.family import Family, Learned
from lase_validate.weighing.alternatives import other_heads, other_relations
from lase_validate.weighing.causes import Causes, Matches
from lase_validate.weighing.columns import tested
from lase_validate.weighing.mending import is_among, other_classes
from lase_validate.weighing.scene import Scene

if TYPE_CHECKING:
    from lase_validate.induction.settings import Settings
    from lase_validate.induction.treebank import Treebank

WORD, HEAD, SIDE, SECOND, SPARE, LACKING = "word", "head", "side", "second", "spare", "lacking"


class Structure(Family):
    kind = "structure"
    title = "Structure"
    about = "A relation joins certain parts of speech, in a certain order and number."

    def learn(self, treebank: Treebank, settings: Settings) -> Learned:
        from lase_validate.families.structure.learning import structure_rules

        return Learned(list(structure_rules(treebank, settings)))

    def explain(self, scene: Scene, matches: Matches) -> tuple[Matches, list[Causes]]:
        words, first, second = scene.words, matches.first, matches.second

        def rows_of(*varieties: str) -> Index:
            return where(matches.variety.test(varieties.__contains__))

        moved, rivals = rows_of(HEAD, SIDE, SECOND), rows_of(SECOND, SPARE)
        tagged, heads = rows_of(WORD), rows_of(HEAD)
        variety, wanted = matches.variety.take(moved), matches.wanted.take(moved)

        def fits(rows: Index, others: Index) -> Mask:
            nodes = first[moved[rows]]
            changes_side = (others > nodes) != (words.heads[nodes] > nodes)
            is_wanted = tested(is_among, words.upos.take(others), wanted.take(rows))
            kind = variety.take(rows)
            return np.where(
                kind.test(SIDE.__eq__), changes_side, is_wanted | ~kind.test(HEAD.__eq__)
            )

        return matches, [
            other_relations(scene, first, 3),
            other_heads(scene, first[moved], fits).of(moved),
            other_relations(scene, second[rivals]).of(rivals),
            other_heads(scene, second[rivals]).of(rivals),
            other_classes(scene, first[tagged]).of(tagged),
            other_classes(scene, second[heads]).of(heads),
        ]
