"""The explorer's pages for one treebank: its grammar, and the form for an expert."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any, NamedTuple

from lase_validate.checking.checker import PATTERN, ActiveRule
from lase_validate.evaluation.grammar import Grammar
from lase_validate.evaluation.illustrations import Illustration
from lase_validate.evaluation.vocabulary import Values
from lase_validate.families import FAMILIES
from lase_validate.reports.pages.rendering import render
from lase_validate.reports.pages.sentences import SentenceTable
from lase_validate.reports.summary import summary_lines
from lase_validate.rulebooks import labels
from lase_validate.rulebooks.rulebook import Rulebook
from lase_validate.rulebooks.trees import Leaf, Split, Tree, leaves
from lase_validate.weighing.tags import COLUMNS

PAGES = GRAMMAR, FORM = "index.html", "form.html"
_BY_HAND = "Hand-written rules", "Each describes something that should not occur."


class _Section(NamedTuple):
    """A rule under its number, such as 2.1."""

    number: str
    active: ActiveRule
    shown: Illustration


class _Key(NamedTuple):
    """A decision tree, with the sections of the rules that its leaves name."""

    tree: Tree
    sections: Mapping[str, _Section]

    @property
    def leaves(self) -> list[Leaf]:
        return [leaf for leaf, _ in leaves(self.tree)]

    @property
    def has_paths(self) -> bool:
        splits = (split for _, route in leaves(self.tree) for split, _ in route)
        return any("+" in value for split in splits for value in split.values)


class _Topic(NamedTuple):
    """A chapter's rules about one feature or, where that is empty, about no feature."""

    feature: str
    sections: list[_Section]
    keys: list[_Key]


class _Chapter(NamedTuple):
    """A family of rules, or the hand-written ones."""

    title: str
    about: str
    topics: list[_Topic]

    @property
    def sections(self) -> list[_Section]:
        return [section for topic in self.topics for section in topic.sections]


def explorer_pages(name: str, grammar: Grammar, *, has_index: bool = False) -> dict[str, str]:
    """Each page by its file name. With `has_index`, they link to an index in the folder above."""
    shared = {"name": name, "has_index": has_index}
    return {GRAMMAR: _grammar_page(grammar, shared), FORM: _form_page(grammar, shared)}


def _grammar_page(grammar: Grammar, shared: Mapping[str, object]) -> str:
    chapters: list[_Chapter] = []
    headings = {kind: (family.title, family.about) for kind, family in FAMILIES.items()}
    for kind, heading in (headings | {PATTERN: _BY_HAND}).items():
        if topics := list(_topics(grammar, kind, len(chapters) + 1)):
            chapters.append(_Chapter(*heading, topics))
    table = SentenceTable()
    figures = {
        section.number: {
            "following": [table.figure([example]) for example in section.shown.following],
            "breaking": [table.figure([example]) for example in section.shown.breaking],
            "excused": {clause: table.figure([e]) for clause, e in section.shown.excused.items()},
        }
        for chapter in chapters
        for section in chapter.sections
    }
    values = grammar.vocabulary.values.items()
    return render(
        "grammar.html",
        **shared,
        chapters=chapters,
        value_tables={f: found for f, counts in values if (found := _value_table(counts))[0]},
        size=grammar.size,
        summary=grammar.summary,
        skipped=summary_lines(grammar.summary)[1:-1],
        rulebooks=grammar.checker.rulebooks,
        branches=_branches,
        data={"figures": figures, **table.to_json()},
    )


def _topics(grammar: Grammar, kind: str, chapter: int) -> Iterator[_Topic]:
    """In the order of the rulesets, and last the features that have a tree but no rule."""
    by_feature: defaultdict[str, list[ActiveRule]] = defaultdict(list)
    for active in grammar.checker.rules.values():
        if active.kind == kind:
            feature = active.facts.feature if active.facts else ""
            by_feature["" if feature in COLUMNS else feature].append(active)
    books = grammar.checker.rulebooks if kind in FAMILIES and FAMILIES[kind].has_trees else []
    numbers = (f"{chapter}.{number}" for number in count(1))
    for feature in dict.fromkeys([*by_feature, *(f for book in books for f in book.trees)]):
        sections = [
            _Section(next(numbers), active, grammar.illustrations[active.rule.name])
            for active in by_feature[feature]
        ]
        keys = [
            _Key(b.trees[feature], _by_own_name(b, sections)) for b in books if feature in b.trees
        ]
        yield _Topic(feature, sections, keys)


def _by_own_name(book: Rulebook, sections: list[_Section]) -> dict[str, _Section]:
    """A checker renames a rule whose name another ruleset has taken, but keeps its request."""
    names = {rule.request: rule.name for rule in book.ruleset.rules}
    return {names[s.active.rule.request]: s for s in sections if s.active.rulebook is book}


def _value_table(values: Values) -> tuple[list[str], dict[str, Counter[str | None]]]:
    """The values, and the counts for each part of speech that takes any, the commonest first."""
    columns: Counter[str] = Counter()
    rows: Counter[str] = Counter()
    by_tag: dict[str, Counter[str | None]] = {}
    for (tag, value), words in sorted(values.items(), key=str):
        by_tag.setdefault(tag, Counter())[value] = words
        if value:
            columns[value] += words
            rows[tag] += words
    return [v for v, _ in columns.most_common()], {t: by_tag[t] for t, _ in rows.most_common()}


def _branches(tree: Tree) -> list[tuple[Split | None, Tree]]:
    """A run of questions, each asked if the one before fails, and last what is left."""
    branches: list[tuple[Split | None, Tree]] = []
    while isinstance(tree, Split):
        branches.append((tree, tree.yes))
        tree = tree.no
    return [*branches, (None, tree)]


def _form_page(grammar: Grammar, shared: Mapping[str, object]) -> str:
    table = SentenceTable()
    questions: list[dict[str, Any]] = [
        {
            "cells": [question.feature, *question.triple],
            "pairs": question.pairs,
            "figures": [table.figure([example]) for example in question.examples],
        }
        for question in grammar.questions
    ]
    sheet = {"name": shared["name"], "format": labels.FORMAT, "columns": labels.COLUMNS}
    data = {"questions": questions, "sheet": sheet, **table.to_json()}
    return render("form.html", **shared, answers=labels.ANSWERS, data=data)
