"""A problem, a sentence, a rule and a decision, as the review page takes them."""

from collections.abc import Iterator
from difflib import ndiff
from itertools import islice
from typing import Any

from grewrules import Sentence
from grewrules.files import COLUMNS
from lase_validate.checking.checker import chosen_level
from lase_validate.checking.problems import ReportedProblem
from lase_validate.checking.rechecking import Flagged
from lase_validate.evaluation.illustrations import Example
from lase_validate.reports.decisions import describe_decision
from lase_validate.reports.pages.problem_data import details, outline, rule_note
from lase_validate.reports.pages.sentences import SentenceTable
from lase_validate.workspace.cells import EDITABLE
from lase_validate.workspace.open_problems import OpenProblems
from lase_validate.workspace.reviewing import Decision
from lase_validate.workspace.verdicts import covered_by, doubts_of

_MOST_LINES = 200


def problem_view(
    problem: ReportedProblem, open_: OpenProblems, table: SentenceTable
) -> dict[str, Any]:
    sentence = problem.sentence
    edits = [edit for fix in problem.fixes[:1] for edit in (fix, *fix.also)]
    changed = dict.fromkeys(edit.line for edit in edits)
    return details(problem, open_.workspace.rules, table) | {
        # The words that the first fix changes, unless that is just the suspect.
        "changed": [sentence.word_at(n).form for n in changed if list(changed) != [problem.line]],
        "changesXpos": any(edit.field == "XPOS" for edit in edits[1:]),
        "words": [(word.id, word.form) for word in problem.words],
        "editable": _is_table(sentence),
    }


def sentence_view(flagged: Flagged, open_: OpenProblems) -> dict[str, Any]:
    sentence, table = flagged.sentence, SentenceTable()
    problems = list(open_.keyed(flagged).values())
    marked = tuple(word for problem in problems for word in problem.words)
    columns = [name for name in EDITABLE if name in sentence.columns]
    return {
        "figure": table.figure([Example(sentence, marked, ("",) * len(marked))]),
        "table": table.to_json(),
        "columns": columns,
        "rows": [[row.id, *(row[COLUMNS.index(n)] for n in columns)] for row in sentence.rows],
        "problems": [outline(problem, 0) for problem in problems],
        "fault": flagged.fault,
    }


def _is_table(sentence: Sentence) -> bool:
    """Whether every line has its columns, and the words their numbers."""
    lines = [line for line in sentence.text.split("\n") if not line.startswith("#")]
    numbers = [word.id for word in sentence.words]
    in_order = bool(numbers) and numbers == [str(n + 1) for n in range(len(numbers))]
    return in_order and len(lines) == len(sentence.rows)


def rule_view(name: str, open_: OpenProblems) -> dict[str, Any]:
    active, project = open_.workspace.rules[name], open_.workspace.project
    return rule_note(active) | {
        "name": name,
        "kind": active.kind,
        "level": chosen_level(name, active.kind, project.levels),
        "settings": project.file and project.file.as_posix(),
        "doubts": [
            doubt.exception._asdict()
            | {
                "accepted": doubt.accepted,
                "keys": covered_by(doubt, active, open_.problems),
            }
            for doubt in doubts_of(active)
        ],
    }


def decision_view(decision: Decision) -> dict[str, Any]:
    lines = _changed_lines(decision)
    return {
        "number": decision.number,
        "title": describe_decision(decision),
        "reason": decision.reason,
        "lines": list(islice(lines, _MOST_LINES)),
        "more": sum(1 for _ in lines),
    }


def _changed_lines(decision: Decision) -> Iterator[tuple[str, str | None, str | None]]:
    """Each with its place, and its text before and after."""
    for step in decision.steps:
        for line, (old, new) in step.changed_lines().items():
            yield f"{step.before.file}:{line}", old, new
    for problem in decision.dismissed:
        yield f"{problem.first.file}:{problem.line}", None, problem.first.message
    if rewrite := decision.rewrite:
        was, now = ((text or b"").decode().splitlines() for text in (rewrite.before, rewrite.after))
        for change in ndiff(was, now):
            if change[0] == "-":
                yield rewrite.path.as_posix(), change[2:], None
            elif change[0] == "+" and change[2:]:
                yield rewrite.path.as_posix(), None, change[2:]
