"""What a commit hook checks. Only the dismissals that are staged count."""

import os
from contextlib import suppress
from itertools import filterfalse
from pathlib import Path

from grewrules import UserError
from grewrules.files import Source, find_sources
from lase_validate.files import portable_path
from lase_validate.history.earlier_rules import project_in, rulebook_in, rulesets_in
from lase_validate.history.git import commits_being_merged, is_published, required_repository
from lase_validate.history.places import is_treebank_file
from lase_validate.history.snapshots import INDEX
from lase_validate.history.versions import Version, sources_in
from lase_validate.rulebooks.loading import load_rulebooks
from lase_validate.workspace.copies import is_built, is_our_output, may_be_copy
from lase_validate.workspace.core import Workspace
from lase_validate.workspace.sources import select, without_copies


def keep_to_handed(workspace: Workspace, since: str | None) -> list[str]:
    """For pre-commit, which has put unstaged edits aside, and hands over the names of the files.

    Gives the revisions. A finding is old if any has it: concluding a merge adds nothing of its own.
    """
    top, index = required_repository("."), Version(INDEX)
    handed = list(workspace.named_paths)
    if not handed and not since:
        handed = [os.path.relpath(path) for path in index.files_under(top)]
    workspace.named_paths, workspace.read_dismissals = (), index.read
    if workspace.project.file:
        files = {Path(os.path.abspath(name)) for name in handed}
        every, workspace.copies, remarks = select((), workspace.project)
        sources = [source for source in every if _is_in(source, files)]
        if copies := [copy for copy in workspace.copies if _is_in(copy, files)]:
            workspace.remark("\n".join(remarks))
    else:
        found = find_sources(n for n in handed if is_treebank_file(n) and os.path.isfile(n))
        sources, copies, _ = without_copies(found)
        workspace.copies = copies
    workspace.sources = list(filterfalse(is_our_output, sources))
    workspace.built = list(filter(is_built, copies))
    if not since:
        if not workspace.sources:
            raise UserError("git tracks none of the treebank's files, so nothing was checked.")
        return []
    if start := os.environ.get("PRE_COMMIT_FROM_REF"):
        return [f"{start}..."]
    return [since, *commits_being_merged(top)]


def keep_to_staged(workspace: Workspace) -> list[str]:
    """For git's own hooks: the changed files, the settings and the rules, all as they are staged.

    Gives the revisions. A merge answers for the branch that it brings in, unless that was pulled.
    """
    top, index = required_repository("."), Version(INDEX)
    workspace.project = project_in(index, workspace.project) or workspace.project
    workspace.staged, workspace.read_dismissals = index, index.read
    _use_staged_rules(workspace, index)
    staged = _staged_sources(workspace, index, Version("HEAD"), top)
    copies = _copies_among(workspace, staged)
    workspace.sources = [s for s in staged if s.name not in copies and not is_our_output(s)]
    workspace.built = [s for s in staged if s.name in copies and is_built(s)]
    return ["HEAD", *(c for c in commits_being_merged(top) if is_published(top, c))]


def _is_in(source: Source, files: set[Path]) -> bool:
    """A submodule is handed over as its folder."""
    path = Path(os.path.abspath(source.name))
    return path in files or not files.isdisjoint(path.parents)


def _use_staged_rules(workspace: Workspace, index: Version) -> None:
    staged = {n: rulesets_in(index, n) if index.covers(n) else [] for n in workspace.rulesets}
    if not all(index.is_as_on_disk(path) for paths in staged.values() for path in paths):
        workspace.rulebooks = [
            *(rulebook_in(index, path) for paths in staged.values() for path in paths),
            *load_rulebooks(name for name, paths in staged.items() if not paths),
        ]


def _staged_sources(workspace: Workspace, index: Version, head: Version, top: Path) -> list[Source]:
    """Those that differ from HEAD, in the submodules that have moved on too."""
    now, then = index.snapshot(top), head.snapshot(top)
    is_configured = workspace.project.file or workspace.named_paths
    sources = []
    for name in sorted(now.differing_from(then)):
        path = portable_path(top / name)
        if workspace.holds(path) if is_configured else is_treebank_file(name):
            is_on_disk = name in now.blobs and name not in now.touched and os.path.isfile(path)
            sources += find_sources([path]) if is_on_disk else sources_in(now, name, path)
    for name, commit in now.submodules.items():
        if commit != then.submodules.get(name) and (top / name / ".git").exists():
            sources += _staged_sources(workspace, index, head, top / name)
    return sources


def _copies_among(workspace: Workspace, staged: list[Source]) -> set[str]:
    """Which files are copies shows only beside the others, and those are read from the disk."""
    if any(may_be_copy(source.name) for source in staged):
        paths = workspace.named_paths or workspace.project.paths or ["."]
        with suppress(UserError):
            _, workspace.copies, remarks = select(paths, workspace.project)
            if {s.name for s in staged} & {copy.name for copy in workspace.copies}:
                workspace.remark("\n".join(remarks))
    return {copy.name for copy in workspace.copies}
