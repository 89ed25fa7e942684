"""The grammar of a treebank, or of several, as `explore` describes it."""

from collections.abc import Iterator, Mapping, Sequence

from grewrules import InputError, LimitError, UserError
from grewrules.files import Source
from lase_validate.evaluation.grammar import Grammar, grammar_of
from lase_validate.project import Project
from lase_validate.workspace.core import Workspace
from lase_validate.workspace.learning import learn_for_now
from lase_validate.workspace.sources import select


def describe(workspace: Workspace, name: str, method: str | None) -> Grammar:
    """By its own rules, unless it has none or a `method` is to learn some."""
    if workspace.rulesets and not method:
        grammar = grammar_of(workspace.sources, workspace.checker)
        grammar.summary.require_sentences()
        return grammar
    return _learned(workspace, name, workspace.sources, method)


def describe_each(
    workspace: Workspace, paths: Mapping[str, str], method: str | None
) -> Iterator[tuple[str, Grammar | str]]:
    """For each named path, its grammar, or why none could be learned."""
    treebanks = {name: select([path], Project()).sources for name, path in paths.items()}
    for name, sources in treebanks.items():
        try:
            yield name, _learned(workspace, name, sources, method)
        except (InputError, LimitError):
            raise
        except UserError as error:
            workspace.remark(f"{name} is left out: {error}")
            yield name, str(error)


def _learned(
    workspace: Workspace, name: str, sources: Sequence[Source], method: str | None
) -> Grammar:
    workspace.remark(f"Learning rules from {name}.")
    rulebook = learn_for_now(workspace, list(sources), method)
    return grammar_of(sources, workspace.checker_with([rulebook]))
