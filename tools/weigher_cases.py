"""The cases that the weigher is fitted on: matches whose real cause is known.

They come from slips planted in held-out sentences, and from an older release of a treebank beside
the newer one in which its maintainers have corrected it.
"""

import lzma
import re
from collections import Counter, defaultdict
from math import ceil
from random import Random
from typing import NamedTuple

import numpy as np
from pruning import for_other_treebanks

from grewrules import config_named
from grewrules.columns import Chunk
from grewrules.files import read_blocks, source_of_sentences
from grewrules.names import conllu_name, items_of, main_relation
from lase_validate.checking.gathering import Gatherer
from lase_validate.evaluation.planted_figures import RATES
from lase_validate.evaluation.planting import Planter, Slip, text_with
from lase_validate.families import FAMILIES
from lase_validate.induction.settings import Settings
from lase_validate.learning.learner import learn
from lase_validate.rulebooks.statistics import WordStatistics
from lase_validate.weighing.tags import (
    ABSENT,
    COLUMNS,
    DEPREL,
    HEAD,
    LEMMA,
    UPOS,
    XPOS,
    differences,
)

FOLDS, BLOCK, MOST_WORDS, MOST_OLD_WORDS = 4, 20, 44_000, 100_000
# The kinds of slip that an annotator may make on a word again and again, and on how many words.
REPEATING = ("shared value", "shared value", "value", "missing feature", "part of speech", "lemma")
REPEATED_EVERY = 500
# Most of the lexicon's matches are plainly sound, so one in so many stands for them all.
THINNING = 3
# Small treebanks, and rulesets with fewer statistics or none, are tried on so many words.
SIDE_WORDS = 3_000
# What a match's causes can be: not the real one, on the right word and field, or the very edit.
WRONG, NEAR, RIGHT, WHOLLY_RIGHT = range(4)


class Cases(NamedTuple):
    """`numbers` and `categories` have a row for each cause, and the last two for each match.

    `breach_rates` say how often a match's rule is broken: 1 for one that only selects words.
    """

    source: str
    names: list[str]
    numbers: np.ndarray
    categories: dict[str, np.ndarray]
    match: np.ndarray
    is_real: np.ndarray
    weights: np.ndarray
    breach_rates: np.ndarray


def sentences_of(text):
    return Chunk(list(read_blocks([source_of_sentences(text)], 10**9))).sentences()


def read(path):
    return sentences_of(lzma.decompress(path.read_bytes()).decode())


def joined(texts):
    return "".join(f"{text}\n\n" for text in texts)


def up_to(sentences, words):
    sizes = np.cumsum([len(sentence.words) for sentence in sentences])
    return sentences[: sizes.searchsorted(words)]


def without_xpos(text):
    rows = (line.split("\t") for line in text.split("\n"))
    return "\n".join("\t".join([*r[:4], "_", *r[5:]] if len(r) == 10 else r) for r in rows)


def learned(sentences, **settings):
    source = source_of_sentences(joined(sentence.text for sentence in sentences))
    return learn([source], Settings(examples="none", **settings)).rulebook


