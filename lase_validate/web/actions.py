"""What the page can ask for. Each action is one call to the review."""

from typing import Any, TypeAlias, TypeVar

from grewrules import UserError
from lase_validate.checking.problems import ReportedProblem
from lase_validate.reports.decisions import describe_decision
from lase_validate.reports.groups import fix_like
from lase_validate.reports.pages.names import treebank_name
from lase_validate.reports.pages.sentences import SentenceTable
from lase_validate.web.listing import Listing
from lase_validate.web.views import decision_view, problem_view, rule_view, sentence_view
from lase_validate.wording import counted, listed
from lase_validate.workspace.cells import EDITABLE, Cell
from lase_validate.workspace.completion import Completion
from lase_validate.workspace.open_problems import StaleError
from lase_validate.workspace.reviewing import Outcome, Review
from lase_validate.workspace.verdicts import doubted

T = TypeVar("T")
Answer: TypeAlias = dict[str, Any]

_LOOKING = ("details", "preview", "complete", "rules", "history")
_DECIDING = ("fix", "edit", "dismiss", "level", "verdict", "learn", "undo")
ACTIONS = ("state", *_LOOKING, *_DECIDING)
_DECISIONS_SHOWN = 30


class RequestError(Exception):
    """The page would never have sent this."""


class Request:
    """A JSON object, whose fields are taken by type."""

    def __init__(self, body: object) -> None:
        if not isinstance(body, dict):
            raise RequestError("Send a JSON object.")
        self._body = body

    def get(self, name: str, kind: type[T], default: T | None = None) -> T:
        value = self._body.get(name, default)
        if not isinstance(value, kind):
            raise RequestError(f"'{name}' must be a {kind.__name__}.")
        return value

    def texts(self, name: str) -> list[str]:
        return [Request({name: item}).get(name, str) for item in self.get(name, list)]

    def cells(self) -> list[Cell]:
        return [
            Cell(*(cell.get(name, str, "") for name in Cell._fields))
            for cell in map(Request, self.get("cells", list, []))
        ]


class Actions:
    def __init__(self, review: Review) -> None:
        self._review, self._open = review, review.open
        self._listing, self._completion = Listing(review), Completion(self._open.workspace.sources)
        self.title = treebank_name(self._open.editor.sources)

    def answer(self, action: str, asked: Request) -> Answer:
        """A refusal is an `error` for the user to read. A decision also brings the new state."""
        answer: Answer = {}
        version = asked.get("version", int, 0)
        try:
            if action not in _LOOKING:
                self._open.refresh()
            if action != "state":
                answer = getattr(self, f"_{action}")(asked)
        except UserError as error:
            answer = {"error": str(error)}
        except OSError as error:
            answer = {"error": f"{error.filename}: {error.strerror}."}
        return answer if action in _LOOKING else answer | {"state": self._state(version)}

    def _state(self, version: int) -> Answer:
        decisions = self._review.decisions
        return self._listing.since(version) | {
            "settled": sum(decision.settled for decision in decisions),
            "decisions": len(decisions),
            "last": decisions[-1].number if decisions else None,
            "awaitsLearning": self._review.awaits_learning,
            "canLearn": self._review.can_learn,
            "faults": list(self._open.faults.values()),
        }

    def _details(self, asked: Request) -> Answer:
        table, held = SentenceTable(), self._open.problems
        problems = {key: held[key] for key in asked.texts("keys") if key in held}
        excused = doubted(self._open.workspace, problems)
        views = {
            key: problem_view(problem, self._open, table) | {"doubted": key in excused}
            for key, problem in problems.items()
        }
        return {"problems": views, "table": table.to_json()}

    def _preview(self, asked: Request) -> Answer:
        sentence = self._open.sentence(asked.get("key", str))
        return sentence_view(self._review.preview(sentence, asked.cells()), self._open)

    def _complete(self, asked: Request) -> Answer:
        if (column := asked.get("column", str)) not in EDITABLE:
            raise RequestError("There is no such column.")
        typed, upos = asked.get("typed", str), asked.get("upos", str, "")
        return {"values": self._completion.offers(column, typed, upos)}

    def _rules(self, asked: Request) -> Answer:
        names = filter(self._open.workspace.rules.__contains__, asked.texts("names"))
        return {"rules": [rule_view(name, self._open) for name in names]}

    def _history(self, asked: Request) -> Answer:
        before = asked.get("before", int, 0)
        earlier = [d for d in reversed(self._review.decisions) if not before or d.number < before]
        views = list(map(decision_view, earlier[:_DECISIONS_SHOWN]))
        return {"decisions": views, "more": len(earlier) > len(views)}

    def _fix(self, asked: Request) -> Answer:
        """Each problem's first fix or, given a `model`, the one like its fix of that `rank`."""
        problems, remarks = self._chosen(asked)
        if key := asked.get("model", str, ""):
            model, rank = self._open.problem(key), asked.get("rank", int)
            if not 0 <= rank < len(model.fixes):
                raise UserError("there is no such fix.")
            fix = model.fixes[rank]
            fixes = [fix if p is model else fix_like(fix, model.sentence, p) for p in problems]
        else:
            fixes = [next(iter(problem.fixes), None) for problem in problems]
        if lacking := fixes.count(None):
            remarks.append(f"There is no such fix for {counted(lacking, 'place')}.")
        choices = [(problem, own) for problem, own in zip(problems, fixes, strict=True) if own]
        return self._told(self._review.fix(choices), remarks)

    def _edit(self, asked: Request) -> Answer:
        sentence = self._open.sentence(asked.get("key", str))
        return self._told(self._review.edit(sentence, asked.cells()))

    def _dismiss(self, asked: Request) -> Answer:
        problems, remarks = self._chosen(asked)
        return self._told(self._review.dismiss(problems, asked.get("reason", str, "")), remarks)

    def _level(self, asked: Request) -> Answer:
        rule, level = asked.get("rule", str), asked.get("level", str) or None
        return self._told(self._review.set_level(rule, level))

    def _verdict(self, asked: Request) -> Answer:
        rule, clauses = asked.get("rule", str), asked.get("clauses", str)
        return self._told(self._review.give_verdict(rule, clauses, asked.get("accepted", bool)))

    def _learn(self, _: Request) -> Answer:
        return {"done": f"Learned {listed(self._review.learn_again())} again", "remarks": []}

    def _undo(self, asked: Request) -> Answer:
        decision, remarks = self._review.undo(asked.get("number", int))
        return {"done": f"Undone: {describe_decision(decision)}", "remarks": remarks}

    def _chosen(self, asked: Request) -> tuple[list[ReportedProblem], list[str]]:
        keys = dict.fromkeys(asked.texts("keys"))
        problems = [self._open.problems[key] for key in keys if key in self._open.problems]
        if not problems:
            raise StaleError
        stale = len(keys) - len(problems)
        return problems, [f"Left out {counted(stale, 'place')} that had changed."] * bool(stale)

    def _told(self, outcome: Outcome, remarks: list[str] | None = None) -> Answer:
        """Of a single sentence, it also tells what the new check found."""
        decision, checked = outcome.decision, None
        if len(decision.steps) == 1:
            checked = list(self._open.problems_in(self._open.key_of(decision.steps[0].after)))
        return {
            "done": describe_decision(decision),
            "number": decision.number,
            "remarks": [*(remarks or ()), *outcome.remarks],
            "checked": checked,
        }
