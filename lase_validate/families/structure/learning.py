"""Learning what each relation joins, on which side, how often, and what it has below it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from grewrules import Word
from grewrules.columns import Floats, Index, Mask
from grewrules.names import label_list, main_relation
from lase_validate.families.structure import HEAD, LACKING, SECOND, SIDE, SPARE, WORD, Structure
from lase_validate.induction.cases import Cases
from lase_validate.induction.choices import node_with, node_without
from lase_validate.induction.compiling import Draft, LearnedRule, rule_name
from lase_validate.induction.conditions import ROLE, Condition, questions_about
from lase_validate.induction.examples import Spoiler, changing
from lase_validate.induction.settings import Settings
from lase_validate.induction.studying import Standard, studied
from lase_validate.induction.treebank import Treebank
from lase_validate.rulebooks.facts import Facts
from lase_validate.weighing.tags import DEPREL
from lase_validate.wording import listed

_STANDARD = Standard(cases=30, rate=0.94, exception_rate=0.4, wary=False)
# The guidelines let these join anything to anything.
_LOOSE = ("dep", "unk", "orphan", "reparandum", "goeswith", "root")
_USUAL_SHARE, _LEAST_USUAL, _MOST_BY_CHANCE = 0.04, 3, 0.85
_ONE_SIDED, _SINGLE, _NEEDED = 0.9, 0.98, 0.9
# The dependents that tell one kind of phrase from another.
_TELLING = ("case", "cc", "cop", "det", "mark", "nsubj", "subj")
# A head can have any number of modifiers, however seldom a treebank shows two.
_COUNTED = ("nsubj", "subj", "obj", "iobj", "ccomp", "xcomp", "comp", "cop", "det", "cc", "case")
_LEAST_EXPECTED, _RARER = 4, 0.05


class _Relation(NamedTuple):
    label: str
    edges: Cases

    @property
    def arrow(self) -> str:
        return f"-[{label_list([self.label])}]->"

    def draft(
        self,
        variety: str,
        name: str,
        texts: tuple[str, str],
        requests: tuple[str, str],
        broken: Mask,
        spoil: Spoiler,
    ) -> Draft:
        """`texts` are the description and the message, `requests` those that break and keep it."""
        facts = Facts(Structure.kind, variety, DEPREL, ("D", "H"), (DEPREL,), following=requests[1])
        return Draft(rule_name(name), *texts, requests[0], facts, self.edges, broken, spoil)


def structure_rules(treebank: Treebank, settings: Settings) -> Iterator[LearnedRule]:
    if settings.features:
        return
    nodes = treebank.attached
    edges = Cases(treebank, {"D": nodes, "H": treebank.heads[nodes]}, {"D": "word", "H": "head"})
    usual = {node: edges.of(node, "upos").counts() for node in edges.nodes}
    relations = [
        _Relation(label, edges.having("D", "deprel", [label]))
        for label, count in sorted(edges.of("D", "deprel").counts().items())
        if count >= _STANDARD.cases and main_relation(label) not in _LOOSE
    ]

    def drafts() -> Iterator[tuple[Draft, float]]:
        for relation in relations:
            yield from (found for node in usual for found in _classes(relation, node, usual[node]))
            yield from (*_side(relation), *_second(relation))
        for child in filter(treebank.relation.values.__contains__, _TELLING):
            yield from _below(edges, relations, child)

    for draft, chance in drafts():
        # The dependent that breaks such a rule must not be the one that excuses it.
        simple = draft.facts.variety in (SECOND, SPARE)
        questions = [
            question
            for node in draft.cases.nodes
            for question in questions_about(draft.cases, node, dependents=not simple)
            if node != "P"
        ]
        barred = {WORD: "D", HEAD: "H"}.get(draft.facts.variety)
        questions = [q for q in questions if (q.node, q.name, q.kind) != (barred, "upos", "is")]
        questions = [q for q in questions if q != Condition(ROLE, "D")]
        if rule := studied(draft, chance, questions, _STANDARD, settings):
            yield rule


def _classes(
    relation: _Relation, node: str, usual: dict[str, int]
) -> Iterator[tuple[Draft, float]]:
    label, tags = relation.label, relation.edges.of(node, "upos")
    counts = tags.counts()
    least = max(_USUAL_SHARE * counts.total(), _LEAST_USUAL)
    wanted = tuple(sorted(upos for upos, count in counts.items() if count >= least))
    chance = sum(usual[upos] for upos in wanted) / sum(usual.values())
    if not wanted or chance > _MOST_BY_CHANCE:
        return
    among, opening = listed(wanted, "or"), f"pattern {{ H {relation.arrow} D; "
    if node == "D":
        variety, name = WORD, f"word as {label}"
        texts = (
            f"A word attached as {label} is tagged {among}.",
            "'{D.form}' is tagged {D.upos}, but attached as {D.deprel}",
        )
    else:
        variety, name = HEAD, f"head of {label}"
        texts = (
            f"A word attached as {label} has a head tagged {among}.",
            "'{D.form}' is attached as {D.deprel} to '{H.form}', which is tagged {H.upos}",
        )
    requests = (
        f"{opening}{node_without(node, 'upos', wanted)} }}",
        f"{opening}{node_with(node, 'upos', wanted)} }}",
    )
    others = sorted(
        usual.keys() - {*wanted}, key=lambda upos: (upos == "PUNCT", -usual[upos], upos)
    )
    broken, spoil = ~tags.test(wanted.__contains__), changing(node, "upos", others)
    draft = relation.draft(variety, name, texts, requests, broken, spoil)
    yield draft._replace(facts=draft.facts._replace(wanted=wanted)), chance


def _side(relation: _Relation) -> Iterator[tuple[Draft, float]]:
    nodes = relation.edges.nodes
    before = nodes["D"] < nodes["H"]
    is_before = bool(before.mean() > 0.5)
    if (before == is_before).mean() < _ONE_SIDED:
        return
    right, wrong = ("before", "after") if is_before else ("after", "before")
    orders = ("H << D", "D << H") if is_before else ("D << H", "H << D")
    breaking, keeping = (f"pattern {{ H {relation.arrow} D; {order} }}" for order in orders)
    texts = (
        f"A word attached as {relation.label} comes {right} its head.",
        f"'{{D.form}}' is attached as {{D.deprel}}, but comes {wrong} its head '{{H.form}}'",
    )
    name, broken = f"side of {relation.label}", before != is_before
    yield relation.draft(SIDE, name, texts, (breaking, keeping), broken, _reversed), 0.5


def _reversed(words: dict[str, Word]) -> list[list[Word]]:
    return [list(words.values())[::-1]]


def _second(relation: _Relation) -> Iterator[tuple[Draft, float]]:
    edges, arrow = relation.edges, relation.arrow
    order = edges.nodes["H"].argsort(kind="stable")
    nodes, heads = edges.nodes["D"][order], edges.nodes["H"][order]
    broken = np.append(False, heads[1:] == heads[:-1])
    if broken.mean() > 1 - _SINGLE or main_relation(relation.label) not in _COUNTED:
        return
    earlier = np.where(broken, np.roll(nodes, 1), nodes)
    roles = {**edges.roles, "P": "earlier word"}
    cases = Cases(edges.treebank, {"D": nodes, "P": earlier, "H": heads}, roles)
    texts = (
        f"A word has at most one dependent attached as {relation.label}.",
        "'{P.form}' and '{D.form}' are both attached as {D.deprel} to '{H.form}'",
    )
    requests = (
        f"pattern {{ H {arrow} P; H {arrow} D; P << D }}",
        f"pattern {{ H {arrow} D }}\nwithout {{ H {arrow} P }}",
    )
    draft = relation.draft(SECOND, f"second {relation.label}", texts, requests, broken, _doubled)
    facts = draft.facts._replace(nodes=("D", "P"), names=(DEPREL, DEPREL))
    yield draft._replace(cases=cases, facts=facts), 0.8


def _doubled(words: dict[str, Word]) -> list[list[Word]]:
    return [[*words.values(), words["D"]._replace(id="second")]]


def _below(edges: Cases, relations: list[_Relation], child: str) -> Iterator[tuple[Draft, float]]:
    """The relations whose words nearly always have such a dependent, and those that hardly do."""
    treebank = edges.treebank
    children = edges.having("D", "relation", [child]).nodes["D"]
    below: Index = np.arange(len(treebank))
    below[treebank.heads[children]] = children
    has = below != np.arange(len(treebank))
    tags = edges.of("D", "upos").codes
    sizes = np.bincount(tags, minlength=len(treebank.upos.values))
    usual: Floats = np.bincount(tags, has[edges.nodes["D"]], len(sizes)) / np.maximum(sizes, 1)
    edge, never, expected = f"D -[1={child}, !enhanced]-> P", [], 0.0

    def with_child(cases: Cases) -> Cases:
        nodes = {"D": cases.nodes["D"], "P": below[cases.nodes["D"]], "H": cases.nodes["H"]}
        return Cases(treebank, nodes, {**cases.roles, "P": "dependent"})

    for relation in relations:
        found, chances = has[relation.edges.nodes["D"]], usual[relation.edges.of("D", "upos").codes]
        if chances.sum() >= _LEAST_EXPECTED and found.sum() <= _RARER * chances.sum():
            never.append(relation.label)
            expected += chances.sum()
        elif found.mean() >= _NEEDED and chances.mean() <= _MOST_BY_CHANCE:
            texts = (
                f"A word attached as {relation.label} has a dependent attached as {child}.",
                f"'{{D.form}}' is attached as {{D.deprel}}, but has no {child} below it",
            )
            opening = f"pattern {{ H {relation.arrow} D }}\n"
            requests = f"{opening}without {{ {edge} }}", f"{opening}with {{ {edge} }}"
            name = f"{relation.label} without {child}"
            draft = relation.draft(LACKING, name, texts, requests, ~found, _without_child)
            yield draft._replace(cases=with_child(relation.edges)), float(chances.mean())
    if never:
        cases = with_child(edges.having("D", "deprel", never))
        opening = f"pattern {{ H -[{label_list(never)}]-> D"
        example = treebank.word(int(children[0]))._replace(form=child, lemma="_", xpos="_")
        draft = Draft(
            rule_name("stray", child),
            f"A word attached as {listed(never, 'or')} has no dependent attached as {child}.",
            "'{D.form}' is attached as {D.deprel}, but has '{P.form}' as {P.deprel}",
            f"{opening}; {edge} }}",
            Facts(
                Structure.kind,
                SPARE,
                DEPREL,
                ("D", "P"),
                (DEPREL, DEPREL),
                following=f"{opening} }}\nwithout {{ {edge} }}",
            ),
            cases,
            has[cases.nodes["D"]],
            lambda words: [[example._replace(id="new", head=words["D"].id), *words.values()]],
        )
        yield draft, 1 - expected / len(cases)


def _without_child(words: dict[str, Word]) -> list[list[Word]]:
    return [[word for name, word in words.items() if name != "P"]]
