"""A review: decisions that are saved at once, and can be undone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import NamedTuple, TypeAlias

from grewrules import Sentence, UserError
from lase_validate.checking.edits import can_take, edits_of, with_fix
from lase_validate.checking.findings import Finding, Fix
from lase_validate.checking.problems import ReportedProblem
from lase_validate.checking.rechecking import Flagged
from lase_validate.editing.rewriting import Revision
from lase_validate.wording import counted
from lase_validate.workspace.cells import Cell, fix_of
from lase_validate.workspace.core import Workspace
from lase_validate.workspace.open_problems import OpenProblems
from lase_validate.workspace.rule_settings import Rewrite, set_level
from lase_validate.workspace.verdicts import give_verdict

# A file, a line, and a column or feature.
_Site: TypeAlias = tuple[str, int, str]


class Step(NamedTuple):
    """A sentence before and after a decision, and the fixes that were made in it."""

    before: Sentence
    after: Sentence
    fixes: tuple[Fix, ...]

    def changed_lines(self) -> dict[int, tuple[str, str]]:
        return Revision(self.before, self.after.text).changed_lines()


class Decision(NamedTuple):
    """`verb` is `fixed`, `edited`, `dismissed`, `set` or `judged`. `settled` counts problems."""

    number: int
    verb: str
    settled: int = 0
    steps: tuple[Step, ...] = ()
    dismissed: tuple[ReportedProblem, ...] = ()
    reason: str = ""
    rewrite: Rewrite | None = None


class Outcome(NamedTuple):
    """What was done or undone, and why any part of it was not."""

    decision: Decision
    remarks: Sequence[str] = ()


class Review:
    """Call `open.refresh()` before a decision, and take what it is about from `open` after that.

    A decision of which nothing can be carried out raises `UserError`.
    """

    def __init__(self, workspace: Workspace, since: str | Sequence[str] = ()) -> None:
        self.open = OpenProblems(workspace, since)
        self.decisions: list[Decision] = []
        self.could_not_save = False
        self._numbers = count(1)
        self._learned_with: set[int] = set()
        self._decided: Counter[_Site] = Counter()

    def takes_back(self, problem: ReportedProblem) -> bool:
        """Whether its first fix would change again what this review has set."""
        sites = ((problem.first.file, fix.line, fix.field) for fix in problem.fixes[:1])
        return bool(self._decided) and any(site in self._decided for site in sites)

    def fix(self, choices: Iterable[tuple[ReportedProblem, Fix]]) -> Outcome:
        return self._revise("fixed", [(problem.sentence, fix) for problem, fix in choices])

    def edit(self, sentence: Sentence, cells: Iterable[Cell]) -> Outcome:
        if not (fix := fix_of(sentence, cells)):
            raise UserError("this changes nothing.")
        return self._revise("edited", [(sentence, fix)])

    def preview(self, sentence: Sentence, cells: Iterable[Cell]) -> Flagged:
        """The sentence as `edit` would leave it. Nothing is saved."""
        fix = fix_of(sentence, cells)
        return self.open.checked([with_fix(sentence, fix) if fix else sentence])[0]

    def dismiss(self, problems: Sequence[ReportedProblem], reason: str) -> Outcome:
        if any(problem.first.kind == "format" for problem in problems):
            raise UserError("a sentence that cannot be read cannot be dismissed.")
        if not reason.strip() and any(problem.level == "error" for problem in problems):
            raise UserError("dismissing an error needs a reason.")
        with self._saving():
            for finding in _findings(problems):
                self.open.dismissals.add(finding, reason)
            self.open.dismissals.save()
        self.open.mark_again(problem.sentence for problem in problems)
        decision = self._new("dismissed", len(problems))
        return self._record(decision._replace(dismissed=tuple(problems), reason=reason.strip()))

    def set_level(self, rule: str, level: str | None) -> Outcome:
        before = len(self.open.problems)
        rewrite = set_level(self.open.workspace, rule, level)
        self.open.refresh()
        settled = max(0, before - len(self.open.problems))
        return self._record(self._new("set", settled)._replace(rewrite=rewrite))

    def give_verdict(self, rule: str, clauses: str, accepted: bool) -> Outcome:
        rewrite = give_verdict(self.open.workspace, rule, clauses, accepted)
        return self._record(self._new("judged", 0)._replace(rewrite=rewrite))

    @property
    def awaits_learning(self) -> bool:
        """Whether a verdict has been given, or undone, since the rules were learned."""
        return self._verdicts() != self._learned_with

    @property
    def can_learn(self) -> bool:
        """Only a project says which files its rules are learned from."""
        workspace = self.open.workspace
        return bool(workspace.project.file) and not workspace.named_rules

    def learn_again(self) -> list[str]:
        """From the whole project, whichever files are under review. Gives the rulesets' names."""
        if not self.can_learn:
            raise UserError("only a project's own rules can be learned again from here.")
        from lase_validate.workspace.learning import learn_again

        workspace = self.open.workspace
        learned = learn_again(Workspace(project=workspace.project.root, remark=workspace.remark))
        for text in (text for each in learned for text in each.remarks):
            workspace.remark(text)
        self._learned_with = self._verdicts()
        self.open.refresh()
        return [each.path.as_posix() for each in learned]

    def _verdicts(self) -> set[int]:
        return {decision.number for decision in self.decisions if decision.verb == "judged"}

    def undo(self, number: int | None = None) -> Outcome:
        """The last decision, or this one. What someone else has changed since is left as it is."""
        chosen = [d for d in self.decisions if number in (None, d.number)]
        if not chosen:
            raise UserError("there is nothing to undo.")
        decision = chosen[-1]
        later = (other for other in self.decisions if other.number > decision.number)
        if not _subjects(decision).isdisjoint(s for other in later for s in _subjects(other)):
            raise UserError("a later decision changed the same thing. Undo that one first.")
        with self._saving():
            remarks = list(self._put_back(decision.steps))
            self._withdraw(decision.dismissed)
            if decision.rewrite:
                remarks += decision.rewrite.take_back()
                self.open.refresh()
        self.decisions.remove(decision)
        self._decided -= Counter(_sites(decision))
        return Outcome(decision, remarks)

    def _revise(self, verb: str, choices: Sequence[tuple[Sentence, Fix]]) -> Outcome:
        remarks: list[str] = []
        steps = list(_steps(choices, remarks))
        by_file: dict[str, list[tuple[Step, Flagged]]] = defaultdict(list)
        for step, result in zip(steps, self.open.checked([s.after for s in steps]), strict=True):
            if result.fault:
                remarks.append(f"{_place(step.before)}: this would not be a tree: {result.fault}.")
            else:
                by_file[step.before.file].append((step, result))
        made: list[Step] = []
        open_before = len(self.open.problems)
        for same in by_file.values():
            try:
                with self._saving():
                    self._save([(step.before, result) for step, result in same])
                made += [step for step, _ in same]
            except UserError as error:
                remarks.append(str(error))
        if not made:
            raise UserError(remarks[0] if remarks else "there is no fix to make.")
        fixed = sum(len(step.fixes) for step in made)
        settled = fixed if verb == "fixed" else max(0, open_before - len(self.open.problems))
        return self._record(self._new(verb, settled)._replace(steps=tuple(made)), remarks)

    def _save(self, changes: Sequence[tuple[Sentence, Flagged]]) -> None:
        """All are in one file."""
        revisions = [Revision(before, result.sentence.text) for before, result in changes]
        self.open.editor.save(revisions[0].sentence.file, revisions)
        for _, result in changes:
            self.open.hold(result)

    def _put_back(self, steps: Sequence[Step]) -> Iterator[str]:
        by_file: dict[str, list[tuple[Sentence, Sentence]]] = defaultdict(list)
        present = self.open.found_again([step.after for step in steps])
        for step, now in zip(steps, present, strict=True):
            if now:
                earlier = Sentence(now.file, now.line, step.before.text, now.columns)
                by_file[now.file].append((now, earlier))
        for pairs in by_file.values():
            results = self.open.checked([earlier for _, earlier in pairs])
            self._save([(now, result) for (now, _), result in zip(pairs, results, strict=True)])
        if changed := present.count(None):
            were = "was left as it is" if changed == 1 else "were left as they are"
            yield f"{counted(changed, 'sentence')} had been changed elsewhere since, and {were}."

    def _withdraw(self, problems: Sequence[ReportedProblem]) -> None:
        present = self.open.found_again([problem.sentence for problem in problems])
        for problem, now in zip(problems, present, strict=True):
            for finding in problem.findings:
                self.open.dismissals.withdraw(finding._replace(sentence=now or finding.sentence))
        self.open.dismissals.save()
        self.open.mark_again(filter(None, present) if all(present) else self.open.sentences())

    def _new(self, verb: str, settled: int) -> Decision:
        return Decision(next(self._numbers), verb, settled)

    def _record(self, decision: Decision, remarks: Sequence[str] = ()) -> Outcome:
        self.decisions.append(decision)
        self._decided.update(_sites(decision))
        return Outcome(decision, remarks)

    @contextmanager
    def _saving(self) -> Iterator[None]:
        try:
            yield
        except UserError:
            self.could_not_save = True
            raise


