"""The outline of every open problem, which a page loads once and then keeps up to date."""

from typing import Any, NamedTuple

from lase_validate.checking.identity import forms_of
from lase_validate.checking.problems import ReportedProblem
from lase_validate.reports.groups import Grouping, GroupKeys, changes_of, group_keys
from lase_validate.reports.pages.problem_data import outline
from lase_validate.workspace.reviewing import Review


class _Listed(NamedTuple):
    version: int
    problem: ReportedProblem
    outline: dict[str, Any]


class Listing:
    """Each change has a version, so any number of tabs can ask for what they have missed."""

    def __init__(self, review: Review) -> None:
        self._review, self._version = review, 1
        problems = review.open.problems
        all_keys = list(map(group_keys, problems.values()))
        self._grouping = Grouping(all_keys)
        self._gone: dict[str, int] = {}
        self._listed = {
            key: self._list(key, problem, keys)
            for (key, problem), keys in zip(problems.items(), all_keys, strict=True)
        }

    def since(self, version: int) -> dict[str, Any]:
        self._follow()
        return {
            "version": self._version,
            "new": [listed.outline for listed in self._listed.values() if listed.version > version],
            "gone": [key for key, when in self._gone.items() if when > version > 0],
        }

    def _follow(self) -> None:
        problems, listed = self._review.open.problems, self._listed
        new = [k for k, p in problems.items() if k not in listed or listed[k].problem is not p]
        gone = listed.keys() - problems.keys()
        self._version += bool(new or gone)
        for key in gone:
            self._gone[key] = self._version
            del listed[key]
        for key in new:
            self._gone.pop(key, None)
            listed[key] = self._list(key, problems[key], group_keys(problems[key]))

    def _list(self, key: str, problem: ReportedProblem, keys: GroupKeys) -> _Listed:
        sentence, fixes = problem.sentence, problem.fixes
        # In a group, it could undo a decision unseen.
        if takes_back := self._review.takes_back(problem):
            keys = GroupKeys(key, key)
        changes = changes_of(fixes[0], sentence) if fixes else []
        shown = outline(problem, self._grouping.number(keys)) | {
            "key": key,
            "text": sentence.meta("text") or " ".join(forms_of(sentence)),
            "upos": problem.words[0].upos if problem.words else "",
            "field": changes[0].field if changes else "",
            "change": ", ".join(dict.fromkeys(map(str, changes))),
            "mistake": ", ".join(dict.fromkeys(change.in_general for change in changes)),
            "takesBack": takes_back,
        }
        return _Listed(self._version, problem, shown)
