"""Overruling a rulebook's statistics with an expert's labels."""

from collections.abc import Sequence

from grewrules import Request, config_named
from grewrules.files import Source
from grewrules.names import label_list, value_list
from grewrules.tools import failed_examples
from lase_validate.families.agreement.paper.leaf_rules import compiled_tree
from lase_validate.families.agreement.triples import Census, Tally, take_census
from lase_validate.induction.settings import LearningResult
from lase_validate.rulebooks.facts import Exemption
from lase_validate.rulebooks.labels import ALMOST_ALWAYS, NEED_NOT, Labels
from lase_validate.rulebooks.rulebook import Rulebook
from lase_validate.rulebooks.trees import ATTRIBUTES, Leaf, Split, Tree, Triple, leaf_of

_NO_AGREEMENT = Leaf(False, 0, 0)
_NEARLY_ALL = 0.95
_SAID = "an expert says that these need not agree"


def with_labels(
    result: LearningResult, labels: Labels, sources: Sequence[Source]
) -> LearningResult:
    """`need-not` takes a triple out of its rule, and `almost-always` gives it one if need be."""
    if not labels:
        return result
    census = take_census(sources, sorted({feature for feature, _ in labels}))
    book, changes = result.rulebook, []
    for (feature, triple), label in sorted(
        labels.items(), key=lambda item: (item[1] != NEED_NOT, item[0])
    ):
        leaf = leaf_of(book.trees.get(feature, _NO_AGREEMENT), triple)
        tally = census.tallies[feature].get(triple, Tally())
        if label == NEED_NOT and leaf.required:
            book, change = _without(book, feature, triple, leaf, tally)
        elif label == ALMOST_ALWAYS and not leaf.required:
            book, change = _with(book, feature, triple, census)
        else:
            continue
        changes.append(f"  {feature} in {' '.join(triple)}: {change}")
    remark = "\n".join(["The labels overruled the statistics:", *changes])
    return result._replace(rulebook=book, remarks=[*result.remarks, *[remark] * bool(changes)])


def _without(
    book: Rulebook, feature: str, triple: Triple, leaf: Leaf, tally: Tally
) -> tuple[Rulebook, str]:
    """A rule goes altogether if the triple is nearly all the evidence for it."""
    tree, rules, facts = book.trees[feature], list(book.ruleset.rules), dict(book.facts)
    if tally.pairs > _NEARLY_ALL * leaf.pairs:
        tree = _replaced(tree, leaf, leaf._replace(required=False, rules=(), reason=_SAID))
        rules, change = [rule for rule in rules if rule.name not in leaf.rules], "removed"
    else:
        tree, change = (
            _replaced(tree, leaf, _asking(triple, Leaf(False, *tally, reason=_SAID), leaf)),
            "excepted from",
        )
        clauses = (
            f"H -[{label_list([triple.relation])}]-> D; "
            f"D [upos={value_list([triple.dependent])}]; H [upos={value_list([triple.head])}]"
        )
        for number, rule in enumerate(rules):
            if rule.name in leaf.rules:
                text = f"{rule.request.text}% {_SAID}\nwithout {{ {clauses} }}\n"
                description = (
                    f"{rule.description} An expert has excepted a word tagged {triple.dependent} "
                    f"that is attached as {triple.relation} to one tagged {triple.head}."
                )
                excepted = rule._replace(request=Request(text), description=description)
                known = facts[rule.name]
                said = Exemption(clauses, _SAID, tally.pairs, tally.pairs - tally.agreeing)
                facts[rule.name] = known._replace(
                    exceptions=(*known.exceptions, said),
                    following=f"{known.following}\nwithout {{ {clauses} }}",
                )
                outdated = any(failed_examples(excepted, config_named(book.ruleset.config or "ud")))
                rules[number] = excepted._replace(fails=()) if outdated else excepted
    names = {rule.name for rule in rules}
    book = book._replace(
        ruleset=book.ruleset._replace(rules=tuple(rules)),
        facts={name: about for name, about in facts.items() if name in names},
        trees={**book.trees, feature: tree},
    )
    return book, f"{change} {', '.join(leaf.rules)}"


def _with(book: Rulebook, feature: str, triple: Triple, census: Census) -> tuple[Rulebook, str]:
    if triple not in census.tallies[feature]:
        return book, "no such pair occurs in this data, so no rule was added"
    alone = _asking(triple, Leaf(True, *census.tallies[feature][triple]), _NO_AGREEMENT)
    alone, [(rule, facts)] = compiled_tree(alone, feature, census.chance(feature), census)
    tree = book.trees.get(feature, _NO_AGREEMENT)
    leaf = leaf_of(tree, triple)
    book = book._replace(
        ruleset=book.ruleset._replace(rules=(*book.ruleset.rules, rule)),
        facts={**book.facts, rule.name: facts},
        trees={
            **book.trees,
            feature: _replaced(tree, leaf, _asking(triple, leaf_of(alone, triple), leaf)),
        },
    )
    return book, f"added {rule.name}"


def _asking(triple: Triple, yes: Tree, no: Leaf) -> Tree:
    """A tree that sends this triple to one leaf, and all others to copies of another."""
    for attribute in reversed(ATTRIBUTES):
        other = no if attribute == ATTRIBUTES[0] else no._replace(pairs=0, agreeing=0)
        yes = Split(attribute, (getattr(triple, attribute),), yes, other)
    return yes


def _replaced(tree: Tree, leaf: Leaf, other: Tree) -> Tree:
    if isinstance(tree, Leaf):
        return other if tree is leaf else tree
    return tree._replace(yes=_replaced(tree.yes, leaf, other), no=_replaced(tree.no, leaf, other))
