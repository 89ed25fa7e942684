"""What a request needs of the data before it can match at all, read from its clauses."""

from collections.abc import Iterator
from typing import NamedTuple

from grewrules.configs import main_relation
from grewrules.language.clauses import (
    Comparison,
    EdgeClause,
    FeatureClause,
    Labels,
    NodeClause,
    Placement,
    Ref,
    Test,
)
from grewrules.reading.features import FIELD_FEATURES
from grewrules.reading.ud_features import UD_FEATURES
from grewrules.request import Request


class Needs(NamedTuple):
    """It `compares` if it sets a word's feature against another's."""

    columns: frozenset[str]
    tags: frozenset[str]
    relations: frozenset[str]
    features: frozenset[str]
    compares: bool


def needs_of(request: Request) -> Needs:
    """An exception needs nothing: without its data, the request only matches more."""
    clauses, nodes = request.pattern.clauses, request.nodes
    tests = [(node, test) for node, test in _tests(request) if test.wanted or not test.negated]
    tags = [_values(test) for _, test in tests if test.feature == "upos"]
    edges = [clause for clause in clauses if isinstance(clause, EdgeClause)]
    relations = frozenset[str]().union(*(_relations(edge.labels) for edge in edges))
    pairs = [(c.left, c.right) for c in clauses if isinstance(c, Comparison)]
    refs = [ref for pair in pairs for ref in pair if isinstance(ref, Ref) and ref.owner in nodes]
    names = {test.feature for _, test in tests} | {ref.feature for ref in refs}
    columns = {name.upper() for name in names if name in FIELD_FEATURES}
    columns |= {"FEATS"} if names.intersection(UD_FEATURES) else set()
    columns |= {"DEPREL"} if relations else set()
    if edges or any(isinstance(c, Placement) and c.sign == "->>" for c in clauses):
        columns.add("HEAD")
    return Needs(
        frozenset(columns),
        frozenset[str]().union(*tags),
        relations,
        frozenset(names.difference(FIELD_FEATURES)),
        any(ref.feature not in FIELD_FEATURES for ref in refs),
    )


def _tests(request: Request) -> Iterator[tuple[str, Test]]:
    for clause in request.pattern.clauses:
        if isinstance(clause, NodeClause) and len(clause.alternatives) == 1:
            yield from ((clause.name, test) for test in clause.alternatives[0])
        elif isinstance(clause, FeatureClause) and clause.owner in request.nodes:
            yield clause.owner, clause.test


def _values(test: Test) -> frozenset[str]:
    return test.wanted if isinstance(test.wanted, frozenset) and not test.negated else frozenset()


def _relations(labels: Labels) -> frozenset[str]:
    """Without their subtypes."""
    if isinstance(labels.whole, frozenset) and not labels.negated:
        return frozenset(main_relation(label.removeprefix("E:")) for label in labels.whole)
    return frozenset[str]().union(*(_values(test) for test in labels.parts if test.feature == "1"))
