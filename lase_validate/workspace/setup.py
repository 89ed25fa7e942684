"""Setting up a treebank's repository: rules, a configuration file, a hook and a workflow."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from grewrules import Problem, UserError
from lase_validate.files import portable_path, read_if_there, write_atomically
from lase_validate.history.git import are_hooks_shared, local_file, repository_of
from lase_validate.layout import CONFIGURATION, NOT_TO_RELEASE, OWN_FOLDER, ud_repository_of
from lase_validate.project import Project, write_git_attributes
from lase_validate.rulebooks.loading import load_rulebooks
from lase_validate.rulebooks.recipes import Recipe
from lase_validate.rulebooks.statistics import statistics_path
from lase_validate.wording import counted
from lase_validate.workspace import scaffold
from lase_validate.workspace.core import Workspace
from lase_validate.workspace.learning import learn_into
from lase_validate.workspace.own_address import own_address


class Setup:
    """Calls `say` with each thing that it has done, or that the user has still to do.

    `top` is that of the git repository. In one of UD's, nothing is added there unless asked for.
    `remarks` are those on the rules that it has learned, and `unread` what it had to leave out.
    """

    def __init__(self, workspace: Workspace, say: Callable[[str], None]) -> None:
        self._workspace, self._say = workspace, say
        self._ud = ud_repository_of(Path(os.path.abspath(workspace.project.root)))
        home = Path(os.path.relpath(self._ud / NOT_TO_RELEASE)) if self._ud else Path()
        self._file = workspace.project.file or home / CONFIGURATION
        self.remarks: list[str] = []
        self.unread: list[Problem] = []
        self.top = repository_of(self._file.parent)

    @property
    def is_ud(self) -> bool:
        return bool(self._ud)

    @property
    def has_hook(self) -> bool:
        files = self._top / scaffold.HOOK_FILE, local_file(self._top, "hooks") / "pre-commit"
        return any(re.search(rb"lase.validate", read_if_there(file) or b"") for file in files)

    @property
    def has_workflow(self) -> bool:
        return (self._top / scaffold.WORKFLOW_FILE).exists()

    def start(self) -> None:
        workspace = self._workspace
        if workspace.project.file:
            self._say(f"Kept {self._file}, which is there already.")
            return
        if "-" in workspace.named_paths:
            raise UserError("standard input cannot be a project's treebank. Name files or folders.")
        paths = workspace.named_paths or (os.path.relpath(self._ud or "."),)
        project = Project(
            self._file, paths, workspace.named_rules, workspace.config, workspace.lang
        )
        workspace.sources = workspace.sources_at(paths)
        if project.rules:
            load_rulebooks(project.rules)
        else:
            self._learn(project.learned_rules)
            project = project._replace(rules=(str(project.learned_rules),))
        write_git_attributes(project.root)
        write_atomically(self._file, scaffold.configuration(project).encode())
        file, own = self._file.as_posix(), portable_path(project.root / OWN_FOLDER)
        self._say(f"Wrote {file}. Commit it and {own}/, and run 'lase-validate check'.")

    def add_hook(self) -> None:
        """For the program pre-commit, whose file UD's release check would refuse."""
        if self._ud and not (self._top / scaffold.HOOK_FILE).exists():
            self.add_git_hook()
            return
        hook = scaffold.hook(self._folder())
        if self._write_new(self._top / scaffold.HOOK_FILE, f"repos:\n{hook}"):
            self._say("Run 'pre-commit install' once in each clone.")
        elif b"id: lase-validate" not in (self._top / scaffold.HOOK_FILE).read_bytes():
            self._say(f"Add this to it under 'repos:', and run 'pre-commit install':\n\n{hook}")

    def add_git_hook(self) -> None:
        folder = local_file(self._top, "hooks")
        if are_hooks_shared(self._top):
            raise UserError(
                f"git takes the hooks of all your repositories from {folder}, so none was added. "
                f"To check this one, call this from there:\n\n  {self._command()}"
            )
        for path in (folder / name for name in scaffold.GIT_HOOKS):
            if self._write_new(path, scaffold.git_hook(self._folder())):
                path.chmod(0o755)
            elif self._command().encode() not in (read_if_there(path) or b""):
                self._say(f"Add this line near its start:\n\n  {self._command()} || exit\n")
        self._say("Git does not share hooks: run 'lase-validate init --git-hook' in each clone.")

    def add_workflow(self) -> None:
        path, address = self._top / scaffold.WORKFLOW_FILE, own_address()
        if self._write_new(path, scaffold.workflow(self._folder(), address)) and address:
            self._say(
                f"It takes lase-validate from {address.host}/{address.path}, where yours came "
                "from. GitHub must be able to read that without a password."
            )
        elif scaffold.UNKNOWN_ACTION.encode() in (read_if_there(path) or b""):
            self._say(
                "It cannot run yet, because it is not known where GitHub can fetch lase-validate. "
                "Push a clone of lase-validate to a public repository on GitHub. In the workflow, "
                f"replace each {scaffold.UNKNOWN_ACTION} with that repository's name and a tag or "
                "commit, as in your-team/lase-validate@v0.2.0."
            )
        if self._ud:
            self._say(
                "UD's release check does not list .github among the files that it allows. Ask UD's "
                "release team before you push it, or keep the workflow in a fork."
            )

    @property
    def _top(self) -> Path:
        return self.require_repository()

    def require_repository(self) -> Path:
        if not self.top:
            raise UserError("a hook or a workflow needs a git repository. Run 'git init' first.")
        return self.top

    def _learn(self, rules: Path) -> None:
        if rules.exists():
            self._say(f"Kept {rules.as_posix()}, which is there already.")
        elif statistics_path(rules).exists():
            raise UserError(
                f"{statistics_path(rules)} is there without its ruleset. Delete it first."
            )
        else:
            learned = learn_into(self._workspace, rules, Recipe())
            self.remarks, self.unread = learned.remarks, learned.problems
            size = counted(len(learned.rulebook.ruleset.rules), "rule")
            self._say(f"Wrote {rules.as_posix()} with {size}.")

    def _command(self) -> str:
        return scaffold.git_hook_command(self._folder())

    def _folder(self) -> str:
        """The one from which the project is found."""
        folder = self._file.parent.resolve()
        folder = folder.parent if folder.name == NOT_TO_RELEASE else folder
        return portable_path(folder, self._top)

    def _write_new(self, path: Path, text: str) -> bool:
        name = portable_path(path, self._top)
        if os.path.lexists(path):
            self._say(f"Kept {name}, which is there already.")
            return False
        write_atomically(path, text.encode())
        self._say(f"Wrote {name}.")
        return True
