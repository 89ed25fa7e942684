"""Two rulebooks on the same data: which labels more triples rightly, and what they share."""

from collections.abc import Mapping
from typing import NamedTuple

from scipy.special import bdtr

from lase_validate.evaluation.paper.scores import shown_by_data, verdicts_of
from lase_validate.families.agreement.triples import Tallies
from lase_validate.rulebooks.rulebook import Rulebook

SIGNIFICANCE = 0.05


class Comparison(NamedTuple):
    """For one feature. Each pair of numbers is for the first rulebook and the second.

    `wins` counts the `triples` that only that rulebook labels as the data does. `required` counts
    the data's triples in which it requires agreement, and `shared` those in which both do.
    """

    triples: int
    wins: tuple[int, int]
    p_value: float
    corrected_p_value: float
    required: tuple[int, int]
    shared: int


def compare(
    first: Rulebook, second: Rulebook, tallies: Mapping[str, Tallies]
) -> dict[str, Comparison]:
    """A sign test for each feature, with Bonferroni's correction for the number of features."""
    truths = {f: shown_by_data([first, second], f, found) for f, found in tallies.items()}
    truths = {feature: truth for feature, truth in truths.items() if truth}
    comparisons = {}
    for feature, truth in truths.items():
        a, b = (verdicts_of(book, feature, tallies[feature]) for book in (first, second))
        first_is_right = [a[triple] == truth[triple] for triple in truth if a[triple] != b[triple]]
        wins = first_is_right.count(True), first_is_right.count(False)
        p_value = sign_test(*wins)
        corrected = min(1.0, p_value * len(truths))
        required, shared = (sum(a.values()), sum(b.values())), sum(a[t] and b[t] for t in a)
        comparisons[feature] = Comparison(len(truth), wins, p_value, corrected, required, shared)
    return comparisons


def sign_test(wins: int, losses: int) -> float:
    """Two-sided, since neither rulebook is taken to be the better one beforehand."""
    return min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5)))
