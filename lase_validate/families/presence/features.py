"""Learning which features a class of words always has, and which it never has."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from grewrules.columns import Index, where
from grewrules.names import conllu_name
from lase_validate.families.presence import MISSING, SPARE, Presence
from lase_validate.induction.cases import Cases
from lase_validate.induction.compiling import Draft, LearnedRule, rule_name
from lase_validate.induction.conditions import (
    IS,
    MARKED,
    ROLE,
    Condition,
    all_hold,
    questions_about,
)
from lase_validate.induction.examples import changing
from lase_validate.induction.settings import Settings
from lase_validate.induction.studying import Standard, studied
from lase_validate.induction.treebank import Treebank
from lase_validate.rulebooks.facts import Facts
from lase_validate.weighing.tags import ABSENT
from lase_validate.wording import a_word, listed, word_class

# The guidelines let any word have these.
_ANYWHERE = ("Abbr", "ExtPos", "Foreign", "Style")
_SUBCLASSES = ("NumType", "Poss", "PronType", "VerbForm")
_STANDARD = Standard()
# The share of a class, or of the part of it that one answer picks out, that must keep a rule.
_WHOLE_CLASS, _PART, _BY_EXCEPTIONS = 0.9, 0.85, 0.5
_LEAST_IN_PART, _MOST_LEMMAS = 5, 25
# A feature is at home in a class if this share of it has the feature, and foreign below this one.
_AT_HOME, _FOREIGN = 0.1, 0.005
_COMMON_VALUE, _MOST_OFFERED = 0.05, 3


class _Usage(NamedTuple):
    """How often a feature has each value, among so many `words`."""

    name: str
    counts: Counter[str]
    words: int


def feature_rules(treebank: Treebank, settings: Settings) -> Iterator[LearnedRule]:
    everyone = Cases(treebank, {"W": treebank.with_features}, {"W": "word"})
    classes = {
        upos: Cases(treebank, everyone.having("W", "upos", [upos]).nodes, {"W": word_class(upos)})
        for upos, count in sorted(everyone.counts("W", "upos").items())
        if count >= _STANDARD.cases
    }
    for name in filter(settings.wants, treebank.features):
        for draft, chance in filter(None, _drafts(everyone, classes, name)):
            questions = questions_about(draft.cases, "W")
            if rule := studied(draft, chance, questions, _STANDARD, settings):
                yield rule


def _drafts(
    everyone: Cases, classes: dict[str, Cases], name: str
) -> Iterator[tuple[Draft, float] | None]:
    usage = _Usage(name, everyone.counts("W", name), len(everyone))
    having = {upos: cases.counts("W", name).total() for upos, cases in classes.items()}
    yield from (_of_class(classes[upos], upos, usage, MISSING) for upos in classes if having[upos])
    if name not in _ANYWHERE and any(having[u] / len(classes[u]) >= _AT_HOME for u in classes):
        homes = [upos for upos in classes if having[upos] > _FOREIGN * len(classes[upos]) + 2]
        yield from (_of_class(classes[upos], upos, usage, SPARE) for upos in homes)
        if others := tuple(upos for upos in classes if upos not in homes):
            draft, chance = _draft(everyone, (_class(others),), usage, SPARE, "")
            some, _ = everyone.distinct("W")
            owners = sorted(some.take(some.has("W", name)).counts("W", "upos").keys() - {*others})
            if len(owners) < len(others):
                only = f"Only a word tagged {listed(owners, 'or')} can have {conllu_name(name)}."
                draft = draft._replace(description=only)
            yield draft, chance


def _class(tags: tuple[str, ...]) -> Condition:
    return Condition(IS, "W", "upos", tags)


def _of_class(cases: Cases, upos: str, usage: _Usage, variety: str) -> tuple[Draft, float] | None:
    having = cases.counts("W", usage.name).total()
    keeping = having if variety == MISSING else len(cases) - having
    share = keeping / len(cases)
    scope: tuple[Condition, ...] = (_class((upos,)),)
    if keeping < _STANDARD.cases or (variety == SPARE and share > 1 - _AT_HOME):
        return None
    if share < _WHOLE_CLASS:
        if part := _best_part(cases, usage.name, variety, keeping):
            scope += (part,)
        elif share < _BY_EXCEPTIONS:
            return None
    return _draft(cases, scope, usage, variety, upos)


def _best_part(cases: Cases, name: str, variety: str, keeping: int) -> Condition | None:
    """The answers to one question that pick out most of the words that keep the rule."""
    features = (n for n in cases.names_on("W") if n != name and n in cases.treebank.features)
    questions = [Condition(IS, "W", n) for n in features]
    best, most = None, _BY_EXCEPTIONS * keeping
    for question in [*questions, Condition(ROLE, "W"), Condition(IS, "W", "lemma")]:
        some, sizes = cases.distinct("W", question.field)
        column, keeps = some.of("W", question.field), some.has("W", name)
        weights = sizes, sizes * (keeps == (variety == MISSING))
        totals, kept = (np.bincount(column.codes, w, len(column.values)) for w in weights)
        codes = where((kept >= _LEAST_IN_PART) & (kept >= _PART * totals))
        codes = _commonest(codes[codes > 0], kept)
        worth = kept[codes].sum() - 4 * (totals[codes] - kept[codes]).sum()
        # A subclass says more than another feature, and that more than a list of lemmas.
        worth *= 1 if question.name in _SUBCLASSES else 0.9 if question.features else 0.6
        if worth > most and len(cases) - totals[codes].sum() >= 0.7 * (len(cases) - keeping):
            values = sorted(column.values[code] or "" for code in codes)
            best, most = question._replace(values=tuple(values)), worth
            if question.features and len(codes) > 1 and kept[1:].sum() >= _PART * totals[1:].sum():
                best = Condition(MARKED, "W", values=question.features)
    return best


def _commonest(codes: Index, counts: np.ndarray) -> Index:
    return codes[(-counts[codes]).argsort(kind="stable")[:_MOST_LEMMAS]]


def _draft(
    cases: Cases, scope: tuple[Condition, ...], usage: _Usage, variety: str, upos: str
) -> tuple[Draft, float]:
    name, feature, is_missing = usage.name, conllu_name(usage.name), variety == MISSING
    cases = cases.take(all_hold(scope, cases))
    counts = cases.counts("W", name) if is_missing else usage.counts
    common = sorted(counts, key=lambda value: (-counts[value], value))[:_MOST_OFFERED]
    common = [v for v in common if counts[v] >= _COMMON_VALUE * counts.total()] or common
    which = "".join(f" if it {condition.predicate(cases)}" for condition in scope[1:])
    subject = a_word(upos) if upos else f"a word tagged {listed(scope[0].values, 'or')}"
    opening = f"pattern {{ {'; '.join(condition.clause() for condition in scope)}; W ["
    has, lacks = f"{opening}{name}] }}", f"{opening}!{name}] }}"
    word = f"the {cases.roles['W']} '{{W.form}}'"
    draft = Draft(
        rule_name(variety, name, *(["on", upos] if upos else [])),
        f"{subject[0].upper()}{subject[1:]} has {'' if is_missing else 'no '}{feature}{which}.",
        f"{word} has no {feature}"
        if is_missing
        else f"{word} should not have {feature}={{W.{name}}}",
        lacks if is_missing else has,
        Facts(
            Presence.kind,
            variety,
            feature,
            ("W",),
            (name,),
            wanted=tuple(common) if is_missing else (ABSENT,),
            following=has if is_missing else lacks,
        ),
        cases,
        cases.has("W", name) != is_missing,
        changing("W", name, [ABSENT] if is_missing else common),
    )
    share = usage.counts.total() / usage.words
    return draft, share if is_missing else 1 - share
