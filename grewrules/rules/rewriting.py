"""Running a rule's commands on one match, as Grew does, and telling which fields they change."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from grewrules.configs import Config, label_parts, label_text
from grewrules.language.clauses import Ref
from grewrules.language.commands import AddEdge, Command, DeleteEdge, SetFeature, Shift
from grewrules.matching.graph import labels_fit
from grewrules.reading.features import (
    FIELD_FEATURES,
    columns_holding,
    conllu_name,
    items_of,
)
from grewrules.reading.sentences import Word
from grewrules.request import Match, Request


class Edit(NamedTuple):
    """A new value, or none. `field` is the `column` itself, or an item of FEATS or MISC."""

    word: Word
    column: str
    field: str
    value: str | None


class CannotRewriteError(Exception):
    """On this match, Grew would stop, change nothing, or make something that is not a tree."""


class Rewriting(NamedTuple):
    """The `edits` are in the order in which the commands first touch each word."""

    edits: list[Edit]
    repeats_itself: bool


def rewritten(request: Request, match: Match, config: Config) -> Rewriting:
    """What the request's commands change in one of its matches."""
    graph = _Graph(match, config)
    for command in request.commands:
        graph.run(command)
    if not (found := [*graph.feature_edits(), *graph.edge_edits()]):
        raise CannotRewriteError("it changes nothing")
    for edit in found:
        _require_writable(edit, match)
    found.sort(key=lambda edit: graph.touched.index(edit.word.id))
    return Rewriting(found, _repeats_itself(request.commands))


def _repeats_itself(commands: Sequence[Command]) -> bool:
    """Whether a second run would cut or lengthen again what the first one wrote."""
    updates = [command for command in commands if isinstance(command, SetFeature)]
    written = {update.target.feature for update in updates}
    return any(
        isinstance(piece.value, Ref) and piece.value.feature in written
        for update in updates
        for piece in update.pieces
        if len(update.pieces) > 1 or (piece.start, piece.end) != (None, None)
    )


class _Edge(NamedTuple):
    source: str
    parts: dict[str, str]
    target: str


