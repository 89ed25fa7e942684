"""Counting a request's matches by key, as Grew-match clusters them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial, reduce
from typing import TypeAlias

import numpy as np

from grewrules.configs import Config
from grewrules.errors import RequestError, UserError, did_you_mean, shortened
from grewrules.language.clauses import MEASURES, META, Measure
from grewrules.language.tokens import NAME
from grewrules.matching.conditions import Table, kind_of, measured
from grewrules.matching.graph import Graph
from grewrules.matching.plan import plan
from grewrules.matching.search import Search
from grewrules.reading.blocks import TextBlock
from grewrules.reading.chunks import Chunk
from grewrules.reading.columns import Column
from grewrules.reading.features import grew_name
from grewrules.reading.sentences import Problem
from grewrules.reading.workers import map_chunks
from grewrules.request import Request

_UNDEFINED = "__undefined__"
# Gives each match's value.
_Key: TypeAlias = Callable[[Graph, Table], Column]

_FEATURE = rf"(?:{NAME}|[0-9]+)(?:\[[a-z0-9]+\])?"


def _read_key(text: str, request: Request) -> _Key:
    """Raises `UserError` if the text is not a key, or names what the pattern does not."""
    bare, nodes = "".join(text.split()), request.nodes

    def known(names: Sequence[str], among: Sequence[str]) -> tuple[str, ...]:
        for name in names:
            if name not in among:
                cause = f"the key '{text}' mentions '{name}', which the pattern does not name."
                raise UserError(cause + did_you_mean(name, among))
        return tuple(names)

    if bare.startswith("{"):
        return partial(_whether, _with_block(request, text))
    if found := re.fullmatch(rf"({NAME})\.({_FEATURE}(?:/{_FEATURE})*)", bare):
        [owner] = known([found[1]], [*nodes, *request.edges, META])
        features = [grew_name(name) for name in found[2].split("/")]
        if owner in nodes and "deprel" in features:
            cure = f"name the edge, as in e: H -> {owner}, and count by e.label"
            raise UserError(f"'deprel' is not a feature in Grew: {cure}.")
        return partial(_feature, kind_of(owner, request.edges), owner, features)
    if found := re.fullmatch(rf"({NAME})(<?->)({NAME})", bare):
        first, second = known([found[1], found[3]], nodes)
        return partial(_relation, first, second, found[2] == "<->")
    if re.fullmatch(rf"{NAME}(#{NAME})+", bare):
        return partial(_order, known(bare.split("#"), nodes))
    found = re.fullmatch(r"(\w+)\((.*)\)", bare)
    if found and MEASURES.get(found[1]) == len(names := found[2].split(",")):
        return partial(_measure, Measure(found[1], known(names, nodes)))
    raise UserError(
        f"'{shortened(text)}' is not a key. Keys look like X.lemma, e.label, X#Y, X -> Y, "
        "length(X,Y) or { X [Case] }."
    )


def count_by(
    texts: Sequence[str],
    request: Request,
    blocks: Iterable[TextBlock],
    config: Config,
    on_problem: Callable[[Problem], object],
) -> Counter[tuple[str, ...]]:
    """How many matches have each value of the keys."""
    keys = [_read_key(text, request) for text in texts]

    def count(chunk: Chunk) -> tuple[Counter[tuple[str, ...]], list[Problem]]:
        if not (table := request.table(chunk, config)):
            return Counter(), chunk.problems()
        columns = [key(request.graph(chunk, config), table) for key in keys]
        values = ([text or _UNDEFINED for text in column.texts()] for column in columns)
        return Counter(zip(*values, strict=True)), chunk.problems()

    total: Counter[tuple[str, ...]] = Counter()
    for counts, problems in map_chunks(count, blocks):
        total.update(counts)
        for problem in problems:
            on_problem(problem)
    return total


def _with_block(request: Request, block: str) -> Request:
    try:
        return Request(f"{request.search_text}\nwith {block}")
    except RequestError as error:
        hint = f" Hint: {error.hint}." if error.hint else ""
        raise UserError(f"in the key '{shortened(block)}': {error.cause}.{hint}") from None


def _whether(extended: Request, graph: Graph, table: Table) -> Column:
    steps = plan(extended.filters[-1], extended.nodes, extended.pattern.edges)
    holds = Search(extended.graph(graph.chunk, graph.config), {}).extends(table, steps)
    return Column(holds.astype(np.intp) + 1, [None, "No", "Yes"])


def _feature(kind: str, owner: str, features: list[str], graph: Graph, table: Table) -> Column:
    return reduce(Column.otherwise, (graph.column(kind, f).take(table[owner]) for f in features))


def _measure(measure: Measure, graph: Graph, table: Table) -> Column:
    return Column.of_numbers(measured(measure, table, graph))


def _order(names: Sequence[str], graph: Graph, table: Table) -> Column:
    orders = np.stack([table[name] for name in names], axis=1).argsort(kind="stable").tolist()
    return Column.of(" << ".join(names[place] for place in order) for order in orders)


def _relation(first: str, second: str, either_way: bool, graph: Graph, table: Table) -> Column:
    edges = Graph(graph.chunk, graph.config, enhanced=True).edges
    labels: dict[tuple[int, int], list[str]] = {}
    ends = edges.source.tolist(), edges.target.tolist()
    for source, target, label in zip(*ends, edges.label.fields(), strict=True):
        labels.setdefault((source, target), []).append(label)
        if either_way:
            labels.setdefault((target, source), []).append(f"-{label}")
    pairs = zip(table[first].tolist(), table[second].tolist(), strict=True)
    found = (labels.get(pair, ["__none__"]) for pair in pairs)
    return Column.of("__multi__" if len(each) > 1 else each[0] for each in found)
