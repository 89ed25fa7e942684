"""Writing the rules, as they run here, into a folder for real Grew."""

import re
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from unicodedata import normalize

from grewrules import Rule, Ruleset, UserError
from grewrules.files import BOM_TEXT
from grewrules.tools import MARK, differences, grew_files, request_files_of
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
# With no weighing, a learned rule may be an error only if it is sure to hold this often.
_SAFE_BOUND = 0.99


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
    is_safe = facts.stands_alone and facts.support.lower_bound >= _SAFE_BOUND
    level = active.rule.level if is_set or is_safe else "warning"
    for rule in FAMILIES[facts.kind].for_grew(active.rule, facts, lexicon):
        yield rule._replace(level=level)


def export(rulesets: Sequence[Ruleset], folder: Path) -> list[str]:
    """Replaces what an earlier export wrote and nobody has edited. Names the files written."""
    files, present = grew_files(rulesets), _texts_in(folder)
    ours = {name for name, text in present.items() if _is_sealed(name, text)}
    ours |= {name for name, text in files.items() if present.get(name) == text}
    ours |= _unedited_without_seals(present, files)
    # Where case makes no difference, a file may be ours under another spelling.
    others = {name.casefold() for name in present.keys() - ours}
    if taken := [
        str(folder / n) for n in files if n.casefold() in others and (folder / n).exists()
    ]:
        raise UserError(
            f"nothing was exported, because that would overwrite your own work in {listed(taken)}. "
            "Move it away, or name another folder."
        )
    write_together({folder / name: _sealed(name, text) for name, text in files.items()})
    for name in ours - files.keys():
        if _text_of(folder / name) == present[name]:
            (folder / name).unlink()
    return list(files)


def _sealed(name: str, text: str) -> bytes:
    """The seal covers the name too, so a copy is no longer ours."""
    seal = sha256(f"{normalize('NFC', name)}\n{text}".encode(errors="replace")).hexdigest()[:16]
    return text.replace(MARK, f"{MARK}, seal {seal}", 1).encode(errors="replace")


def _is_sealed(name: str, text: str) -> bool:
    plain = re.sub(rf"{MARK}, seal \w+", MARK, text, count=1)
    return plain != text and _sealed(name, plain) == text.encode()


def _unedited_without_seals(present: dict[str, str], new: dict[str, str]) -> set[str]:
    """Version 0.1 set no seals, but wrote each rule twice. An edit makes the two differ."""
    modules = {name: request_files_of(text) for name, text in present.items()}
    pairs = {pair for requests in modules.values() for pair in requests.items()}
    requests = {name for name, _ in pairs & present.items()}
    if any(n.endswith(".req") and f"{MARK}\n" in present.get(n, "") for n in new.keys() - requests):
        # A module has lost this rule, or holds it otherwise.
        return requests
    return requests | {n for n in new if modules.get(n) and modules[n].items() <= present.items()}


def _texts_in(folder: Path) -> dict[str, str]:
    paths = (path for ending in ("*.json", "*.req") for path in folder.glob(ending))
    return {normalize("NFC", path.name): _text_of(path) for path in paths}


def _text_of(path: Path) -> str:
    """With the line ends that we write, which git may have changed."""
    text = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
    return text.removeprefix(BOM_TEXT)
