"""What a request says. Each clause remembers its offset in the text, for messages."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from grewrules.language.regexes import Regex

META = "meta"
SHAPES = ("tree", "forest", "cyclic", "projective")
MEASURES = {
    "delta": 2,
    "length": 2,
    "proj_size": 1,
    "cont_proj_size": 1,
    "constituent_size": 1,
    "height": 1,
}


class Test(NamedTuple):
    """`f`, `!f`, `f=a|b`, `f<>a|b`, `f=regex`, or `f=a/g=b`, where `g=b` is the fallback."""

    feature: str
    wanted: frozenset[str] | Regex | None = None
    negated: bool = False
    fallback: Test | None = None


class Labels(NamedTuple):
    """What stands in an arrow: whole labels, a regex, tests of a label's parts, or nothing."""

    whole: frozenset[str] | Regex | None = None
    negated: bool = False
    parts: tuple[Test, ...] = ()


class Ref(NamedTuple):
    """A feature of a node, of an edge or, where the owner is `META`, of the sentence."""

    owner: str
    feature: str


class Measure(NamedTuple):
    name: str
    nodes: tuple[str, ...]


Operand: TypeAlias = Ref | Measure | float


class NodeClause(NamedTuple):
    name: str
    alternatives: tuple[tuple[Test, ...], ...]
    offset: int


class EdgeClause(NamedTuple):
    """An end that is `None` was written `*`."""

    name: str | None
    source: str | None
    labels: Labels
    target: str | None
    offset: int


class FeatureClause(NamedTuple):
    owner: str
    test: Test
    offset: int


class Comparison(NamedTuple):
    left: Operand
    sign: str
    right: Operand
    offset: int


class Placement(NamedTuple):
    """`<`, `<<`, `->>`, `><` or `<>` between nodes or edges. `>` and `>>` are stored reversed."""

    left: str
    sign: str
    right: str
    offset: int


class Shape(NamedTuple):
    name: str
    negated: bool
    offset: int


Clause: TypeAlias = NodeClause | EdgeClause | FeatureClause | Comparison | Placement | Shape


class Block(NamedTuple):
    """`keyword` is `pattern`, `with` or `without`. A `global` block is part of the pattern."""

    keyword: str
    clauses: tuple[Clause, ...]

    @property
    def nodes(self) -> tuple[str, ...]:
        """The nodes that the block declares, in the order in which they first appear."""
        names: list[str] = []
        for clause in self.clauses:
            if isinstance(clause, NodeClause):
                names.append(clause.name)
            elif isinstance(clause, EdgeClause) and clause.source and clause.target:
                names += clause.source, clause.target
        return tuple(dict.fromkeys(names))

    @property
    def edges(self) -> tuple[str, ...]:
        return tuple(c.name for c in self.clauses if isinstance(c, EdgeClause) and c.name)

    @property
    def names(self) -> set[str]:
        """Every node and edge that its clauses speak of."""
        return {name for clause in self.clauses for name in names_in(clause)}


def names_in(clause: Clause) -> tuple[str, ...]:
    """The nodes and edges that must be bound before the clause can be tested."""
    names: tuple[str | None, ...] = ()
    match clause:
        case NodeClause():
            names = (clause.name,)
        case EdgeClause():
            names = clause.source, clause.target
        case FeatureClause():
            names = (clause.owner,)
        case Placement():
            names = clause.left, clause.right
        case Comparison():
            for operand in (clause.left, clause.right):
                if not isinstance(operand, float):
                    names += operand.nodes if isinstance(operand, Measure) else (operand.owner,)
    return tuple(name for name in names if name and name != META)


def feature_tests(block: Block) -> Iterator[tuple[str, Test]]:
    """Each test of a feature, with its owner. To compare a feature is to test that it is there."""
    for clause in block.clauses:
        tests: list[tuple[str, Test]] = []
        if isinstance(clause, NodeClause):
            tests = [(clause.name, test) for bracket in clause.alternatives for test in bracket]
        elif isinstance(clause, FeatureClause):
            tests = [(clause.owner, clause.test)]
        elif isinstance(clause, Comparison):
            refs = (side for side in (clause.left, clause.right) if isinstance(side, Ref))
            tests = [(ref.owner, Test(ref.feature)) for ref in refs]
        yield from ((owner, t) for owner, test in tests for t in (test, test.fallback) if t)
