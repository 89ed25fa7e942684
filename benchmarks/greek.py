"""Prints our figures for the paper's Greek data beside the published ones.

The data is read from ../shared/paper, or from $LASE_SHARED/paper.
"""

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from statistics import mean

from grewrules.files import Source, find_sources
from lase_validate.evaluation.paper.comparison import compare
from lase_validate.evaluation.paper.scores import scores_of
from lase_validate.families.agreement.triples import FEATURES, take_census
from lase_validate.induction.settings import Settings
from lase_validate.learning.learner import learn
from lase_validate.rulebooks.labels import read_labels

DATA = Path(os.environ.get("LASE_SHARED", Path(__file__).parents[2] / "shared")) / "paper"
# From the authors' release for Chaudhary et al. (2020), in the order of FEATURES.
PUBLISHED = {
    "statistical": (0.638, 0.667, 0.627, 0.600, 0.000, 0.809),
    "hard": (0.745, 0.667, 0.700, 1.000, 1.000, 0.809),
    "all chance": (0.447, 0.458, 0.427, 1.000, 0.000, 0.319),
}
SILVER = {
    "0 gold sentences": ["silver-0-train"],
    "50 gold sentences": [f"silver-50-run{run}-train" for run in range(1, 6)],
}


def sources(part: str) -> list[Source]:
    return find_sources([DATA / f"el_gdt-{part}.conllu.xz"])


def heading(title: str) -> None:
    print(f"\n| {title} | {' | '.join(FEATURES)} | mean |\n|{' --- |' * (len(FEATURES) + 2)}")


def row(title: str, *runs: Mapping[str, float]) -> None:
    figures = [mean(run[feature] for run in runs) for feature in FEATURES]
    print(f"| {title} | {' | '.join(f'{x:.3f}' for x in [*figures, mean(figures)])} |")


def published(name: str) -> dict[str, float]:
    return dict(zip(FEATURES, PUBLISHED[name], strict=True))


def main() -> None:
    test = take_census(sources("sud-test"), FEATURES).tallies
    labels = read_labels(DATA / "el_gdt-expert-labels.tsv")
    gold = {
        name: learn(
            sources("sud-train"), Settings("paper", dev=sources("sud-dev"), threshold=name)
        ).rulebook
        for name in ("statistical", "hard")
    }
    scores = {name: scores_of(book, test, labels) for name, book in gold.items()}
    ours = scores["statistical"]
    heading("Gold trees")
    for name, arm in [*((n, s.arm) for n, s in scores.items()), ("all chance", ours.baseline)]:
        row(f"ARM, {name}", arm)
        row("published", published(name))
    row("HRM, statistical", ours.hrm)

    heading("ARM of rules from")
    row("gold trees", ours.arm)
    shared = []
    for title, parts in SILVER.items():
        # No dev set: whoever has 50 gold sentences has none to spare.
        books = [learn(sources(part), Settings("paper")).rulebook for part in parts]
        runs = [scores_of(book, test, labels) for book in books]
        row(title, *(run.arm for run in runs))
        row("all chance on the same triples", *(run.baseline for run in runs))
        found = [x for book in books for x in compare(gold["statistical"], book, test).values()]
        share = sum(x.shared for x in found) / sum(x.required[0] for x in found)
        least = min(x.corrected_p_value for x in found)
        shared.append(f"{title}: {share:.0%} of gold's required triples; least p {least:.2g}")
    print("", *shared, sep="\n")


if __name__ == "__main__":
    if not DATA.is_dir():
        sys.exit(f"Skipped: {DATA} is absent. Set LASE_SHARED.")
    main()
