"""Telling which dismissals speak of a finding's words, also after their sentence has moved.

No step takes longer with the number of dismissals, even if all their sentences are alike.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from grewrules import InputError, Sentence
from grewrules.files import Source, find_sources
from lase_validate.checking.identity import is_edit_of
from lase_validate.dismissals.dismissal_file import Dismissal, Entry
from lase_validate.dismissals.duplicate_sentences import FileSentences, text_of
from lase_validate.dismissals.homes import reach_of
from lase_validate.history.places import file_holding
from lase_validate.layout import NOT_TO_RELEASE, is_released_file

# Bounds the search for a sentence's earlier self, where one id and phrase recur all over.
_MOST_CANDIDATES = 100


class _Copies:
    """The dismissals of the same words in the sentences of one file that have one id and text."""

    __slots__ = ("by_copy", "first", "has_heir")

    def __init__(self, first: Entry) -> None:
        self.first, self.has_heir = first, False
        self.by_copy: dict[int, list[Entry]] = {}

    def holding(self, text: str, copy: int, copies: int) -> list[Entry]:
        """Those that are for the sentence with this text and rank, and not for a duplicate."""
        then = self.first.dismissal.text

        def holds(dismissal: Dismissal) -> bool:
            if not copies and not dismissal.copies:
                return is_edit_of(then.split(" "), text.split(" "))
            # There is no telling which copy was deleted, unless it makes no difference.
            is_clear = max(copies, 1) >= dismissal.copies or len(self.by_copy) >= dismissal.copies
            return then == text and is_clear

        return [entry for entry in self.by_copy.get(max(copy, 1), []) if holds(entry.dismissal)]


class _Words(NamedTuple):
    """Flagged words by their key, in a sentence that is known by its id or else by its text."""

    key: str
    sent_id: str
    text: str

    @classmethod
    def of(cls, key: str, sent_id: str, text: str) -> "_Words":
        return cls(key, sent_id, "" if sent_id else text)


class Matcher:
    """Reads a file only when a dismissal may be for one of its sentences."""

    def __init__(self, sources: Sequence[Source], entries: Iterable[Entry]) -> None:
        self.paths = {source.name: Path(os.path.abspath(source.name)) for source in sources}
        self._sources = {self.paths[source.name]: source for source in sources}
        self._folders: dict[tuple[Path, str], set[str]] = defaultdict(set)
        for path in self._sources:
            self._folders[path.parent.parent, path.name].add(path.parent.name)
        self._namesakes: dict[Path, list[str]] = {}
        self._sentences: dict[Path, FileSentences | None] = {}
        self._by_place: dict[tuple[Path, _Words], dict[str, _Copies]] = {}
        self._by_words: dict[_Words, list[_Copies]] = defaultdict(list)
        self._by_text: dict[tuple[Path, str, str], list[_Copies]] = defaultdict(list)
        self._strays: dict[Hashable, list[_Copies]] = {}
        self._inherited: dict[Hashable, list[_Copies]] = {}
        for entry in entries:
            self.add(entry)

    def add(self, entry: Entry) -> None:
        found, path = entry.dismissal, entry.path
        words = _Words.of(found.key, found.sent_id, found.text)
        texts = self._by_place.setdefault((path, words), {})
        if found.text not in texts:
            texts[found.text] = _Copies(entry)
            self._by_words[words].append(texts[found.text])
            self._by_text[path, found.key, found.text].append(texts[found.text])
        texts[found.text].by_copy.setdefault(max(found.copy, 1), []).append(entry)

    def remove(self, entry: Entry) -> None:
        found, copy = entry.dismissal, max(entry.dismissal.copy, 1)
        words = _Words.of(found.key, found.sent_id, found.text)
        by_copy = self._by_place[entry.path, words][found.text].by_copy
        if others := [other for other in by_copy.pop(copy, []) if other != entry]:
            by_copy[copy] = others

    def matching(self, key: str, sentence: Sentence) -> list[Entry]:
        path, text = self.paths[sentence.file], text_of(sentence)
        words = _Words.of(key, sentence.sent_id or "", text)
        if words not in self._by_words and (path, key, text) not in self._by_text:
            return []
        copy, copies = self.rank(sentence)
        own = self._by_place.get((path, words), {})
        near = ([own[text]] if text in own else []) if copies else list(own.values())
        if text not in own or len(own) < len(self._by_words.get(words, [])):
            if (path, words, text) not in self._inherited:
                self._inherited[path, words, text] = self._inherit(path, words, text, not copies)
            near += self._inherited[path, words, text]
        return [entry for same in near for entry in same.holding(text, copy, copies)]

    def rank(self, sentence: Sentence) -> tuple[int, int]:
        sentences = self.sentences_at(self.paths[sentence.file])
        assert sentences, "it is among the sources"
        return sentences.rank(sentence)

    def is_in_place(self, entry: Entry) -> bool:
        """Whether the file that it names still has its sentence."""
        sentences = self.sentences_at(entry.path)
        return bool(sentences and sentences.has(entry.dismissal.sent_id, entry.dismissal.text))

    def sentences_at(self, path: Path) -> FileSentences | None:
        """Those of a file that need not be among the sources, if it is still there."""
        if path not in self._sentences:
            if path not in self._sources and (holder := file_holding(path)):
                with suppress(InputError):
                    self._sources = {
                        Path(s.name): s for s in find_sources([holder])
                    } | self._sources
            source = self._sources.get(path)
            self._sentences[path] = source and FileSentences(source)
        return self._sentences[path]

    def namesakes(self, path: Path) -> list[str]:
        """The folders beside this file's that hold one of its name.

        ArboratorGrew exports each annotator's copy of a sample as `<user>/<sample>.conllu`.
        """
        if path not in self._namesakes:
            top = path.parent.parent
            folders = set(self._folders[top, path.name])
            with suppress(OSError):
                folders.update(f for f in os.listdir(top) if os.path.isfile(top / f / path.name))
            self._namesakes[path] = sorted(folders - {path.parent.name})
        return self._namesakes[path]

    def _inherit(self, path: Path, words: _Words, text: str, has_own_id: bool) -> list[_Copies]:
        """The dismissals that this sentence had in another file, or under another id."""

        def came_here(same: _Copies) -> bool:
            home, then = same.first
            is_alike = then.text == text or (
                has_own_id and is_edit_of(then.text.split(" "), text.split(" "))
            )
            is_near = path.is_relative_to(reach_of(home)) and same.first.path != path
            return is_alike and is_near and not self._is_other_annotators(path, same.first)

        moved = self._claim(words, self._by_words.get(words, []), came_here)
        if not moved and text not in self._by_place.get((path, words), {}):
            here = path, words.key, text
            moved = self._claim(here, self._by_text.get(here, []), lambda same: True)
        if words.sent_id and is_released_file(path.name):
            # A released file is built from the sources, so their sentences are the same ones.
            sources = path.parent / NOT_TO_RELEASE
            moved += [s for s in self._by_words.get(words, []) if sources in s.first.path.parents]
        return moved

    def _claim(
        self, name: Hashable, candidates: list[_Copies], fits: Callable[[_Copies], bool]
    ) -> list[_Copies]:
        """The first that fits, of those whose sentence left its place and has not yet turned up."""
        if not candidates:
            return []
        if name not in self._strays:
            self._strays[name] = [s for s in reversed(candidates) if not self.is_in_place(s.first)]
        strays = self._strays[name]
        for place in reversed(range(max(0, len(strays) - _MOST_CANDIDATES), len(strays))):
            if strays[place].has_heir:
                del strays[place]
            elif fits(strays[place]):
                strays[place].has_heir = True
                return [strays.pop(place)]
        return []

    def _is_other_annotators(self, path: Path, entry: Entry) -> bool:
        """A renamed folder has a name that is new, and does not lie beside one of its old name."""
        then = entry.path
        if path.name != then.name or path.parent.name == then.parent.name:
            return False
        was_there = path.parent.name in entry.dismissal.beside.split("/")
        return was_there or then.parent.name in self.namesakes(path)
