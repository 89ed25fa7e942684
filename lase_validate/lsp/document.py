"""An open file in the protocol's terms: diagnostics, hovers and code actions."""

import re
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from lase_validate.checking.problems import ReportedProblem
from lase_validate.lsp.spans import Span, replacement, wrong_field
from lase_validate.reports.fixes import describe_fix
from lase_validate.reports.phrases import chance
from lase_validate.reports.terminal import printable
from lase_validate.workspace.buffers import Buffer, Place, changed_lines
from lase_validate.workspace.current_rules import CurrentRules

NAME = "lase-validate"
DISMISS = f"{NAME}.dismiss"
_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}
# Selecting a whole file must not open a menu of thousands.
_MOST_PROBLEMS_IN_A_MENU = 10


class Document:
    """`codec` counts columns in the units that were agreed with the editor."""

    def __init__(
        self, item: types.TextDocumentItem, rules: CurrentRules, codec: PositionCodec
    ) -> None:
        self.uri, self.version, self._codec = item.uri, item.version, codec
        path = to_fs_path(item.uri)
        self.buffer = Buffer(item.text, Path(path) if path else None, rules)
        self._columns: dict[int, tuple[ReportedProblem, Span]] = {}

    def apply(self, change: types.TextDocumentContentChangeEvent) -> None:
        if isinstance(change, types.TextDocumentContentChangePartial):
            start, end = self._place(change.range.start), self._place(change.range.end)
            self.buffer.replace(start, end, change.text)
        else:
            self.buffer.replace_all(change.text)

    def diagnostics(self) -> list[types.Diagnostic]:
        problems = list(self.buffer.problems())
        found = [self._diagnostic(problem, moved) for problem, moved in problems]
        self._columns = {id(problem): self._columns[id(problem)] for problem, _ in problems}
        return [self._failure(), *found] if self.buffer.failure else found

    def hover(self, position: types.Position) -> types.Hover | None:
        """Anywhere on the word's line: a short field is hard to hit."""
        if not (problems := self._problems_on(position.line, position.line)):
            return None
        text = "\n\n".join("\n".join(map(printable, _explained(problem))) for problem in problems)
        return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, text))

    def actions(self, within: types.Range) -> list[types.CodeAction]:
        problems = self._problems_on(within.start.line, within.end.line)
        return [
            action
            for problem in problems[:_MOST_PROBLEMS_IN_A_MENU]
            for action in self._fixes(problem) + self._dismissal(problem)
        ]

    def _problems_on(self, first: int, last: int) -> list[ReportedProblem]:
        return [p for p in self.buffer.problems_near(first, last) if first <= p.line - 1 <= last]

    def _diagnostic(self, problem: ReportedProblem, moved: int = 0) -> types.Diagnostic:
        line = problem.line - 1 + moved
        if id(problem) not in self._columns:
            text = self.buffer.line(line)
            self._columns[id(problem)] = problem, self._in_units(text, wrong_field(problem, text))
        return types.Diagnostic(
            _range(line, self._columns[id(problem)][1]),
            message=printable(problem.first.message),
            severity=_SEVERITIES[problem.level],
            code=problem.first.rule,
            source=NAME,
        )

    def _failure(self) -> types.Diagnostic:
        """It stands on the line that it names, if that is in this file, and else on the first."""
        failure, path = self.buffer.failure, self.buffer.path
        named = path and re.match(rf"{re.escape(path.as_posix())}:(\d+):", failure)
        line = int(named[1]) - 1 if named else 0
        text = self.buffer.line(line)
        return types.Diagnostic(
            _range(line, self._in_units(text, Span(0, len(text)))),
            message=f"This file is not fully checked: {failure}",
            severity=types.DiagnosticSeverity.Error,
            source=NAME,
        )

    def _fixes(self, problem: ReportedProblem) -> list[types.CodeAction]:
        actions: list[types.CodeAction] = []
        for fix in problem.fixes:
            changes = changed_lines(problem.sentence, fix).items()
            if edits := [self._edit(line - 1, *texts) for line, texts in changes]:
                title = printable(describe_fix(fix, problem.sentence))
                action = self._action(title[0].upper() + title[1:], problem)
                action.edit = types.WorkspaceEdit(changes={self.uri: edits})
                action.is_preferred = fix.sure and not actions
                actions.append(action)
        return actions

    def _dismissal(self, problem: ReportedProblem) -> list[types.CodeAction]:
        if problem.first.kind == "format" or not self.buffer.path:
            return []
        form = problem.sentence.word_at(problem.line).form if problem.words else "this sentence"
        action = self._action(printable(f"Dismiss: the annotation of '{form}' is right"), problem)
        arguments = [self.uri, problem.line - 1, [finding.id for finding in problem.findings]]
        action.command = types.Command(action.title, DISMISS, arguments=arguments)
        return [action]

    def _action(self, title: str, problem: ReportedProblem) -> types.CodeAction:
        return types.CodeAction(title, types.CodeActionKind.QuickFix, [self._diagnostic(problem)])

    def _edit(self, line: int, old: str, new: str) -> types.TextEdit:
        text = self.buffer.line(line)
        span, put = replacement(text, old, new)
        return types.TextEdit(_range(line, self._in_units(text, span)), put)

    def _in_units(self, line: str, span: Span) -> Span:
        return Span(*(self._codec.client_num_units(line[:column]) for column in span))

    def _place(self, position: types.Position) -> Place:
        """A column past the end of its line means the end."""
        line = self.buffer.line(position.line)
        within = types.Position(0, min(position.character, self._codec.client_num_units(line)))
        return position.line, self._codec.position_from_client_units([line], within).character


def _range(line: int, span: Span) -> types.Range:
    return types.Range(types.Position(line, span.start), types.Position(line, span.end))


def _explained(problem: ReportedProblem) -> list[str]:
    lines = [f"{f.level} [{f.rule}] {f.message}" for f in problem.findings]
    lines += dict.fromkeys(f"Why: {f.reason}" for f in problem.findings if f.reason)
    if problem.confidence is not None:
        lines.append(f"The chance that this is an error is {chance(problem.confidence)}.")
    return lines + [f"Fix: {describe_fix(fix, problem.sentence)}" for fix in problem.fixes]
