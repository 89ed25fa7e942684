"""Changing a rule's level, in a way that can be undone."""

from pathlib import Path
from typing import NamedTuple

import tomlkit

from grewrules import UserError
from lase_validate.checking.checker import chosen_level
from lase_validate.files import locked, read_if_there, write_atomically
from lase_validate.project import LEVEL_SETTINGS
from lase_validate.workspace.core import Workspace
from lase_validate.workspace.settings import editing


class Rewrite(NamedTuple):
    """A file's bytes before and after a change. `before` is `None` for a new file."""

    title: str
    path: Path
    before: bytes | None
    after: bytes

    def take_back(self) -> list[str]:
        """Says why not, if someone else has changed the file since."""
        with locked(self.path):
            if read_if_there(self.path) != self.after:
                return [f"{self.path} had been changed elsewhere since, and was left as it is."]
            if self.before is None:
                self.path.unlink()
            else:
                write_atomically(self.path, self.before)
        return []


def set_level(workspace: Workspace, rule: str, level: str | None) -> Rewrite:
    """With no level, the rule's own line under `[levels]` goes."""
    if rule not in workspace.checker.rules or level not in (*LEVEL_SETTINGS, None):
        raise UserError(f"there is no rule '{rule}' to set to '{level}'.")
    kind, path = workspace.checker.rules[rule].kind, workspace.project.file or Path()
    with editing(workspace.project) as document:
        before, levels = read_if_there(path), document.setdefault("levels", tomlkit.table())
        if level:
            levels[rule] = level
        elif rule not in levels:
            raise UserError(f"a line for several rules sets this level. Change it in {path}.")
        # The last line that matches wins, and a later one may have a `*`.
        if not level or chosen_level(rule, kind, levels) != level:
            del levels[rule]
            levels.update({rule: level} if level else {})
    title = f"Set {rule} to {level}" if level else f"Gave {rule} its default level"
    return Rewrite(title, path, before, path.read_bytes())
