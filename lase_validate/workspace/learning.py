"""Learning rules from the treebank, and saving them."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from grewrules import Problem, UserError
from grewrules.files import ENDINGS, Source, find_sources
from lase_validate.files import portable_path
from lase_validate.induction.settings import LearningResult, Settings
from lase_validate.learning import learner
from lase_validate.rulebooks.labels import read_labels
from lase_validate.rulebooks.loading import is_ruleset_file
from lase_validate.rulebooks.recipes import Recipe, read_recipe
from lase_validate.rulebooks.replacing import copies_to_keep
from lase_validate.rulebooks.rulebook import Rulebook
from lase_validate.rulebooks.saving import save_rulebook
from lase_validate.rulebooks.verdicts import read_verdicts, verdicts_path
from lase_validate.wording import listed
from lase_validate.workspace.losses import losses, rules_before
from lase_validate.workspace.settings import add_ruleset
from lase_validate.workspace.sources import in_order

if TYPE_CHECKING:
    from lase_validate.workspace.core import Workspace

_OPTIONS_OF = {"paper": ("threshold",), "refined": ("no_statistics", "examples", "verdicts")}
_NO_OPTIONS = Recipe()


class Learned(NamedTuple):
    """A ruleset that was written, what its maintainer should know, and what could not be read."""

    path: Path
    rulebook: Rulebook
    remarks: list[str]
    problems: list[Problem]


def learn_again(
    workspace: Workspace, changes: Recipe = _NO_OPTIONS, *, force: bool = False
) -> list[Learned]:
    """Learn each of the project's learned rulesets with its recorded options, or these changes."""
    project = workspace.project
    if not project.file:
        raise UserError("say where to write the rules, as in -o rules.toml.")
    recipes = dict(_recipes_in_use(workspace))
    if len(recipes) > 1 and changes.given():
        raise UserError("the project has several learned rulesets. Say which with -o RULES.")
    if not recipes:
        learned = learn_into(workspace, project.learned_rules, changes, force=force)
        add_ruleset(project, learned.path)
        learned.remarks.append(f"Added {learned.path} to the rules in {project.file}.")
        return [learned]
    for path in recipes:
        copies_to_keep(path, force=force)
    return [
        learn_into(workspace, path, _changed(recipe, changes), force=force)
        for path, recipe in recipes.items()
    ]


def learn_into(workspace: Workspace, path: Path, recipe: Recipe, *, force: bool = False) -> Learned:
    """Learn with just these options, and record them."""
    if path.name.lower().endswith((".json", *ENDINGS)) or path.name in ("", "-"):
        raise UserError(f"a ruleset is a TOML file, so {path} will not do. Try -o rules.toml.")
    copies_to_keep(path, force=force)
    settings = _settings(workspace, recipe, path)
    sources = workspace.sources_at(recipe.paths) if recipe.paths else workspace.sources
    before = rules_before(path)
    rulebook, remarks, problems = _learn(workspace, sources, settings)
    rulebook = _as_recorded(recipe, workspace, path).recorded_in(rulebook)
    remarks += _options_dropped(before, rulebook)
    remarks += losses(workspace, before, rulebook, sources)
    remarks += (
        f"Kept the earlier file as {copy}, in case it holds edits. Delete it if it does not."
        for copy in save_rulebook(rulebook, path, force=force)
    )
    return Learned(path, rulebook, remarks, problems)


def learn_for_now(
    workspace: Workspace, sources: list[Source], method: str | None = None
) -> Rulebook:
    """Writes nothing."""
    settings = Settings(method or Settings().method, workspace.config)
    return _learn(workspace, sources, settings).rulebook


def learn_alike(workspace: Workspace, book: Rulebook, sources: list[Source]) -> list[Rulebook]:
    """What one of the workspace's rulesets would be, from other data. Too little gives none."""
    path, settings = Path(book.ruleset.source), Settings(config=workspace.config)
    with suppress(UserError):
        if workspace.rulesets:
            settings = _settings(workspace, _recipe_of(path) or Recipe(), path)
        return [_learn(workspace, sources, settings._replace(examples="none")).rulebook]
    return []


def _learn(workspace: Workspace, sources: list[Source], settings: Settings) -> LearningResult:
    with workspace.progress("Learning", in_order(sources)) as progress:
        settings = settings._replace(processes=workspace.processes)
        return learner.learn(progress.sources, settings, progress.tick)


def _recipes_in_use(workspace: Workspace) -> Iterator[tuple[Path, Recipe]]:
    """A configured ruleset that is missing was a learned one if it has the usual name."""
    for name in map(Path, workspace.project.rules):
        for path in sorted(name.iterdir()) if name.is_dir() else [name]:
            if path.suffix.lower() != ".toml" or not is_ruleset_file(path.name):
                continue
            if not path.exists() and path.name == workspace.project.learned_rules.name:
                yield path, Recipe()
            elif recipe := _recipe_of(path):
                yield path, recipe


def _recipe_of(ruleset: Path) -> Recipe | None:
    """With paths from the current folder."""
    recipe = read_recipe(ruleset)
    return recipe and recipe.with_paths(lambda path: portable_path(ruleset.parent / path))


def _options_dropped(before: list[Rulebook], after: Rulebook) -> Iterator[str]:
    assert after.training
    for book in before:
        earlier = book.training.options if book.training else {}
        if dropped := [name for name in earlier if name not in (*after.training.options, "paths")]:
            options = listed([f"--{name.replace('_', '-')}" for name in dropped])
            yield f"The earlier rules were learned with {options}, and these are not."


def _changed(recipe: Recipe, changes: Recipe) -> Recipe:
    """The options of one method go when the method does."""
    for method, names in _OPTIONS_OF.items():
        if changes.method not in ("", method):
            recipe = recipe._replace(**{name: getattr(_NO_OPTIONS, name) for name in names})
    return recipe._replace(**changes.given())


def _as_recorded(recipe: Recipe, workspace: Workspace, ruleset: Path) -> Recipe:
    """Only a project repeats the paths, and its own need no record."""
    project = workspace.project
    named, own = (set(map(os.path.abspath, paths)) for paths in (recipe.paths, project.paths))
    if not project.file or named == own or not all(map(_is_lasting, recipe.paths)):
        recipe = recipe._replace(paths=())
    recipe = recipe._replace(dev=tuple(filter(_is_lasting, recipe.dev)))
    return recipe.with_paths(lambda path: portable_path(path, ruleset.parent))


def _is_lasting(path: str) -> bool:
    return os.path.isfile(path) or os.path.isdir(path) or "*" in path


def _settings(workspace: Workspace, recipe: Recipe, ruleset: Path) -> Settings:
    chosen = recipe.method or Settings().method
    for method, names in _OPTIONS_OF.items():
        for name in names:
            if getattr(recipe, name) and method != chosen:
                raise UserError(f"--{name.replace('_', '-')} goes with --method {method}.")
    verdicts = Path(recipe.verdicts) if recipe.verdicts else verdicts_path(ruleset)
    has_verdicts = recipe.verdicts or (verdicts.exists() and chosen == "refined")
    return Settings(
        method=chosen,
        config=recipe.config or workspace.config,
        features=recipe.features,
        labels=read_labels(Path(recipe.labels)) if recipe.labels else {},
        dev=in_order(find_sources(recipe.dev)),
        threshold=recipe.threshold or Settings().threshold,
        statistics=not recipe.no_statistics,
        examples=recipe.examples or Settings().examples,
        verdicts=read_verdicts(verdicts) if has_verdicts else (),
        verdicts_file=str(verdicts),
    )
