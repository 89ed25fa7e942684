"""What `learn` knew of a rule when it wrote it. Nothing is read back from a rule's text or name."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from grewrules import Match, Word
from lase_validate.wording import counted

_SAFE_BOUND = 0.99


class Support(NamedTuple):
    """The training cases that a rule covers, and how many of them keep it.

    `chance` is the share that would keep it anyway, and `lower_bound` is for the share that does.
    The `excepted` cases are in none of the other figures.
    """

    cases: int = 0
    kept: int = 0
    chance: float = 0.0
    p_value: float = 0.0
    effect_size: float = 0.0
    lower_bound: float = 0.0
    excepted: int = 0

    @property
    def rate(self) -> float:
        return self.kept / self.cases if self.cases else 0.0

    @property
    def is_safe(self) -> bool:
        """Whether its matches may stop a commit with no weighing."""
        return self.lower_bound >= _SAFE_BOUND

    def __str__(self) -> str:
        if not self.cases:
            return ""
        more = f" Its exceptions cover {self.excepted:,} more." * bool(self.excepted)
        return (
            f"In training, the rule held in {self.kept:,} of {counted(self.cases, 'case')}.{more}"
        )


class Exemption(NamedTuple):
    """`clauses` are the inside of a `without` block. Of its `cases`, `count` break the rule."""

    clauses: str
    description: str
    cases: int = 0
    count: int = 0  # type: ignore[assignment]

    def covers(self, other: "Exemption") -> bool:
        """Whether the other asks all that this one does, as far as their clauses show."""
        asked = set(other.clauses.split("; "))
        return all(asked.intersection(_choices(clause)) for clause in self.clauses.split("; "))


def _choices(clause: str) -> list[str]:
    """`W [Case=Acc|Dat]` holds if `W [Case=Acc]` does, or `W [Case=Dat]`."""
    found = re.fullmatch(r"([^|]*[=\[])([^]]+)(\][^|]*)", clause)
    return [f"{found[1]}{v}{found[3]}" for v in found[2].split("|")] if found else [clause]


class Facts(NamedTuple):
    """`kind` is the rule's family, and `variety` that family's word for its sort of rule.

    `nodes` are the one or two that the rule is about. `names` has the field at issue on the first
    or on both, as a request names it, and `feature` is that field as a file names it. Where the
    rule says which values that field may have, they are `wanted`. `following` is a request for the
    cases that keep the rule.

    `doubts` are exceptions that looked like repeated errors, and so are still flagged. `rejected`
    are the clauses of those that the maintainer refused: what they cover is never a note, and
    neither is any match of a rule that is `strict`. The clauses in `suspected` are doubts that the
    treebank contradicts in the very same words, and hold as rejected in new sentences. A rule
    `stands_alone` if its matches are mostly errors even with no weighing, as in Grew. One that
    `ignores_marks` also reports a word that is marked as a slip in the text or as foreign.
    """

    kind: str
    variety: str
    feature: str
    nodes: tuple[str, ...]
    names: tuple[str, ...]
    support: Support = Support()
    wanted: tuple[str, ...] = ()
    following: str = ""
    exceptions: tuple[Exemption, ...] = ()
    doubts: tuple[Exemption, ...] = ()
    rejected: tuple[str, ...] = ()
    suspected: tuple[str, ...] = ()
    strict: bool = False
    stands_alone: bool = True
    ignores_marks: bool = False

    @property
    def open_doubts(self) -> tuple[Exemption, ...]:
        """Those that no exception, found after them, has come to cover."""
        return tuple(d for d in self.doubts if not any(e.covers(d) for e in self.exceptions))

    def words_in(self, match: Match) -> tuple[Word, ...]:
        """Those of `nodes`, and then the others."""
        return tuple(match.nodes[name] for name in dict.fromkeys([*self.nodes, *match.nodes]))

    def values_on(self, words: Sequence[Word]) -> tuple[str, ...]:
        return tuple(value_on(word, name) for word, name in zip(words, self.names, strict=False))


def value_on(word: Word, field: str) -> str:
    """A column such as `DEPREL`, or a feature by the name that a request gives it."""
    is_column = field.isupper() and field.lower() in Word._fields
    return str(getattr(word, field.lower())) if is_column else word.get(field) or "_"
