"""The options that a ruleset was learned with, so that it can be learned again in the same way."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from grewrules.files import TomlFile, read_text
from grewrules.rulesets import LEARNED
from lase_validate.rulebooks.rulebook import Rulebook

OPTIONS = "options"

_CONFLICT = re.compile(r"(?ms)^<{7} [^\n]*\n(.*?)^(?:={7}$|\|{7} ).*?^>{7} [^\n]*\n")
_WORD_WITH_LEMMA = re.compile(r"(?m)^\d+\t[^\t]*\t(?!_\t)")


class Recipe(NamedTuple):
    """The options of `learn`, each empty unless it was given. Empty `paths` are the project's."""

    paths: tuple[str, ...] = ()
    method: str = ""
    config: str = ""
    features: tuple[str, ...] = ()
    labels: str = ""
    dev: tuple[str, ...] = ()
    verdicts: str = ""
    no_statistics: bool = False
    examples: str = ""
    threshold: str = ""

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if value}

    def recorded_in(self, rulebook: Rulebook) -> Rulebook:
        """The method has a place of its own."""
        assert rulebook.training
        options = self._replace(method="").given()
        return rulebook._replace(training=rulebook.training._replace(options=options))

    def with_paths(self, change: Callable[[str], str]) -> Recipe:
        return self._replace(
            paths=tuple(sorted(map(change, self.paths))),
            dev=tuple(sorted(map(change, self.dev))),
            labels=self.labels and change(self.labels),
            verdicts=self.verdicts and change(self.verdicts),
        )


def read_recipe(path: Path) -> Recipe | None:
    """With paths from the ruleset's folder, or `None` if the ruleset was not learned.

    It reads only what stands above the first rule, and our side of a merge conflict: a ruleset that
    no longer loads is one that needs learning again.
    """
    opening, _, rules = _CONFLICT.sub(r"\1", read_text(path)).partition("\n[[rule]]\n")
    if not re.search(rf"(?m)^\[{LEARNED}\]$", opening):
        return None
    file = TomlFile(opening, str(path))
    learned = file.root.table(LEARNED)
    if file.root.get("format", int, 1) == 1:
        return _of_format_1(learned.content, rules)
    table = learned.table(OPTIONS)
    values: list[Any] = [
        table.texts(name) if empty == () else table.get(name, type(empty), empty)
        for name, empty in Recipe()._asdict().items()
    ]
    return Recipe(*values)._replace(method=learned.get("method", str, ""))


def _of_format_1(learned: dict[str, Any], rules: str) -> Recipe:
    """It recorded no options, but some of them show."""
    if learned.get("method") == "paper":
        return Recipe(method="paper", threshold=learned.get("facts", {}).get("threshold", ""))
    examples = "made-up" if "\npass = [" in rules else "none"
    return Recipe(
        no_statistics="statistics" not in learned,
        examples="" if _WORD_WITH_LEMMA.search(rules) else examples,
    )
