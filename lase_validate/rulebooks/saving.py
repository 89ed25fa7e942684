"""Writing a rulebook as TOML that reads well and diffs well."""

from collections.abc import Iterator
from pathlib import Path

from grewrules import Rule
from grewrules.rulesets import FORMAT, LEARNED
from lase_validate.files import write_together
from lase_validate.rulebooks.facts import Facts
from lase_validate.rulebooks.recipes import OPTIONS
from lase_validate.rulebooks.replacing import copies_to_keep, sealed
from lase_validate.rulebooks.rulebook import Rulebook
from lase_validate.rulebooks.statistics import statistics_path
from lase_validate.rulebooks.trees import Leaf, Tree
from lase_validate.toml_text import toml_entries, toml_key, toml_value

_HEADING = """\
# Written by `lase-validate learn`. If you edit this file, it can no longer be learned again.
# Keep your own rules and your verdicts on exceptions in files of their own.
"""


def save_rulebook(rulebook: Rulebook, path: Path, *, force: bool = False) -> list[Path]:
    """Writes the ruleset and its statistics, or neither. Gives the copies that it kept."""
    copies, words = copies_to_keep(path, force=force), statistics_path(path)
    files = copies | ({words: rulebook.statistics.data} if rulebook.statistics else {})
    write_together(files | {path: sealed(rulebook_text(rulebook, words.name)).encode()})
    return list(copies)


def rulebook_text(rulebook: Rulebook, statistics_file: str) -> str:
    ruleset = rulebook.ruleset
    top = {"title": ruleset.title, "config": ruleset.config, "languages": ruleset.languages}
    parts = [_HEADING + toml_entries({"format": FORMAT} | top)]
    if training := rulebook.training:
        sizes = {
            "method": training.method,
            "sentences": training.sentences,
            "words": training.words,
        }
        parts.append(f"[{LEARNED}]\n{toml_entries(sizes)}")
        if training.options:
            parts.append(f"[{LEARNED}.{OPTIONS}]\n{toml_entries(training.options)}")
        if training.facts:
            parts.append(f"[{LEARNED}.facts]\n{toml_entries(training.facts)}")
    if rulebook.statistics:
        named = {"file": statistics_file, "sha256": rulebook.statistics.sha256}
        parts.append(f"[{LEARNED}.statistics]\n{toml_entries(named)}")
    parts += (_rule(rule, rulebook.facts.get(rule.name)) for rule in ruleset.rules)
    if rulebook.trees:
        parts.append(f"# Each question is followed by its yes and no branches.\n[{LEARNED}.trees]")
        for feature, tree in rulebook.trees.items():
            nodes = "".join(f"  {{ {node} }},\n" for node in _nodes(tree))
            parts.append(f"{toml_key(feature)} = [\n{nodes}]\n")
    if training and training.triples:
        parts.append(f"[{LEARNED}.triples]\n{toml_entries(training.triples)}")
    return "\n".join(parts)


def _rule(rule: Rule, facts: Facts | None) -> str:
    text = "[[rule]]\n" + toml_entries({
        "name": rule.name,
        "level": rule.level,
        "description": rule.description,
        "message": rule.message,
        "request": rule.request.text,
        "pass": rule.passes,
        "fail": rule.fails,
    })  # fmt: skip
    if not facts:
        return text
    entries = {
        key: value
        for key, value in facts._asdict().items()
        if value != Facts._field_defaults.get(key)
    }
    lists = {key: entries.pop(key) for key in ("exceptions", "doubts") if key in entries}
    entries.pop("support", None)
    figures = facts.support._asdict().items()
    entries |= {k: v if isinstance(v, int) else float(f"{v:.3g}") for k, v in figures if v}
    text += f"[rule.{LEARNED}]\n{toml_entries(entries)}"
    for key, exemptions in lists.items():
        rows = "".join(f"  {toml_value(tuple(found))},\n" for found in exemptions)
        text += f"{key} = [\n{rows}]\n"
    return text


def _nodes(tree: Tree) -> Iterator[str]:
    if isinstance(tree, Leaf):
        label = {"leaf": "required" if tree.required else "chance"}
        yield (
            toml_entries(label | dict(list(tree._asdict().items())[1:])).strip().replace("\n", ", ")
        )
    else:
        yield f"{tree.attribute} = {toml_value(tree.values)}"
        yield from _nodes(tree.yes)
        yield from _nodes(tree.no)
