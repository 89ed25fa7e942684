"""The paper's two measures: the share of triples that a tree labels as held-out data does (ARM),
or as an expert does (HRM).
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from grewrules import UserError
from grewrules.files import Source
from lase_validate.families.agreement.triples import FEATURES, Census, Tallies, take_census
from lase_validate.induction.settings import recognised_scheme
from lase_validate.rulebooks.labels import ALMOST_ALWAYS, Labels
from lase_validate.rulebooks.rulebook import Rulebook
from lase_validate.rulebooks.trees import Triple, leaf_of
from lase_validate.schemes import SCHEMES
from lase_validate.wording import counted, listed

_REQUIRED_RATE = 0.95

# For each triple, whether agreement is required.
Verdicts: TypeAlias = dict[Triple, bool]


class Scores(NamedTuple):
    """By feature. `baseline` is the ARM of calling everything chance; `triples` is ARM's base."""

    arm: dict[str, float]
    baseline: dict[str, float]
    hrm: dict[str, float]
    triples: dict[str, int]

    def means(self) -> dict[str, float]:
        measures = {"arm": self.arm, "baseline": self.baseline, "hrm": self.hrm}
        return {name: sum(by.values()) / len(by) for name, by in measures.items() if by}

    def to_json(self) -> dict[str, object]:
        return self._asdict() | {"mean": self.means()}


def held_out_census(
    sources: Sequence[Source], rulebooks: Sequence[Rulebook], labels: Labels, config: str | None
) -> Census:
    """Counts the paper's six features, and any other that has a tree or labels."""
    others = [*(f for book in rulebooks for f in book.trees), *(f for f, _ in labels)]
    features = list(dict.fromkeys([*FEATURES, *others]))
    census = take_census(sources, features)
    scheme = recognised_scheme(census.relations, config)
    for ruleset in (book.ruleset for book in rulebooks):
        if not config and {scheme, ruleset.config} == {*SCHEMES}:
            raise UserError(
                f"this data is in {scheme.upper()}, but {ruleset.source} is for "
                f"{ruleset.config.upper()}. Pass --config {scheme} to measure it anyway."
            )
    if not any(census.tallies.values()):
        raise UserError(
            f"there is nothing to measure: in {counted(census.words, 'word')}, no word and its "
            f"head both have {listed(features, 'or')}."
        )
    return census


def scores_of(rulebook: Rulebook, tallies: Mapping[str, Tallies], labels: Labels) -> Scores:
    """A feature is left out of a measure that has no triple for it."""
    scores = Scores({}, {}, {}, {})
    for feature, found in tallies.items():
        if shown := shown_by_data([rulebook], feature, found):
            scores.arm[feature] = _share_alike(shown, verdicts_of(rulebook, feature, shown))
            scores.baseline[feature] = _share_alike(shown, dict.fromkeys(shown, False))
            scores.triples[feature] = len(shown)
        if judged := {
            t: label == ALMOST_ALWAYS for (f, t), label in labels.items() if f == feature
        }:
            scores.hrm[feature] = _share_alike(judged, verdicts_of(rulebook, feature, judged))
    return scores


def shown_by_data(rulebooks: Iterable[Rulebook], feature: str, tallies: Tallies) -> Verdicts:
    """What held-out pairs say of the triples that all these rulebooks were trained on."""
    triples = list(tallies)
    for rulebook in rulebooks:
        triples = _seen_in_training(rulebook, feature, triples)
    return {triple: tallies[triple].rate >= _REQUIRED_RATE for triple in triples}


def verdicts_of(rulebook: Rulebook, feature: str, triples: Iterable[Triple]) -> Verdicts:
    """Without a tree for the feature, every triple is chance."""
    tree = rulebook.trees.get(feature)
    return {triple: tree is not None and leaf_of(tree, triple).required for triple in triples}


def _share_alike(truth: Verdicts, guesses: Verdicts) -> float:
    return sum(guesses[triple] == required for triple, required in truth.items()) / len(truth)


def _seen_in_training(rulebook: Rulebook, feature: str, triples: Iterable[Triple]) -> list[Triple]:
    """The paper's ARM covers only those. A rulebook that lists none is scored on all."""
    seen = set(rulebook.training.triples.get(feature, ())) if rulebook.training else set()
    return [triple for triple in triples if not seen or " ".join(triple) in seen]
