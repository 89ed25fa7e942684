"""Words that could show the lexicon's rules at work, and ways to spoil them."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from grewrules import Word
from grewrules.columns import Index
from lase_validate.induction.cases import Cases
from lase_validate.induction.examples import Spoiler, with_field
from lase_validate.induction.treebank import Treebank
from lase_validate.weighing.lemmas import lemma_by, pattern_of
from lase_validate.weighing.tags import UPOS, compatible

_WORDS, _ENDING = 4, 4
# It stands for the letters of a word that the treebank does not have.
_UNSEEN = "…"


class Examples:
    def __init__(self, treebank: Treebank) -> None:
        self._treebank = treebank
        forms, lemmas = treebank.spelling, treebank.lemma
        self._lengths = np.array([len(form or "") for form in forms.values])
        as_forms = [forms.code_of.get(lemma and lemma.lower(), -1) for lemma in lemmas.values]
        self._is_inflected = (lemmas.codes > 0) & (np.array(as_forms)[lemmas.codes] != forms.codes)

    def telling_words(self, cases: Cases, clue: str) -> Cases:
        """One word for each of the commonest clues, among inflected words, and nouns, if any."""
        treebank, nodes = self._treebank, cases.nodes["W"]
        spelling = treebank.spelling.take(nodes)
        rows = np.full(len(spelling.values), len(nodes))
        np.minimum.at(rows, spelling.codes, np.arange(len(nodes)))
        rows, shortest = rows[rows < len(nodes)], 0 if clue in ("form", "lemma") else _ENDING + 2
        is_long = self._lengths[spelling.codes[rows]] >= shortest
        if len(inflected := rows[self._is_inflected[nodes[rows]] & is_long]):
            rows = np.sort(inflected)
        if clue != "form" and len(nouns := rows[cases.at(nodes[rows], "upos").test("NOUN".__eq__)]):
            rows = nouns
        if clue == "ending":
            keys = self._endings[nodes]
            counts = np.bincount(keys[rows])
        else:
            keys = spelling.codes if clue == "form" else cases.of("W", clue.upper()).codes
            counts = np.bincount(keys)
        rows = rows[np.unique(keys[rows], return_index=True)[1]]
        return cases.take(rows[(-counts[keys[rows]]).argsort(kind="stable")[:_WORDS]])

    @cached_property
    def _endings(self) -> Index:
        return self._treebank.spelling.map(lambda form: form[-_ENDING:]).codes

    def spoiler(self, field: str, clue: str) -> Spoiler:
        """It also hides the clues that an earlier rule would report the word by."""
        fields, tags = self._treebank.tag_fields, self._treebank.tags

        def spoil(words: dict[str, Word]) -> Iterator[list[Word]]:
            word = _with_no_clue_but(clue, words["W"])
            if field == "lemma":
                yield [word._replace(lemma=word.form.lower())]
                return
            alike = [other for other in fields if other[UPOS] == word.upos]
            for name, own in fields[tags.codes[int(word.id)]].items():
                seen = {other.get(name, own) for other in alike}
                others = sorted(value for value in seen if not compatible(value, own))
                yield from ([with_field(word, name, value)] for value in others[:1])
            yield [word._replace(upos="ADV" if word.upos == "NOUN" else "NOUN")]

        return spoil


def _with_no_clue_but(clue: str, word: Word) -> Word:
    if clue == "form":
        return word
    if clue == "lemma":
        return word._replace(form=word.lemma + _UNSEEN)
    form = _UNSEEN + word.form.lower()[-_ENDING:]
    lemma = lemma_by(form, pattern_of(word.form.lower(), word.lemma))
    return word._replace(form=form, lemma=lemma if lemma and word.lemma != "_" else "_")
