"""Planting in sound sentences the slips that annotators make, to see which are caught."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from grewrules import Sentence, Word
from grewrules.names import items_of, main_relation
from lase_validate.weighing.lemmas import lemma_by, pattern_of
from lase_validate.weighing.tags import compatible

# A word often copies values across these relations, or from the subject of its predicate.
_COPYING = ("det", "amod", "mod", "nummod", "acl", "nsubj", "subj")
_TRIES = 60


class Slip(NamedTuple):
    """The `spoilt` words stand in place of those on the same lines. The first is the chief one."""

    kind: str
    spoilt: tuple[Word, ...]


class Planter:
    """Wrong annotation is borrowed from other words of the same sentences, so it looks real."""

    def __init__(self, sentences: Sequence[Sentence], random: Random) -> None:
        self._random = random
        self._words = [word for sentence in sentences for word in _plantable(sentence)]
        self._alike: dict[tuple[str, str], list[Word]] = defaultdict(list)
        for word in self._words:
            for key in _likenesses(word).items():
                self._alike[key].append(word)
        self._ways: dict[str, Callable[[Word, Sentence], Sequence[Word]]] = {
            "shared value": self._shared_value,
            "phrase": self._phrase,
            "value": self._value,
            "missing feature": self._missing,
            "spare feature": self._spare,
            "part of speech": self._part_of_speech,
            "lemma": self._lemma,
            "XPOS": self._xpos,
            "relation": self._relation,
            "head": self._head,
            "modifier's head": self._modifiers_head,
            "slip in the text": self._in_the_text,
        }
        self.kinds = tuple(self._ways)

    def slip(self, sentence: Sentence, kind: str) -> Slip | None:
        """`None` if the sentence has no place for one of this kind."""
        if words := _plantable(sentence):
            for _ in range(_TRIES):
                word = self._random.choice(words)
                if (spoilt := self._ways[kind](word, sentence)) and spoilt[0] != word:
                    return Slip(kind, tuple(spoilt))
        return None

    def _donor(self, word: Word, *likenesses: str) -> Word:
        key = _likenesses(word).get(likeness := self._random.choice(likenesses))
        return self._random.choice(self._alike[likeness, key] if key else self._words)

    def _other_value(self, word: Word, name: str) -> str | None:
        """One that the same form has elsewhere is the likeliest slip."""
        own = items_of(word.feats)[name]
        for likeness in ("form", "form", "upos", "upos", "upos"):
            donor = self._donor(word, likeness)
            value = items_of(donor.feats).get(name)
            if donor.upos == word.upos and value and not compatible(value, own):
                return value
        return None

    def _sharing(self, word: Word, sentence: Sentence) -> tuple[str, str, list[Word]] | None:
        shared: dict[str, list[Word]] = defaultdict(list)
        for other in _partners(word, sentence):
            for name, _ in sorted(items_of(word.feats).items() & items_of(other.feats).items()):
                shared[name].append(other)
        name = self._random.choice([*shared] or [""])
        value = name and self._other_value(word, name)
        return (name, value, shared[name]) if value else None

    def _shared_value(self, word: Word, sentence: Sentence) -> list[Word]:
        found = self._sharing(word, sentence)
        return [_with(word, *found[:2])] if found else []

    def _phrase(self, word: Word, sentence: Sentence) -> list[Word]:
        found = self._sharing(word, sentence) if word.upos in ("NOUN", "PROPN") else None
        below = [other for other in found[2] if other.head == word.id] if found else []
        return [_with(other, *found[:2]) for other in (word, *below)] if found and below else []

    def _value(self, word: Word, _: Sentence) -> list[Word]:
        theirs = items_of(self._donor(word, "upos", "upos", "form").feats)
        names = [n for n, v in items_of(word.feats).items() if not compatible(v, theirs.get(n, v))]
        return [_with(word, name := self._random.choice(names), theirs[name])] if names else []

    def _missing(self, word: Word, _: Sentence) -> list[Word]:
        names = list(items_of(word.feats))
        return [_with(word, self._random.choice(names), None)] if names else []

    def _spare(self, word: Word, _: Sentence) -> list[Word]:
        theirs = items_of(self._donor(word, "any", "any", "upos").feats)
        names = [name for name in theirs if name not in items_of(word.feats)]
        return [_with(word, name := self._random.choice(names), theirs[name])] if names else []

    def _part_of_speech(self, word: Word, _: Sentence) -> list[Word]:
        donor = self._donor(word, "ending", "ending", "form")
        return [word._replace(upos=donor.upos, feats=donor.feats)] * (donor.upos != word.upos)

    def _lemma(self, word: Word, _: Sentence) -> list[Word]:
        """Most often it is left as the form, and otherwise made as another word's is."""
        form, donor = word.form.lower(), self._donor(word, "ending")
        made = lemma_by(form, pattern_of(donor.form.lower(), donor.lemma))
        lemma = form if self._random.random() < 0.8 else made
        is_wrong = lemma and word.lemma.lower() not in (lemma.lower(), "_")
        return [word._replace(lemma=lemma)] if lemma and is_wrong else []

    def _xpos(self, word: Word, _: Sentence) -> list[Word]:
        donor = self._donor(word, "upos", "ending")
        return [word._replace(xpos=donor.xpos)] * (word.xpos != "_" and donor.feats != word.feats)

    def _relation(self, word: Word, _: Sentence) -> list[Word]:
        donor = self._donor(word, "upos", "upos", "upos", "form")
        differs = main_relation(donor.deprel) != main_relation(word.deprel)
        return [word._replace(deprel=donor.deprel)] * (
            differs and "0" not in (word.head, donor.head)
        )

    def _head(self, word: Word, sentence: Sentence) -> list[Word]:
        words = sentence.words
        if not word.head.isdigit() or word.head == "0":
            return []
        head, place = words[int(word.head) - 1], int(word.id)
        other = self._random.choice(words[max(place - 6, 0) : place + 5])
        is_likely = other.upos == head.upos or other.id == head.head
        above = other
        while above != word and above.head.isdigit() and above.head != "0":
            above = words[int(above.head) - 1]
        return [word._replace(head=other.id)] * (is_likely and above != word)

    def _modifiers_head(self, word: Word, sentence: Sentence) -> list[Word]:
        return self._head(word, sentence) if main_relation(word.deprel) in _COPYING else []

    def _in_the_text(self, word: Word, sentence: Sentence) -> list[Word]:
        """The writer used another form of the word, and the annotation follows what was written."""
        found, donor = self._sharing(word, sentence), self._donor(word, "lemma")
        ours, theirs = items_of(word.feats), items_of(donor.feats)
        differing = [name for name, _ in ours.items() ^ theirs.items()]
        is_other = donor.upos == word.upos and donor.form.lower() != word.form.lower()
        written = word._replace(form=donor.form, xpos=donor.xpos, feats=donor.feats)
        return [written] * bool(found and is_other and differing == [found[0]] * 2)


