"""Sentences in the compact shape from which `trees.js` draws them."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from copy import copy
from itertools import count
from typing import Any

from grewrules import Sentence
from lase_validate.evaluation.illustrations import Example


class SentenceTable:
    """Holds each sentence, each annotated word form, and each tag once."""

    def __init__(self) -> None:
        self._sentences: list[dict[str, Any]] = []
        self._places: dict[tuple[str, int, str], int] = {}
        self._entries: dict[Hashable, int] = defaultdict(count().__next__)
        self._tags: dict[str, int] = defaultdict(count().__next__)

    def figure(self, examples: Sequence[Example]) -> dict[str, Any]:
        """One tree for examples from one sentence. The edges among their words stand out."""
        sentence = examples[0].sentence
        place = sentence.file, sentence.line, sentence.text
        if place not in self._places:
            self._places[place] = len(self._sentences)
            self._sentences.append(self._packed(sentence))
        marks = (pair for e in examples for pair in zip(e.words, e.labels, strict=False))
        return {
            "sentence": self._places[place],
            "marks": {word.id: label for word, label in marks},
            "matched": list(dict.fromkeys(word.id for e in examples for word in e.words)),
        }

    def to_json(self) -> dict[str, Any]:
        return {
            "sentences": self._sentences,
            "entries": list(self._entries),
            "tags": list(self._tags),
        }

    def _packed(self, sentence: Sentence) -> dict[str, Any]:
        # A sentence keeps the words that it has built. A copy lets them go.
        sentence = copy(sentence)
        words, tags, entries = sentence.words, self._tags, self._entries
        tokens = [row for row in sentence.rows if "-" in row.id]
        return {
            "file": tags[sentence.file],
            "line": sentence.line,
            "id": sentence.sent_id,
            "entries": [
                entries[w.form, w.lemma, tags[w.upos], tags[w.xpos], tags[w.feats], tags[w.misc]]
                for w in words
            ],
            # As distances, heads repeat and so compress well.
            "heads": [int(w.head) - int(w.id) if w.head.isdecimal() else None for w in words],
            "relations": [tags[word.deprel] for word in words],
            "tokens": [[*map(int, token.id.split("-")), token.form] for token in tokens],
            "unspaced": [
                int(row.id.rpartition("-")[2])
                for row in (*words, *tokens)
                if "SpaceAfter=No" in row.misc
            ],
        }
