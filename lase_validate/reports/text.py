"""Findings for people: each problem with its sentence, then a summary.

In every line, text that may run right to left stands last or has a Latin word after it.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import TextIO

from grewrules import Word
from lase_validate.checking.findings import LEVELS, Finding
from lase_validate.checking.problems import ReportedProblem, problems_of
from lase_validate.reports.excerpts import WIDTH, marked_sentence, place_line, quoted
from lase_validate.reports.fixes import describe_fix
from lase_validate.reports.groups import groups_of
from lase_validate.reports.phrases import standing
from lase_validate.reports.report import Report
from lase_validate.reports.summary import summary_lines
from lase_validate.reports.terminal import Paint, paint_for, plain, printable
from lase_validate.wording import counted, listed

_FIXES_SHOWN = 3
_REPEATS_QUOTED = 5
_LINES_IN_A_ROW = 12
_MOST_ROWS = 20


def write(report: Report, out: TextIO) -> None:
    paint = paint_for(out)
    shown: Counter[tuple[str, str, str]] = Counter()
    for first, *repeats in groups_of(problems_of(report.findings)):
        lines = problem_lines(first, paint, _FIXES_SHOWN)
        lines.append(paint("faint", f"  id: {' '.join(found.id for found in first.findings)}"))
        if repeats:
            lines += repeat_lines(repeats, paint)
        out.write("\n".join(lines) + "\n\n")
        for problem in (first, *repeats):
            for finding in problem.findings:
                shown[_heading(finding)] += 1
    if shown:
        out.write("\n".join(_by_rule(shown, paint)) + "\n\n")
    out.write("\n".join(summary_lines(report.summary)) + "\n")


def problem_lines(
    problem: ReportedProblem, paint: Paint = plain, fixes: int | None = None
) -> list[str]:
    """The place, the sentence, a line for each finding, the words, the reason and the fixes.

    The fixes are `problem.fixes`, or the first `fixes` of them, numbered from 1.
    """
    sentence, words = problem.sentence, problem.words
    lines = [place_line(sentence, problem.line, paint)]
    if problem.first.kind == "format":
        lines.append(quoted(_faulty_line(problem.first), paint))
    else:
        lines.append(quoted(marked_sentence(sentence, words, paint), paint))
    for finding in problem.findings:
        level = paint(finding.level, standing(finding.level, finding.status))
        rule = paint("rule", f"[{printable(finding.rule)}]")
        lines.append(f"  {level} {rule} {printable(finding.message)}")
    cells = [(f"line {w.line}, word {w.id}", _values(problem, w), w.form) for w in words]
    wide = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for place, value, form in cells:
        value = value and f"{value:<{wide[1]}}  "
        lines.append(f"    {place:<{wide[0]}}  {value}{paint('word', printable(form))}")
    reasons = dict.fromkeys(finding.reason for finding in problem.findings if finding.reason)
    lines += [f"  why: {printable(reason)}" for reason in reasons]
    for rank, fix in enumerate(problem.fixes[:fixes], 1):
        lines.append(f"  {paint('fix', f'fix {rank}:')} {printable(describe_fix(fix, sentence))}")
    return lines


def _values(problem: ReportedProblem, word: Word) -> str:
    """The word's values that the findings are about."""
    values = dict.fromkeys(
        f"{finding.feature}={value}"
        for finding in problem.findings
        for other, value in zip(finding.words, finding.values, strict=False)
        if other.line == word.line
    )
    return printable(" ".join(values))


def _faulty_line(finding: Finding) -> str:
    """Tabs are shown, because a missing one is the commonest fault."""
    line = finding.sentence.text.split("\n")[finding.line - finding.sentence.line]
    return printable(line[:WIDTH].replace("\t", "→")) + "…" * (len(line) > WIDTH)


def repeat_lines(repeats: list[ReportedProblem], paint: Paint, whole: bool = True) -> Iterator[str]:
    """The first few are quoted. Of the rest, the `whole` list gives the line numbers."""
    counts = Counter(_heading(finding) for problem in repeats for finding in problem.findings)
    found = [
        f"{counted(number, standing(level, status))} [{printable(rule)}]"
        for (rule, level, status), number in counts.most_common()
    ]
    places = counted(len(repeats), "more place")
    yield f"  {paint('place', f'The same in {places}:')} {listed(found)}"
    for problem in repeats[:_REPEATS_QUOTED]:
        yield f"    {place_line(problem.sentence, problem.line, plain)}"
        yield f"    {quoted(marked_sentence(problem.sentence, problem.words, paint, 72), paint)}"
    rest = repeats[_REPEATS_QUOTED:] if whole else []
    for file, same in groupby(rest, lambda problem: problem.sentence.file):
        lines = [str(problem.line) for problem in same]
        yield f"    {printable(file)}, line{'s' * (len(lines) > 1)}"
        for start in range(0, len(lines), _LINES_IN_A_ROW):
            yield f"      {' '.join(lines[start : start + _LINES_IN_A_ROW])}"


def _heading(finding: Finding) -> tuple[str, str, str]:
    return finding.rule, finding.level, finding.status


def _by_rule(shown: Counter[tuple[str, str, str]], paint: Paint) -> Iterator[str]:
    """The gravest and commonest first, and no more than a screen shows."""
    keys = sorted(shown, key=lambda k: (k[2] != "open", LEVELS.index(k[1]), -shown[k], k))
    keys, rest = keys[:_MOST_ROWS], keys[_MOST_ROWS:]
    rows = [(*counted(shown[key], standing(*key[1:])).split(" ", 1), *key[:2]) for key in keys]
    digits, letters = (max(len(row[column]) for row in rows) for column in (0, 1))
    yield "By rule:"
    for number, label, rule, level in rows:
        yield f"  {number:>{digits}} {paint(level, label.ljust(letters))}  {printable(rule)}"
    if rest:
        findings, rules = sum(shown[key] for key in rest), len({rule for rule, _, _ in rest})
        yield f"  and {counted(findings, 'more finding')} of {counted(rules, 'rule')}"
