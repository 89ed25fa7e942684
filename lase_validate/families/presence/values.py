"""Learning which values never go together on a word, and which a dependent calls for."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from grewrules.names import conllu_name, label_list, value_list
from lase_validate.families.presence import COMBINATION, DEPENDENT, Presence
from lase_validate.induction.cases import Cases
from lase_validate.induction.choices import choices, counts_of, node_with, node_without, shares_by
from lase_validate.induction.compiling import Draft, LearnedRule, rule_name
from lase_validate.induction.conditions import questions_about
from lase_validate.induction.examples import changing
from lase_validate.induction.settings import Settings
from lase_validate.induction.studying import Standard, studied
from lase_validate.induction.treebank import Treebank
from lase_validate.rulebooks.facts import Facts
from lase_validate.weighing.tags import ABSENT
from lase_validate.wording import a_word, listed, word_class

# The words of a closed class are few enough for the lexicon to know each one's values.
_OPEN_CLASSES = ("ADJ", "NOUN", "PROPN", "VERB")
# Two values never go together if chance would bring so many, and hardly any occur.
_LEAST_EXPECTED, _HARDLY_ANY, _LEAST_SHARE = 15, 0.02, 0.05
# By the guidelines, these can depend on what a word governs, as Voice does on a passive subject.
_OF_THE_PHRASE = {"VERB": ("Voice", "VerbForm"), "NOUN": ("Definite",)}
_STANDARD = Standard(cases=10, rate=0.93)


def value_rules(treebank: Treebank, settings: Settings) -> Iterator[LearnedRule]:
    for upos in _OPEN_CLASSES:
        cases = Cases(treebank, {"W": treebank.with_features}, {"W": word_class(upos)})
        cases = cases.having("W", "upos", [upos])
        names = [n for n in cases.names_on("W") if n in treebank.features and settings.wants(n)]
        drafts = [found for pair in combinations(names, 2) for found in _apart(cases, upos, pair)]
        for name in filter(names.__contains__, _OF_THE_PHRASE.get(upos, ())):
            drafts += _by_dependent(cases, upos, name)
        for draft, chance in drafts:
            questions = (
                q for node in draft.cases.nodes for q in questions_about(draft.cases, node)
            )
            if rule := studied(draft, chance, questions, _STANDARD, settings):
                yield rule


def _apart(cases: Cases, upos: str, names: tuple[str, str]) -> Iterator[tuple[Draft, float]]:
    """The feature with fewer values is the one that the other decides."""
    by, name = sorted(names, key=lambda name: -len(cases.column(name).values))
    some, sizes = cases.distinct("W")
    seen = counts_of(some.of("W", by), some.of("W", name), sizes)
    seen[0] = seen[:, 0] = 0
    expected = np.outer(seen.sum(axis=1), seen.sum(axis=0)) / max(seen.sum(), 1)
    never = (expected >= _LEAST_EXPECTED) & (seen <= _HARDLY_ANY * expected)
    if expected[never].sum() <= _LEAST_SHARE * seen.sum():
        return
    deciders, values = cases.of("W", by), cases.of("W", name)
    barred = {
        decider: sorted(values.values[code] or "" for code in never[row].nonzero()[0])
        for row, decider in enumerate(deciders.values)
        if decider and never[row].any()
    }
    barred = dict(sorted(barred.items()))
    inside = never.any(axis=1)[deciders.codes] & (values.codes > 0)
    feature, other = conllu_name(name), conllu_name(by)
    brackets = (f"[{by}={value_list([d])}, {name}={value_list(v)}]" for d, v in barred.items())
    alternatives, opening = " | ".join(brackets), f"pattern {{ W [upos={upos}]; W "
    pairs = [f"{other}={d} with {feature}={listed(v, 'or')}" for d, v in barred.items()]
    counts = values.take(inside).counts()
    draft = Draft(
        rule_name(by, "with", name, "on", upos),
        f"{a_word(upos).capitalize()} never has {listed(pairs, 'nor')}.",
        f"the {word_class(upos)} '{{W.form}}' has {feature}={{W.{name}}} with {other}={{W.{by}}}",
        f"{opening}{alternatives} }}",
        Facts(
            Presence.kind,
            COMBINATION,
            feature,
            ("W",),
            (name, by),
            wanted=tuple(sorted(counts, key=lambda value: (-counts[value], value))[:3]),
            following=f"{opening}[{by}={value_list(barred)}, {name}] }}\n"
            f"without {{ W {alternatives} }}",
        ),
        cases.take(inside),
        never[deciders.codes, values.codes][inside],
        changing("W", name, dict.fromkeys(value for found in barred.values() for value in found)),
    )
    yield draft, 1 - float(expected[never].sum() / inside.sum())


def _by_dependent(cases: Cases, upos: str, name: str) -> Iterator[tuple[Draft, float]]:
    rows, children = cases.children("W")
    nodes = {"W": cases.nodes["W"][rows], "D": children}
    edges = Cases(cases.treebank, nodes, {**cases.roles, "D": "dependent"})
    labels, values, tags = edges.of("D", "deprel"), edges.of("W", name), edges.of("W", "upos")
    feature, word = conllu_name(name), word_class(upos)
    for label, wanted, chance in choices(labels, values, tags.codes, shares_by(tags, values)):
        if len(wanted) > 1 or wanted == (ABSENT,):
            continue
        own, value = edges.having("D", "deprel", [label]), f"{feature}={wanted[0]}"
        opening = f"pattern {{ W -[{label_list([label])}]-> D; W [upos={upos}]; "
        draft = Draft(
            rule_name(name, "with", label),
            f"{a_word(upos).capitalize()} with a dependent attached as {label} has {value}.",
            f"the {word} '{{W.form}}' has '{{D.form}}' as {{D.deprel}}, but not {value}",
            f"{opening}{node_without('W', name, wanted, or_none=True)} }}",
            Facts(
                Presence.kind,
                DEPENDENT,
                feature,
                ("W", "D"),
                (name,),
                wanted=wanted,
                following=f"{opening}{node_with('W', name, wanted)} }}",
            ),
            own,
            ~own.of("W", name).test(wanted.__contains__),
            changing("W", name, [*sorted(values.counts().keys() - {*wanted}), ABSENT]),
        )
        yield draft, chance
