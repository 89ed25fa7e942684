"""A maintainer's decisions about exceptions. They live beside the ruleset and outlast it."""

import re
from collections.abc import Collection
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from grewrules import Request, RequestError
from grewrules.files import TomlFile, TomlTable, read_text

FORMAT = 1
# What learned rules call their words.
_NODES = "DHPQW"
_DECISIONS = ("accept", "reject", "without")


class Verdict(NamedTuple):
    """`clauses` are the inside of a `without` block. `place` is where it is written."""

    rule: str
    accepted: bool
    clauses: str
    reason: str
    place: str

    def concerns(self, rule: str, nodes: Collection[str] = _NODES) -> bool:
        """A pattern with `*` passes over the rules that have none of the words that it names."""
        named = set(re.findall(rf"\b[{_NODES}]\b", self.clauses))
        return fnmatchcase(rule, self.rule) and (
            rule == self.rule or not named or not named.isdisjoint(nodes)
        )

    def rejects(self, clauses: str) -> bool:
        return not self.accepted and _bare(self.clauses) == _bare(clauses)

    def rejects_a_part_of(self, clauses: str) -> bool:
        """Such as `D [Foreign]`, of `D [Typo] | [Foreign]`."""
        node, bracket, rest = _bare(self.clauses).partition("[")
        whole = _bare(clauses)
        return (
            not self.accepted
            and "|[" in whole
            and whole.startswith(node)
            and bracket + rest in whole
        )


def _bare(clauses: str) -> str:
    return "".join(clauses.split())


def verdicts_path(ruleset: Path) -> Path:
    return ruleset.with_name(f"{ruleset.stem}.verdicts.toml")


def read_verdicts(path: Path) -> list[Verdict]:
    return verdicts_of_text(read_text(path), path)


def verdicts_of_text(text: str, path: Path) -> list[Verdict]:
    file = TomlFile(text, str(path))
    file.require_format(FORMAT)
    verdicts = [_verdict(table, n) for n, table in enumerate(file.root.tables("verdict"), 1)]
    file.finish()
    return verdicts


def _verdict(table: TomlTable, number: int) -> Verdict:
    rule, reason = table.need("rule", str), " ".join(table.get("reason", str, "").split())
    given = [key for key in _DECISIONS if key in table]
    if len(given) != 1:
        table.mistake("a verdict needs exactly one of 'accept', 'reject' and 'without'.")
        return Verdict(rule, False, "", reason, "")
    # A copy from a web page may have no-break spaces, which Grew takes only inside quotes.
    clauses = re.sub(r'("(?:[^"\\]|\\.)*")|\xa0', lambda m: m[1] or " ", table.need(given[0], str))
    clauses = clauses.strip()
    # The whole block may have been copied from the ruleset.
    if (inner := clauses.removeprefix("without").strip()).startswith("{") and inner.endswith("}"):
        clauses = inner[1:-1].strip()
    if mistake := _mistake_in(clauses):
        table.mistake(f"verdict {number}: {mistake}", given[0])
    place = f"{table.file.name}: verdict {number}"
    return Verdict(rule, given[0] != "reject", clauses, reason, place)


def _mistake_in(clauses: str) -> str:
    opening = "pattern { D []; H []; P []; Q []; W [] } without {\n"
    try:
        blocks = Request(f"{opening}{clauses}\n}}").filters
    except RequestError as error:
        offset = sum(len(line) + 1 for line in clauses.split("\n")[: max(error.line - 2, 0)])
        offset = min(offset + error.column - 1, len(clauses))
        return str(RequestError(error.cause, clauses, offset, error.hint))
    if len(blocks) != 1 or not blocks[0].clauses:
        return "write the clauses of one block, such as 'D [lemma=majority]'."
    if (names := blocks[0].names) and names.isdisjoint(_NODES):
        return "it names none of the rule's words, which are D and H, or W."
    return ""
