"""The open problems of a treebank, kept true while a review and other programs change its files."""

import os
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

from grewrules import Sentence, UserError
from grewrules.files import read_blocks
from lase_validate.checking.findings import Finding
from lase_validate.checking.identity import sentence_of, single_sentences
from lase_validate.checking.problems import ReportedProblem, problems_of
from lase_validate.checking.rechecking import Flagged
from lase_validate.checking.summary import Summary
from lase_validate.dismissals.dismissals import Dismissals
from lase_validate.editing.rewriting import Editor, as_read, require_plain_files
from lase_validate.files import stamp_of
from lase_validate.workspace.core import Workspace


class StaleError(UserError):
    """What was shown is no longer what the file holds."""

    def __init__(self) -> None:
        super().__init__("this has changed since it was shown. Look at it again.")


class OpenProblems:
    """`problems` are the errors and warnings that are open, each under a key.

    A key stands for one text under one set of rules, on whatever line. So a decision on what was
    shown some time ago either means just what it meant then, or finds nothing.
    """

    def __init__(self, workspace: Workspace, since: str | Sequence[str]) -> None:
        self._since = since
        self._read_all(workspace)

    def _read_all(self, workspace: Workspace) -> None:
        """If this fails, all stays as it was."""
        require_plain_files(workspace.sources)
        settings, summary = _settings_stamps(workspace), Summary()
        editor, dismissals = Editor(workspace.sources), Dismissals(workspace.sources)
        found = workspace.findings(
            summary, since=self._since, blocks=editor.blocks(), dismissals=dismissals, notes=False
        )
        findings = list(found)
        deque(summary.tally(filter(workspace.is_chosen, findings)), maxlen=0)
        summary.require_sentences()
        self.workspace, self.summary, self._settings = workspace, summary, settings
        self._settings_mark = hash(tuple(settings.values()))
        self.editor, self.dismissals = editor, dismissals
        self.faults: dict[str, str] = {}
        self._unread: dict[str, tuple[int, ...]] = {}
        self._old = {(f.file, f.id) for f in findings if f.status == "old"}
        self._by_earlier_rules = _by_place(f for f in findings if f.rule in workspace.earlier_rules)
        # What earlier texts were found to have, so that an undo need not check them again.
        self._replaced: dict[tuple[str, int, str], list[Finding]] = {}
        self._keys: dict[str, dict[int, str]] = defaultdict(dict)
        self._held: dict[str, Flagged] = {}
        self.problems: dict[str, ReportedProblem] = {}
        self._hold_all(findings)

    def problem(self, key: str) -> ReportedProblem:
        if key not in self.problems:
            raise StaleError
        return self.problems[key]

    def sentence(self, key: str) -> Sentence:
        """By its own key or that of one of its problems."""
        if not (flagged := self._held.get(key.partition("-")[0])):
            raise StaleError
        return flagged.sentence

    def key_of(self, sentence: Sentence) -> str:
        """Of what now stands in its place, if that has findings or has been changed."""
        return self._keys[sentence.file].get(sentence.line, "")

    def sentences(self) -> list[Sentence]:
        """Those that have a key, in the order of the files."""
        keys = (key for file in self.editor.sources for _, key in sorted(self._keys[file].items()))
        return [self._held[key].sentence for key in keys]

    def problems_in(self, key: str) -> dict[str, ReportedProblem]:
        return self.keyed(self._held[key], key) if key in self._held else {}

    def keyed(self, flagged: Flagged, key: str = "") -> dict[str, ReportedProblem]:
        chosen = filter(self.workspace.is_chosen, flagged.open)
        # The count tells a problem from what is left of it after some of it has been dismissed.
        return {f"{key}-{p.first.id}-{len(p.findings)}": p for p in problems_of(chosen)}

    def refresh(self) -> bool:
        """Read again what has changed on disk, if anything. What cannot be read is in `faults`."""
        if (stamps := _settings_stamps(self.workspace)) != self._settings:
            self._settings = stamps
            try:
                self._read_all(self.workspace.reopened())
                return True
            except UserError as error:
                self.faults[""] = f"The settings cannot be read, so the earlier ones hold: {error}"
        changed = [file for file in self.editor.sources if self._has_changed(file)]
        if not changed and not self.dismissals.has_changed():
            return False
        if changed and self._since:
            # Only git can tell what is new now. A file that cannot be read is named below.
            with suppress(UserError, OSError):
                self._read_all(self.workspace)
                return True
        self.dismissals = Dismissals(self.workspace.sources)
        for file in changed:
            self._read_again(file)
        self.mark_again(self.sentences())
        return True

    def checked(self, sentences: Sequence[Sentence]) -> list[Flagged]:
        """The findings that these texts would have in their places."""
        known = {s: self._replaced.get((s.file, s.line, s.text)) for s in sentences}
        blocks = (sentence.block() for sentence in sentences if known[sentence] is None)
        found = _by_place(self.workspace.checker.check(blocks, notes=False))

        def findings(sentence: Sentence) -> Iterable[Finding]:
            if (earlier := known[sentence]) is not None:
                return (f._replace(sentence=sentence, status="open") for f in earlier)
            return [*found[sentence.file, sentence.line], *self._still_standing(sentence)]

        return [Flagged(sentence, self._marked(findings(sentence))) for sentence in sentences]

    def _still_standing(self, sentence: Sentence) -> Iterator[Finding]:
        """What a rule of the revision under `--since` found on words that are still the same."""
        for finding in self._by_earlier_rules.get((sentence.file, sentence.line), ()):
            if {word for word in finding.words if word.id != "0"} <= set(sentence.rows):
                yield finding._replace(sentence=sentence, status="open")

    def mark_again(self, sentences: Iterable[Sentence]) -> None:
        """After a change to the dismissals."""
        for sentence in sentences:
            if key := self.key_of(sentence):
                held = self._held[key]
                findings = self._marked(f._replace(status="open") for f in held.findings)
                if findings != held.findings:
                    self.hold(held._replace(findings=findings))

    def hold(self, flagged: Flagged) -> None:
        """Takes the place of the sentence that started on the same line."""
        sentence = flagged.sentence
        if before := self._held.get(self.key_of(sentence)):
            self._replaced[sentence.file, sentence.line, before.sentence.text] = before.findings
        self._drop(sentence.file, sentence.line)
        named = f"{self._settings_mark}\n{sentence.file}\n{sentence.text}".encode(errors="replace")
        key = blake2b(named, digest_size=8).hexdigest()
        if key in self._held:
            key += f".{sentence.line}"
        self._keys[sentence.file][sentence.line], self._held[key] = key, flagged
        self.problems |= self.keyed(flagged, key)

    def found_again(self, wanted: Sequence[Sentence]) -> list[Sentence | None]:
        """Each where it stands now, if it is unchanged and cannot be mistaken for a copy."""
        moved = {(s.file, _reading(s)) for s in wanted if not self._is_held(s)}
        copies: dict[tuple[str, str], list[Sentence]] = defaultdict(list)
        files = {file for file, _ in moved} & self.editor.sources.keys() - self.faults.keys()
        openings = {text.partition("\n")[0] for _, text in moved}
        for block in read_blocks(self.editor.sources[file] for file in files):
            for sentence in map(sentence_of, single_sentences(block)):
                if as_read(sentence.text.partition("\n")[0]) in openings:
                    copies[sentence.file, _reading(sentence)].append(sentence)

        def present(sentence: Sentence) -> Sentence | None:
            if self._is_held(sentence):
                return sentence
            lines = [copy.line for copy in copies[sentence.file, _reading(sentence)]]
            if sentence.line in lines:
                return sentence
            if sentence.sent_id and len(lines) == 1:
                return Sentence(sentence.file, lines[0], sentence.text, sentence.columns)
            return None

        return list(map(present, wanted))

    def _is_held(self, sentence: Sentence) -> bool:
        key = self.key_of(sentence)
        return bool(key) and self._held[key].sentence.text == sentence.text

    def _has_changed(self, file: str) -> bool:
        if file in self._unread:
            return stamp_of(file) != self._unread[file]
        return self.editor.has_changed(file)

    def _read_again(self, file: str) -> None:
        for line in list(self._keys[file]):
            self._drop(file, line)
        self._unread[file] = stamp_of(file)
        try:
            blocks = self.editor.blocks([file])
            found = self.workspace.checker.check(blocks, whole_files=True, notes=False)
            self._hold_all(self._marked(found))
        except (UserError, OSError) as error:
            is_gone = not os.path.exists(file)
            self.faults[file] = f"{file} is gone." if is_gone else str(error)
        else:
            del self._unread[file]
            self.faults.pop(file, None)

    def _marked(self, findings: Iterable[Finding]) -> list[Finding]:
        return [
            f._replace(status="old") if self._old and (f.file, f.id) in self._old else f
            for f in self.dismissals.mark(findings)
        ]

    def _hold_all(self, findings: Iterable[Finding]) -> None:
        for same in _by_place(findings).values():
            if any(finding.level != "note" for finding in same):
                self.hold(Flagged(same[0].sentence, same))

    def _drop(self, file: str, line: int) -> None:
        if key := self._keys[file].pop(line, None):
            for gone in self.problems_in(key):
                del self.problems[gone]
            del self._held[key]


def _by_place(findings: Iterable[Finding]) -> dict[tuple[str, int], list[Finding]]:
    """A finding about a whole file comes after the others, though it stands on a sentence."""
    found: dict[tuple[str, int], list[Finding]] = defaultdict(list)
    for finding in findings:
        found[finding.file, finding.sentence.line].append(finding)
    return found


def _reading(sentence: Sentence) -> str:
    return "\n".join(map(as_read, sentence.text.split("\n")))


def _settings_stamps(workspace: Workspace) -> dict[Path, tuple[int, ...]]:
    return {path: stamp_of(path) for path in workspace.settings_files()}
