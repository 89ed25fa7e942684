"""`review` in a terminal: one question for each problem, in the order of the files."""

import re
import sys
from collections import defaultdict
from collections.abc import Hashable, Iterator
from contextlib import suppress
from io import TextIOWrapper

from grewrules import Sentence, UserError
from grewrules.files import COLUMNS
from lase_validate.checking.problems import ReportedProblem
from lase_validate.cli.status import remark
from lase_validate.reports.decisions import describe_decision, outcome_line
from lase_validate.reports.groups import fix_like, group_keys
from lase_validate.reports.phrases import chance
from lase_validate.reports.terminal import paint_for, printable
from lase_validate.reports.terminal_tree import tree_lines
from lase_validate.reports.text import problem_lines, repeat_lines
from lase_validate.workspace.cells import Cell
from lase_validate.workspace.reviewing import Outcome, Review

_WORDS = {word: word[0] for word in ("dismiss", "edit", "skip", "back", "undo", "quit")}
_TYPED_CELL = re.compile(r'(?P<name>[^\s=]+)=(?:"(?P<quoted>[^"]*)"|(?P<value>\S*))|\S+')


class Questions:
    """Quitting is the same as the end of input: both raise `EOFError`."""

    def __init__(self, review: Review) -> None:
        self._review, self._open = review, review.open
        self._paint = paint_for(sys.stdout)
        # Each skip, with the sentence at which it was typed.
        self._skips: list[tuple[Sentence, set[Hashable]]] = []
        self._skipped: set[Hashable] = set()
        self._place = 0
        self._list_sentences()

    def ask_all(self) -> None:
        if isinstance(sys.stdin, TextIOWrapper):
            sys.stdin.reconfigure(encoding="utf-8", errors="replace")
        try:
            with suppress(EOFError):
                while self._place < len(self._sentences):
                    if waiting := self._waiting(self._sentences[self._place]):
                        self._ask(next(iter(waiting)))
                    else:
                        self._place += 1
        finally:
            print(f"\n{outcome_line(self._review, len(self._skipped))}")

    def _list_sentences(self) -> None:
        self._sentences = [s for s in self._open.sentences() if self._problems_in(s)]
        self._alike: dict[Hashable, dict[Sentence, None]] = defaultdict(dict)
        for sentence in self._sentences:
            for problem in self._problems_in(sentence).values():
                self._alike[group_keys(problem).word][sentence] = None

    def _problems_in(self, sentence: Sentence) -> dict[str, ReportedProblem]:
        return self._open.problems_in(self._open.key_of(sentence))

    def _waiting(self, sentence: Sentence) -> dict[str, ReportedProblem]:
        problems = self._problems_in(sentence).items()
        return {key: problem for key, problem in problems if _name(problem) not in self._skipped}

    def _others_like(self, key: str) -> dict[str, ReportedProblem]:
        word = group_keys(self._open.problem(key)).word
        return {
            other_key: other
            for sentence in self._alike[word]
            for other_key, other in self._waiting(sentence).items()
            if other_key != key and group_keys(other).word == word
        }

    def _ask(self, key: str) -> None:
        """Until an answer has been carried out, or the problem is no longer as it was shown."""
        problem = self._open.problem(key)
        if self._review.takes_back(problem):
            message = printable(problem.first.message)
            print(f"\nLeft open, as its fix would take back one of yours: {message}")
            self._skipped.add(_name(problem))
            return
        others = self._others_like(key)
        self._show(problem, list(others.values()))
        while True:
            answer = input(_prompt(problem, len(others))).strip().lower()
            answer = _WORDS.get(answer, answer)
            if answer == "q":
                raise EOFError
            try:
                if self._carry_out(answer, key, list(others)):
                    return
                print("Type one of the letters or numbers in brackets, then Enter.")
            except UserError as error:
                remark(f"Not done: {printable(str(error))}")
                if key not in self._open.problems:
                    return

    def _show(self, problem: ReportedProblem, others: list[ReportedProblem]) -> None:
        heading = f"Sentence {self._place + 1:,} of {len(self._sentences):,}: "
        heading += ", ".join(dict.fromkeys(finding.kind for finding in problem.findings))
        if problem.confidence is not None:
            heading += f", {chance(problem.confidence)} sure"
        lines = ["", self._paint("faint", heading)]
        if problem.first.kind != "format":
            lines += tree_lines(problem.sentence, problem.words, problem.first.feature, self._paint)
        lines += ["", *problem_lines(problem, self._paint)]
        print("\n".join([*lines, *(repeat_lines(others, self._paint, False) if others else ())]))

    def _carry_out(self, answer: str, key: str, others: list[str]) -> bool:
        """Says whether it was an answer at all."""
        if answer in ("b", "u"):
            (self._back if answer == "b" else self._undo)(key)
            return True
        keys, problem = [key], self._open.problem(key)
        if "a" in answer and (answer := answer.replace("a", "", 1).strip()) != "e":
            keys += others
            answer = answer or "?"
        can_change = problem.first.kind != "format"
        if answer in ("", "s"):
            self._skip(self._current(keys))
        elif answer == "d" and can_change:
            need = "required" if problem.level == "error" else "optional"
            reason = input(f"Why is it right? ({need}) ")
            self._tell(self._review.dismiss(self._current(keys), reason))
        elif answer == "e" and can_change:
            typed = input("Change what? (such as: 4 Gender=Fem, or 4 HEAD=2 DEPREL=obj) ")
            cells = list(_cells(typed, problem))
            self._tell(self._review.edit(self._current([key])[0].sentence, cells))
        elif answer in map(str, range(1, max(len(problem.fixes), 1) + 1)):
            self._fix(self._current(keys), int(answer))
        else:
            return False
        return True

    def _current(self, keys: list[str]) -> list[ReportedProblem]:
        """The problems as the files now have them. The first must still be there."""
        self._refresh(keys[0])
        rest = (self._open.problems[key] for key in keys[1:] if key in self._open.problems)
        return [self._open.problem(keys[0]), *rest]

    def _refresh(self, key: str) -> None:
        asked = self._sentences[self._place]
        if self._open.refresh():
            for fault in self._open.faults.values():
                remark(printable(fault))
            self._list_sentences()
            self._go_to(self._open.sentence(key) if key in self._open.problems else asked)

    def _fix(self, problems: list[ReportedProblem], rank: int) -> None:
        """What cannot be fixed is skipped, so that the same answer always leads on."""
        first = problems[0]
        try:
            if not first.fixes:
                raise UserError("there is no fix for this one.")
            fix = first.fixes[rank - 1]
            alike = ((other, fix_like(fix, first.sentence, other)) for other in problems[1:])
            self._tell(self._review.fix([(first, fix), *((p, own) for p, own in alike if own)]))
        except UserError as error:
            remark(f"Not done, and left open: {printable(str(error))}")
            self._skip(problems)

    def _skip(self, problems: list[ReportedProblem]) -> None:
        self._skips.append((problems[0].sentence, set(map(_name, problems))))
        self._skipped |= self._skips[-1][1]

    def _back(self, _: str) -> None:
        if not self._skips:
            raise UserError("nothing has been skipped. To take back an answer, type u.")
        sentence, names = self._skips.pop()
        self._skipped -= names
        self._go_to(sentence)

    def _undo(self, key: str) -> None:
        self._refresh(key)
        outcome = self._review.undo()
        decision = outcome.decision
        self._tell(outcome, "Undone: ")
        self._list_sentences()
        self._go_to(decision.steps[0].before if decision.steps else decision.dismissed[0].sentence)

    def _go_to(self, sentence: Sentence) -> None:
        """Or to the next one that has problems."""
        files = {file: rank for rank, file in enumerate(self._open.editor.sources)}
        place = files.get(sentence.file, 0), sentence.line
        self._place = sum((files[s.file], s.last_line) < place for s in self._sentences)

    def _tell(self, outcome: Outcome, opening: str = "") -> None:
        print(printable(f"{opening}{describe_decision(outcome.decision)}."))
        for text in outcome.remarks:
            remark(printable(text))


