"""Problems that share a cause and a fix, gathered in groups that are read or settled as one."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from grewrules import Sentence, Word
from grewrules.files import COLUMNS
from grewrules.names import items_of
from lase_validate.checking.findings import Fix
from lase_validate.checking.problems import ReportedProblem

SMALLEST_GROUP = 3
# Groups form among this many problems at a time, which bounds a report's memory.
GROUPED_AT_ONCE = 10_000
# Different words seldom share a value in these, though they share the mistake.
_OWN_VALUES = ("LEMMA", "XPOS", "HEAD")


class Change(NamedTuple):
    """What an edit does to a word. A head is given by its form."""

    word: Word
    field: str
    old: str | None
    new: str | None

    def __str__(self) -> str:
        """`Gender Masc → Fem`, `add Gender=Fem` or `remove Gender=Fem`."""
        if self.old and self.new:
            return f"{self.field} {self.old} → {self.new}"
        return f"add {self.field}={self.new}" if self.new else f"remove {self.field}={self.old}"

    @property
    def in_general(self) -> str:
        """What it shares with the same mistake on another word."""
        return f"another {self.field}" if self.field in _OWN_VALUES else str(self)


class GroupKeys(NamedTuple):
    """What a problem shares with its repetitions, and with the same mistake on other words."""

    word: Hashable
    mistake: Hashable


def changes_of(fix: Fix, sentence: Sentence) -> list[Change]:
    """Its edits, but for those that only keep XPOS in step with the others."""
    edits = [fix, *(edit for edit in fix.also if edit.field != "XPOS")]
    return [_change(edit, sentence) for edit in edits]


def _change(edit: Fix, sentence: Sentence) -> Change:
    word = sentence.word_at(edit.line)
    if edit.field == "HEAD":
        return Change(word, "HEAD", _form(word.head, sentence), _form(str(edit.value), sentence))
    if edit.field in COLUMNS:
        old = word[COLUMNS.index(edit.field)]
        return Change(word, edit.field, None if old == "_" else str(old), edit.value)
    items = items_of(word.misc if edit.column == "MISC" else word.feats)
    return Change(word, edit.field, items.get(edit.field), edit.value)


def _form(head: str, sentence: Sentence) -> str | None:
    if not head.isdecimal():
        return None
    return sentence.words[int(head) - 1].form if int(head) else "root"


def group_keys(problem: ReportedProblem) -> GroupKeys:
    found, fixes = problem.first, problem.fixes
    if found.kind == "format":
        place = found.file, found.line
        return GroupKeys(place, place)
    standing = problem.level, found.status
    words = [problem.suspect] if problem.suspect and fixes else problem.words
    forms = tuple((word.form.casefold(), word.upos) for word in words)
    if not fixes:
        rules = frozenset(finding.rule for finding in problem.findings)
        return GroupKeys((standing, rules, forms, found.values), (standing, rules))
    changes = changes_of(fixes[0], problem.sentence)
    exact = frozenset((change.word.form.casefold(), *change[1:]) for change in changes)
    return GroupKeys((standing, forms, exact), (standing, _mistake(changes)))


def _mistake(changes: list[Change]) -> Hashable:
    return changes[0].word.upos, frozenset(change.in_general for change in changes)


def fix_like(fix: Fix, sentence: Sentence, other: ReportedProblem) -> Fix | None:
    """The other problem's best fix among those that do what this one does."""
    wanted = _mistake(changes_of(fix, sentence))
    alike = (own for own in other.fixes if _mistake(changes_of(own, other.sentence)) == wanted)
    return next(alike, None)


class Grouping:
    """The groups of a review, which also take in the problems that turn up later.

    A word that is often wrong in one way is a group. Other problems are grouped by their mistake.
    """

    def __init__(self, problems: Iterable[GroupKeys]) -> None:
        self._repeats = Counter(keys.word for keys in problems)
        self._numbers: dict[Hashable, int] = {}

    def number(self, keys: GroupKeys) -> int:
        is_frequent = self._repeats[keys.word] >= SMALLEST_GROUP
        key = keys.word if is_frequent else keys.mistake
        return self._numbers.setdefault(key, len(self._numbers))


def groups_of(problems: Iterable[ReportedProblem]) -> Iterator[list[ReportedProblem]]:
    """For reading: every problem is in exactly one group, alone or with its word's repetitions.

    A group stands where its first problem does.
    """
    problems = iter(problems)
    while groups := _groups(islice(problems, GROUPED_AT_ONCE)):
        while groups:
            yield groups.pop()


def _groups(problems: Iterable[ReportedProblem]) -> list[list[ReportedProblem]]:
    """Last first, so that each can be dropped as soon as it has been shown."""
    keyed = [(group_keys(problem).word, problem) for problem in problems]
    alike: dict[Hashable, list[ReportedProblem]] = {}
    for key, problem in keyed:
        alike.setdefault(key, []).append(problem)
    groups = []
    for key, problem in reversed(keyed):
        if len(alike[key]) < SMALLEST_GROUP:
            groups.append([problem])
        elif problem is alike[key][0]:
            groups.append(alike[key])
    return groups
