"""Where in a line a problem shows, and what a fix replaces. Columns here count characters."""

from itertools import takewhile
from operator import eq
from typing import NamedTuple

from lase_validate.checking.problems import ReportedProblem

_MARGIN = " \t\r\N{BOM}"


class Span(NamedTuple):
    start: int
    end: int


def wrong_field(problem: ReportedProblem, line: str) -> Span:
    """The feature or column in question, or else the word's form. A faulty line is all wrong."""
    start = len(line) - len(line.lstrip(_MARGIN))
    columns, fields = problem.sentence.columns, line[start:].split("\t")
    if problem.first.kind == "format" or len(fields) < len(columns):
        return Span(start, max(start, len(line.rstrip(_MARGIN))))
    column, name = _in_question(problem)
    place = columns.index(column if column in columns else "ID")
    start += sum(len(field) + 1 for field in fields[:place])
    at = start
    for item in fields[place].split("|"):
        if "=" in item and item.partition("=")[0].strip() == name:
            return Span(at, at + len(item))
        at += len(item) + 1
    return Span(start, start + len(fields[place]))


def replacement(line: str, old: str, new: str) -> tuple[Span, str]:
    """The least that turns `old`, which is the line without its margins, into `new`."""
    same_start = _shared(old, new)
    same_end = _shared(old[same_start:][::-1], new[same_start:][::-1])
    margin = line.index(old)
    span = Span(margin + same_start, margin + len(old) - same_end)
    return span, new[same_start : len(new) - same_end]


def _shared(first: str, second: str) -> int:
    """How many characters they begin with in common."""
    return sum(takewhile(bool, map(eq, first, second)))


def _in_question(problem: ReportedProblem) -> tuple[str, str]:
    """A column, and an item of it. The best fix knows it best, if it changes this line."""
    edits = [edit for fix in problem.fixes[:1] for edit in (fix, *fix.also)]
    edit = next((edit for edit in edits if edit.line == problem.line), None)
    name = edit.field if edit else problem.first.feature or "FORM"
    if name in problem.sentence.columns or name == "FORM":
        return name, name
    return (edit and edit.column) or "FEATS", name
