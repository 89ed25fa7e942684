"""Trying a project's rules on slips that are planted in its own treebank."""

from grewrules import UserError
from grewrules.files import Source
from lase_validate.checking.checker import Checker
from lase_validate.evaluation.folds import Sentences
from lase_validate.evaluation.planted import measure_planted
from lase_validate.evaluation.planted_figures import PlantedFigures
from lase_validate.workspace.core import Workspace
from lase_validate.workspace.learning import learn_alike, learn_for_now

_FOLDS = 4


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
