"""What a family of rules must be able to do. All that is particular to it is in its own folder."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from grewrules import Rule, Word
    from grewrules.columns import Mask
    from grewrules.files import Source
    from lase_validate.induction.compiling import LearnedRule
    from lase_validate.induction.settings import LearningResult, Settings
    from lase_validate.induction.treebank import Treebank
    from lase_validate.rulebooks.facts import Facts
    from lase_validate.rulebooks.trees import Tree
    from lase_validate.weighing.causes import Causes, Matches, Ties
    from lase_validate.weighing.lexicon import Lexicon
    from lase_validate.weighing.scene import Scene


class Learned(NamedTuple):
    """`remarks` are for the maintainer. `trees` are decision trees, for a family that has them."""

    rules: Sequence[LearnedRule]
    remarks: Sequence[str] = ()
    trees: Mapping[str, Tree] = {}


class Family:
    """`kind` is its name in findings. `title` and `about` head its chapter in the explorer."""

    kind: str
    title: str
    about: str
    # Whether its requests only select words, of which the word statistics then pick out a few.
    selects = False
    # Whether two rightly annotated words can break its rules, through a slip in the text itself.
    meets_typos = False
    # Whether a rulebook's decision trees are about its rules.
    has_trees = False
    # The values of `--method` under which it learns alone.
    methods: tuple[str, ...] = ()

    def learn(self, treebank: Treebank, settings: Settings) -> Learned:
        """A check never needs what this imports."""
        raise NotImplementedError

    def learn_alone(self, sources: Sequence[Source], settings: Settings) -> LearningResult:
        """A whole rulebook, by one of its own `methods`."""
        raise NotImplementedError

    def amended(
        self, result: LearningResult, sources: Sequence[Source], settings: Settings
    ) -> LearningResult:
        """Its last word on what any method has learned."""
        return result

    def explain(self, scene: Scene, matches: Matches) -> tuple[Matches, list[Causes]]:
        """The matches that stand, and the edits that would mend each."""
        raise NotImplementedError

    def contradictions(self, scene: Scene, matches: Matches) -> Mask:
        """Those of all the matches that are reported whatever their confidence."""
        return np.zeros(matches.size, bool)

    def ties(self, scene: Scene, matches: Matches) -> list[Ties]:
        """The words that must share a value under these rules, whether or not they do."""
        return []

    def message(self, facts: Facts, word: Word, field: str) -> str | None:
        """For a rule that does not say which field is wrong, and so cannot word its own message."""
        return None

    def for_grew(self, rule: Rule, facts: Facts, lexicon: Lexicon) -> Iterator[Rule]:
        """Requests that do the rule's work with no word statistics."""
        yield rule
