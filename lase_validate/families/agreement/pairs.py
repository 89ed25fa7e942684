"""The pairs of one construction in which both words have a feature."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

import numpy as np

from grewrules import Request
from grewrules.columns import Column, Index, Mask
from grewrules.names import conllu_name
from lase_validate.families.agreement.constructions import MODIFIER, Construction, is_governing
from lase_validate.induction.cases import Cases
from lase_validate.induction.conditions import IS, LACKS, MARKED, ROLE, Condition
from lase_validate.induction.treebank import Treebank
from lase_validate.weighing.tags import compatible

SIDES = "D", "H"
# Unlike Definite, say, these mean on a modifier what they mean on its noun.
_CONCORD = ("Gender", "Number", "Case", "Person", "NounClass")
_INFLECTION = ("Gender", "Number", "Case", "Animacy", "Definite")


class Pairs(Cases):
    """`names` are what a request calls the feature on `D` and on `H`."""

    def __init__(
        self,
        treebank: Treebank,
        construction: Construction,
        nodes: dict[str, Index],
        names: tuple[str, str] = ("", ""),
    ) -> None:
        super().__init__(treebank, nodes, {node: construction.word(node) for node in nodes})
        self.construction, self.names = construction, names

    @classmethod
    def of_each(cls, treebank: Treebank, constructions: Sequence[Construction]) -> list[Pairs]:
        """Found with the matcher that later checks them."""
        requests = (Request(f"pattern {{ {c.clauses} }}") for c in constructions)
        matches = zip(constructions, treebank.matches(*requests), strict=True)
        return [cls._of(treebank, construction, found) for construction, found in matches]

    @classmethod
    def _of(cls, treebank: Treebank, construction: Construction, found: dict[str, Index]) -> Pairs:
        pairs = cls(treebank, construction, {node: found[node] for node in (*SIDES, *found)})
        # A relative clause has a subject of its own, and a governing numeral imposes a case.
        is_other = pairs.label.test(
            lambda text: ("relcl" in text and not construction.path) or is_governing(text)
        )
        return pairs.take(~is_other)

    def comparing(self, names: tuple[str, str]) -> Pairs:
        return Pairs(self.treebank, self.construction, self.nodes, names)

    @property
    def label(self) -> Column:
        return self.of(self.construction.labelled, "deprel")

    @property
    def feature(self) -> str:
        """The feature as a file names it, without its layer unless both words have that."""
        first, second = map(conllu_name, self.names)
        return first if first == second else base_name(first)

    @property
    def rule_name(self) -> str:
        """Made of what is compared and nothing that is learned, so that it survives re-learning."""
        places = ["-".join(filter(None, name.lower().split("_"))) for name in self.names]
        return "-".join([self.construction.name, *dict.fromkeys(places)])

    @property
    def is_concord(self) -> bool:
        """A determiner or adjective with its noun: rightful clashes are rare and systematic."""
        modifies = self.construction.expected and self.construction.kind == MODIFIER
        return modifies and self.feature in _CONCORD

    def name_on(self, side: str) -> str:
        return self.names[SIDES.index(side)]

    @property
    def values(self) -> tuple[Column, Column]:
        return self.of("D", self.names[0]), self.of("H", self.names[1])

    @property
    def agreement_table(self) -> Mask:
        """Whether each value of `D` agrees with each value of `H`, by their codes."""
        first, second = (self.column(name).values for name in self.names)
        return _agreement_table(tuple(first), tuple(second))

    @property
    def clash(self) -> Mask:
        return self.remembered(
            "clash", lambda: ~self.agreement_table[tuple(side.codes for side in self.values)]
        )

    def is_on_value(self, condition: Condition) -> bool:
        """Whether it asks about the very value that must agree."""
        kind, node, name, _ = condition
        return kind == IS and node in SIDES and name == self.name_on(node)

    def is_on_triple(self, condition: Condition) -> bool:
        """Whether it asks what the tree asks: the relation, or a part of speech."""
        kind, node, name, _ = condition
        is_relation = (kind, node) == (ROLE, self.construction.labelled)
        return is_relation or (kind == IS and name == "upos" and node in SIDES)

    def betrays_value(self, condition: Condition) -> bool:
        """Whether it asks about inflection that goes with the value, as no gender goes with plural.

        Such a condition would pick out any mistagged word. Only the controller's may be asked for.
        """
        kind, node, name, _ = condition
        inflectional = kind in (IS, LACKS) and base_name(name) in _INFLECTION
        controls = kind == IS and node == self.construction.controller
        hides = inflectional and node in SIDES and not (controls or self.is_on_value(condition))
        return hides or kind == MARKED


@lru_cache(maxsize=256)
def _agreement_table(first: tuple[str | None, ...], second: tuple[str | None, ...]) -> Mask:
    return np.array([[bool(a and b and compatible(a, b)) for b in second] for a in first])


def base_name(name: str) -> str:
    """`Gender`, of `Gender__lex`, `Gender[lex]` and `__MISC__Gender`."""
    return conllu_name(name).partition("[")[0]


def comparable_pairs(everyone: Pairs, wanted: Collection[str] = ()) -> Iterator[Pairs]:
    """For each feature, or each `wanted`, under each pair of names that it has on the two words."""
    on_dependents, on_heads = (
        [
            name
            for name in everyone.names_on(side)
            if name in everyone.treebank.features
            if not wanted or conllu_name(name) in wanted
        ]
        for side in SIDES
    )
    for first in on_dependents:
        for second in on_heads:
            feature = base_name(first)
            if feature == base_name(second) and feature in (
                everyone.construction.features or [feature]
            ):
                has_both = everyone.has("D", first) & everyone.has("H", second)
                if has_both.any():
                    yield everyone.take(has_both).comparing((first, second))
