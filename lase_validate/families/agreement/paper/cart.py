"""The paper's decision tree and its grid search.

Trees are fitted on distinct triples, weighted by their counts. That gives the tree that fitting on
every pair would give, at a cost that does not grow with the treebank.
"""

from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from grewrules.columns import Index, where
from lase_validate.families.agreement.triples import Tallies, Tally
from lase_validate.rulebooks.trees import ATTRIBUTES, Leaf, Split, Tree

_CRITERIA = ("gini", "entropy")
_DEPTHS = range(6, 15)
_LEAST_GAIN = 1e-3
_FOLDS = 5
_NO_CHILD = -1

# One row per triple: how many of its pairs disagree, and how many agree.
_Counts: TypeAlias = Index


def fitted_tree(train: Tallies, dev: Tallies, labelled: Callable[[Tally], Leaf]) -> Tree:
    """The settings that do best on `dev`, or else in cross-validation, refitted on all pairs."""
    triples = sorted({*train, *dev})
    questions = sorted({pair for t in triples for pair in zip(ATTRIBUTES, t, strict=True)})
    places = {question: place for place, question in enumerate(questions)}
    answers = np.zeros((len(triples), len(questions)), np.float32)
    for row, triple in enumerate(triples):
        answers[row, [places[pair] for pair in zip(ATTRIBUTES, triple, strict=True)]] = 1

    def counts_of(tallies: Tallies) -> _Counts:
        found = (tallies.get(triple, Tally()) for triple in triples)
        return np.array([(pairs - agreeing, agreeing) for pairs, agreeing in found], np.intp)

    counts = counts_of(train) + counts_of(dev)
    held_out = [counts_of(dev)] if dev else list(_folds(counts))
    nodes = _fit(answers, counts, *_best_settings(answers, counts, held_out)).tree_

    def subtree(node: int, rows: Index) -> Tree:
        if nodes.children_left[node] == _NO_CHILD:
            disagreeing, agreeing = counts[rows].sum(axis=0).tolist()
            return labelled(Tally(disagreeing + agreeing, agreeing))
        attribute, value = questions[nodes.feature[node]]
        yes = answers[rows, nodes.feature[node]] == 1
        branches = (nodes.children_right[node], rows[yes]), (nodes.children_left[node], rows[~yes])
        return Split(attribute, (value,), subtree(*branches[0]), subtree(*branches[1]))

    return subtree(0, np.arange(len(triples)))


def _folds(counts: _Counts) -> Iterator[_Counts]:
    """The pairs, dealt at random into folds, whatever order they were read in."""
    shares = np.random.RandomState(0)  # unlike a Generator, it draws alike in every numpy
    left = counts
    for folds_left in range(_FOLDS, 0, -1):
        fold = shares.binomial(left, 1 / folds_left)
        left = left - fold
        yield fold


def _best_settings(
    answers: np.ndarray, counts: _Counts, held_out: list[_Counts]
) -> tuple[str, int]:
    """Of equally good settings, the first: gini before entropy, and shallow before deep."""
    right = np.zeros((len(_CRITERIA), len(_DEPTHS)), np.intp)
    for tested in held_out:
        if not tested.any() or not (counts - tested).any():
            continue
        for row, criterion in enumerate(_CRITERIA):
            deepest = _fit(answers, counts - tested, criterion, _DEPTHS[-1])
            for column, guesses in enumerate(_guesses_by_depth(deepest, answers)):
                right[row, column] += tested[np.arange(len(tested)), guesses].sum()
    best, depth = divmod(int(right.argmax()), len(_DEPTHS))
    return _CRITERIA[best], _DEPTHS[depth]


def _guesses_by_depth(model: DecisionTreeClassifier, answers: np.ndarray) -> Iterator[Index]:
    """A shallower tree is the top of a deeper one, so one fit serves every depth."""
    nodes, at = model.tree_, np.zeros(len(answers), np.intp)
    majorities = model.classes_[nodes.value[:, 0].argmax(axis=1)]
    for depth in range(1, _DEPTHS.stop):
        rows = where(nodes.children_left[at] != _NO_CHILD)
        yes = answers[rows, nodes.feature[at[rows]]] == 1
        at[rows] = np.where(yes, nodes.children_right[at[rows]], nodes.children_left[at[rows]])
        if depth in _DEPTHS:
            yield majorities[at]


def _fit(
    answers: np.ndarray, counts: _Counts, criterion: str, depth: int
) -> DecisionTreeClassifier:
    rows, agree = counts.nonzero()
    model = DecisionTreeClassifier(
        criterion=criterion, max_depth=depth, min_impurity_decrease=_LEAST_GAIN, random_state=0
    )
    return model.fit(answers[rows], agree, sample_weight=counts[rows, agree])
