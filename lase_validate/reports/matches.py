"""A search's matches for people."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple, TextIO

from grewrules import Config, Match, Problem, Request
from grewrules.columns import Chunk, map_chunks
from grewrules.files import TextBlock
from lase_validate.reports.excerpts import marked_sentence, place_line, quoted
from lase_validate.reports.terminal import Paint, paint_for, plain, printable

_MOST_WORDS_AT_ONCE = 60_000


class _Searched(NamedTuple):
    """A chunk's matches as `text` or, if they are too many to hold, its blocks as `crowded`."""

    problems: list[Problem]
    matches: int
    text: str = ""
    crowded: Sequence[TextBlock] = ()


def write_matches(
    request: Request,
    blocks: Iterable[TextBlock],
    config: Config,
    on_problem: Callable[[Problem], object],
    out: TextIO,
) -> int:
    """Gives their number. Quoting takes longer than finding, so the workers do that too."""
    paint, count = paint_for(out), 0
    search = partial(_search, request, config, paint)
    # Colour cannot be handed to a process, and a terminal would not keep up with one.
    for searched in map_chunks(search, blocks, processes=paint is plain):
        for problem in searched.problems:
            on_problem(problem)
        count += searched.matches
        out.write(searched.text)
        for chunk, tables in request.batches(searched.crowded, config, lambda _: None):
            for table in tables:
                out.write(_text(request.matches(chunk, config, table), paint))
    return count


def _search(request: Request, config: Config, paint: Paint, chunk: Chunk) -> _Searched:
    if not (table := request.table(chunk, config)):
        return _Searched(chunk.problems(), 0)
    searched = _Searched(chunk.problems(), table.size)
    if searched.matches * max(len(request.nodes), 1) > _MOST_WORDS_AT_ONCE:
        return searched._replace(crowded=chunk.blocks)
    return searched._replace(text=_text(request.matches(chunk, config, table), paint))


def _text(matches: Iterable[Match], paint: Paint) -> str:
    """Each match's place, its marked sentence and its nodes' words."""
    lines = []
    for sentence, nodes, _ in matches:
        line = next((word.line for word in nodes.values() if word.id != "0"), sentence.line)
        lines.append(place_line(sentence, line, paint))
        lines.append(quoted(marked_sentence(sentence, nodes.values(), paint), paint))
        if named := "  ".join(f"{name}={word.id} {word.form}" for name, word in nodes.items()):
            lines.append(f"    {printable(named)}")
        lines.append("")
    return "\n".join([*lines, ""])
