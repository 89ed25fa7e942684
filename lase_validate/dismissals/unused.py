"""Which dismissals are certain to match nothing any more."""

import os
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cache
from pathlib import Path

from grewrules import UserError
from grewrules.files import STDIN, find_sources
from lase_validate.dismissals.dismissal_file import Entry
from lase_validate.dismissals.dismissals import Dismissals
from lase_validate.dismissals.homes import reach_of


def unused(
    dismissals: Dismissals, folders: Collection[str], has_run: Callable[[Entry], bool]
) -> list[Entry]:
    """Once every finding is marked: the dismissals that had their chance, and matched none.

    A file that is gone counts as checked if it lay in one of `folders`.
    """
    matcher, tops = dismissals.matcher, [os.path.abspath(folder) for folder in folders]
    checked = set(matcher.paths.values()) - dismissals.damaged

    def was_checked(entry: Entry) -> bool:
        if entry.path in checked:
            return has_run(entry)
        is_inside = entry.path.name != STDIN and any(map(entry.path.is_relative_to, tops))
        return is_inside and not matcher.sentences_at(entry.path)

    idle = [e for e in dismissals.entries if e not in dismissals.used and was_checked(e)]
    files_under = cache(_files_under)

    def may_hold_elsewhere(entry: Entry) -> bool:
        """Its sentence may have moved out of sight, or to where its rule was not run."""
        if matcher.is_in_place(entry):
            return False
        found, top = entry.dismissal, reach_of(entry.home)
        paths = files_under(top, ".zip/" in found.file) - (checked if has_run(entry) else set())
        for path in paths:
            with suppress(UserError):
                sentences = matcher.sentences_at(path)
                if sentences and sentences.has(found.sent_id, found.text):
                    return True
        return False

    return [entry for entry in idle if not may_hold_elsewhere(entry)]


def _files_under(top: Path, in_archives_too: bool) -> set[Path]:
    paths: set[Path] = set()
    for place in (top, *(top.rglob("*.zip") if in_archives_too else ())):
        with suppress(UserError):
            paths.update(Path(source.name) for source in find_sources([place]))
    return paths
