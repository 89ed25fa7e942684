"""Each rule's pass and fail example: a case from training, with only the words that it needs."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeAlias

import numpy as np

from grewrules import Word
from grewrules.names import conllu_name, items_of
from lase_validate.induction.cases import Cases

# From the words of a case that keeps a rule, by their nodes' names, to some that might break it.
Spoiler: TypeAlias = Callable[[dict[str, Word]], Iterable[list[Word]]]

_TRIES, _CHANGES = 4, 3


def candidates(
    sound: Cases, following: str, spoil: Spoiler, *, made_up: bool
) -> Iterator[tuple[str, str]]:
    """Each is a case that keeps the rule, and the same spoilt: a real breach might be rightful.

    Neighbouring words with the commonest parts of speech come first. If `made_up`, the words are
    replaced by the names of their parts of speech.
    """
    tags = (sound.of(node, "upos").codes for node in sound.nodes)
    unusual = sum(codes != np.bincount(codes, minlength=1).argmax() for codes in tags)
    spans = np.ptp(list(sound.nodes.values()), axis=0)
    pattern = following.partition("without")[0]
    keeps_lemmas = "lemma" in pattern
    for row in np.lexsort((spans, unusual))[:_TRIES].tolist():
        named = {name: int(nodes[row]) for name, nodes in sound.nodes.items()}
        # A word has its relation only if its head is there too.
        for name in re.findall(r"\* -\[[^]]*\]-> (\w+)", pattern):
            head = int(sound.treebank.heads[named.get(name, 0)])
            if name in named and sound.treebank.is_word[head] and head not in named.values():
                named[f"head of {name}"] = head
        words = {
            name: sound.treebank.word(named[name]) for name in sorted(named, key=named.__getitem__)
        }
        if "xpos" not in pattern:
            words = {name: word._replace(xpos="_") for name, word in words.items()}
        if made_up:
            words = {name: _made_up(word, keeps_lemmas) for name, word in words.items()}
        for spoilt in islice(spoil(words), _CHANGES):
            yield fragment(words.values()), fragment(spoilt)


def _made_up(word: Word, keeps_lemma: bool) -> Word:
    word = word._replace(form=word.upos.lower(), lemma=word.lemma if keeps_lemma else "_")
    return with_field(word, "CorrectForm", "_")


def changing(node: str, name: str, values: Iterable[str]) -> Spoiler:
    """Spoils a case by giving one word each of these values, where `_` is none."""
    choices = list(values)

    def spoil(words: dict[str, Word]) -> Iterator[list[Word]]:
        return (list((words | {node: with_field(words[node], name, v)}).values()) for v in choices)

    return spoil


def with_field(word: Word, name: str, value: str) -> Word:
    if name in ("upos", "deprel", "lemma"):
        return Word._make(value if field == name else old for field, old in word._asdict().items())
    field = conllu_name(name)
    in_misc = name.startswith("__MISC__") or field in items_of(word.misc).keys() - items_of(
        word.feats
    )
    items = items_of(word.misc if in_misc else word.feats) | {field: value}
    kept = sorted((f"{key}={item}" for key, item in items.items() if item != "_"), key=str.lower)
    text = "|".join(kept) or "_"
    return word._replace(misc=text) if in_misc else word._replace(feats=text)


def fragment(words: Iterable[Word]) -> str:
    """The words renumbered. One whose head is not among them becomes a root."""
    by_id = {word.id: word for word in words}
    numbers = {id_: str(number) for number, id_ in enumerate(by_id, 1)}
    lines = []
    for word in by_id.values():
        head, deprel = (numbers[word.head], word.deprel) if word.head in numbers else ("0", "root")
        lines.append("\t".join(word._replace(id=numbers[word.id], head=head, deprel=deprel)[:10]))
    return "".join(f"{line}\n" for line in lines)
