"""Changing a file of settings, and leaving the rest of it as its owners wrote it."""

from __future__ import annotations

from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import tomlkit

from grewrules import UserError
from grewrules.files import read_text
from lase_validate.files import locked, portable_path, write_atomically
from lase_validate.project import Project, Retirement, project_of_text

if TYPE_CHECKING:
    from lase_validate.workspace.core import Workspace


def editing(project: Project) -> AbstractContextManager[tomlkit.TOMLDocument]:
    if not (path := project.file):
        raise UserError("there is no configuration to record this in. Run 'lase-validate init'.")
    return editing_file(path, project_of_text)


@contextmanager
def editing_file(path: Path, read: Callable[[str, Path], object]) -> Iterator[tomlkit.TOMLDocument]:
    """The file need not exist yet. It is saved only if `read` takes it, before and after."""
    with locked(path):
        saved, text = (path.read_bytes(), read_text(path)) if path.exists() else (b"", "")
        if text:
            read(text, path)
        yield (document := tomlkit.parse(text))
        read(text := tomlkit.dumps(document), path)
        text = text.replace("\n", "\r\n") if b"\r\n" in saved else text
        write_atomically(path, BOM_UTF8 * saved.startswith(BOM_UTF8) + text.encode())


def add_ruleset(project: Project, ruleset: Path) -> None:
    with editing(project) as document:
        names = document.get("rules", [])
        names = [names] if isinstance(names, str) else names
        names.append(portable_path(ruleset, project.root))
        document["rules"] = names


def retire(workspace: Workspace, rule: str, reason: str) -> None:
    """From now on, new data need not obey the rule as earlier revisions have it."""
    if not reason.strip():
        raise UserError("say why with --reason TEXT.")
    with editing(workspace.project) as document:
        entry = Retirement(rule, " ".join(reason.split()), date.today().isoformat())
        document.setdefault("retired", tomlkit.aot()).append(entry._asdict())
