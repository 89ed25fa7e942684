"""What the ready rulesets say of themselves."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from grewrules.files import TomlFile, read_text
from grewrules.rulesets import LEARNED
from lase_validate.rulebooks.loading import ready_rulesets


class Listing(NamedTuple):
    name: str
    title: str
    config: str
    rules: int
    facts: Mapping[str, str | float]


def catalogue() -> Iterator[Listing]:
    """Only what stands above each file's first rule is parsed: all of them would take seconds."""
    for name, path in ready_rulesets().items():
        opening, *rules = f"\n{read_text(path)}".split("\n[[rule]]\n")
        top = TomlFile(opening, name).root.content
        facts = top.get(LEARNED, {}).get("facts", {})
        yield Listing(name, top.get("title", ""), top.get("config", ""), len(rules), facts)
