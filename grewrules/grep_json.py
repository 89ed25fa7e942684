"""Matches in the JSON shape that `grew grep` prints, written straight from the columns."""

import os
from collections.abc import Callable, Iterable, Iterator
from json.encoder import JSONEncoder, encode_basestring

import numpy as np

from grewrules.arrays import Index
from grewrules.configs import Config, label_parts
from grewrules.matching.conditions import Table
from grewrules.reading.blocks import TextBlock
from grewrules.reading.chunks import Chunk
from grewrules.reading.sentences import Problem
from grewrules.request import Request

_json = JSONEncoder(ensure_ascii=False).encode


def json_matches(
    request: Request,
    blocks: Iterable[TextBlock],
    config: Config,
    on_problem: Callable[[Problem], object],
) -> Iterator[list[str]]:
    """One JSON object per match, some thousands at a time."""
    first_of_file: dict[str, int] = {}
    read = 0
    for chunk, tables in request.batches(blocks, config, on_problem):
        before = read
        for file, count in chunk.sentences_by_file.items():
            first_of_file.setdefault(file, read)
            read += count
        for table in tables:
            names = _sentence_names(chunk, table.sentences, before, first_of_file)
            yield _objects(request, chunk, config, table, names)


def _sentence_names(
    chunk: Chunk, sentences: Index, before: int, first_of_file: dict[str, int]
) -> list[str]:
    """Grew names a sentence without a sent_id by its file and its rank there."""
    distinct, places = np.unique(sentences, return_inverse=True)
    names = chunk.comments("sent_id", distinct)
    for place in (place for place, name in enumerate(names) if name is None):
        file = chunk.blocks[chunk.block_of[distinct[place]]].file
        rank = before + distinct[place] - first_of_file[file] + 1
        names[place] = f"{os.path.basename(file)}_{rank:05}"
    quoted = [encode_basestring(name or "") for name in names]
    return [quoted[place] for place in places.tolist()]


def _objects(
    request: Request, chunk: Chunk, config: Config, table: Table, names: list[str]
) -> list[str]:
    def ids(nodes: Index) -> list[str | None]:
        return chunk.field("ID").take(nodes).filled("0").texts()

    def label(text: str) -> str:
        parts = label_parts(text, config)
        return _json(parts["1"] if list(parts) == ["1"] else parts)

    fields = [ids(table[node]) for node in request.nodes]
    for edge in request.edges:
        edges = request.graph(chunk, config).edges.take(table[edge])
        fields += ids(edges.source), edges.label.filled("").map(label).texts(), ids(edges.target)
    nodes = ", ".join(f'"{node}": "%s"' for node in request.nodes)
    ends = '{"source": "%s", "label": %s, "target": "%s"}'
    named = ", ".join(f'"{edge}": {ends}' for edge in request.edges)
    template = f'{{"sent_id": %s, "matching": {{"nodes": {{{nodes}}}, "edges": {{{named}}}}}}}'
    return [template % row for row in zip(names, *fields, strict=True)]
