"""Which files make up the treebank."""

import os
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

from grewrules import UserError
from grewrules.files import STDIN, Source, find_sources
from lase_validate.files import portable_path
from lase_validate.project import Project
from lase_validate.wording import counted
from lase_validate.workspace.copies import copies_among
from lase_validate.workspace.streams import rereadable


class Selection(NamedTuple):
    """The `sources` can be read again and again. `remarks` tell of the `copies` left out."""

    sources: list[Source]
    copies: list[Source]
    remarks: list[str]


def select(named: Sequence[str], project: Project) -> Selection:
    """The files at these paths, or else the project's. One that is named is never left out."""
    paths, asked_for = named or project.paths, {STDIN, *named}
    if not paths:
        raise UserError(
            "name the CoNLL-U files or folders to read, or run 'lase-validate init' once."
        )
    found = find_sources(paths) if named else list(map(_directly, find_sources(paths)))
    kept = [s for s in found if (s.path or s.name) in asked_for or not project.excludes(s.name)]
    if found and not kept:
        raise UserError(f"{project.file} excludes every one of these files.")
    return without_copies(list(map(rereadable, kept)), paths)


def in_order(sources: list[Source]) -> list[Source]:
    """The order in which files are named must not change learned rules or their examples."""
    return sorted(sources, key=lambda source: PurePath(os.path.abspath(source.name)).parts)


def _directly(source: Source) -> Source:
    """A project's folder may lie above this one, and its files below."""
    if not source.name.startswith("../"):
        return source
    return source._replace(name=portable_path(source.name))


def without_copies(sources: list[Source], named: Sequence[str] = ()) -> Selection:
    left_out: dict[str, Source] = {}
    remarks, asked_for = [], set(map(os.path.abspath, named))
    for copies, why in copies_among(sources):
        if copies := [copy for copy in copies if os.path.abspath(copy.name) not in asked_for]:
            left_out |= {copy.name: copy for copy in copies}
            remarks.append(f"Left out {counted(len(copies), 'file')} {why}")
    kept = [source for source in sources if source.name not in left_out]
    return Selection(kept, list(left_out.values()), remarks)
