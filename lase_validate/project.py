"""A treebank's configuration file, `lase-validate.toml`."""

import os
from collections.abc import Iterable, Mapping
from fnmatch import fnmatch
from pathlib import Path, PurePath, PurePosixPath
from typing import NamedTuple

from grewrules import CONFIGS, UserError
from grewrules.files import ENDINGS, TomlFile, read_text
from lase_validate.files import portable_path, write_atomically
from lase_validate.layout import CONFIGURATION, LEARNED_RULES, OWN_FOLDER, configuration_in

FORMAT = 1
LEVEL_SETTINGS = ("error", "warning", "off")

_GIT_ATTRIBUTES = """\
# The ruleset holds a hash of the word statistics, so git must leave their line ends alone.
*.tsv -text
"""


class Retirement(NamedTuple):
    """A maintainer's word that a rule was lost or weakened on purpose."""

    rule: str
    reason: str
    when: str = ""


class Project(NamedTuple):
    """The settings, with paths as seen from the current folder. With no `file`, all are empty.

    The patterns of `exclude` are as the file has them.
    """

    file: Path | None = None
    paths: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    config: str | None = None
    lang: str | None = None
    levels: Mapping[str, str] = {}
    exclude: tuple[str, ...] = ()
    retired: tuple[Retirement, ...] = ()

    @property
    def root(self) -> Path:
        return self.file.parent if self.file else Path()

    @property
    def learned_rules(self) -> Path:
        return self.root / LEARNED_RULES

    def holds(self, file: str | Path) -> bool:
        """Whether a file of this name, which need not exist, belongs to the treebank."""
        return is_under(file, self.paths) and not self.excludes(file)

    def excludes(self, file: str | Path) -> bool:
        if not self.exclude:
            return False
        path = PurePosixPath(portable_path(file, self.root))
        names = [path.as_posix(), *(p.as_posix() for p in path.parents if p.name not in ("", ".."))]
        patterns = [PurePosixPath(pattern).as_posix() for pattern in self.exclude]
        return any(n == p or fnmatch(n, p) for p in patterns for n in names)


def is_under(file: str | Path, paths: Iterable[str]) -> bool:
    """Whether one of these files, folders or patterns would find a file of this name."""
    parts = PurePath(os.path.abspath(file)).parts
    for path in paths:
        for top in {PurePath(whole(path)).parts for whole in (os.path.abspath, os.path.realpath)}:
            pairs, rest = zip(parts, top, strict=False), parts[len(top) :]
            if len(parts) < len(top) or not all(a == b or fnmatch(a, b) for a, b in pairs):
                continue
            is_hidden = any(part.startswith(".") for part in rest)
            if not rest or (rest[-1].lower().endswith(ENDINGS) and not is_hidden):
                return True
    return False


def find_project(folder: str | None = None, near: str | os.PathLike[str] = ".") -> Project:
    """The project in this folder, or else the nearest at or above `near`."""
    if folder is not None:
        if not (file := configuration_in(Path(folder))):
            raise UserError(f"{folder} holds no {CONFIGURATION}.")
        return read_project(file)
    start = Path(os.path.abspath(near))
    for above in (start, *start.parents):
        if file := configuration_in(above):
            return read_project(Path(os.path.relpath(file)))
    return Project()


def read_project(path: Path) -> Project:
    return project_of_text(read_text(path), path)


def project_of_text(text: str, path: Path) -> Project:
    file = TomlFile(text, path.as_posix())
    file.require_format(FORMAT)
    top, levels = file.root, file.root.table("levels")
    project = Project(
        path,
        tuple(_from_here(path.parent, name) for name in top.texts("paths") or ["."]),
        tuple(_ruleset(path.parent, name) for name in top.texts("rules")),
        top.choice("config", CONFIGS, "") or None,
        top.get("lang", str, "") or None,
        {name: levels.choice(name, LEVEL_SETTINGS, "off") for name in levels.content},
        top.texts("exclude"),
        tuple(
            Retirement(t.need("rule", str), t.need("reason", str), t.get("when", str, ""))
            for t in top.tables("retired")
        ),
    )
    file.finish()
    return project


def write_git_attributes(root: Path) -> None:
    if not (path := root / OWN_FOLDER / ".gitattributes").exists():
        write_atomically(path, _GIT_ATTRIBUTES.encode())


def _from_here(root: Path, name: str) -> str:
    return name if os.path.isabs(name) else portable_path(root / name)


def _ruleset(root: Path, name: str) -> str:
    is_ready_ruleset = "/" not in name and "." not in name and not (root / name).exists()
    return name if is_ready_ruleset else _from_here(root, name)
