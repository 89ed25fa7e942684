"""The sentences that a repository has lost and gained since a git revision."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from grewrules import UserError
from grewrules.files import Source, TextBlock, find_sources, read_blocks
from lase_validate.checking.identity import single_sentences
from lase_validate.history.diffing import changes_in, side_by_side
from lase_validate.history.git import required_repository
from lase_validate.history.places import is_treebank_file
from lase_validate.history.snapshots import Snapshot
from lase_validate.history.spool import Spool, Spooled
from lase_validate.history.versions import Version, sources_in

_STEP = 1 << 16
_NEWLINE, _ONE, _TAB = b"\n1\t"


class Changes(NamedTuple):
    """Each sentence that is gone from its file, and each that is new in it."""

    removed: list[Spooled]
    added: list[Spooled]


class _Versions(NamedTuple):
    """A file that may have changed, under today's name."""

    file: str
    old: Iterable[TextBlock]
    new: Iterable[TextBlock]


class Diff:
    """The sources against `then`. The repository's other files are as on disk, or as `staged`.

    Every changed treebank file takes part, whether it is among the sources or not. So a sentence
    that moved is known, however the files are shared out among runs. A file counts as having been
    empty unless it `was_checked`.
    """

    def __init__(
        self,
        then: Version,
        sources: Sequence[Source],
        was_checked: Callable[[Path], bool] = lambda path: True,
        staged: Version | None = None,
    ) -> None:
        self._then, self._was_checked, self._staged = then, was_checked, staged
        self._sources, self._sizes = sources, Counter[str]()
        self.old_sources: list[Source] = []
        self._given: dict[Snapshot, dict[str, list[Source]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for source in sources:
            if not (source.path or source.packed):
                raise UserError(f"{source.name} is not a file, so it has no earlier revision.")
            top = required_repository(file := _holder(source))
            name = Path(os.path.realpath(file)).relative_to(top).as_posix()
            self._given[then.snapshot(top)][name].append(source)

    def changes(self) -> Changes:
        changes, spool = Changes([], []), Spool()
        for snapshot, given in self._given.items():
            for file, old, new in self._versions(snapshot, given):
                removed: list[Spooled] = []
                added: list[Spooled] = []
                for then, now in side_by_side(old, new):
                    gone, come = changes_in(then._replace(file=file), now)
                    removed += map(spool.put, gone)
                    added += map(spool.put, come)
                    self._sizes[file] += _count_sentences(now)
                # A sentence that moved to another stretch of its file is in both lists.
                changes.removed.extend(_without(removed, added))
                changes.added.extend(_without(added, removed))
        return changes

    def count_unchanged(self, changes: Changes) -> int:
        """The sources' sentences that are not among these changes."""
        names = {source.name for source in self._sources}
        changed = (single.block() for single in changes.added if single.file in names)
        untouched = read_blocks(s for s in self._sources if s.name not in self._sizes)
        total = sum(self._sizes[name] for name in names) + sum(map(_count_sentences, untouched))
        return total - sum(map(_count_sentences, changed))

    def all_old_sources(self) -> list[Source]:
        """Once the changes are known: the earlier text of the sources and of the changed files."""
        return [*self.old_sources, *(s for s in self._sources if s.name not in self._sizes)]

    def _versions(self, then: Snapshot, given: dict[str, list[Source]]) -> Iterator[_Versions]:
        now = self._staged and self._staged.snapshot(then.top)
        touched = then.differing_from(now) if now else then.touched
        for name in sorted({*given, *filter(is_treebank_file, touched)}):
            # A source may be reached through a link, and the configuration may name either end.
            path, sources = then.top / name, given.get(name, [])
            paths = {path, *(Path(os.path.abspath(_holder(source))) for source in sources[:1])}
            was_checked = any(map(self._was_checked, paths))
            if was_checked and name in then.blobs and name not in touched:
                continue
            if was_checked and not sources:
                on_disk = [path] * path.is_file()
                sources = sources_in(now, name, str(path)) if now else find_sources(on_disk)
            called = _holder(sources[0]) if sources else str(path)
            old = {s.name: s for s in (sources_in(then, name, called) if was_checked else [])}
            new = {source.name: source for source in sources}
            self.old_sources += old.values()
            for file in sorted(new.keys() | old.keys()):
                is_given = file in new and name in given
                blocks = read_blocks([new[file]]) if is_given else _readable(new.get(file))
                yield _Versions(file, _readable(old.get(file)), blocks)


def _holder(source: Source) -> str:
    """The name of the file, or of the archive that it is a member of."""
    archive = not source.path and re.match(r"(?is).*?\.zip(?=/)", source.name)
    return archive[0] if archive else source.name


def _without(sentences: list[Spooled], others: list[Spooled]) -> Iterator[Spooled]:
    """Each of the others cancels one sentence that is just like it."""
    spare = Counter(other.digest for other in others)
    for sentence in sentences:
        if spare[sentence.digest]:
            spare[sentence.digest] -= 1
        else:
            yield sentence


def _count_sentences(block: TextBlock) -> int:
    if block.columns[0] != "ID":
        return sum(1 for _ in single_sentences(block))
    # Four times as fast as `bytes.count`, and the hook waits for it.
    data, count = np.frombuffer(block.data, np.uint8), int(block.data.startswith(b"1\t"))
    for start in range(0, len(data), _STEP):
        run = data[start : start + _STEP + 2]
        first_words = (run[:-2] == _NEWLINE) & (run[1:-1] == _ONE) & (run[2:] == _TAB)
        count += int(np.count_nonzero(first_words))
    return count


def _readable(source: Source | None) -> Iterator[TextBlock]:
    """A version that is not CoNLL-U had no sentences, and must not block the commit to mend it."""
    with suppress(UserError):
        yield from read_blocks([source] if source else [])
