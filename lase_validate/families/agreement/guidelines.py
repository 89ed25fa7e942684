"""The exceptions that follow from the universal guidelines, whatever the language."""

from collections.abc import Iterator

from lase_validate.families.agreement.constructions import MODIFIER, OTHER, SUBJECT, is_governing
from lase_validate.families.agreement.pairs import SIDES, Pairs, base_name
from lase_validate.induction.conditions import GOVERNS, IS, MARKED, Condition
from lase_validate.induction.search import Branch
from lase_validate.induction.treebank import SUD_MARKS
from lase_validate.weighing.tags import ACTS_AS

_SEVERAL = ("Plur", "Dual")
# The share of its pairs that must clash, for an exception that only some languages have.
_NEEDED_FROM = 0.3
_UNSPECIFIED = ("Unknown", "Unsp")


def guideline_exceptions(pairs: Pairs) -> Iterator[Branch]:
    """Only those that this treebank has a use for."""
    for branch in (*_marked_words(pairs), *_special_values(pairs), *_government(pairs)):
        if branch.concerns(pairs).any() or _is_fixed_elsewhere(branch, pairs):
            yield branch
    # Even a small treebank will soon have a coordination here, if it has any elsewhere.
    if pairs.construction.kind != OTHER and "conj" in pairs.treebank.relation.values:
        yield from _coordination(pairs)


def _is_fixed_elsewhere(branch: Branch, pairs: Pairs) -> bool:
    """Whether a word of the same part of speech opens a fixed expression in other trees."""
    if not branch.conditions or branch.conditions[0].values != ("fixed",):
        return False
    [(upos, _)] = pairs.counts(branch.conditions[0].node, "upos").most_common(1)
    return (upos, "fixed") in pairs.treebank.classes_above


def _marked_words(pairs: Pairs) -> Iterator[Branch]:
    is_sud = pairs.treebank.scheme == "sud"
    marks = ["Typo", f"Correct{base_name(pairs.feature)}", "Foreign", "ExtPos", *SUD_MARKS * is_sud]
    for side in SIDES:
        word = pairs.construction.word(side)
        reason = f"the {word} is marked as a slip in the text, as foreign or as a fixed expression"
        yield Branch((Condition(MARKED, side, values=tuple(marks)),), reason=reason)
        if not is_sud:
            fixed = Condition(GOVERNS, side, "relation", ("fixed",))
            yield Branch((fixed,), reason=f"the {word} opens a fixed expression")


def _special_values(pairs: Pairs) -> Iterator[Branch]:
    for side, column in zip(SIDES, pairs.values, strict=True):
        if seen := tuple(value for value in _UNSPECIFIED if value in column.values):
            reason = f"the {pairs.construction.word(side)}'s value is left open"
            yield Branch((_has(pairs, side, seen),), reason=reason)
    if base_name(pairs.feature) == "Number":
        for special, usual in ACTS_AS.items():
            if any(special in column.values for column in pairs.values):
                either = tuple(_has(pairs, side, (usual, special)) for side in SIDES)
                yield Branch((), either, f"{special} acts as {usual}")


def _coordination(pairs: Pairs) -> Iterator[Branch]:
    """The first conjunct stands for the whole coordination, but carries only its own features."""
    construction, feature = pairs.construction, base_name(pairs.feature)
    controller, target = construction.controller, construction.target
    coordinated = (Condition(GOVERNS, controller, "relation", ("conj",)),)
    reason = f"the {construction.word(controller)} is coordinated"
    if feature == "Number":
        yield Branch(coordinated, (_has(pairs, target, _SEVERAL),), reason)
        if construction.kind == MODIFIER:
            shared = _has(pairs, "D", ("Sing",)), _has(pairs, "H", _SEVERAL)
            reason = f"coordinated singular {construction.dependent}s share a plural"
            yield Branch((Condition(GOVERNS, "D", "relation", ("conj",)),), shared, reason)
    elif feature != "Case" and construction.kind == MODIFIER:
        whole = Condition(IS, "D", "Number", _SEVERAL), Condition(IS, "H", "Number", ("Sing",))
        yield Branch(coordinated, whole, reason)
    elif feature != "Case":
        yield Branch(coordinated, reason=reason)


def _government(pairs: Pairs) -> Iterator[Branch]:
    """Only in some languages, so each stands until the treebank shows that it is not needed."""
    construction, controller = pairs.construction, pairs.construction.controller
    possible = {}
    if base_name(pairs.feature) in ("Number", "Case") and construction.name not in ("conj", "flat"):
        possible[Condition(GOVERNS, controller, "upos", ("NUM",))] = "a numeral can govern its noun"
    if labels := tuple(sorted(filter(is_governing, filter(None, pairs.treebank.deprel.values)))):
        possible[Condition(GOVERNS, controller, "deprel", labels)] = "a quantifier governs the noun"
    if construction.kind == SUBJECT and pairs.feature != "Case":
        oblique = Condition(IS, "D", "Case", ("Gen", "Par"))
        if oblique.holds(pairs).any():
            possible[oblique] = "a genitive or partitive subject need not control its verb"
    for condition, reason in possible.items():
        clash = pairs.clash[condition.holds(pairs)]
        if clash.sum() + 1 >= _NEEDED_FROM * (len(clash) + 1):
            yield Branch((condition,), reason=reason)


def _has(pairs: Pairs, side: str, values: tuple[str, ...]) -> Condition:
    return Condition(IS, side, pairs.name_on(side), values)
