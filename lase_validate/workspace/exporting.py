"""Writing the rules, as they run here, into a folder for real Grew."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from unicodedata import normalize

from grewrules import Rule, Ruleset, UserError
from grewrules.tools import differences, grew_files
from lase_validate.checking.checker import ActiveRule, Checker
from lase_validate.families import FAMILIES
from lase_validate.files import write_together
from lase_validate.rulebooks.statistics import WordStatistics
from lase_validate.weighing.lexicon import Lexicon
from lase_validate.wording import listed

_WEIGHING = (
    "Grew has no word statistics, so it also reports the matches that we set aside as notes, "
    "and it suggests no fix."
)


class RulesForGrew:
    """The rules as Grew is to run them. Learned ones may need the word statistics, which it lacks.

    Of those that are left out, the `unweighed` would raise false alarms, and the `unwritten` have
    no request that could do their work.
    """

    def __init__(self, checker: Checker, *, everything: bool = False) -> None:
        self.rules: list[ActiveRule] = []
        self.rulesets: list[Ruleset] = []
        self.unweighed: list[str] = []
        self.unwritten: list[str] = []
        for book in checker.rulebooks:
            lexicon, start = Lexicon(book.statistics or WordStatistics()), len(self.rules)
            for name, active in checker.rules.items():
                if active.rulebook is not book:
                    continue
                facts = active.facts
                if facts and not (everything or facts.stands_alone or facts.strict):
                    self.unweighed.append(name)
                elif written := list(_for_grew(active, lexicon)):
                    self.rules += (active._replace(rule=rule) for rule in written)
                else:
                    self.unwritten.append(name)
            own = tuple(active.rule for active in self.rules[start:])
            self.rulesets.append(book.ruleset._replace(rules=own))

    def by_difference(self) -> dict[str, list[str]]:
        """Each thing that Grew would do differently, with the rules that it concerns."""
        concerned: dict[str, list[str]] = {}
        for active in self.rules:
            is_weighed = bool(active.facts and active.rulebook.statistics)
            for difference in differences(active.rule, active.config) + [_WEIGHING] * is_weighed:
                concerned.setdefault(difference, []).append(active.rule.name)
        return concerned


def _for_grew(active: ActiveRule, lexicon: Lexicon) -> Iterator[Rule]:
    if not (facts := active.facts):
        yield active.rule
        return
    is_set = active.level_is_chosen or facts.strict or active.rulebook.is_of_format_1
    is_safe = facts.stands_alone and facts.support.is_safe
    level = active.rule.level if is_set or is_safe else "warning"
    for rule in FAMILIES[facts.kind].for_grew(active.rule, facts, lexicon):
        yield rule._replace(level=level)


def export(rulesets: Sequence[Ruleset], folder: Path) -> list[str]:
    """Replaces what an earlier export wrote and nobody has edited. Names the files written."""
    present = _texts_in(folder)
    files, ours = grew_files(rulesets, present)
    # Where case makes no difference, a file may be ours under another spelling.
    others = {name.casefold() for name in present.keys() - ours}
    if taken := [
        str(folder / n) for n in files if n.casefold() in others and (folder / n).exists()
    ]:
        raise UserError(
            f"nothing was exported, because that would overwrite your own work in {listed(taken)}. "
            "Move it away, or name another folder."
        )
    write_together({folder / name: data for name, data in files.items()})
    for name in ours - files.keys():
        if _text_of(folder / name) == present[name]:
            (folder / name).unlink()
    return list(files)


def _texts_in(folder: Path) -> dict[str, str]:
    paths = (path for ending in ("*.json", "*.req") for path in folder.glob(ending))
    return {normalize("NFC", path.name): _text_of(path) for path in paths}


def _text_of(path: Path) -> str:
    """With the line ends that we write, which git may have changed."""
    return path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else ""
