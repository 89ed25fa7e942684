"""The learner of Chaudhary et al. (2020): a tree for each feature, whose leaves are labelled."""

from collections.abc import Callable, Sequence
from functools import partial

from grewrules import Rule, Ruleset, UserError
from grewrules.files import Source, did_you_mean
from grewrules.names import registered_features
from lase_validate.families.agreement.paper.leaf_rules import compiled_tree
from lase_validate.families.agreement.triples import FEATURES, Census, Tally, take_census
from lase_validate.induction.settings import (
    LearningResult,
    Settings,
    recognised_scheme,
    too_little_data,
)
from lase_validate.induction.support import support_of
from lase_validate.rulebooks.facts import Facts
from lase_validate.rulebooks.rulebook import Rulebook, Training
from lase_validate.rulebooks.trees import Leaf, Split, Tree
from lase_validate.wording import listed

_HARD_RATE = 0.9
_SIGNIFICANCE, _LARGE_EFFECT, _LEAST_EXPECTED = 0.01, 0.5, 5


def _hard_objection(tally: Tally, chance: float) -> str:
    return "" if tally.rate > _HARD_RATE else f"no more than {_HARD_RATE:.0%} of the pairs agree"


def _statistical_objection(tally: Tally, chance: float) -> str:
    evidence = support_of(*tally, chance)
    if tally.rate <= 0.5:
        return "no more than half of the pairs agree"
    if tally.pairs * min(chance, 1 - chance) < _LEAST_EXPECTED:
        return "there are too few pairs to tell a rule from chance"
    if evidence.p_value >= _SIGNIFICANCE or tally.rate < chance:
        return "the pairs agree no more often than by chance"
    return "" if evidence.effect_size > _LARGE_EFFECT else "the effect is small"


# Each gives the reason why a leaf is chance agreement, or nothing if agreement is required.
_OBJECTIONS = {"statistical": _statistical_objection, "hard": _hard_objection}


def learn_paper(sources: Sequence[Source], settings: Settings) -> LearningResult:
    """Raises `UserError` if no leaf requires agreement."""
    dev, features, threshold = settings.dev, settings.features, settings.threshold
    wanted = list(features or FEATURES)
    train, held_out, both = take_census(sources, wanted), take_census(dev, wanted), Census()
    both.add(train)
    both.add(held_out)
    scheme = recognised_scheme(both.relations, settings.config)
    found = [feature for feature in wanted if train.tallies[feature]]
    remarks = [_unpaired(feature) for feature in wanted if features and feature not in found]
    if not found:
        why = f"no word and its head both have {listed(wanted, 'or')}"
        raise UserError(" ".join(remarks)) if remarks else too_little_data(both.words, why)
    if dev and (untuned := [feature for feature in found if not held_out.tallies[feature]]):
        remarks.append(f"The dev data has no pair for {listed(untuned)}: cross-validated instead.")

    # scikit-learn takes a second to import.
    from lase_validate.families.agreement.paper.cart import fitted_tree

    rules: list[Rule] = []
    facts: dict[str, Facts] = {}
    trees: dict[str, Tree] = {}
    for feature in found:
        chance = train.chance(feature)
        labelled = partial(_labelled, _OBJECTIONS[threshold], chance)
        tree = merged(fitted_tree(train.tallies[feature], held_out.tallies[feature], labelled))
        trees[feature], compiled = compiled_tree(tree, feature, chance, both)
        rules += (rule for rule, _ in compiled)
        facts |= {rule.name: known._replace(ignores_marks=True) for rule, known in compiled}
    if not rules:
        raise too_little_data(both.words, f"no kind of pair passes the {threshold} threshold")
    triples = {f: tuple(map(" ".join, sorted(train.tallies[f]))) for f in found}
    training = Training("paper", both.sentences, both.words, {"threshold": threshold}, triples)
    ruleset = Ruleset("learned", tuple(rules), config=scheme)
    return LearningResult(Rulebook(ruleset, facts, trees, training), remarks, both.problems)


def merged(tree: Tree) -> Tree:
    """The tree with every subtree whose leaves have one label turned into a single leaf."""
    if isinstance(tree, Leaf):
        return tree
    yes, no = merged(tree.yes), merged(tree.no)
    if isinstance(yes, Split) or isinstance(no, Split) or yes.required != no.required:
        return tree._replace(yes=yes, no=no)
    reason = yes.reason if yes.reason == no.reason else "no part of it passes the threshold"
    return Leaf(yes.required, yes.pairs + no.pairs, yes.agreeing + no.agreeing, reason=reason)


def _labelled(objection: Callable[[Tally, float], str], chance: float, tally: Tally) -> Leaf:
    reason = objection(tally, chance)
    return Leaf(not reason, *tally, reason=reason)


def _unpaired(feature: str) -> str:
    known = registered_features()
    hint = "" if feature in known else did_you_mean(feature, known)
    return f"No word and its head both have {feature}, so there is nothing to learn of it.{hint}"
