"""Which findings someone has judged not to be errors.

A dismissal belongs to a file, a sentence in it and the flagged words, never to a line number. It is
kept near the file, so it is found from any folder.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import groupby
from pathlib import Path

from grewrules import Sentence, UserError
from grewrules.files import Source
from lase_validate.checking.findings import Finding, Notes
from lase_validate.checking.identity import key_of, words_of
from lase_validate.dismissals.dismissal_file import (
    FILE_NAME,
    FORMAT,
    Dismissal,
    Entry,
    parse_dismissals,
    update_file,
)
from lase_validate.dismissals.duplicate_sentences import text_of
from lase_validate.dismissals.homes import home_for, homes_near
from lase_validate.dismissals.matching import Matcher
from lase_validate.files import locked, portable_path, read_if_there, stamp_of
from lase_validate.history.places import file_holding


class Dismissals:
    """The dismissals that may concern some sources. Raises `MistakesError` for a faulty file.

    `read` gives a file of dismissals by its absolute path, or `None` if there is none. Once
    findings are marked, `used` holds the entries that matched, and `damaged` the files in which a
    sentence could not be read.
    """

    def __init__(
        self, sources: Sequence[Source], read: Callable[[Path], bytes | None] = read_if_there
    ) -> None:
        folders = {Path(os.path.abspath(source.name)).parent for source in sources}
        homes = sorted({home for folder in folders for home in homes_near(folder)})
        self._stamps = {home / FILE_NAME: stamp_of(home / FILE_NAME) for home in homes}
        self.entries = dict.fromkeys(
            Entry(home, found)
            for home in homes
            for found in parse_dismissals(read(home / FILE_NAME) or b"", home / FILE_NAME)
        )
        self.matcher = Matcher(sources, self.entries)
        self.used: set[Entry] = set()
        self.damaged: set[Path] = set()
        self._words = {entry.dismissal.words for entry in self.entries}
        self._homes: dict[Path, Path] = {}
        self._prepared: set[Path] = set()
        self._unsaved: dict[Entry, None] = {}

    @property
    def files(self) -> list[Path]:
        """Every place where a file of dismissals would count, whether or not there is one."""
        return list(self._stamps)

    def has_changed(self) -> bool:
        """Whether someone else has written to one of the `files` since they were read."""
        return any(stamp_of(path) != stamp for path, stamp in self._stamps.items())

    def notes_needed(self, *others: "Dismissals") -> Notes:
        """What was dismissed may be a note by now, and `mark` must still meet it."""
        found = [entry.dismissal for among in (self, *others) for entry in among.entries]
        ids, texts = {d.sent_id for d in found if d.sent_id}, {d.text for d in found}
        return bool(found) and partial(_is_one_of, ids, texts)

    def mark(self, findings: Iterable[Finding]) -> Iterator[Finding]:
        """The same findings, with the status `dismissed` on those that are.

        Give it all the findings of a sentence, one after another.
        """
        if not self.entries:
            yield from findings
            return
        for sentence, same in groupby(findings, lambda finding: finding.sentence):
            together = list(same)
            yield from self._marked(together) if sentence.file in self.matcher.paths else together

    def add(self, finding: Finding, reason: str) -> None:
        """Raises `UserError` for a `format` finding, and for an error with no reason."""
        where, reason = f"{finding.file}:{finding.line}", " ".join(reason.split())
        if finding.kind == "format":
            raise UserError(f"{where}: a sentence that cannot be read cannot be dismissed.")
        if finding.level == "error" and not reason:
            raise UserError(f"{where}: this is an error, and dismissing one needs a reason.")
        key, sentence, path = key_of(finding), finding.sentence, self.matcher.paths[finding.file]
        if any(_names(entry, finding) for entry in self.matcher.matching(key, sentence)):
            return
        home = self._home_of(path)
        dismissal = Dismissal(
            FORMAT,
            portable_path(path, home),
            sentence.sent_id or "",
            words_of(finding),
            finding.feature or "",
            finding.rule,
            *self._signature,
            reason,
            *self.matcher.rank(sentence),
            "/".join(self.matcher.namesakes(path)) if home != path.parent else "",
            key,
            text_of(sentence),
        )
        if Entry(home, dismissal) not in self.entries:
            self._toggle(Entry(home, dismissal))
        self.used.add(Entry(home, dismissal))

    def withdraw(self, finding: Finding) -> None:
        """Take back what dismisses it. That reopens any other finding that it stood for."""
        found = self.matcher.matching(key_of(finding), finding.sentence)
        self.remove([entry for entry in found if _names(entry, finding)] or found)

    def remove(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            if entry in self.entries:
                self._toggle(entry)

    def save(self) -> list[str]:
        """Write what was added or removed, and name the files. It is quick enough for each change.

        What could not be written is undone here too, so that it does not pass for saved.
        """
        by_home: dict[Path, list[Entry]] = defaultdict(list)
        for entry in self._unsaved:
            by_home[entry.home].append(entry)
        try:
            for home, entries in by_home.items():
                self._write(home, entries)
                for entry in entries:
                    del self._unsaved[entry]
        finally:
            for entry in list(self._unsaved):
                self._toggle(entry)
        return sorted(portable_path(home / FILE_NAME) for home in by_home)

    def _marked(self, findings: list[Finding]) -> Iterator[Finding]:
        """A dismissal is for its own rule. If that no longer flags its words, it is for any other.

        So two rules stay apart, and learned rules may still merge, split and change their names.
        """
        keys = [
            key_of(f) if f.kind != "format" and words_of(f) in self._words else "" for f in findings
        ]
        flagging = {(key, finding.rule) for key, finding in zip(keys, findings, strict=True)}
        for key, finding in zip(keys, findings, strict=True):
            if finding.kind == "format":
                self.damaged.add(self.matcher.paths[finding.file])
            found = self.matcher.matching(key, finding.sentence) if key else []
            held = [
                e for e in found if _names(e, finding) or (key, e.dismissal.rule) not in flagging
            ]
            self.used.update(held)
            yield finding._replace(status="dismissed") if held else finding

    def _toggle(self, entry: Entry) -> None:
        """Add it if it is absent, and remove it if it is there."""
        if entry in self.entries:
            self.matcher.remove(entry)
        else:
            self.matcher.add(entry)
            self._words.add(entry.dismissal.words)
        for among in (self.entries, self._unsaved):
            if entry in among:
                del among[entry]
            else:
                among[entry] = None

    def _write(self, home: Path, entries: list[Entry]) -> None:
        from lase_validate.dismissals.merge_driver import prepare_merges

        path = home / FILE_NAME
        added = [entry.dismissal for entry in entries if entry in self.entries]
        removed = {entry.dismissal for entry in entries if entry not in self.entries}
        with locked(Path(os.path.relpath(path))):
            if not (is_as_read := stamp_of(path) == self._stamps.get(path)):
                # Sorting would scatter the marks of a conflict.
                parse_dismissals(read_if_there(path) or b"", path)
            update_file(Path(os.path.relpath(path)), added, removed)
            if is_as_read:
                self._stamps[path] = stamp_of(path)
            if home not in self._prepared:
                prepare_merges(home)
                self._prepared.add(home)

    def _home_of(self, path: Path) -> Path:
        if path not in self._homes:
            self._homes[path] = home_for((file_holding(path) or path).parent)
        return self._homes[path]

    @cached_property
    def _signature(self) -> tuple[str, str]:
        """Who is dismissing, and when."""
        from datetime import date
        from getpass import getuser

        from lase_validate.history.git import identity

        path = next(iter(self.matcher.paths.values()))
        who = identity((file_holding(path) or path).parent)
        try:
            return who or getuser(), date.today().isoformat()
        except (KeyError, OSError, ImportError):
            return "unknown", date.today().isoformat()


def _is_one_of(ids: set[str], texts: set[str], sentence: Sentence) -> bool:
    return sentence.sent_id in ids or text_of(sentence) in texts


def _names(entry: Entry, finding: Finding) -> bool:
    return entry.dismissal.rule == finding.rule or entry.dismissal.format == 1
