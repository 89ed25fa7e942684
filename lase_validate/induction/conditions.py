"""What an exception can ask about a case. Each condition is a test, a Grew clause and a phrase."""

from collections.abc import Iterable, Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np

from grewrules.columns import Column, Index, Mask, where
from grewrules.names import conllu_name, is_name, label_list, value_list
from lase_validate.induction.cases import Cases
from lase_validate.wording import listed

# The node has one of the values; lacks the feature; has any of some features.
IS, LACKS, MARKED = "is", "lacks", "marked"
# The label of the edge above the node; the node stands before or after the one in `name`.
ROLE, ORDER = "role", "order"
# The node has a further dependent with this `deprel`, main `relation`, `upos` or `lemma`.
GOVERNS = "governs"

_FUNCTION_WORDS = ("ADP", "AUX", "CCONJ", "SCONJ", "PART")


class Condition(NamedTuple):
    """With no `values`, it is a question."""

    kind: str
    node: str
    name: str = ""
    values: tuple[str, ...] = ()

    def holds(self, cases: Cases) -> Mask:
        return cases.remembered(self, lambda: self._holds(cases))

    def _holds(self, cases: Cases) -> Mask:
        if self.kind == MARKED:
            present = [name for name in self.values if name in cases.treebank.names]
            return reduce(
                np.logical_or,
                (cases.has(self.node, n) for n in present),
                np.zeros(len(cases), bool),
            )
        rows, column = self._answers(cases)
        if self.kind == ORDER:
            return column.test(self.values.__contains__)
        wanted = cases.wanted(self.field, self.values)
        wanted[0] = self.kind == LACKS
        if rows is None:
            return wanted[column.codes]
        found = np.zeros(len(cases), bool)
        found[rows[wanted[column.codes]]] = True
        return found

    def answers_among(
        self, cases: Cases, broken: Mask, least: int
    ) -> Iterator[tuple["Condition", Mask]]:
        """Each answer to this question that at least so many of the broken cases give."""
        rows, column = self._answers(cases)
        counted = where(broken if rows is None else broken[rows])
        if (self.kind, self.name) == (GOVERNS, "lemma"):
            tags = cases.at(cases.children(self.node)[1][counted], "upos")
            counted = counted[tags.test(_FUNCTION_WORDS.__contains__)]
        codes, counts = np.unique(column.codes[counted], return_counts=True)
        common = codes[counts >= least].tolist()
        answers = sorted((column.values[code] or "", code) for code in common if code)
        for value, code in answers:
            if rows is None:
                yield self._replace(values=(value,)), column.codes == code
            elif value.upper() != "PUNCT":
                found = np.zeros(len(cases), bool)
                found[rows[column.codes == code]] = True
                yield self._replace(values=(value,)), found
        if self.kind == IS and self.name not in ("upos", "lemma"):
            if len(answers) > 1:
                yield Condition(MARKED, self.node, values=(self.name,)), column.codes > 0
            if 0 in common:
                yield self._replace(kind=LACKS), column.codes == 0

    def _answers(self, cases: Cases) -> tuple[Index | None, Column]:
        """One for each case or, for dependents, with the row of each."""
        if self.kind == ORDER:
            after = cases.nodes[self.node] > cases.nodes[self.name]
            return None, Column(after + np.intp(1), [None, "before", "after"])
        if self.kind == GOVERNS:
            rows, children = cases.children(self.node)
            return rows, cases.at(children, self.field)
        return None, cases.of(self.node, self.field)

    @property
    def field(self) -> str:
        return "deprel" if self.kind == ROLE else self.name

    def clause(self) -> str:
        node, name, values = self.node, self.name, self.values
        if self.kind == MARKED:
            return f"{node} {' | '.join(f'[{mark}]' for mark in values)}"
        if self.kind == LACKS:
            return f"{node} [!{name}]"
        if self.kind == IS:
            return f"{node} [{name}={value_list(values)}]"
        if self.kind == ORDER:
            return f"{node} << {name}" if values == ("before",) else f"{name} << {node}"
        if self.kind == ROLE:
            return f"* -[{label_list(values)}]-> {node}"
        if name == "relation":
            return f"{node} -[1={label_list(values)}, !enhanced]-> {node}1"
        if name == "deprel":
            return f"{node} -[{label_list(values)}]-> {node}1"
        return f"{node} -[!enhanced]-> {node}1; {node}1 [{name}={value_list(values)}]"

    def predicate(self, cases: Cases) -> str:
        """What it says of its node, as in `has Case=Acc`."""
        is_word = self.name == "lemma"
        values = listed([f"'{v}'" if is_word or "," in v else v for v in self.values], "or")
        if self.kind == ORDER:
            return f"comes {values} the {cases.roles[self.name]}"
        if self.kind == ROLE:
            return f"is attached as {values}"
        if self.kind == GOVERNS:
            what = {"upos": "tagged", "lemma": "with the lemma"}.get(self.name, "attached as")
            return f"has a dependent {what} {values}"
        if self.kind == MARKED:
            return f"has {listed([conllu_name(name) for name in self.values], 'or')}"
        if self.kind == LACKS:
            return f"has no {conllu_name(self.name)}"
        if self.name == "upos":
            return f"is tagged {values}"
        return f"has the lemma {values}" if is_word else f"has {conllu_name(self.name)}={values}"

    @property
    def is_on_lemma(self) -> bool:
        return self.kind == IS and self.name == "lemma"

    @property
    def features(self) -> tuple[str, ...]:
        """Those that it asks about."""
        if self.kind == MARKED:
            return self.values
        is_feature = self.kind in (IS, LACKS) and self.name not in ("upos", "lemma")
        return (self.name,) * is_feature


def questions_about(cases: Cases, node: str, *, dependents: bool = True) -> Iterator[Condition]:
    """The plainest come first."""
    yield Condition(IS, node, "upos")
    if dependents:
        yield from (Condition(GOVERNS, node, name) for name in ("deprel", "upos", "lemma"))
    yield from (Condition(IS, node, name) for name in cases.names_on(node) if is_name(name))
    yield from (Condition(ROLE, node), Condition(IS, node, "lemma"))


def phrases_of(conditions: Iterable[Condition], cases: Cases) -> Iterator[str]:
    """One for each word, as in `the noun has Case=Acc and is attached as obj`."""
    by_node: dict[str, list[str]] = {}
    for condition in conditions:
        by_node.setdefault(condition.node, []).append(condition.predicate(cases))
    return (f"the {cases.roles[node]} {' and '.join(said)}" for node, said in by_node.items())


def all_hold(conditions: Iterable[Condition], cases: Cases) -> Mask:
    held = np.ones(len(cases), bool)
    for condition in conditions:
        held &= condition.holds(cases)
    return held
