"""What a treebank's own folder says of it: name, language, release, licence and contributors."""

import re
import subprocess
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from grewrules import UserError
from grewrules.files import read_text

_FOLDER = re.compile(r"(?P<scheme>S?UD)_(?P<language>\w+)-(?P<corpus>\w+)")
_FILE = re.compile(r"(?P<code>[a-z]+)_[a-z0-9]+-s?ud-.*")
_FREE = re.compile(r"(?i)\battribution(?P<alike>[- ]share ?alike)? (?P<version>\d\.\d)")
_RESTRICTED = re.compile(r"(?i)\b(?:by|attribution)[- ](?:nc|nd|non-?commercial|no-?deriv)")
_MOST_CONTRIBUTORS = 15


class Folder(NamedTuple):
    """`name` is that of the ruleset, and `code` that of the language."""

    name: str
    treebank: str
    scheme: str
    language: str
    code: str
    release: str
    licence: str
    credit: str
    files: list[Path]


def language_codes(paths: Iterable[Path]) -> dict[str, str]:
    """From the names of files: `UD_French-GSD/fr_gsd-ud-dev.conllu` says that French is `fr`."""
    return {
        folder["language"]: code
        for path in paths
        if (folder := _FOLDER.fullmatch(path.name)) and (code := _own_code(path))
    }


def read_folder(path: Path, codes: Mapping[str, str], release: str | None) -> Folder:
    """Raises `UserError` if no ruleset can be shipped from it. `release` is a last resort."""
    if not (folder := _FOLDER.fullmatch(path.name)):
        raise UserError("it is not named as a UD or SUD treebank is")
    scheme, language, corpus = folder.groups()
    if not (files := sorted(path.glob("*.conllu"))):
        raise UserError("it holds no .conllu file")
    readme = _text(path, "README*")
    licence = _licence(_text(path, "LICENSE*"), _field(readme, "License"))
    if not (code := _own_code(path) or codes.get(language)):
        raise UserError(f"no file's name gives its language: pass --language {language}=CODE")
    if not (release := _text(path, "RELEASE").strip() or _tag(path) or release):
        raise UserError("it has neither a RELEASE file nor a git tag: pass --release")
    name = f"{code}_{corpus.lower()}" + "_sud" * (scheme == "SUD")
    language, credit = language.replace("_", " "), _credit(readme, path.name)
    return Folder(name, path.name, scheme.lower(), language, code, release, licence, credit, files)


def is_free(path: Path) -> bool:
    try:
        _licence(_text(path, "LICENSE*"), _field(_text(path, "README*"), "License"))
    except UserError:
        return False
    return True


def second_treebank(path: Path, *choices: Iterable[Path]) -> Path | None:
    """The largest other treebank of the language and scheme, among the first choices with one."""

    def size(folder: Path) -> int:
        return sum(file.stat().st_size for file in folder.glob("*.conllu"))

    opening = path.name.partition("-")[0] + "-"
    for paths in choices:
        if alike := [p for p in paths if p.name.startswith(opening) and p.name != path.name]:
            return max(alike, key=size)
    return None


def _own_code(path: Path) -> str | None:
    names = (_FILE.fullmatch(file.name) for file in sorted(path.glob("*.conllu")))
    return next((name["code"] for name in names if name), None)


def _text(path: Path, pattern: str) -> str:
    return "\n".join(read_text(file) for file in sorted(path.glob(pattern)))


def _field(readme: str, key: str) -> str:
    """A line of the machine-readable metadata, which end a README."""
    values = re.findall(rf"(?m)^{key}:(.*)", readme)
    return values[-1].strip() if values else ""


def _licence(text: str, declared: str) -> str:
    """The licence file must name a free licence and no restricted one, and the README the same."""
    text = " ".join(text.split()).replace("CC BY-SA", "Attribution-ShareAlike")
    text = text.replace("CC BY ", "Attribution ")
    named = {f"CC BY{'-SA' * bool(m['alike'])} {m['version']}" for m in _FREE.finditer(text)}
    if declared in named and not _RESTRICTED.search(text):
        return declared
    if len(named) != 1 or _RESTRICTED.search(text):
        raise UserError("its LICENSE file is not plainly CC BY or CC BY-SA")
    if declared:
        raise UserError(f"its LICENSE file says {named.pop()}, but its README says {declared}")
    return named.pop()


def _tag(path: Path) -> str:
    if not (path / ".git").exists():
        return ""
    command = ["git", "describe", "--tags", "--exact-match"]
    return subprocess.run(command, cwd=path, capture_output=True, encoding="utf-8").stdout.strip()


def _credit(readme: str, treebank: str) -> str:
    names = [name.strip() for name in _field(readme, "Contributors").split(";") if name.strip()]
    if 0 < len(names) <= _MOST_CONTRIBUTORS:
        return "; ".join(names)
    return f"the contributors to {treebank}: see its README"
