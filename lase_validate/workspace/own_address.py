"""Where this copy of lase-validate came from, so that a workflow can fetch the same one."""

import json
import re
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from lase_validate.history.git import answer

# Only plain names are taken, so no password, query or shell character can reach the workflow.
_REPOSITORY = re.compile(
    r"(?a)(?:(?P<https>https)://|ssh://)?(?:[^/]*@)?(?P<host>[\w.-]+\.\w+)(?P<port>:\d+(?=/))?[:/]"
    r"(?P<path>[\w./~-]+?)(?:\.git)?/?"
)
_GITHUB_ARCHIVE = re.compile(
    r"(?a)https://(?:[^/]*@)?github\.com/([\w.-]+/[\w.-]+)/archive/(?:refs/\w+/)?([\w./-]+)"
    r"\.(?:zip|tar\.gz)"
)


class Address(NamedTuple):
    host: str
    path: str
    revision: str


def own_address() -> Address | None:
    """pip records the address, or the folder, from which it installed a package."""
    origin = json.loads(distribution("lase-validate").read_text("direct_url.json") or "{}")
    url, commit = origin.get("url", ""), origin.get("vcs_info", {}).get("commit_id")
    if archive := _GITHUB_ARCHIVE.fullmatch(url):
        return Address("github.com", archive[1], archive[2])
    if url.startswith("file:"):
        return _of_clone(Path(url2pathname(urlsplit(url).path)), commit or "HEAD")
    return _of_repository(url, commit)


def _of_clone(folder: Path, revision: str) -> Address | None:
    """A commit that was never pushed cannot be fetched, so the last pushed one stands in."""
    if not (folder / ".git").exists():
        return None
    pushed = answer(folder, "for-each-ref", "--format=%(objectname)", "refs/remotes/origin") or ""
    commit = answer(folder, "merge-base", revision, *pushed.split())
    return _of_repository(answer(folder, "config", "remote.origin.url") or "", commit)


def _of_repository(url: str, commit: str | None) -> Address | None:
    """A workflow has no key for SSH, but GitHub's address for HTTPS is known."""
    found = _REPOSITORY.fullmatch(url)
    if not (found and commit and commit.isalnum()):
        return None
    if found["host"] == "github.com":
        return Address("github.com", found["path"], commit)
    host = found["host"] + (found["port"] or "")
    return Address(host, f"{found['path']}.git", commit) if found["https"] else None
