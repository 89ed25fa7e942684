"""What both ways of learning take and give back, and the two decisions that they share."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from grewrules import Problem, UserError
from grewrules.files import Source
from grewrules.names import conllu_name
from lase_validate.rulebooks.rulebook import Rulebook
from lase_validate.rulebooks.trees import Triple
from lase_validate.rulebooks.verdicts import Verdict
from lase_validate.schemes import SCHEMES, clear_scheme, scheme_described
from lase_validate.wording import counted

METHODS = ("refined", "paper")
EXAMPLES = ("treebank", "made-up", "none")
THRESHOLDS = ("statistical", "hard")


class Settings(NamedTuple):
    """With no `features`, the method chooses. `threshold` is for the paper's method, and
    `statistics`, `examples` and `verdicts` for the refined one. Only a program should allow
    `processes`.
    """

    method: str = "refined"
    config: str | None = None
    features: Sequence[str] = ()
    labels: Mapping[tuple[str, Triple], str] = {}
    dev: Sequence[Source] = ()
    threshold: str = "statistical"
    statistics: bool = True
    examples: str = "treebank"
    verdicts: Sequence[Verdict] = ()
    verdicts_file: str = "the verdicts file"
    processes: bool = False

    def wants(self, name: str) -> bool:
        """Whether a feature, as a request names it, is to be learned."""
        return not self.features or conllu_name(name) in self.features


class LearningResult(NamedTuple):
    """A rulebook, what its maintainer should know of it, and the sentences that were unreadable."""

    rulebook: Rulebook
    remarks: list[str]
    problems: list[Problem]


def too_little_data(words: int, why: str) -> UserError:
    return UserError(
        f"there is too little data to learn rules from: in {counted(words, 'word')}, "
        f"{why}. Give more sentences, or use a ready ruleset ('lase-validate rules list')."
    )


def recognised_scheme(uses: dict[str, Counter[str]], config: str | None) -> str:
    """The config to record, from each file's `telling_relations`. Empty if they do not tell."""
    if config:
        return config
    files = {clear_scheme(counts): file for file, counts in reversed(uses.items())}
    if all(scheme in files for scheme in SCHEMES):
        ud, sud = (f"{files[s]} uses {scheme_described(s, uses[files[s]])}" for s in SCHEMES)
        raise UserError(f"{ud}, but {sud}. Learn from one scheme at a time, or pass --config.")
    total: Counter[str] = Counter()
    for counts in uses.values():
        total.update(counts)
    return clear_scheme(total) or ""
