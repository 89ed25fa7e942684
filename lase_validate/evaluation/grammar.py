"""Everything that the explorer shows about one treebank."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grewrules import Problem
from grewrules.columns import chunks_of
from grewrules.files import Source, TextBlock, read_blocks
from lase_validate.checking.checker import Checker
from lase_validate.checking.summary import Summary
from lase_validate.evaluation.illustrations import Illustration
from lase_validate.evaluation.paper.questions import Question, Questionnaire
from lase_validate.evaluation.vocabulary import Vocabulary
from lase_validate.rulebooks.trees import leaves
from lase_validate.weighing.tags import COLUMNS


class Size(NamedTuple):
    """The figures by which treebanks are compared."""

    words: int
    entropy: float
    trees: int
    leaves: int
    rules: int

    @property
    def mean_leaves(self) -> float:
        return self.leaves / self.trees if self.trees else 0.0


class Grammar(NamedTuple):
    checker: Checker
    summary: Summary
    unread: list[Problem]
    vocabulary: Vocabulary
    illustrations: dict[str, Illustration]
    questions: list[Question]

    @property
    def size(self) -> Size:
        trees = [tree for book in self.checker.rulebooks for tree in book.trees.values()]
        count = sum(1 for tree in trees for _ in leaves(tree))
        entropy = self.vocabulary.entropy
        return Size(self.summary.words, entropy, len(trees), count, len(self.checker.rules))


def grammar_of(sources: Sequence[Source], checker: Checker) -> Grammar:
    """Reads the sources once."""
    summary, unread = Summary(), list[Problem]()
    illustrations = {name: Illustration(active) for name, active in checker.rules.items()}
    vocabulary = Vocabulary(_names_by_feature(checker))
    questions = Questionnaire(checker.rulebooks)

    def surveyed() -> Iterator[TextBlock]:
        for chunk in chunks_of(read_blocks(sources)):
            yield from chunk.blocks
            vocabulary.add(chunk)
            questions.add(chunk)
            for illustration in illustrations.values():
                illustration.search(chunk)

    for finding in checker.check(surveyed(), summary):
        if finding.kind == "format":
            unread.append(Problem(finding.sentence, finding.line, finding.message))
        else:
            illustrations[finding.rule].add_finding(finding)
    return Grammar(checker, summary, unread, vocabulary, illustrations, list(questions))


def _names_by_feature(checker: Checker) -> dict[str, list[str]]:
    """Each feature that a learned rule is about, with every name that requests give it."""
    names: dict[str, list[str]] = {}
    for facts in (active.facts for active in checker.rules.values()):
        if facts and facts.feature and facts.feature not in COLUMNS:
            names.setdefault(facts.feature, []).extend(facts.names[: len(facts.nodes)])
    return {feature: list(dict.fromkeys(names[feature])) for feature in sorted(names)}