class _Graph:
    """The sentence while the commands run. Words are known by their IDs."""

    def __init__(self, match: Match, config: Config) -> None:
        self._match, self._config = match, config
        self._named = {
            name: _Edge(edge.source.id, edge.parts, edge.target.id)
            for name, edge in match.edges.items()
        }
        self._features: dict[tuple[Word, str], str | None] = {}
        self._attached: dict[str, list[_Edge]] = {}
        self.touched: list[str] = []

    def run(self, command: Command) -> None:
        match command:
            case SetFeature():
                pieces = [self._value(p.value)[p.start : p.end] for p in command.pieces]
                self._set(command.target, "".join(pieces) if pieces else None)
            case AddEdge(name, source, label, target):
                if isinstance(label, str):
                    edge = self._edge(source, label_parts(label, self._config), target)
                else:
                    edge = self._edge(source, {k: self._value(v) for k, v in label}, target)
                self._replace(None, edge)
                self._named |= {name: edge} if name else {}
            case DeleteEdge(edge=str(name)):
                self._replace(self._edge_named(name), None)
            case DeleteEdge(edge=(source, label, target)):
                self._replace(self._edge(source, label_parts(label, self._config), target), None)
            case Shift():
                self._shift(command)

    def feature_edits(self) -> Iterator[Edit]:
        for (word, name), value in self._features.items():
            if name in FIELD_FEATURES:
                if value != word.get(name):
                    yield Edit(word, name.upper(), name.upper(), value)
            elif value != _items(word, column := self._column(word, name)).get(conllu_name(name)):
                yield Edit(word, column, conllu_name(name), value)

    def edge_edits(self) -> Iterator[Edit]:
        for id_, edges in self._attached.items():
            if edges == self._original(id_):
                continue
            word = self._words[id_]
            if len(edges) != 1:
                count = f"{len(edges)} heads" if edges else "no head"
                raise CannotRewriteError(f"'{word.form}' would have {count}")
            if not (label := label_text(edges[0].parts, self._config)):
                raise CannotRewriteError(f"'{word.form}' would have no proper relation")
            self._require_path_to_root(word)
            if edges[0].source != word.head:
                yield Edit(word, "HEAD", "HEAD", edges[0].source)
            if label != word.deprel:
                yield Edit(word, "DEPREL", "DEPREL", label)

    @cached_property
    def _words(self) -> dict[str, Word]:
        sentence = self._match.sentence
        return {word.id: word for word in (sentence.anchor, *sentence.rows)}

    def _value(self, value: str | Ref) -> str:
        if isinstance(value, str):
            return value
        owner, name = value
        if word := self._match.nodes.get(owner):
            found = self._features.get((word, name), word.get(name))
        else:
            parts = self._edge_named(owner).parts
            found = label_text(parts, self._config) if name == "label" else parts.get(name)
        if found is None:
            raise CannotRewriteError(f"{owner} has no {name} to copy")
        return found

    def _set(self, target: Ref, value: str | None) -> None:
        owner, name = target
        if word := self._match.nodes.get(owner):
            self._features[word, name] = value
            self.touched.append(word.id)
            return
        old = self._edge_named(owner)
        if name == "label":
            parts = label_parts(value or "", self._config)
        else:
            parts = {part: text for part, text in (old.parts | {name: value}).items() if text}
        self._named[owner] = old._replace(parts=parts)
        self._replace(old, self._named[owner])

    def _shift(self, shift: Shift) -> None:
        """Edges between two of the pattern's words stay where they are."""
        old, new = (self._match.nodes[name].id for name in (shift.old, shift.new))
        inside = {word.id for word in self._match.nodes.values()}
        for edge in [edge for id_ in self._words for edge in self._edges_to(id_)]:
            if shift.keyword != "shift_in" and edge.source == old and edge.target not in inside:
                moved = edge._replace(source=new)
            elif shift.keyword != "shift_out" and edge.target == old and edge.source not in inside:
                moved = edge._replace(target=new)
            else:
                continue
            if labels_fit(shift.labels, [label_text(edge.parts, self._config)], self._config)[0]:
                self._replace(edge, moved)

    def _edge(self, source: str, parts: dict[str, str], target: str) -> _Edge:
        return _Edge(self._match.nodes[source].id, parts, self._match.nodes[target].id)

    def _edge_named(self, name: str) -> _Edge:
        if name not in self._named or "enhanced" in self._named[name].parts:
            raise CannotRewriteError(f"{name} is not an edge in HEAD and DEPREL")
        return self._named[name]

    def _replace(self, old: _Edge | None, new: _Edge | None) -> None:
        """As in Grew, it does nothing to delete an absent edge or to add a present one."""
        if old:
            self._attached[old.target] = [e for e in self._edges_to(old.target) if e != old]
        if new and new not in self._edges_to(new.target):
            self._attached[new.target] = [*self._edges_to(new.target), new]
        self.touched += [edge.target for edge in (old, new) if edge]

    def _edges_to(self, id_: str) -> list[_Edge]:
        return self._attached[id_] if id_ in self._attached else self._original(id_)

    def _original(self, id_: str) -> list[_Edge]:
        word = self._words[id_]
        unlabelled = "root" if word.head == "0" else ""
        parts = label_parts(unlabelled if word.deprel == "_" else word.deprel, self._config)
        return [] if word.head == "_" else [_Edge(word.head, parts, id_)]

    def _require_path_to_root(self, word: Word) -> None:
        seen, id_ = set(), word.id
        while id_ in self._words and (edges := self._edges_to(id_)):
            seen.add(id_)
            if (id_ := edges[0].source) in seen:
                raise CannotRewriteError(f"the heads above '{word.form}' would form a cycle")

    def _column(self, word: Word, name: str) -> str:
        """Where the word, or else its sentence, keeps the feature. Failing that, Grew's choice."""
        columns = columns_holding(name, self._config.renames_misc)
        if len(columns) == 1:
            return columns[0]
        for other in (word, *self._match.sentence.words):
            for column in columns:
                if conllu_name(name) in _items(other, column):
                    return column
        return "MISC" if self._config.renames_misc else "FEATS"


def _items(word: Word, column: str) -> dict[str, str]:
    return items_of(word.feats if column == "FEATS" else word.misc)


def _require_writable(edit: Edit, match: Match) -> None:
    word, column, field, value = edit
    if word.id == "0":
        raise CannotRewriteError("node 0 has no line to change")
    if column not in match.sentence.columns:
        raise CannotRewriteError(f"the file has no column {column}")
    if column in ("HEAD", "DEPREL") and "." in word.id + (value or "") * (column == "HEAD"):
        raise CannotRewriteError("an empty node cannot be in the basic tree")
    forbidden = "\t\r\n" + "|" * (column != field) + " " * (column not in ("LEMMA", "MISC"))
    if value is not None and (not value.strip() or set(value) & set(forbidden)):
        raise CannotRewriteError(f"{column} cannot hold the value {value!r}")
