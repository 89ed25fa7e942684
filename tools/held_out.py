"""Keeping sentences back from the learner, and measuring a ruleset on them."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from widening import count_matches

from grewrules import Request, config_named
from grewrules.columns import Chunk
from grewrules.files import TextBlock, read_blocks, read_text, source_of_sentences
from lase_validate.checking.checker import Checker
from lase_validate.checking.findings import Finding
from lase_validate.checking.problems import problems_of
from lase_validate.evaluation.planting import Planter, text_with
from lase_validate.families import FAMILIES
from lase_validate.rulebooks.rulebook import Rulebook

# Neighbouring sentences share their words, so they are held out together.
_BLOCK, _PARTS = 20, 5
_SEED = 0
# A rule is contradicted in so many sentences at least. One that can give errors must also be so in
# this share of its cases: it is worth much, and most of its alarms are real slips.
_LEAST_SENTENCES, _LEAST_SHARE = 4, 0.1
# A rule of the lexicon looks at most words, so it may have this many alarms for each.
_MOST_PER_WORD = 0.001


class Figures(NamedTuple):
    """`alarms` and the `errors` among them are per 10,000 words. `found` is a percentage."""

    words: int
    alarms: int
    errors: int
    planted: int
    found: int


def split(files: Sequence[Path], most_words: tuple[int, int]) -> tuple[str, str]:
    """The sentences to learn from and those to measure on, each drawn from all over the files."""
    parts: tuple[list[str], list[str]] = [], []
    blocks = (block for file in files for block in re.split(r"\n\s*\n", read_text(file)))
    for number, block in enumerate(filter(str.strip, blocks)):
        parts[number // _BLOCK % _PARTS == _PARTS - 1].append(block.strip("\n") + "\n\n")
    training, held_out = map(_sample, parts, most_words)
    return training, held_out


def _sample(sentences: list[str], most_words: int) -> str:
    chosen = []
    for number in Random(_SEED).sample(range(len(sentences)), len(sentences)):
        most_words -= _words(sentences[number])
        if most_words < 0:
            break
        chosen.append(number)
    return "".join(sentences[number] for number in sorted(chosen))


def _words(text: str) -> int:
    return len(re.findall(r"(?m)^\d+\t", text))


def chunk_of(text: str) -> Chunk:
    return Chunk(_blocks(text))


def _blocks(text: str) -> list[TextBlock]:
    return list(read_blocks([source_of_sentences(text)], 10**9))


def _findings(checker: Checker, text: str) -> list[Finding]:
    found = checker.check(_blocks(text), notes=False, workers=1, chunk_bytes=10**9)
    return [finding for finding in found if finding.counts and finding.kind in FAMILIES]


def measure(checker: Checker, text: str) -> Figures:
    """Each sentence gets one slip. The rules have no say in which."""
    before, words = _findings(checker, text), _words(text)
    levels = Counter(problem.level for problem in problems_of(before))
    sentences, random = chunk_of(text).sentences(), Random(_SEED)
    planter = Planter(sentences, random)
    # No ready ruleset reads XPOS, which each treebank writes in its own way.
    kinds = [kind for kind in planter.kinds if kind != "XPOS"]
    slips = [planter.slip(sentence, random.choice(kinds)) for sentence in sentences]
    spoilt = "".join(f"{text}\n\n" for text in map(text_with, sentences, slips))
    # A finding that was there before the slip does not find it.
    old = {(finding.rule, finding.line) for finding in before}
    new = (f for f in _findings(checker, spoilt) if (f.rule, f.line) not in old)
    lines = {w.line for f in new for w in (*f.words_at_issue, f.suspect) if w}
    found = [any(word.line in lines for word in slip.spoilt) for slip in slips if slip]
    alarms, errors = (round(1e4 * count / words) for count in (levels.total(), levels["error"]))
    return Figures(words, alarms, errors, len(found), round(100 * sum(found) / max(len(found), 1)))


def contradicted(book: Rulebook, text: str) -> set[str]:
    """The rules that another treebank breaks so often that it must follow another convention."""
    findings = _findings(Checker([book]), text)
    alarms = Counter(rule for rule, _ in {(f.rule, f.sentence.line) for f in findings})
    chunk, config, names = chunk_of(text), config_named(book.ruleset.config), set()
    for rule in (rule for rule in book.ruleset.rules if alarms[rule.name] >= _LEAST_SENTENCES):
        facts, most = book.facts[rule.name], 0.0
        if FAMILIES[facts.kind].selects:
            most = _MOST_PER_WORD * _words(text)
        elif rule.level == "error":
            kept = count_matches(Request(facts.following), chunk, config)
            most = _LEAST_SHARE * (kept + alarms[rule.name])
        if alarms[rule.name] >= most:
            names.add(rule.name)
    return names
