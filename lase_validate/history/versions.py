"""The files as a revision or the index has them, by their paths on disk."""

import os
from contextlib import suppress
from functools import partial
from pathlib import Path

from grewrules import InputError
from grewrules.files import Source, decoded, sources_in_file
from lase_validate.history.git import commit_named, repository_of, superproject_of
from lase_validate.history.snapshots import INDEX, Snapshot


class Version:
    """`name` is a revision or `INDEX`. A submodule is at the commit that the revision records.

    That holds for those of the repository around `home`. In any other, the name is its own.
    """

    def __init__(self, name: str, home: Path = Path()) -> None:
        self.name, self._home = name, repository_of(home)
        self._snapshots: dict[Path, Snapshot] = {}

    def snapshot(self, top: Path) -> Snapshot:
        if top not in self._snapshots:
            self._snapshots[top] = Snapshot(top, self._commit(top))
        return self._snapshots[top]

    def find(self, path: str | Path) -> tuple[Snapshot, str] | None:
        """Its repository and its name in it, whether or not it is there."""
        if not (top := repository_of(path)):
            return None
        return self.snapshot(top), Path(os.path.realpath(path)).relative_to(top).as_posix()

    def covers(self, path: str | Path) -> bool:
        """Whether it lies in the home repository, or in another that has been looked at."""
        top = repository_of(path)
        return top is not None and (top == self._home or top in self._snapshots)

    def has(self, path: str | Path) -> bool:
        found = self.find(path)
        return found is not None and found[1] in found[0].blobs

    def files_under(self, folder: str | Path) -> list[Path]:
        if not (found := self.find(folder)):
            return []
        snapshot, name = found
        opening = "" if name == "." else f"{name}/"
        return [snapshot.top / file for file in sorted(snapshot.blobs) if file.startswith(opening)]

    def read(self, path: str | Path) -> bytes | None:
        found = self.find(path)
        return found[0].read(found[1]) if found and found[1] in found[0].blobs else None

    def sources_of(self, path: str | Path, called: str) -> list[Source]:
        found = self.find(path)
        return sources_in(*found, called) if found else []

    def text(self, path: str | Path) -> str | None:
        data = self.read(path)
        return None if data is None else decoded(data, self.label(path))

    def label(self, path: str | Path) -> str:
        """What a message calls it."""
        found = self.find(path)
        return f"{self.name}:{found[1]}" if found and self.name != INDEX else os.fspath(path)

    def is_as_on_disk(self, path: str | Path) -> bool:
        """Apart from its line ends."""
        if not (found := self.find(path)) or found[1] not in found[0].blobs:
            return not os.path.exists(path)
        if found[1] not in found[0].touched:
            return True
        if not os.path.isfile(path):
            return False
        here, there = Path(path).read_bytes(), found[0].read(found[1])
        return here == there or here.splitlines() == there.splitlines()

    def _commit(self, top: Path) -> str | None:
        is_inside = self._home in top.parents
        if is_inside and (outer := superproject_of(top)):
            return self.snapshot(outer).submodules.get(top.relative_to(outer).as_posix())
        return INDEX if self.name == INDEX else commit_named(top, self.name)


def sources_in(snapshot: Snapshot, name: str, called: str) -> list[Source]:
    """The file, or the members of an archive, under the name by which the file is `called`."""
    # A damaged archive holds nothing that could be compared with.
    with suppress(InputError):
        if name in snapshot.blobs:
            return sources_in_file(called, partial(snapshot.open, name))
    return []
