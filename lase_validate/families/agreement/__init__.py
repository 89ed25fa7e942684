"""Agreement: two words share a value."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from grewrules import Request
from grewrules.columns import Column, Index, Mask, where
from lase_validate.families.family import Family, Learned
from lase_validate.weighing.alternatives import other_heads, other_relations
from lase_validate.weighing.causes import Causes, Matches, Ties, values_of
from lase_validate.weighing.columns import combined, tested
from lase_validate.weighing.mending import other_values
from lase_validate.weighing.scene import Scene
from lase_validate.weighing.tags import ABSENT, compatible

if TYPE_CHECKING:
    from collections.abc import Sequence

    from grewrules.files import Source
    from lase_validate.induction.settings import LearningResult, Settings
    from lase_validate.induction.treebank import Treebank

# A coordinated subject asks for a value that none of its words need have.
COORDINATION = "coordination"
# The rules that join a determiner or an adjective to its noun.
MODIFIERS = ("det", "amod", "mod")
_MANY, _HARDLY_ANY = 100, 2

_parsed = cache(Request)


class Agreement(Family):
    kind = "agreement"
    title = "Agreement"
    about = "Two words share a feature's value."
    meets_typos = has_trees = True
    methods = ("paper",)

    def learn(self, treebank: Treebank, settings: Settings) -> Learned:
        from lase_validate.families.agreement.learning import learn_agreement

        return learn_agreement(treebank, settings)

    def learn_alone(self, sources: Sequence[Source], settings: Settings) -> LearningResult:
        from lase_validate.families.agreement.paper.method import learn_paper

        return learn_paper(sources, settings)

    def amended(
        self, result: LearningResult, sources: Sequence[Source], settings: Settings
    ) -> LearningResult:
        from lase_validate.families.agreement.expert_labels import with_labels

        return with_labels(result, settings.labels, sources)

    def explain(self, scene: Scene, matches: Matches) -> tuple[Matches, list[Causes]]:
        """Either word may need the other's value, or none; or the edge between them is wrong."""
        words, is_pair = scene.words, ~matches.variety.test(COORDINATION.__eq__)
        values = [values_of(words, matches.node(place), matches.field(place)) for place in (0, 1)]
        # A special value such as Ptan is no clash, even if the rule's own treebank never had it.
        clash = ~is_pair | matches.is_strict | ~tested(compatible, *values)
        matches, is_pair, values = (
            matches.take(clash),
            is_pair[clash],
            [v.take(clash) for v in values],
        )
        causes: list[Causes] = []
        for place in (0, 1):
            rows = where(is_pair | bool(place))
            wanted = combined(_wanted, values[1 - place].take(rows), matches.wanted.take(rows))
            nodes, field = matches.node(place)[rows], matches.field(place).take(rows)
            causes += (found.of(rows) for found in other_values(scene, nodes, field, wanted, _fits))

        def agrees(rows: Index, heads: Index) -> Mask:
            theirs = values_of(words, heads, matches.field(1).take(rows))
            return tested(compatible, values[0].take(rows), theirs)

        causes += other_relations(scene, matches.first), other_heads(scene, matches.first, agrees)
        return matches, causes

    def contradictions(self, scene: Scene, matches: Matches) -> Mask:
        """A determiner or adjective that clashes with its noun, as hardly any other does."""
        cases, kept = (matches.rules.figures[name][matches.rule] for name in ("cases", "kept"))
        others = cases - kept - scene.is_counted(matches.first)
        is_concord = matches.about_rule("kind").test(self.kind.__eq__)
        is_concord &= matches.variety.test(MODIFIERS.__contains__)
        return is_concord & (kept >= _MANY) & (others <= _HARDLY_ANY)

    def ties(self, scene: Scene, matches: Matches) -> list[Ties]:
        clashing = matches.take(~matches.variety.test(COORDINATION.__eq__))
        parts = [clashing]
        for number, (_, facts) in enumerate(matches.rules):
            is_pair = facts.kind == self.kind and facts.variety != COORDINATION and facts.following
            if is_pair and (table := _parsed(facts.following).table(scene.chunk, scene.config)):
                first, second = (table[node] for node in facts.nodes)
                parts.append(
                    Matches(matches.rules, np.full(len(first), number), first, first, second)
                )
        pairs = Matches.joined(parts)
        fields: list[Column] = [pairs.field(0), pairs.field(1)]
        return [Ties(pairs.node(n), pairs.node(1 - n), fields[n], fields[1 - n]) for n in (0, 1)]


def _wanted(value: str, required: str) -> str:
    return required if required != ABSENT else f"{value}|{ABSENT}"


def _fits(value: str, wanted: str) -> bool:
    return any(compatible(value, other) for other in wanted.split("|"))
