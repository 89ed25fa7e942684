"""Which files `learn` may write over: only bytes that it wrote, as their seal shows."""

import re
from hashlib import sha256
from itertools import count
from pathlib import Path

from grewrules import MistakesError, UserError
from grewrules.files import TomlFile, read_text
from grewrules.rulesets import FORMAT, LEARNED
from lase_validate.files import require_writable
from lase_validate.rulebooks.statistics import WordStatistics, is_statistics, statistics_path

_SEAL = re.compile(r"(?m)^# Seal: (\w*)\n")
_SIGNATURE = "# Written by `lase-validate learn`"
_CONFLICT = re.compile(r"(?m)^<{7} ")
# Format 1 has no seal. Each exception that it learned has a comment, or is about lists of values.
_BARE_EXCEPTION = re.compile(r"(?m)^(?!%).*\n[ \t]*without\b(?!.*,)")


def sealed(text: str) -> str:
    return f"# Seal: {_digest(text)}\n{text}"


def copies_to_keep(path: Path, *, force: bool = False) -> dict[Path, bytes]:
    """What must be saved, and where, before a ruleset and its statistics are replaced.

    Raises `UserError` if the files are not ours, or were edited and that is not `force`d. Where
    there is no telling, as in format 1 or after a merge conflict, a copy is kept.
    """
    words, doubtful = statistics_path(path), []
    require_writable(path)
    require_writable(words)
    text = read_text(path) if path.exists() else ""
    if text.strip() and not _is_intact(text):
        if not _is_learned(text, path):
            raise UserError(
                f"{path} holds something that was not learned, which would be lost. Choose "
                "another name, or move your own rules to a file of their own."
            )
        if _was_edited(text) and not force:
            raise UserError(
                f"{path} was edited after it was learned, and the edit would be lost. Move your "
                "exceptions to the verdicts file and your levels to lase-validate.toml. Then add "
                "--force, which keeps a copy of the edited file."
            )
        doubtful.append(path)
    if words.exists() and (data := words.read_bytes()):
        if not is_statistics(data):
            raise UserError(
                f"{words} is not a file of word statistics, and would be lost. Move it."
            )
        if text.strip() and not _belongs_to(text, data):
            doubtful.append(words)
    return dict(map(_copy_of, doubtful))


def _digest(text: str) -> str:
    return sha256(text.strip().encode()).hexdigest()[:32]


def _is_intact(text: str) -> bool:
    seal = _SEAL.match(text)
    return seal is not None and seal[1] == _digest(text[seal.end() :])


def _is_learned(text: str, path: Path) -> bool:
    try:
        file = TomlFile(text, str(path))
    except MistakesError:
        return _SIGNATURE in text and text.count("[rule.") >= len(re.findall(r"\[\[ *rule", text))
    file.require_format(FORMAT)
    top = file.root.content
    rules = top.get("rule", [])
    are_learned = isinstance(rules, list) and all(
        LEARNED in r for r in rules if isinstance(r, dict)
    )
    return LEARNED in top and are_learned


def _was_edited(text: str) -> bool:
    """Learning again is the cure for a merge conflict, so that counts as no edit."""
    if _CONFLICT.search(text):
        return False
    if "\nformat = 1\n" not in text:
        return True
    return '\nmethod = "refined"\n' in text and bool(_BARE_EXCEPTION.search(text))


def _belongs_to(ruleset: str, statistics: bytes) -> bool:
    """Statistics that the ruleset does not name are left from an earlier run."""
    return f"[{LEARNED}.statistics]" not in ruleset or WordStatistics(statistics).sha256 in ruleset


def _copy_of(path: Path) -> tuple[Path, bytes]:
    data = path.read_bytes()
    names = (path.with_name(f"{path.name}.old{number or ''}") for number in count())
    return next(name for name in names if not name.exists() or name.read_bytes() == data), data
