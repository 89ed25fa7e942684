"""A file that is being edited. Only the sentences that change are checked again."""

import io
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from grewrules import Sentence, UserError
from grewrules.files import COLUMNS, Source, columns_of, text_block
from lase_validate.checking.edits import can_take, with_fix
from lase_validate.checking.findings import Fix
from lase_validate.checking.problems import ReportedProblem, problems_of
from lase_validate.dismissals.dismissals import Dismissals
from lase_validate.editing.rewriting import Revision
from lase_validate.workspace.buffer_dismissals import KnownStatuses
from lase_validate.workspace.current_rules import CurrentRules, Rules

_PARAGRAPH_END = re.compile(r"\n(?:[ \t\r]*+\n)++")
# A line, counted from 0, and a number of characters into it.
Place = tuple[int, int]


@dataclass(eq=False, slots=True)
class _Paragraph:
    """A sentence and the blank lines after it. It began at `line` when it was last checked."""

    text: str
    height: int
    problems: list[ReportedProblem] | None = None
    line: int = 0


class Buffer:
    """Lines are counted from 0, as editors count them. With no `path`, it is not a file yet."""

    def __init__(self, text: str, path: Path | None, rules: CurrentRules) -> None:
        self.path, self._current_rules = path, rules
        self._name = path.as_posix() if path else "<text>"
        self._paragraphs = [_Paragraph("", 0)]
        self._starts = [0, 0]
        self._columns = COLUMNS
        self._rules = self._rules_now()
        self._statuses = KnownStatuses()
        self.failure = ""
        self.replace_all(text)

    def line(self, number: int) -> str:
        """Without its line end."""
        at = self._paragraph_at(number)
        lines = self._paragraphs[at].text.split("\n")[number - self._starts[at] :]
        return lines[0].removesuffix("\r") if lines else ""

    def replace_all(self, text: str) -> None:
        self._put(0, len(self._paragraphs), text)

    def replace(self, start: Place, end: Place, text: str) -> None:
        # An edit can remove or move the blank line between a sentence and either neighbour.
        first, after = max(self._paragraph_at(start[0]) - 1, 0), self._paragraph_at(end[0]) + 2
        old = "".join(paragraph.text for paragraph in self._paragraphs[first:after])
        offsets = list(accumulate((len(line) + 1 for line in old.split("\n")), initial=0))
        begin, finish = (
            offsets[min(line - self._starts[first], len(offsets) - 1)] + column
            for line, column in (start, end)
        )
        self._put(first, after, old[:begin] + text + old[finish:])

    def notice_outside_changes(self) -> bool:
        """Whether the rules, the settings or the dismissals are new. Their findings are dropped."""
        if (rules := self._rules_now()) is not self._rules:
            self._rules, self._statuses = rules, KnownStatuses()
            self._forget(self._paragraphs)
        elif self._statuses.are_outdated():
            self.forget_findings()
        else:
            return False
        return True

    def forget_findings(self) -> None:
        """Which of several equal sentences a dismissal is for depends on the whole file."""
        self._statuses = KnownStatuses()
        self._forget([paragraph for paragraph in self._paragraphs if paragraph.problems])

    def problems(self) -> Iterator[tuple[ReportedProblem, int]]:
        """Each open problem, and how far it has moved down since it was found.

        Afterwards, `failure` says what kept the rules from running, if anything did.
        """
        self.notice_outside_changes()
        self._check()
        for paragraph, start in zip(self._paragraphs, self._starts, strict=False):
            for problem in paragraph.problems or ():
                if problem.first.counts:
                    yield problem, start - paragraph.line

    def problems_near(self, first: int, last: int) -> list[ReportedProblem]:
        """Those of the sentences on these lines, with today's line numbers."""
        places = range(self._paragraph_at(first), self._paragraph_at(last) + 1)
        near = [(self._paragraphs[at], self._starts[at]) for at in places]
        self._forget([p for p, start in near if p.problems and p.line != start])
        self._check()
        return [problem for p, _ in near for problem in p.problems or () if problem.first.counts]

    def dismiss(self, line: int, ids: list[str], reason: str) -> None:
        """Raises `UserError` if the findings with these ids are no longer on this line."""
        near = self.problems_near(line, line)
        findings = [f for problem in near for f in problem.findings if f.id in ids]
        if not self.path:
            raise UserError("save the file first: a dismissal belongs to a file.")
        if not findings:
            raise UserError("the sentence has changed, so nothing was dismissed.")
        dismissals = Dismissals([self._source()])
        for finding in findings:
            dismissals.add(finding, reason)
        dismissals.save()

    def _rules_now(self) -> Rules:
        return self._current_rules.near(self.path.parent if self.path else Path())

    def _paragraph_at(self, line: int) -> int:
        return min(bisect_right(self._starts, line), len(self._paragraphs)) - 1

    def _put(self, first: int, after: int, text: str) -> None:
        """A paragraph whose text is the same keeps its findings."""
        known = {paragraph.text: paragraph for paragraph in self._paragraphs[first:after]}
        cuts = [0, *(found.end() for found in _PARAGRAPH_END.finditer(text))]
        texts = filter(None, map(text.__getitem__, map(slice, cuts, [*cuts[1:], None])))
        new = [
            known.pop(own) if own in known else _Paragraph(own, own.count("\n")) for own in texts
        ]
        self._paragraphs[first:after] = new
        self._paragraphs = self._paragraphs or [_Paragraph("", 0)]
        self._starts = list(accumulate((p.height for p in self._paragraphs), initial=0))

    def _forget(self, paragraphs: list[_Paragraph]) -> None:
        for paragraph in paragraphs:
            paragraph.problems = None

    def _check(self) -> None:
        self.failure = self._rules.failure
        try:
            self._check_waiting()
        except (UserError, OSError) as error:
            self.failure = str(error)

    def _check_waiting(self) -> None:
        opening = "".join(paragraph.text for paragraph in self._paragraphs[:20])
        if (columns := columns_of(_encoded(opening), self._name)) != self._columns:
            self._columns = columns
            self._forget(self._paragraphs)
        placed = zip(self._paragraphs, self._starts, strict=False)
        if not (waiting := {start: p for p, start in placed if p.problems is None}):
            return
        blocks = (
            text_block(self._name, start + 1, _encoded(paragraph.text), columns)
            for start, paragraph in waiting.items()
        )
        findings = self._statuses.mark(
            list(self._rules.checker.check(blocks, notes=False)), self._source()
        )
        found: dict[int, list[ReportedProblem]] = {start: [] for start in waiting}
        for problem in problems_of(findings):
            found[self._starts[self._paragraph_at(problem.sentence.line - 1)]].append(problem)
        for start, paragraph in waiting.items():
            paragraph.problems, paragraph.line = found[start], start

    def _source(self) -> Source:
        """The whole text is put together only if someone reads it."""
        texts = [paragraph.text for paragraph in self._paragraphs]
        return Source(self._name, lambda: io.BytesIO(b"".join(map(_encoded, texts))))


def changed_lines(sentence: Sentence, fix: Fix) -> dict[int, tuple[str, str]]:
    """Each line that the fix changes, by its number from 1, before and after."""
    after = with_fix(sentence, fix) if can_take(sentence, fix) else sentence
    return Revision(sentence, after.text).changed_lines()


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
