"""Telling apart sentences that have the same `sent_id`, or none."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from functools import cached_property
from unicodedata import normalize

from grewrules import Sentence
from grewrules.columns import Chunk, map_chunks
from grewrules.files import Source, read_blocks
from lase_validate.checking.identity import forms_of, is_edit_of

_SENT_ID = re.compile(rb"sent_id[ \t]*=(.*)")


def text_of(sentence: Sentence) -> str:
    return " ".join(forms_of(sentence))


class FileSentences:
    """Reads the file only when it is asked, and sentence by sentence only if ids do not suffice."""

    def __init__(self, source: Source) -> None:
        self._source = source

    def rank(self, sentence: Sentence) -> tuple[int, int]:
        """Its number among the sentences with its id and text, and how many those are.

        Both are 0 if its id is its own.
        """
        sent_id = sentence.sent_id or ""
        if sent_id and self._mentions[sent_id] < 2:
            return 0, 0
        lines = self._lines[sent_id].get(text_of(sentence), [sentence.line])
        if sent_id and len(lines) == len(self._lines[sent_id]) == 1:
            return 0, 0
        return bisect_left(lines, sentence.line) + 1, len(lines)

    def has(self, sent_id: str, text: str) -> bool:
        """Whether a sentence has this id and text. One whose id is its own may have been edited."""
        if sent_id and not self._mentions[sent_id]:
            return False
        texts = self._lines[sent_id]
        if text in texts or not sent_id or len(texts) != 1:
            return text in texts
        return is_edit_of(next(iter(texts)).split(" "), text.split(" "))

    @cached_property
    def _mentions(self) -> Counter[str]:
        """At least as many as the sentences that have each id."""
        found = (m for p in read_blocks([self._source]) for m in _SENT_ID.findall(p.data))
        return Counter(normalize("NFC", text.decode(errors="replace").strip()) for text in found)

    @cached_property
    def _lines(self) -> dict[str, dict[str, list[int]]]:
        lines: dict[str, dict[str, list[int]]] = defaultdict(dict)
        for sentences in map_chunks(_all_sentences, read_blocks([self._source])):
            for sentence in sentences:
                texts = lines[sentence.sent_id or ""]
                texts.setdefault(text_of(sentence), []).append(sentence.line)
        return lines


def _all_sentences(chunk: Chunk) -> list[Sentence]:
    unreadable = [problem.sentence for problem in chunk.problems()]
    return sorted([*chunk.sentences(), *unreadable], key=lambda s: s.line)
