"""Running git, and the small things that we ask of it."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from grewrules import UserError

# Git gives these to a hook. They would make it take another repository for the hook's own.
_OF_ONE_REPOSITORY = ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_COMMON_DIR")
_UNSHALLOW = (
    "This clone is shallow: run 'git fetch --unshallow --tags', or in GitHub Actions give "
    "actions/checkout 'fetch-depth: 0'."
)


def repository_of(path: str | os.PathLike[str]) -> Path | None:
    """The top of the working tree that holds a file or folder, which need not exist."""
    real = Path(os.path.realpath(path))
    return next((top for top in (real, *real.parents) if (top / ".git").exists()), None)


def required_repository(path: str | os.PathLike[str]) -> Path:
    if top := repository_of(path):
        return top
    raise UserError(f"{path} is not in a git repository, so it has no earlier revision.")


def superproject_of(top: Path) -> Path | None:
    """The repository of which this one is a submodule."""
    found = answer(top, "rev-parse", "--show-superproject-working-tree")
    return Path(os.path.realpath(found)) if found else None


def commit_named(top: Path, name: str) -> str | None:
    """`NAME...` is where the current branch left NAME. Before the first commit, HEAD is `None`."""
    start = name.removesuffix("...")
    verify = "rev-parse", "--quiet", "--verify", "--end-of-options"
    if commit := answer(top, *verify, f"{start}^{{commit}}"):
        return commit if start == name else _fork_point(top, commit, start)
    # Asked first because it raises if git itself is failing, which must not pass for no commit.
    is_shallow = _is_shallow(top)
    if start == "HEAD":
        return None
    cure = "Name a commit, branch or tag, and run 'git fetch --tags' if it is only on the server."
    raise UserError(f"git cannot find the revision '{start}'. {_UNSHALLOW if is_shallow else cure}")


def _fork_point(top: Path, commit: str, name: str) -> str:
    """Where either side's own history is cut off, a later fork may lie beyond the cut."""
    base, is_shallow = answer(top, "merge-base", commit, "HEAD"), _is_shallow(top)
    if base and not (is_shallow and git(top, "rev-list", "--max-parents=0", f"{commit}...HEAD")):
        return base
    cure = _UNSHALLOW if is_shallow else f"They share no commit: compare with '{name}' itself."
    raise UserError(f"git cannot tell where this branch left '{name}'. {cure}")


def _is_shallow(top: Path) -> bool:
    return git(top, "rev-parse", "--is-shallow-repository").strip() == b"true"


def commits_being_merged(top: Path) -> list[str]:
    """While a merge runs its hook, git names them only in the environment."""
    if named := [name[8:].lower() for name in os.environ if name.startswith("GITHEAD_")]:
        return named
    path = local_file(top, "MERGE_HEAD")
    return path.read_text(encoding="ascii").split() if path.exists() else []


def is_published(top: Path, commit: str) -> bool:
    return not git(top, "rev-list", "-1", commit, "--not", "--remotes")


def commits_changing(top: Path, file: Path, most: int) -> list[str]:
    """The latest first."""
    path = f":(literal){file.relative_to(top).as_posix()}"
    return (answer(top, "rev-list", f"--max-count={most}", "HEAD", "--", path) or "").split()


def are_hooks_shared(top: Path) -> bool:
    """Whether a setting outside this clone names one folder of hooks for all repositories."""
    folder = answer(top, "config", "--type=path", "core.hooksPath") or ""
    return os.path.isabs(folder) and not answer(top, "config", "--local", "core.hooksPath")


def identity(folder: Path) -> str | None:
    """The name under which commits would be made here, if git is installed and knows one."""
    try:
        return os.environ.get("GIT_AUTHOR_NAME") or answer(folder, "config", "user.name")
    except UserError:
        return None


def set_option(top: Path, name: str, value: str) -> None:
    """In this clone's own configuration."""
    if answer(top, "config", "--local", name) != value:
        git(top, "config", "--local", name, value)


def local_file(top: Path, name: str) -> Path:
    """One of git's own files, such as `info/attributes`, which need not exist."""
    return top / os.fsdecode(git(top, "rev-parse", "--git-path", name)).removesuffix("\n")


def names(top: Path, *arguments: str, given: bytes = b"") -> list[str]:
    """The output of a command that has `-z` among its arguments."""
    return os.fsdecode(git(top, *arguments, given=given)).split("\0")[:-1]


def answer(folder: Path, *arguments: str) -> str | None:
    """`None` if git fails."""
    with start(folder, arguments) as process:
        output, _ = process.communicate()
    return None if process.returncode else os.fsdecode(output).strip()


def git(folder: Path, *arguments: str, given: bytes = b"") -> bytes:
    with start(folder, arguments) as process:
        output, complaint = process.communicate(given)
    if process.returncode:
        raise UserError(f"git failed in {folder}: {complaint.decode(errors='replace').strip()}")
    return output


def start(
    folder: Path, arguments: Sequence[str], errors: int = subprocess.PIPE
) -> "subprocess.Popen[bytes]":
    environment = None
    if repository_of(folder) != repository_of("."):
        environment = {k: v for k, v in os.environ.items() if k not in _OF_ONE_REPOSITORY}
    try:
        return subprocess.Popen(
            ["git", *arguments],
            cwd=folder,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
        )
    except FileNotFoundError:
        raise UserError("this needs git, which is not installed or not on PATH.") from None
