"""Compiling each required leaf of a tree into the Grew rule that matches its clashing pairs."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from grewrules import Request, Rule
from grewrules.names import grew_name
from lase_validate.families.agreement import Agreement
from lase_validate.families.agreement.triples import Census
from lase_validate.families.agreement.value_lists import clash_clause, overlap_clauses
from lase_validate.induction.choices import node_with
from lase_validate.induction.compiling import without_block
from lase_validate.induction.support import support_of
from lase_validate.rulebooks.facts import Facts
from lase_validate.rulebooks.trees import ATTRIBUTES, Leaf, Route, Split, Tree, Triple, leaf_of
from lase_validate.wording import listed

_NODES = "D", "H"


class _Asked(NamedTuple):
    """What a leaf asks of one of a triple's attributes: to be among `values`, or not to be."""

    values: tuple[str, ...] = ()
    among: bool = False


def compiled_tree(
    tree: Tree, feature: str, chance: float, census: Census
) -> tuple[Tree, list[tuple[Rule, Facts]]]:
    """The tree with its rules' names on its leaves, and those rules in order of name."""
    rules: dict[str, tuple[Rule, Facts]] = {}
    name_in_grew, tallies = grew_name(feature), census.tallies[feature]
    names = name_in_grew, name_in_grew
    overlaps = overlap_clauses(_NODES, names, census.seen[feature])
    commonest_first = sorted(tallies, key=lambda triple: (-tallies[triple].pairs, triple))

    def compiled(node: Tree, route: Route) -> Tree:
        if isinstance(node, Split):
            yes = compiled(node.yes, (*route, (node, True)))
            return node._replace(yes=yes, no=compiled(node.no, (*route, (node, False))))
        if not node.required:
            return node
        choices = [_asked(route, attribute) for attribute in ATTRIBUTES]
        name = _name(feature, *choices)
        while name in rules:
            name += "+"
        evidence = support_of(node.pairs, node.agreeing, chance)
        typical = next(triple for triple in commonest_first if leaf_of(tree, triple) is node)
        rule = Rule(
            name,
            "error" if evidence.is_safe else "warning",
            Request("\n".join([_request(name_in_grew, "<>", *choices), *overlaps, ""])),
            f"{{D.form}} has {feature}={{D.{feature}}}, but its head {{H.form}} has "
            f"{feature}={{H.{feature}}}",
            _description(feature, *choices),
            *_skeletons(typical, feature, census.values[feature]),
        )
        following = _request(name_in_grew, "=", *choices)
        facts = Facts(Agreement.kind, "leaf", feature, _NODES, names, evidence, following=following)
        rules[name] = rule, facts._replace(strict=True)
        return Leaf(True, node.pairs, node.agreeing, (name,))

    return compiled(tree, ()), [rules[name] for name in sorted(rules)]


def _asked(route: Route, attribute: str) -> _Asked:
    asked = [({*split.values}, yes) for split, yes in route if split.attribute == attribute]
    refused = {value for values, yes in asked if not yes for value in values}
    if allowed := [values for values, yes in asked if yes]:
        return _Asked(tuple(sorted(set.intersection(*allowed) - refused)), among=True)
    return _Asked(tuple(sorted(refused)))


def _name(feature: str, relation: _Asked, head: _Asked, dependent: _Asked) -> str:
    """`mod-adj-of-noun-gender`. Two leaves always differ in what they ask a pair to *be*, so what
    they exclude, which changes most from one learning to the next, can be left out.
    """
    parts = [
        *(relation.values if relation.among else ["other"]),
        *(dependent.values if dependent.among else []),
        *(["of", *head.values] if head.among else []),
        feature,
    ]
    return re.sub(r"[^\w:@]+", "-", "-".join(parts).lower()).strip("-")


def _request(name: str, sign: str, relation: _Asked, head: _Asked, dependent: _Asked) -> str:
    clauses, blocks = ["e: H -[!enhanced]-> D"], []
    if relation.values:
        clauses.append(f"e.label {'=' if relation.among else '<>'} {_caseless(relation.values)}")
    for node, choice in (("H", head), ("D", dependent)):
        # `upos<>X` would miss a word that has no UPOS.
        if choice.among:
            clauses.append(node_with(node, "upos", choice.values))
        elif choice.values:
            blocks.append(without_block(node_with(node, "upos", choice.values)))
    pattern = f"pattern {{ {'; '.join([*clauses, clash_clause(_NODES, (name, name), sign)])} }}"
    return "\n".join([pattern, *blocks])


def _caseless(relations: tuple[str, ...]) -> str:
    """The tree sees relations in lower case. Grew needs the `$` to try a longer alternative."""
    either = "|".join("".join(map(_caseless_character, relation)) for relation in relations)
    return f"/({either})$/i" if len(relations) > 1 else f"/{either}/i"


def _caseless_character(character: str) -> str:
    if not character.isascii():  # Grew's `i` folds ASCII only
        return f"({'|'.join(dict.fromkeys([character, character.upper()]))})"
    if character == "\\":  # Grew halves backslashes before it reads the expression
        return "\\" * 4
    return f"\\{character}" if character in ".^$*+?()[]{}|/" else character


def _description(feature: str, relation: _Asked, head: _Asked, dependent: _Asked) -> str:
    def conditions() -> Iterator[str]:
        subjects = {"the relation": relation, "the dependent": dependent, "the head": head}
        for subject, (values, among) in subjects.items():
            if values:
                yield f"{subject} is {'' if among else 'not '}{listed(values, 'or')}"

    where = ", and ".join(conditions())
    return f"A word agrees with its head in {feature}{where and ' where '}{where}."


def _skeletons(triple: Triple, feature: str, values: Counter[str]) -> Iterator[tuple[str]]:
    """A made-up pair that passes, and one that fails."""
    simple = sorted((v for v in values if "," not in v), key=lambda value: (-values[value], value))
    usual, other, *_ = *simple, "One", "Another"
    for value in (usual, other):
        yield (
            f"1\thead\t_\t{triple.head}\t_\t{feature}={usual}\t0\troot\t_\t_\n"
            f"2\tdependent\t_\t{triple.dependent}\t_\t{feature}={value}\t1\t{triple.relation}\t_\t_\n",
        )
