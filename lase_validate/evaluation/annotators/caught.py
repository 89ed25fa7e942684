"""Which disagreements between two annotators the rules would have caught."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from grewrules import Request, Word
from grewrules.names import grew_name
from lase_validate.checking.checker import Checker
from lase_validate.checking.findings import Finding
from lase_validate.evaluation.annotators.alignment import Alignment, Side
from lase_validate.evaluation.annotators.kappa import Choices
from lase_validate.weighing.tags import COLUMNS

_ATTACHMENT = ("HEAD", "DEPREL")


class Caught(NamedTuple):
    """A disagreement that several rules catch counts once in `caught`, and under each rule."""

    disagreements: int
    caught: int
    by_rule: list[tuple[str, int]]

    @property
    def share(self) -> float:
        return self.caught / self.disagreements if self.disagreements else 0.0


class _Flag(NamedTuple):
    """A finding, with its words as places among those tokenised alike, or -1."""

    rule: str
    feature: str | None
    words: tuple[int, ...]


def caught_by(checker: Checker, alignment: Alignment, fields: Mapping[str, Choices]) -> Caught:
    """A rule catches a disagreement if it flags the word in one annotation and not in the other,
    and the field or feature in which the two differ has a bearing on the finding.
    """
    differ = {name: choices.differ for name, choices in fields.items()}
    ours, theirs = (dict(_flags(checker, side, fields)) for side in alignment[:2])
    caught: defaultdict[str, set[tuple[str, int]]] = defaultdict(set)
    both = ours | theirs
    for flag in ours.keys() ^ theirs.keys():
        for field, word in both[flag]:
            if word >= 0 and differ[field][fields[field].pair_of[word]]:
                caught[flag.rule].add((field, word))
    by_rule = [(rule, len(found)) for rule, found in caught.items()]
    total = sum(choices.disagreements for choices in fields.values())
    return Caught(total, len(set().union(*caught.values())), by_rule)


def together(parts: Sequence[Caught]) -> Caught:
    """With the rules that catch most first."""
    by_rule = sum((Counter(dict(part.by_rule)) for part in parts), Counter[str]())
    return Caught(
        sum(part.disagreements for part in parts),
        sum(part.caught for part in parts),
        sorted(by_rule.items(), key=lambda item: (-item[1], item[0])),
    )


def _flags(
    checker: Checker, side: Side, fields: Collection[str]
) -> Iterator[tuple[_Flag, list[tuple[str, int]]]]:
    """Each finding, with the fields and words that have a bearing on it."""
    annotation, ranks = side.annotation, side.ranks()
    starts = ((block.file, block.line) for block in annotation.blocks)
    firsts = dict(zip(starts, annotation.firsts.tolist(), strict=True))
    for finding in checker.check(annotation.blocks, notes=False):
        if finding.kind == "format" or not finding.counts:
            continue
        before = firsts[finding.file, finding.sentence.line] - 1
        words = (word for word in finding.words if word.id.isdigit() and int(word.id))
        places = {word: int(ranks[before + int(word.id)]) for word in words}
        active = checker.rules[finding.rule]
        cells: Iterable[tuple[str, Word]]
        if active.facts:
            cells = _learned_cells(finding, len(active.facts.nodes))
        else:
            cells = product(_fields_named(active.rule.request, tuple(fields)), places)
        yield (
            _Flag(finding.rule, finding.feature, tuple(places.values())),
            [(field, places[word]) for field, word in cells if field in fields and word in places],
        )


def _learned_cells(finding: Finding, nodes: int) -> Iterator[tuple[str, Word]]:
    """Those at issue, the edges among the rule's words, and what the best fix would change."""
    words = finding.words[:nodes]
    yield from product([finding.feature or ""], finding.words_at_issue)
    yield from product(["UPOS"], words)
    # Where the head of a pair is itself attached has no bearing on the pair.
    heads = {word.head for word in words}
    yield from product(_ATTACHMENT, (word for word in words if nodes > 1 and word.id not in heads))
    for fix in finding.fixes[:1]:
        yield from ((edit.field, finding.sentence.word_at(edit.line)) for edit in (fix, *fix.also))


@cache
def _fields_named(request: Request, fields: tuple[str, ...]) -> list[str]:
    text = re.sub(r"(?m)^\s*%.*", "", request.text)

    def is_named(field: str) -> bool:
        if field in _ATTACHMENT:
            return "->" in text
        name = field.lower() if field in COLUMNS else grew_name(field)
        return bool(re.search(rf"\b{re.escape(name)}\b", text))

    return list(filter(is_named, fields))
