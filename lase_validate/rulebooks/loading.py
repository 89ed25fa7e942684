"""Opening what `--rules` names: a TOML file, a Grew module, a folder, or a ready ruleset."""

import os
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from pathlib import Path, PurePath
from typing import Any, TypeAlias

from grewrules import InputError, MistakesError, Rule
from grewrules.files import TomlFile, TomlTable, did_you_mean, read_text
from grewrules.rulesets import LEARNED, read_module, read_ruleset
from lase_validate.rulebooks.facts import Exemption, Facts, Support
from lase_validate.rulebooks.rulebook import Rulebook, Training
from lase_validate.rulebooks.statistics import WordStatistics, as_written, statistics_path
from lase_validate.rulebooks.trees import ATTRIBUTES, Leaf, Split, Tree
from lase_validate.wording import listed

# Gives the bytes of a file that a ruleset names, or raises `OSError`.
Neighbours: TypeAlias = Callable[[str], bytes]

RULESET_ENDINGS = (".toml", ".json")
_DEEPEST_TREE = 400


def load_rulebooks(names: Iterable[str | os.PathLike[str]]) -> list[Rulebook]:
    """Each named ruleset, once. The mistakes in all of them are reported together."""
    paths = {path.resolve(): path for name in names for path in ruleset_paths(os.fspath(name))}
    rulebooks, mistakes = [], []
    for path in paths.values():
        try:
            rulebooks.append(read_rulebook(read_text(path), str(path), _beside(path)))
        except MistakesError as error:
            mistakes += error.mistakes
    if mistakes:
        raise MistakesError(mistakes)
    return rulebooks


def ready_rulesets() -> dict[str, Path]:
    """The rulesets that ship with the package, by name."""
    folder = Path(str(import_module("lase_rulesets").__file__)).parent
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def is_ruleset_file(name: str) -> bool:
    """Whether a file counts among its folder's rulesets."""
    name = os.path.normcase(name)
    return name.endswith(RULESET_ENDINGS) and not name.endswith(".verdicts.toml")


def ruleset_paths(name: str) -> list[Path]:
    path = Path(name)
    if path.exists() and not path.is_dir():
        return [path]
    inside = path.iterdir() if path.is_dir() else []
    if found := sorted(other for other in inside if is_ruleset_file(other.name)):
        return found
    if name in (ready := ready_rulesets()):
        return [ready[name]]
    if path.is_dir():
        raise InputError(f"{name} holds no .toml or .json ruleset.")
    if family := [other for other in ready if other.startswith(f"{name.lower()}_")]:
        raise InputError(
            f"'{name}' is a language. Name one of its rulesets: {listed(family, 'or')}."
        )
    beside = [str(other) for other in path.parent.glob("*.toml")]
    hint = did_you_mean(name, [*beside, *ready]) or " 'lase-validate rules list' shows those."
    raise InputError(f"{name} is neither a file nor a ready ruleset.{hint}")


def read_rulebook(text: str, name: str, neighbours: Neighbours) -> Rulebook:
    """A rulebook from its text, which may come from a git revision as well as from disk."""
    if name.lower().endswith(".json"):
        return Rulebook(read_module(text, name))
    file = TomlFile(text, name)
    ruleset = read_ruleset(file)
    rules = {rule.name: rule for rule in ruleset.rules}
    if is_of_format_1 := file.root.get("format", int, 1) == 1 and LEARNED in text:
        from lase_validate.rulebooks.format_1 import upgrade_rules

        upgrade_rules(file, rules)
    is_by_paper = file.root.table(LEARNED).content.get("method") == "paper"
    facts = {
        rule.name: _facts(table.table(LEARNED), rule, is_by_paper)
        for table in file.root.tables("rule")
        if LEARNED in table and (rule := rules.get(str(table.content.get("name"))))
    }
    rulebook = Rulebook(ruleset, facts, is_of_format_1=is_of_format_1)
    if LEARNED in file.root:
        learned = file.root.table(LEARNED)
        trees = learned.table("trees")
        rulebook = rulebook._replace(
            trees={feature: _whole_tree(trees, feature) for feature in trees.content},
            training=_training(learned),
            statistics=_statistics(learned, neighbours),
        )
    file.finish()
    return rulebook


def _beside(path: Path) -> Neighbours:
    return lambda name: (path.parent / name).read_bytes()


