"""Having git merge dismissals as sets of lines.

Its `union` driver brings back a deleted line if the other branch added one next to it, and its
usual one sees a conflict wherever two branches add lines at the same place.
"""

from contextlib import suppress
from pathlib import Path

from grewrules import UserError
from lase_validate.files import read_if_there, write_atomically
from lase_validate.history.git import local_file, repository_of, set_option
from lase_validate.layout import OWN_FOLDER
from lase_validate.project import write_git_attributes

_NAME = "lase-dismissals"
_ATTRIBUTE = f"**/{OWN_FOLDER}/dismissed.jsonl merge={_NAME}\n".encode()
# A line stays if both sides have it, or one side added it. This needs only what comes with git, so
# it works in a program that cannot see our environment. If it fails, git merges as usual.
_COMMAND = (
    'awk \'{ sub(/[ \\r]+$/, "") } NF && !seen[FILENAME, $0]++ '
    "{ votes[$0] += FILENAME == ARGV[1] ? -1 : 1 } "
    "END { for (line in votes) if (votes[line] > 0) print line }' %O %A %B >%A.set "
    "&& LC_ALL=C sort -o %A.set %A.set && mv %A.set %A || git merge-file %A %O %B"
)
_UNION = (
    "# When two branches each add dismissals, keep them all.",
    "dismissed.jsonl merge=union",
)


def prepare_merges(home: Path) -> None:
    """Git takes no driver from a commit, so each clone is told. Others at worst see a conflict."""
    with suppress(UserError, OSError):
        write_git_attributes(home)
        _drop_union(home / OWN_FOLDER / ".gitattributes")
        if top := repository_of(home):
            set_option(top, f"merge.{_NAME}.driver", _COMMAND)
            path = local_file(top, "info/attributes")
            before = read_if_there(path) or b""
            if _ATTRIBUTE not in before:
                write_atomically(path, _ATTRIBUTE + before)


def _drop_union(path: Path) -> None:
    """Version 0.1 asked for it."""
    lines = path.read_bytes().splitlines(keepends=True)
    kept = [line for line in lines if line.decode(errors="replace").strip() not in _UNION]
    if kept != lines:
        write_atomically(path, kept)