def planted_cases(folder):
    """Half of the folds have no XPOS, which would give many slips away."""
    whole = up_to(read(folder / "new.conllu.xz"), MOST_WORDS)
    bare = sentences_of(without_xpos(joined(sentence.text for sentence in whole)))
    for fold in range(FOLDS):
        parts, random = {True: [], False: []}, Random(f"{folder.name} {fold}")
        for number, sentence in enumerate(whole if fold % 2 else bare):
            parts[number // BLOCK % FOLDS == fold].append(sentence)
        book, few = learned(parts[False]), up_to(parts[True], SIDE_WORDS)
        yield from _with_slips("planted", book, parts[True], random)
        if fold > 1:
            yield from _with_repeated_slips(parts[False], random)
        if fold < 2:
            small = learned(up_to(parts[False], (2_000, 7_000)[fold]))
            yield from _with_slips("small", small, few, random)
        elif fold == 2:
            yield from _with_slips("bare", book._replace(statistics=None), few[::3], random)
            yield from _with_slips("format 1", _as_in_format_1(book), few, random)
        else:
            yield from _with_slips("ready", for_other_treebanks(book), few, random)


def _as_in_format_1(book):
    kept = (b"form\t", b"ending", b"features\t", b"tags\t", b"relation\t", b"breach-values\t")
    lines = [line.decode() for line in book.statistics.data.split(b"\n") if line.startswith(kept)]
    lines = [re.sub(r"\t(kept|doubted)\t\d+", "", line) for line in lines]
    lines = [line for line in lines if line.count("\t") > 1]
    facts = {name: facts for name, facts in book.facts.items() if facts.kind == "agreement"}
    rules = tuple(rule for rule in book.ruleset.rules if rule.name in facts)
    ruleset = book.ruleset._replace(rules=rules)
    return book._replace(ruleset=ruleset, facts=facts, statistics=WordStatistics.of(lines))


def _with_slips(source, book, sentences, random):
    """The sentences as they are, and then with a slip in each, weighted down to `RATES`."""
    text = joined(sentence.text for sentence in sentences)
    sentences = sentences_of(text)
    truth = {word.line: word for sentence in sentences for word in sentence.words}
    if clean := _gathered(book, text):
        yield _cases(source, clean, truth, np.ones(clean.evidence.matches.size))
    known = set(_identities(clean)) if clean else set()
    planter = Planter(sentences, random)
    kinds = random.choices(list(RATES), [rate**0.7 for rate in RATES.values()], k=len(sentences))
    slips = [planter.slip(sentence, kind) for sentence, kind in zip(sentences, kinds, strict=True)]
    counts = Counter(slip.kind for slip in slips if slip)
    if not (spoilt := _gathered(book, joined(map(text_with, sentences, slips)))):
        return
    # A long sentence has more words to slip on.
    usual = len(truth) / len(sentences)
    shares = [
        RATES[slip.kind] * len(truth) / 1e4 / (counts[slip.kind] + 2) * len(s.words) / usual
        if slip
        else 0
        for s, slip in zip(sentences, slips, strict=True)
    ]
    weights = np.array(shares)[spoilt.scene.words.sentence[spoilt.evidence.matches.first]]
    is_new = np.array([identity not in known for identity in _identities(spoilt)])
    yield _cases(source, spoilt, truth, weights, is_new)


def _with_repeated_slips(sentences, random):
    """Real errors repeat, and are in the data that the rules are learned from."""
    sentences = sentences_of(joined(sentence.text for sentence in sentences))
    truth = {word.line: word for sentence in sentences for word in sentence.words}
    planter, alike, spoilt = Planter(sentences, random), defaultdict(list), {}
    for word in truth.values():
        alike[word.form.lower(), word.upos, word.feats].append(word)
    for sentence in random.sample(sentences, min(len(sentences), len(truth) // REPEATED_EVERY)):
        if slip := planter.slip(sentence, random.choice(REPEATING)):
            wrong, right = slip.spoilt[0], truth[slip.spoilt[0].line]
            same = alike[right.form.lower(), right.upos, right.feats]
            changes = {name: getattr(wrong, name) for name in ("upos", "feats")}
            changes = changes if wrong.lemma == right.lemma else {"lemma": wrong.lemma}
            for word in random.sample(
                same, min(ceil(len(same) * random.uniform(0.4, 1.5)), len(same), 40)
            ):
                spoilt[word.line] = word._replace(**changes), len(same)
    slips = (Slip("", [spoilt[w.line][0] for w in s.words if w.line in spoilt]) for s in sentences)
    text = joined(map(text_with, sentences, slips))
    gathered = _gathered(learned(sentences_of(text)), text)
    matches, words = gathered.evidence.matches, gathered.scene.chunk.words
    pairs = zip(words(matches.first), words(matches.second), strict=True)
    repeats = [max(spoilt.get(w.line, (w, 1))[1] for w in pair) for pair in pairs]
    yield _cases("repeated", gathered, truth, np.minimum(repeats, 40) ** -0.5, is_new=False)


def corrected_cases(folder):
    """A correction that was made again and again counts for less each time."""
    old, later = read(folder / "old.conllu.xz"), defaultdict(list)
    old = sentences_of(joined(sentence.text for sentence in up_to(old, MOST_OLD_WORDS)))
    for sentence in read(folder / "new.conllu.xz"):
        later[tuple(word.form for word in sentence.words)].append(sentence)
    truth = {}
    for sentence in old:
        if len(same := later[tuple(word.form for word in sentence.words)]) == 1:
            truth |= {w.line: new for w, new in zip(sentence.words, same[0].words, strict=True)}
    changed = _by_convention([word for sentence in old for word in sentence.words], truth)
    truth = {line: _unchanged(line, truth[line], changed) for line in truth}
    book, text = learned(old), joined(sentence.text for sentence in old)
    for source, rules in (("corrected", book), ("corrected, format 1", _as_in_format_1(book))):
        gathered = _gathered(rules, text)
        matches = gathered.evidence.matches
        words = gathered.scene.chunk.words(matches.first)
        keys = [(r, w.form.lower(), w.feats) for r, w in zip(matches.rule, words, strict=True)]
        repeats = Counter(keys)
        weights = np.minimum(1, (5 / np.array([repeats[key] for key in keys])) ** 0.5)
        weights *= [word.line in truth for word in words]
        yield _cases(source, gathered, truth, weights * min(1, MOST_WORDS / len(truth)))


def _by_convention(words, truth):
    """For each line, the features that were edited on most such words, with their old values."""

    def edits(word):
        ours, theirs = items_of(word.feats), items_of(truth[word.line].feats)
        return [(word.upos, name, ours.get(name)) for name in dict(ours.items() ^ theirs.items())]

    words = [word for word in words if word.line in truth and truth[word.line].upos == word.upos]
    edited, classes = Counter(edit for word in words for edit in edits(word)), defaultdict(list)
    for word in words:
        classes[word.upos].append(items_of(word.feats))
    bulk = {
        (upos, name, value)
        for (upos, name, value), count in edited.items()
        if count >= max(40, sum(feats.get(name) == value for feats in classes[upos]) / 4)
    }
    return {word.line: {edit[1]: edit[2] for edit in edits(word) if edit in bulk} for word in words}


def _unchanged(line, right, changed):
    """A change of convention corrects no slip."""
    items = items_of(right.feats) | changed.get(line, {})
    return right._replace(feats="|".join(f"{n}={v}" for n, v in items.items() if v) or "_")


def _gathered(book, text):
    rules = {rule.name: rule for rule in book.ruleset.rules}
    gatherer = Gatherer(book, config_named(book.ruleset.config or "sud"), rules)
    return gatherer.gather(Chunk(list(read_blocks([source_of_sentences(text)], 10**9))))


def _identities(gathered):
    matches = gathered.evidence.matches
    return zip(*(column.tolist() for column in (matches.rule, *matches[3:])), strict=True)


def _value(word, field):
    if field in COLUMNS:
        return _comparable(field, getattr(word, field.lower()))
    name = conllu_name(field)
    return items_of(word.feats).get(name) or items_of(word.misc).get(name, ABSENT)


def _comparable(field, value):
    """Subtypes and capitals mostly change by convention."""
    return main_relation(value) if field == DEPREL else value.lower() if field == LEMMA else value


def _was_edited(word, right, field):
    fields = (HEAD, DEPREL) if field in (HEAD, DEPREL) else (field,)
    return any(_value(word, name) != _value(right, name) for name in (UPOS, *fields))


def _grades(gathered, truth):
    """For each cause, how near it comes to what was really wrong."""
    chunk, (matches, causes) = gathered.scene.chunk, gathered.evidence[:2]
    after, words = causes.after, chunk.words(causes.after.nodes)
    seconds = chunk.words(matches.second)
    grades = np.zeros(len(words), np.int8)
    for row, (word, field) in enumerate(zip(words, causes.field.fields(), strict=True)):
        right = truth.get(word.line, word)
        if field == ABSENT:
            match = causes.match[row]
            facts, other = matches.rules[matches.rule[match]][1], seconds[match]
            tree = [(word, DEPREL)] * (other != word)
            at_issue = [*zip((word, other), facts.names, strict=False), *tree] or [(word, UPOS)]
            if any(w.form != truth.get(w.line, w).form for w in (word, other)):
                at_issue *= FAMILIES[facts.kind].meets_typos
            grades[row] = any(_was_edited(w, truth.get(w.line, w), f) for w, f in at_issue)
        elif word.form != right.form:
            continue
        elif word[:8] != right[:8] or word.misc != right.misc:
            if field == XPOS and (word.upos, word.feats) != (right.upos, right.feats):
                continue
            grades[row] = _was_edited(word, right, field)
            value = after.value(row, field)
            if field == HEAD:
                value = chunk.words(after.heads[row : row + 1])[0].id
            if _value(word, field) != _comparable(field, value) == _value(right, field):
                tags = gathered.scene.words.tags[after.nodes[row]], after.tags[row]
                whole = all(after.value(row, f) == _value(right, f) for f in differences(*tags))
                grades[row] = WHOLLY_RIGHT if whole else RIGHT
    return grades


def _cases(source, gathered, truth, weights, is_new=True):
    evidence = gathered.evidence
    match, grades = evidence.causes.match, _grades(gathered, truth)
    best = np.zeros(len(weights), np.int8)
    np.maximum.at(best, match, grades)
    is_kept = (weights > 0) & (is_new | (best > WRONG))
    selects = [FAMILIES[facts.kind].selects for _, facts in evidence.matches.rules]
    is_plain = np.array(selects)[evidence.matches.rule] & (best == WRONG)
    is_kept &= ~is_plain | (np.arange(len(best)) % THINNING == 0)
    weights = weights * np.where(is_plain, THINNING, 1)
    supports = [facts.support for _, facts in evidence.matches.rules]
    rates = np.array([(s.cases - s.kept + 1) / (s.cases + 1) for s in supports])[
        evidence.matches.rule
    ]
    rows = is_kept[match]
    names = [name for part in evidence.parts for name in part.numbers]
    numbers = [
        np.array(list(p.numbers.values()), np.float16).T[p.rows[rows]] for p in evidence.parts
    ]
    categories = {
        name: np.array([f"{name}={value}" for value in column.values], object)[
            column.codes[part.rows[rows]]
        ]
        for part in evidence.parts
        for name, column in part.categories.items()
    }
    is_real = ((grades == best[match]) & (grades > WRONG))[rows]
    places = (is_kept.cumsum() - 1)[match[rows]]
    return Cases(
        source,
        names,
        np.hstack(numbers),
        categories,
        places,
        is_real,
        weights[is_kept],
        rates[is_kept],
    )
