"""Each rule's pass and fail example: a case from training, with only the words that it needs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from grewrules import Config, Rule, Word
from grewrules.columns import META
from grewrules.names import conllu_name, items_of
from grewrules.tools import read_example
from lase_validate.induction.compiling import LearnedRule, Spoiler

_TRIES, _SAMPLE, _CHANGES = 4, 500, 3


def with_examples(learned: Sequence[LearnedRule], config: Config, *, made_up: bool) -> list[Rule]:
    """The fail example is the pass example spoilt, since a real breach might be rightful.

    If `made_up`, the words are replaced by the names of their parts of speech.
    """
    offered = [list(candidates(found, made_up)) for found in learned]
    texts = [text for pairs in offered for pair in pairs for text in pair]
    chunk, rules, first = read_example("\n".join(texts)), [], 0
    for (rule, *_), pairs in zip(learned, offered, strict=True):
        table = rule.request.table(chunk, config) if pairs and len(chunk) == len(texts) else None
        matched = set((table[META] - first).tolist()) if table else set()
        sound = (p for n, p in enumerate(pairs) if 2 * n not in matched and 2 * n + 1 in matched)
        if pair := next(sound, None):
            rule = rule._replace(passes=pair[:1], fails=pair[1:])
        rules.append(rule)
        first += 2 * len(pairs)
    return rules


def candidates(learned: LearnedRule, made_up: bool) -> Iterator[tuple[str, str]]:
    """Neighbouring words with the commonest parts of speech come first."""
    if learned.cases is None or learned.broken is None or not learned.spoil:
        return
    sound = learned.cases.take(~learned.broken).sample(_SAMPLE)
    tags = (sound.of(node, "upos").codes for node in sound.nodes)
    unusual = sum(codes != np.bincount(codes, minlength=1).argmax() for codes in tags)
    spans = np.ptp(list(sound.nodes.values()), axis=0)
    pattern = learned.facts.following.partition("without")[0]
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
        for spoilt in islice(learned.spoil(words), _CHANGES):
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
