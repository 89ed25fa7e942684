"""The findings report: one file with a summary, filters, and a tree for each problem."""

import shlex
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice
from typing import TextIO

from lase_validate.checking.findings import LEVELS, Finding
from lase_validate.checking.problems import ReportedProblem, problems_of
from lase_validate.reports.groups import groups_of
from lase_validate.reports.pages.problem_data import (
    details,
    outline,
    rule_note,
    standing_of,
    word_of,
)
from lase_validate.reports.pages.rendering import render
from lase_validate.reports.pages.sentences import SentenceTable
from lase_validate.reports.report import Report
from lase_validate.reports.summary import summary_lines

MOST_FINDINGS = 15_000
_MOST_WORDS_CHARTED = 50
_STANDINGS = (*LEVELS, "dismissed", "old")


def write(report: Report, out: TextIO) -> None:
    problems = list(problems_of(report.findings))
    chosen, table = _chosen(problems), SentenceTable()
    drawn = [
        outline(problem, number)
        | details(problem, report.rules, table)
        | {"dismiss": _dismiss_command(problem, report.options)}
        for number, group in enumerate(groups_of(chosen))
        for problem in group
    ]
    by_rule = _tally(problems, lambda _, finding: finding.rule)
    by_level = _tally(problems, lambda _, finding: standing_of(finding))
    by_word = _tally(problems, lambda problem, _: word_of(problem))
    by_word.pop("", None)
    rules = [(name, rule_note(report.rules[name])) for name in by_rule if name in report.rules]
    *remarks, verdict = summary_lines(report.summary)
    page = render(
        "findings.html",
        verdict=verdict,
        remarks=remarks,
        drawn=_size(chosen),
        total=_size(problems),
        by_level={standing: by_level[standing] for standing in _STANDINGS if standing in by_level},
        by_rule=by_rule,
        by_kind=_tally(problems, lambda _, finding: finding.kind),
        by_word=dict(islice(by_word.items(), _MOST_WORDS_CHARTED)),
        by_file=_tally(problems, lambda _, finding: finding.file),
        data={"problems": drawn, "rules": rules, **table.to_json()},
    )
    out.write(page)


def _size(problems: Sequence[ReportedProblem]) -> int:
    return sum(len(problem.findings) for problem in problems)


def _tally(
    problems: Sequence[ReportedProblem], key: Callable[[ReportedProblem, Finding], str]
) -> dict[str, Counter[str]]:
    """The findings under each key by their standing, the commonest key first."""
    tally: dict[str, Counter[str]] = {}
    pairs = Counter((key(p, f), standing_of(f)) for p in problems for f in p.findings)
    for (name, standing), number in pairs.items():
        tally.setdefault(name, Counter())[standing] = number
    return dict(sorted(tally.items(), key=lambda row: (-row[1].total(), row[0])))


def _chosen(problems: list[ReportedProblem]) -> list[ReportedProblem]:
    """Past the limit: one for each rule, then the gravest, with the rules taking turns."""
    if _size(problems) <= MOST_FINDINGS:
        return problems
    turns: Counter[str] = Counter()
    ranks = []
    for number, problem in sorted(enumerate(problems), key=lambda pair: -pair[1].sureness):
        rules = {finding.rule for finding in problem.findings}
        turn = min(turns[rule] for rule in rules)
        turns.update(rules)
        ranks.append((turn > 0, _STANDINGS.index(standing_of(problem.first)), turn, number))
    kept, room = [], MOST_FINDINGS
    for is_optional, *_, number in sorted(ranks):
        if (room := room - len(problems[number].findings)) < 0 and is_optional:
            break
        kept.append(number)
    return [problems[number] for number in sorted(kept)]


def _dismiss_command(problem: ReportedProblem, options: Sequence[str]) -> str | None:
    """It names every finding of the entry by its id, which outlasts a change of line numbers."""
    first = problem.first
    if first.kind == "format" or first.status == "dismissed":
        return None
    ids = dict.fromkeys(finding.id for finding in problem.findings)
    return f'lase-validate dismiss {shlex.join([*ids, first.file, *options])} --reason "…"'