def _steps(choices: Iterable[tuple[Sentence, Fix]], remarks: list[str]) -> Iterator[Step]:
    """One for each sentence. Of two fixes that give one field different values, the first wins."""
    by_sentence: dict[tuple[str, int], list[tuple[Sentence, Fix]]] = defaultdict(list)
    for sentence, fix in choices:
        by_sentence[sentence.file, sentence.line].append((sentence, fix))
    for same in by_sentence.values():
        before = after = same[0][0]
        values: dict[tuple[int, str], str | None] = {}
        made = []
        for _, fix in same:
            own = {(edit.line, edit.field): edit.value for edit in edits_of(fix)}
            if not can_take(before, fix):
                remarks.append(f"{before.file} lacks the column that this fix is for.")
            elif any(values.get(site, value) != value for site, value in own.items()):
                remarks.append(f"{_place(before)}: two fixes disagree, so one was left out.")
            else:
                after = with_fix(after, fix)
                values |= own
                made.append(fix)
        if after.text != before.text:
            yield Step(before, after, tuple(made))


def _sites(decision: Decision) -> Iterator[_Site]:
    for step in decision.steps:
        yield from ((step.before.file, e.line, e.field) for f in step.fixes for e in edits_of(f))


def _subjects(decision: Decision) -> set[object]:
    files = [decision.rewrite.path] if decision.rewrite else []
    sentences = (sentence for step in decision.steps for sentence in (step.before, step.after))
    return {*files, *((s.file, s.sent_id or s.line) for s in sentences)}


def _findings(problems: Iterable[ReportedProblem]) -> Iterator[Finding]:
    return (finding for problem in problems for finding in problem.findings)


def _place(sentence: Sentence) -> str:
    return f"{sentence.file}:{sentence.line}"