def _prompt(problem: ReportedProblem, others: int) -> str:
    ranks = "/".join(map(str, range(1, len(problem.fixes) + 1)))
    choices = [f"fix [{ranks}]"] * bool(ranks)
    choices += ["[d]ismiss", "[e]dit"] * (problem.first.kind != "format")
    question = f"{', '.join(choices)}{', ' * bool(choices)}[s]kip, [b]ack, [u]ndo, [q]uit? "
    if not others:
        return question
    examples = "1a, da or sa" if ranks else "da or sa"
    return f"For the same answer in all {others + 1:,} places, add [a]: {examples}.\n{question}"


def _cells(typed: str, problem: ReportedProblem) -> Iterator[Cell]:
    """A number names the word that the changes after it are for. Until then, it is the suspect."""
    word = problem.words[0].id if problem.words else "1"
    for part in _TYPED_CELL.finditer(typed):
        name, value = part["name"], part["quoted"] or part["value"] or ""
        if not name and part[0][0].isdigit():
            word = part[0]
        elif not name:
            raise UserError(f"write '{part[0]}' like Gender=Fem, LEMMA=mesa or MISC.Gloss=table.")
        elif name.upper() in COLUMNS and name != name.capitalize():
            yield Cell(word, name.upper(), value)
        elif name.startswith("MISC."):
            yield Cell(word, "MISC", value, name.removeprefix("MISC."))
        else:
            yield Cell(word, "FEATS", value, name)


def _name(problem: ReportedProblem) -> Hashable:
    """The same after a fix elsewhere in the sentence."""
    return problem.first.file, problem.sentence.line, problem.first.id
