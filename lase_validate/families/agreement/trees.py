"""Each feature's tree, which asks for the relation and then for the parts of speech."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from grewrules.columns import Mask
from lase_validate.families.agreement.constructions import Construction
from lase_validate.families.agreement.pairs import Pairs
from lase_validate.families.agreement.studying import Study
from lase_validate.families.agreement.triples import FEATURES
from lase_validate.rulebooks.trees import Leaf, Split, Tree


def trees_of(studies: Sequence[Study]) -> dict[str, Tree]:
    """For the usual features, and any other that has a rule."""
    by_feature: dict[str, dict[Construction, list[Study]]] = defaultdict(lambda: defaultdict(list))
    for study in sorted(studies, key=lambda s: (bool(s.obstacle), -len(s.pairs))):
        by_feature[study.pairs.feature][study.pairs.construction].append(study)
    wanted = {*FEATURES, *(study.pairs.feature for study in studies if not study.obstacle)}
    return {f: _tree(list(by_feature[f].values())) for f in sorted(wanted & by_feature.keys())}


def _tree(constructions: list[list[Study]]) -> Tree:
    """A construction has several studies where the feature has several names. The largest leads."""
    branches, others = [], [0, 0]
    for studies in constructions:
        study, pairs = studies[0], studies[0].pairs
        rest = np.ones(len(pairs), bool)
        if not study.obstacle:
            rules = tuple(s.pairs.rule_name for s in studies if not s.obstacle)
            branches.append((_relations(pairs, study.scope[0].values), _required(study, rules)))
            rest = ~study.scope[0].holds(pairs)
        if study.obstacle and pairs.construction.expected:
            labels = [label for label in set(pairs.label.texts()) if label]
            branches.append((_relations(pairs, labels), _chance(pairs, rest, study.obstacle)))
        else:
            leaf = _chance(pairs, rest, "")
            others = [others[0] + leaf.pairs, others[1] + leaf.agreeing]
    tree: Tree = Leaf(
        False, others[0], others[1], reason="no other relation shows reliable agreement"
    )
    for relations, branch in reversed(branches):
        tree = Split("relation", relations, branch, tree)
    return tree


def _relations(pairs: Pairs, labels: Sequence[str]) -> tuple[str, ...]:
    return tuple(sorted({f"{label.lower()}{pairs.construction.path}" for label in labels}))


def _required(study: Study, rules: tuple[str, ...]) -> Tree:
    """It asks for a part of speech only where training has pairs that the rule leaves out."""
    pairs = study.pairs
    related, dependents, heads = (condition.holds(pairs) for condition in study.scope)
    reason = "pairs with other parts of speech are few, or often differ"
    tree: Tree = Leaf(True, study.support.cases, study.support.kept, rules)
    for attribute, tags, outside in (
        ("head", study.scope[2].values, related & dependents & ~heads),
        ("dependent", study.scope[1].values, related & ~dependents),
    ):
        if outside.any():
            tree = Split(attribute, tags, tree, _chance(pairs, outside, reason))
    return tree


def _chance(pairs: Pairs, rows: Mask, reason: str) -> Leaf:
    return Leaf(False, int(rows.sum()), int((rows & ~pairs.clash).sum()), reason=reason)
