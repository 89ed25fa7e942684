"""Which relations and parts of speech a rule is for."""

from collections.abc import Collection

import numpy as np

from grewrules.columns import Column, Mask, where
from lase_validate.families.agreement.pairs import SIDES, Pairs
from lase_validate.induction.conditions import IS, ROLE, Condition, all_hold
from lase_validate.rulebooks.labels import ALMOST_ALWAYS, Labels

_RATE, _LENIENT_RATE = 0.75, 0.6
# A nominal predicate keeps its own gender and number, unless the data is very clear.
_NOMINALS, _NOMINAL_RATE = ("NOUN", "PROPN", "PRON", "NUM", "DET"), 0.98


def scope_of(pairs: Pairs, left_out: Collection[Condition], lenient: bool) -> tuple[Condition, ...]:
    """The relations, and each word's parts of speech, whose pairs mostly agree."""
    scope = []
    for question, column in zip(_questions(pairs), _answers(pairs), strict=True):
        good = _mostly_agreeing(question, column, pairs, lenient)
        values = (value for code in where(good) if (value := column.values[code]))
        kept = [value for value in values if question._replace(values=(value,)) not in left_out]
        scope.append(question._replace(values=tuple(sorted(kept))))
    return tuple(scope)


def vouched_scope(pairs: Pairs, answers: Labels) -> tuple[Condition, ...]:
    """That of the commonest triple that an expert says agrees. It is empty if there is none."""
    triples = [t for (f, t), said in answers.items() if (f, said) == (pairs.feature, ALMOST_ALWAYS)]
    labels = [label for label in pairs.label.values if label]
    scopes = [
        tuple(
            q._replace(values=(v,))
            for q, v in zip(_questions(pairs), (label, dependent, head), strict=True)
        )
        for relation, head, dependent in sorted(triples)
        for label in labels
        if label.lower() + pairs.construction.path == relation
    ]
    sizes = [all_hold(scope, pairs).sum() for scope in scopes]
    return scopes[int(np.argmax(sizes))] if any(sizes) else ()


def _questions(pairs: Pairs) -> list[Condition]:
    relation = Condition(ROLE, pairs.construction.labelled)
    return [relation, *(Condition(IS, side, "upos") for side in SIDES)]


def _answers(pairs: Pairs) -> list[Column]:
    return [pairs.label, *(pairs.of(side, "upos") for side in SIDES)]


def _mostly_agreeing(question: Condition, column: Column, pairs: Pairs, lenient: bool) -> Mask:
    """For each distinct value."""
    construction, size = pairs.construction, len(column.values)
    counts = np.bincount(column.codes, minlength=size)
    agreeing = np.bincount(column.codes[~pairs.clash], minlength=size)
    good: Mask = agreeing >= _RATE * (counts + 1)
    if lenient:
        lexemes = pairs.treebank.lexeme[pairs.nodes["D"][pairs.clash]]
        clashing = np.unique(np.array([column.codes[pairs.clash], lexemes]), axis=1)[0]
        one_word_only = np.bincount(clashing, minlength=size) < 2
        good = (agreeing > 0) & ((agreeing + 1 >= _LENIENT_RATE * (counts + 1)) | one_word_only)
        if question[:2] == (IS, construction.controller) and good[column.code_of.get("NOUN", 0)]:
            good |= _among(column, ("PROPN", "PRON")) & (counts < 3)
    if question.node == "H" and construction.head == "predicate":
        good &= ~_among(column, _NOMINALS) | (agreeing >= _NOMINAL_RATE * (counts + 1))
    return good


def _among(column: Column, wanted: tuple[str, ...]) -> Mask:
    return np.array([value in wanted for value in column.values])