def _facts(table: TomlTable, rule: Rule, is_by_paper: bool) -> Facts:
    nodes, names = table.texts("nodes"), table.texts("names")
    if not 0 < len(nodes) <= 2 or not set(nodes) <= set(rule.request.nodes) or len(names) > 2:
        cause = "'nodes' must name one or two nodes of the pattern, and 'names' their features."
        table.mistake(f"rule '{rule.name}': {cause}", "nodes")
    figures: list[Any] = [table.get(k, type(v), v) for k, v in Support._field_defaults.items()]
    return Facts(
        table.need("kind", str),
        table.need("variety", str),
        table.get("feature", str, ""),
        nodes,
        names,
        Support(*figures),
        table.texts("wanted"),
        table.get("following", str, ""),
        _exemptions(table, "exceptions"),
        _exemptions(table, "doubts"),
        table.texts("rejected"),
        table.texts("suspected"),
        table.get("strict", bool, False),
        table.get("stands_alone", bool, True),
        table.get("ignores_marks", bool, is_by_paper),
    )


def _exemptions(table: TomlTable, key: str) -> tuple[Exemption, ...]:
    rows = table.get(key, list, [])
    if all(isinstance(row, list) and [*map(type, row)] == [str, str, int, int] for row in rows):
        return tuple(map(Exemption._make, rows))
    table.mistake(f"each of '{key}' must be its clauses, its description and two counts.", key)
    return ()


def _training(learned: TomlTable) -> Training:
    sizes = learned.get("sentences", int, 0), learned.get("words", int, 0)
    triples = learned.table("triples")
    seen = {feature: triples.texts(feature) for feature in triples.content}
    facts, options = learned.get("facts", dict, {}), learned.get("options", dict, {})
    return Training(learned.get("method", str, ""), *sizes, facts, seen, options)


def _whole_tree(trees: TomlTable, feature: str) -> Tree:
    """Nodes are listed parent first, and the yes branch before the no branch."""
    nodes = iter(trees.tables(feature))
    try:
        tree = _tree(nodes, _DEEPEST_TREE)
        if next(nodes, None) is None:
            return tree
    except StopIteration:
        pass
    trees.mistake(f"the tree for {feature} is damaged. Learn the rules again.", feature)
    return Leaf(False, 0, 0)


def _tree(nodes: Iterator[TomlTable], depth_left: int) -> Tree:
    node = next(nodes if depth_left else iter(()))
    for attribute in ATTRIBUTES:
        if attribute in node:
            yes = _tree(nodes, depth_left - 1)
            return Split(attribute, node.texts(attribute), yes, _tree(nodes, depth_left - 1))
    required = node.choice("leaf", ("required", "chance"), "chance") == "required"
    counts = node.get("pairs", int, 0), node.get("agreeing", int, 0)
    return Leaf(required, *counts, node.texts("rules"), node.get("reason", str, ""))


def _upgraded(statistics: WordStatistics) -> WordStatistics:
    from lase_validate.rulebooks.format_1 import upgraded_statistics

    return upgraded_statistics(statistics)


def _statistics(learned: TomlTable, neighbours: Neighbours) -> WordStatistics | None:
    """A ruleset and its statistics may have been renamed together: the hash tells."""
    if "statistics" not in learned:
        return None
    table = learned.table("statistics")
    name, digest = table.need("file", str), table.need("sha256", str)
    if PurePath(name).name != name:
        table.mistake(f"the word statistics '{name}' must lie in the ruleset's folder.", "file")
        return None
    cause = "are missing"
    for candidate in dict.fromkeys([name, statistics_path(Path(learned.file.name)).name]):
        try:
            if (statistics := WordStatistics(neighbours(candidate))).sha256 != digest:
                statistics = WordStatistics(as_written(statistics.data))
            if statistics.sha256 == digest:
                return statistics if statistics.format > 1 else _upgraded(statistics)
            cause = "are not those that these rules were learned with"
        except ValueError as error:
            cause = str(error)
        except OSError:
            pass
    cure = (
        "Learn the rules again, or take both files from git. To keep a ruleset under another name, "
        "copy both: old.toml and old.words.tsv."
    )
    table.mistake(f"the word statistics '{name}' {cause}. {cure}", "file")
    return None
