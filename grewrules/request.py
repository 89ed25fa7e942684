"""A parsed Grew request, and its matches."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from grewrules import limits
from grewrules.arrays import Index, where
from grewrules.configs import Config, label_parts
from grewrules.language.clauses import META, Block, EdgeClause, Placement
from grewrules.language.parser import parse
from grewrules.matching.conditions import Table
from grewrules.matching.graph import Graph, sees_enhanced
from grewrules.matching.plan import Step, plan
from grewrules.matching.search import Search, take, too_many
from grewrules.matching.sieve import Sieve
from grewrules.reading.blocks import TextBlock
from grewrules.reading.chunks import Chunk
from grewrules.reading.sentences import Problem, Sentence, Word
from grewrules.reading.workers import map_chunks

_BATCH = 10_000


class Edge(NamedTuple):
    """`label` is the relation's text, with `E:` before one from DEPS, and `parts` its pieces."""

    source: Word
    label: str
    target: Word
    parts: dict[str, str]


class Match(NamedTuple):
    """The words and named edges of a request's pattern, in the order in which it names them."""

    sentence: Sentence
    nodes: dict[str, Word]
    edges: dict[str, Edge]


class MatchTable(Table):
    """For each name in a pattern, its node or edge in each match, by their numbers in a chunk."""

    @property
    def sentences(self) -> Index:
        return self[META]

    @property
    def size(self) -> int:
        return len(self[META])

    def take(self, rows: Index | slice) -> MatchTable:
        return MatchTable(take(self, rows))


class Request:
    """Raises `RequestError`, which shows the line and a caret, if the text is not a request.

    A rule's request may end with `commands`, its fix.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self._skimmed = parse(text, skim=True)
        self.pattern, self.commands = self._skimmed.pattern, self._skimmed.commands
        self.nodes = self.pattern.nodes
        # Grew leaves an edge with a name such as `__e__` out of its results.
        self.edges = tuple(
            name for name in self.pattern.edges if not (name[:2] == name[-2:] == "__")
        )
        self._filter_plans: dict[int, list[Step]] = {}

    def __repr__(self) -> str:
        return f"Request({self.text!r})"

    def __reduce__(self) -> tuple[type[Request], tuple[str]]:
        return Request, (self.text,)

    @cached_property
    def filters(self) -> list[Block]:
        """The `with` and `without` blocks."""
        return parse(self.text).filters

    @cached_property
    def search_text(self) -> str:
        """The text without the commands, as `grew grep` takes it."""
        return parse(self.text).search_text

    @cached_property
    def sees_enhanced(self) -> bool:
        """Whether the request could match an edge from DEPS."""
        return any(
            (isinstance(clause, EdgeClause) and sees_enhanced(clause.labels))
            or (isinstance(clause, Placement) and clause.sign == "->>")
            for block in (self.pattern, *self._skimmed.filters)
            for clause in block.clauses
        )

    def graph(self, chunk: Chunk, config: Config) -> Graph:
        return Graph(chunk, config, self.sees_enhanced)

    def table(self, chunk: Chunk, config: Config) -> MatchTable | None:
        """The matches as arrays, in reading order, or `None` if there are none."""
        graph = self.graph(chunk, config)
        if (sieved := self._sieve.candidates(graph)) is None:
            return None
        search, tables, count = Search(graph, sieved), [], 0
        for found in search.start(self._plan):
            if table := self._filtered(found, search):
                tables.append(table)
                count += len(table[META]) * max(len(table) - 1, 1)
                if count > limits.MATCHED_WORDS_PER_CHUNK:
                    what = f"matches more than {limits.MATCHED_WORDS_PER_CHUNK:,} words around"
                    raise too_many(what, chunk, int(table[META][-1]))
        if not tables:
            return None
        whole = MatchTable({name: np.concatenate([t[name] for t in tables]) for name in tables[0]})
        tables.clear()
        # Parallel edges can give the same words twice.
        keys = [whole[name] for name in reversed(self.nodes or (META,))]
        if (keys[-1][1:] > keys[-1][:-1]).all():
            return whole
        order = np.lexsort(keys)
        repeated = np.logical_and.reduce([np.diff(key[order]) == 0 for key in keys])
        return whole.take(order[np.append(True, ~repeated)])

    def matches(self, chunk: Chunk, config: Config, table: Table | None = None) -> list[Match]:
        """The matches as objects. Pass `table` if it has been found already."""
        if not (table := table or self.table(chunk, config)):
            return []
        if len(table[META]) > limits.FINDINGS_PER_CHUNK:
            what = f"has more than {limits.FINDINGS_PER_CHUNK:,} matches in the sentences around"
            raise too_many(what, chunk, int(table[META][0]))
        words = {name: chunk.words(table[name]) for name in self.nodes}
        edges = {}
        for name in self.edges:
            found = self.graph(chunk, config).edges.take(table[name])
            ends = chunk.words(found.source), found.label.texts(), chunk.words(found.target)
            edges[name] = [
                Edge(source, label or "_", target, dict(label_parts(label or "", config)))
                for source, label, target in zip(*ends, strict=True)
            ]
        return [
            Match(
                chunk.sentence(sentence),
                {name: found[row] for name, found in words.items()},
                {name: found[row] for name, found in edges.items()},
            )
            for row, sentence in enumerate(table[META].tolist())
        ]

    def batches(
        self, blocks: Iterable[TextBlock], config: Config, on_problem: Callable[[Problem], object]
    ) -> Iterator[tuple[Chunk, Iterator[MatchTable]]]:
        """Each chunk, with its matches in tables that are small enough to turn into objects."""
        for chunk, table in map_chunks(lambda chunk: (chunk, self.table(chunk, config)), blocks):
            for problem in chunk.problems():
                on_problem(problem)
            yield chunk, _in_batches(table) if table else iter(())

    @cached_property
    def _sieve(self) -> Sieve:
        return Sieve(self.pattern)

    @cached_property
    def _plan(self) -> list[Step]:
        return plan(self.pattern)

    def _filtered(self, table: Table, search: Search) -> Table | None:
        for number, block in enumerate(self.filters):
            extends = search.extends(table, self._filter_plan(number, block))
            if not len(kept := where(extends if block.keyword == "with" else ~extends)):
                return None
            if len(kept) < len(extends):
                table = take(table, kept)
        return table

    def _filter_plan(self, number: int, block: Block) -> list[Step]:
        """Planned on first use: in a clean sentence, most blocks are never reached."""
        if number not in self._filter_plans:
            self._filter_plans[number] = plan(block, self.nodes, self.pattern.edges)
        return self._filter_plans[number]


def _in_batches(table: MatchTable) -> Iterator[MatchTable]:
    return (table.take(slice(start, start + _BATCH)) for start in range(0, table.size, _BATCH))