def text_with(sentence: Sentence, slip: Slip | None) -> str:
    """The sentence, on the same lines."""
    lines = sentence.text.split("\n")
    for word in slip.spoilt if slip else ():
        fields = dict(
            zip(sentence.columns, lines[word.line - sentence.line].split("\t"), strict=True)
        )
        fields |= {n: v for n in fields if (v := getattr(word, n.lower(), None)) is not None}
        lines[word.line - sentence.line] = "\t".join(fields.values())
    return "\n".join(lines)


def _likenesses(word: Word) -> dict[str, str]:
    form = word.form.lower()
    return {"upos": word.upos, "form": form, "ending": form[-2:], "lemma": word.lemma}


def _plantable(sentence: Sentence) -> list[Word]:
    return [word for word in sentence.words if word.upos not in ("PUNCT", "_")]


def _partners(word: Word, sentence: Sentence) -> Iterator[Word]:
    for other in sentence.words:
        for first, second in ((word, other), (other, word)):
            relation = main_relation(first.deprel)
            is_auxiliary = second.upos == "AUX" and second.head == first.head and "subj" in relation
            if relation in _COPYING and (first.head == second.id or is_auxiliary):
                yield other


def _with(word: Word, name: str, value: str | None) -> Word:
    items = (items_of(word.feats) | {name: value}).items()
    return word._replace(
        feats="|".join(sorted((f"{n}={v}" for n, v in items if v), key=str.lower)) or "_"
    )
