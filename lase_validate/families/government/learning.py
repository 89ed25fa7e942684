"""Learning which values a relation, a marker or a head decides."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from grewrules.columns import where
from grewrules.names import conllu_name, label_list, main_relation, value_list
from lase_validate.families.government import GOVERNOR, MARKER, ROLE, Government
from lase_validate.induction.cases import Cases
from lase_validate.induction.choices import (
    Choice,
    choices,
    fitting,
    node_with,
    node_without,
    shares_by,
)
from lase_validate.induction.compiling import Draft, LearnedRule, rule_name
from lase_validate.induction.conditions import questions_about
from lase_validate.induction.examples import changing
from lase_validate.induction.settings import Settings
from lase_validate.induction.studying import Standard, studied
from lase_validate.induction.treebank import Treebank
from lase_validate.rulebooks.facts import Facts
from lase_validate.wording import any_of, listed

# By the guidelines, these are the features that a word can owe to its place in the sentence.
_GOVERNED = ("Case", "Definite", "Mood", "VerbForm")
_MARKERS = {"case": "adposition", "mark": "marker", "aux": "auxiliary"}
_COMPLEMENTS = ("obj", "iobj", "xcomp", "comp")
_ROLES = (
    *_COMPLEMENTS,
    "nsubj",
    "subj",
    "csubj",
    "ccomp",
    "obl",
    "nmod",
    "udep",
    "vocative",
    "compound",
    "acl",
    "advcl",
    "aux",
    "cop",
)
_STANDARD = Standard(cases=7, rate=0.88, exception_rate=0.4)


class _Decider(NamedTuple):
    """`clauses` pick out the `cases`, in which the node `by` decides."""

    variety: str
    name: str
    clauses: str
    subject: str
    setting: str
    by: str
    cases: Cases


def government_rules(treebank: Treebank, settings: Settings) -> Iterator[LearnedRule]:
    nodes = {"W": treebank.attached, "H": treebank.heads[treebank.attached]}
    attached = Cases(treebank, nodes, {"W": "word", "H": "head"})
    for name in (n for n in _GOVERNED if n in treebank.features and settings.wants(n)):
        edges = attached.take(attached.has("W", name))
        for decider, choice in (
            *_by_role(edges, name),
            *_by_marker(treebank, name),
            *_by_head(edges, name),
        ):
            draft, cases = _draft(decider, name, choice.values), decider.cases
            questions = (q for node in cases.nodes for q in questions_about(cases, node))
            if rule := studied(draft, choice.chance, questions, _STANDARD, settings):
                yield rule


def _by_role(edges: Cases, name: str) -> Iterator[tuple[_Decider, Choice]]:
    """A marker overrules the relation, so only the words that have none say what it decides."""
    usual = shares_by(edges.of("W", "upos"), edges.of("W", name))
    bare = edges.take(edges.treebank.marker[edges.nodes["W"]] == 0)
    labels, classes = bare.of("W", "deprel"), bare.of("W", "upos").codes
    for choice in choices(labels, bare.of("W", name), classes, usual):
        label = choice.decider
        if main_relation(label) not in _ROLES:
            continue
        cases = edges.having("W", "deprel", [label])
        clauses, subject = f"H -[{label_list([label])}]-> W", f"a word attached as {label}"
        setting = "is attached as {W.deprel}"
        yield (
            _Decider(ROLE, rule_name(name, "of", label), clauses, subject, setting, "H", cases),
            choice,
        )


def _by_marker(treebank: Treebank, name: str) -> Iterator[tuple[_Decider, Choice]]:
    column, nodes = treebank.field(name), treebank.attached
    nodes = nodes[column.codes[treebank.heads[nodes]] > 0]
    having = where(column.codes > 0)
    usual = shares_by(treebank.upos.take(having), column.take(having))
    for relation, role in _MARKERS.items():
        markers = nodes[treebank.relation.take(nodes).test(relation.__eq__)]
        marked = Cases(
            treebank, {"W": treebank.heads[markers], "P": markers}, {"W": "word", "P": role}
        )
        lemmas, classes = marked.of("P", "lemma"), marked.of("W", "upos").codes
        for choice, words in _gathered(choices(lemmas, marked.of("W", name), classes, usual)):
            decider = _Decider(
                MARKER,
                rule_name(name, listed(choice.values, "or"), "after", role),
                f"W -[1={relation}, !enhanced]-> P; P [lemma={value_list(words)}]",
                f"a word with the {role} {any_of(words)}",
                f"has the {role} '{{P.form}}'",
                "P",
                marked.having("P", "lemma", words),
            )
            yield decider, choice


def _by_head(edges: Cases, name: str) -> Iterator[tuple[_Decider, Choice]]:
    """Only heads that differ from the usual ones of a relation, such as SUD's adpositions."""
    edges = edges.having("W", "relation", _COMPLEMENTS)
    usual = shares_by(edges.of("W", "deprel"), edges.of("W", name))
    for label in sorted(edges.of("W", "deprel").counts()):
        own = edges.having("W", "deprel", [label])
        lemmas, classes = own.of("H", "lemma"), own.of("W", "deprel").codes
        for choice, words in _gathered(choices(lemmas, own.of("W", name), classes, usual)):
            decider = _Decider(
                GOVERNOR,
                rule_name(name, listed(choice.values, "or"), "as", label),
                f"H -[{label_list([label])}]-> W; H [lemma={value_list(words)}]",
                f"a word attached as {label} to {any_of(words)}",
                "is attached as {W.deprel} to '{H.form}'",
                "H",
                own.having("H", "lemma", words),
            )
            yield decider, choice


def _gathered(found: Iterable[Choice]) -> Iterator[tuple[Choice, list[str]]]:
    """The words that decide the same values share a rule."""
    by_values = defaultdict(list)
    for choice in found:
        by_values[choice.values].append(choice)
    return ((same[0], [choice.decider for choice in same]) for same in by_values.values())


def _draft(decider: _Decider, name: str, wanted: tuple[str, ...]) -> Draft:
    feature, column = conllu_name(name), decider.cases.of("W", name)
    allowed, takes = fitting(column, wanted), f"{feature}={listed(wanted, 'or')}"
    return Draft(
        decider.name,
        f"If {decider.subject} has {feature}, that is {listed(wanted, 'or')}.",
        f"'{{W.form}}' {decider.setting}, which takes {takes}, but has {feature}={{W.{name}}}",
        f"pattern {{ {decider.clauses}; {node_without('W', name, allowed)} }}",
        Facts(
            Government.kind,
            decider.variety,
            feature,
            ("W", decider.by),
            (name,),
            wanted=wanted,
            following=f"pattern {{ {decider.clauses}; {node_with('W', name, allowed)} }}",
        ),
        decider.cases,
        ~column.test(allowed.__contains__),
        changing("W", name, (value for value in column.values if value and value not in allowed)),
    )
