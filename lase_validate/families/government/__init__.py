"""Government: a value that a word's relation, its marker or its head decides."""

from __future__ import annotations

from typing import TYPE_CHECKING

from grewrules.columns import where
from lase_validate.families.family import Family, Learned
from lase_validate.weighing.alternatives import other_heads, other_relations
from lase_validate.weighing.causes import Causes, Matches
from lase_validate.weighing.mending import is_among, other_values
from lase_validate.weighing.scene import Scene

if TYPE_CHECKING:
    from lase_validate.induction.settings import Settings
    from lase_validate.induction.treebank import Treebank

ROLE, MARKER, GOVERNOR = "role", "marker", "governor"


class Government(Family):
    kind = "government"
    title = "Government"
    about = "A word's relation, its adposition or marker, or its head decides one of its values."
    meets_typos = True

    def learn(self, treebank: Treebank, settings: Settings) -> Learned:
        from lase_validate.families.government.learning import government_rules

        return Learned(list(government_rules(treebank, settings)))

    def explain(self, scene: Scene, matches: Matches) -> tuple[Matches, list[Causes]]:
        causes = other_values(scene, matches.first, matches.field(0), matches.wanted, is_among)
        is_marked = matches.variety.test(MARKER.__eq__)
        marked, others = where(is_marked), where(~is_marked)
        causes.append(other_heads(scene, matches.second[marked]).of(marked))
        causes.append(other_relations(scene, matches.first[others]).of(others))
        return matches, causes
