"""Measuring a project's rules: on planted slips, or by the paper's measures."""

from typing import NamedTuple

from grewrules import Problem, UserError
from grewrules.files import Source
from lase_validate.checking.checker import Checker
from lase_validate.evaluation.folds import Sentences
from lase_validate.evaluation.paper.comparison import Comparison, compare
from lase_validate.evaluation.paper.scores import Scores, held_out_census, scores_of
from lase_validate.evaluation.planted import measure_planted
from lase_validate.evaluation.planted_figures import PlantedFigures
from lase_validate.rulebooks.labels import read_labels
from lase_validate.rulebooks.loading import load_rulebooks
from lase_validate.rulebooks.rulebook import Rulebook
from lase_validate.workspace.core import Workspace
from lase_validate.workspace.learning import learn_alike, learn_for_now

_FOLDS = 4


class TreeFigures(NamedTuple):
    """The scores of one ruleset or two, and by feature the `comparisons` of two."""

    rulesets: list[str]
    scores: list[Scores]
    comparisons: dict[str, Comparison]
    unread: list[Problem]


def evaluate_planted(workspace: Workspace, seed: int = 0) -> PlantedFigures:
    """Plants slips in a copy of the sentences, and sees which of them the rules catch.

    Rules that were learned from these sentences are learned again without each part that they are
    tried on. So are the default ones, if the workspace has no rules.
    """
    sentences = Sentences(workspace.sources)
    if not sentences.texts:
        raise UserError("there is no readable sentence to plant slips in.")
    books = workspace.checker.rulebooks if workspace.rulesets else []
    own = [book for book in books if sentences.taught(book)]
    others = [book for book in books if not sentences.taught(book)]
    learns = bool(own) or not workspace.rulesets

    def checker_for(training: Source) -> Checker:
        if not workspace.rulesets:
            return workspace.checker_with([learn_for_now(workspace, [training])])
        learned = [again for book in own for again in learn_alike(workspace, book, [training])]
        if len(learned) < len(own):
            raise UserError("the rules could not be learned again from a part of these sentences.")
        return workspace.checker_with([*learned, *others])

    folds = sentences.folds(_FOLDS if learns else 1)
    figures = measure_planted(folds, checker_for, seed)
    if not figures.kinds:
        raise UserError("these sentences have no annotation to plant slips in.")
    return figures._replace(folds=len(folds) * learns, unread=sentences.unread)


def evaluate_trees(workspace: Workspace, labels_file: str | None) -> TreeFigures:
    books, labels = _with_trees(workspace), read_labels(labels_file) if labels_file else {}
    census = held_out_census(workspace.sources, books, labels, workspace.config)
    return TreeFigures(
        [book.ruleset.source for book in books],
        [scores_of(book, census.tallies, labels) for book in books],
        compare(books[0], books[1], census.tallies) if books[1:] else {},
        census.problems,
    )


def _with_trees(workspace: Workspace) -> list[Rulebook]:
    if workspace.named_rules:
        books = [book for name in workspace.named_rules for book in load_rulebooks([name])]
    else:
        books = [book for book in load_rulebooks(workspace.rulesets) if book.trees]
    for book in books:
        if not book.trees:
            raise UserError(
                f"{book.ruleset.source} has no decision trees to measure. Only a ruleset that "
                "'lase-validate learn' wrote has them. --planted measures any ruleset."
            )
    if not 1 <= len(books) <= 2:
        raise UserError("name one learned ruleset with --rules, or two to compare them.")
    return books
