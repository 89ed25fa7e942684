"""Problems and rules in the shape that `filters.js` and `cards.js` take, for a report or review."""

from collections.abc import Mapping
from typing import Any

from lase_validate.checking.checker import ActiveRule
from lase_validate.checking.findings import Finding
from lase_validate.checking.problems import ReportedProblem
from lase_validate.evaluation.illustrations import Example
from lase_validate.reports.fixes import describe_fix
from lase_validate.reports.pages.sentences import SentenceTable

_LINES_AROUND, _LINE_WIDTH = 3, 300


def standing_of(finding: Finding) -> str:
    """A finding stands under its level while it is open, and under its status after that."""
    return finding.level if finding.status == "open" else finding.status


def word_of(problem: ReportedProblem) -> str:
    """The form that it is counted under, if it is about any word."""
    words = [problem.suspect] if problem.suspect else problem.words
    return words[0].form.lower() if words else ""


def outline(problem: ReportedProblem, group: int) -> dict[str, Any]:
    """What it takes to filter, count and order a problem."""
    confidence = problem.confidence
    return {
        "group": group,
        "file": problem.first.file,
        "line": problem.line,
        "id": problem.sentence.sent_id,
        "word": word_of(problem),
        "confidence": confidence and round(confidence, 3),
        "sureness": round(problem.sureness, 3),
        "findings": [(f.rule, standing_of(f), f.kind, f.message) for f in problem.findings],
    }


def details(
    problem: ReportedProblem, rules: Mapping[str, ActiveRule], table: SentenceTable
) -> dict[str, Any]:
    """What it takes to draw a problem, beside its outline."""
    if problem.first.kind == "format":
        return {"lines": _lines_around(problem.first), "fixes": []}
    # Where two findings label one word, the last stands.
    examples = [Example.of_finding(f, rules[f.rule]) for f in reversed(problem.findings)]
    return {
        "figure": table.figure(examples),
        "suspect": problem.suspect and problem.suspect.id,
        "reasons": list(dict.fromkeys(f.reason for f in problem.findings if f.reason)),
        "fixes": [[describe_fix(fix, problem.sentence), fix.sure] for fix in problem.fixes],
    }


def rule_note(active: ActiveRule) -> dict[str, str]:
    rule = {"description": active.rule.description, "request": active.rule.request.text.strip()}
    if active.facts and active.facts.support.cases:
        rule["evidence"] = str(active.facts.support)
    return rule


def _lines_around(finding: Finding) -> list[tuple[int, str]]:
    lines = enumerate(finding.sentence.text.split("\n"), finding.sentence.line)
    return [
        (number, text if len(text) <= _LINE_WIDTH else f"{text[:_LINE_WIDTH]}…")
        for number, text in lines
        if abs(number - finding.line) <= _LINES_AROUND
    ]
