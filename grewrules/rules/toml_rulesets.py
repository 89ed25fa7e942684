"""Our ruleset files."""

import re

from grewrules.configs import CONFIGS
from grewrules.errors import RequestError, did_you_mean
from grewrules.request import Request
from grewrules.rules.messages import unknown_names
from grewrules.rules.rule import LEVELS, Rule, Ruleset
from grewrules.tomlfiles import TomlFile, TomlTable

FORMAT = 2
# The tool that wrote a ruleset keeps its own notes in tables of this name, at the top and in rules.
LEARNED = "learned"


def read_ruleset(file: TomlFile) -> Ruleset:
    """The rules that can be read. Call `file.finish()` to learn of those that cannot."""
    file.require_format(FORMAT)
    root = file.root
    root.get(LEARNED, dict, {})
    rules: dict[str, Rule] = {}
    for table in root.tables("rule"):
        if rule := _read_rule(table):
            if rule.name in rules:
                table.mistake(f"there is already a rule named '{rule.name}'.", "name")
            rules[rule.name] = rule
    title, config = root.get("title", str, ""), root.choice("config", CONFIGS, "")
    return Ruleset(file.name, tuple(rules.values()), title, config, root.texts("languages"))


def read_request(table: TomlTable, key: str, text: str, about: str) -> Request | None:
    """Parse a request that is written under `key`, noting a mistake on its own line."""
    try:
        return Request(text)
    except RequestError as error:
        table.mistake(f"{about}: {error}", key, error.line)
        return None


def _read_rule(table: TomlTable) -> Rule | None:
    name, text = table.need("name", str), table.need("request", str)
    level, description = table.choice("level", LEVELS, "warning"), table.get("description", str, "")
    message = table.get("message", str, "").strip() or description.strip() or name
    passes, fails = table.texts("pass"), table.texts("fail")
    table.get(LEARNED, dict, {})
    if table.content.get("name") == name and not re.fullmatch(r"\S(.*\S)?", name):
        table.mistake("a rule's name must be one line, with no space at either end.", "name")
    if "commands" in table:
        cure = "end the request with commands { ... }, as in Grew"
        table.mistake(f"rule '{name}': 'commands' is not a key: {cure}.", "commands")
    if table.content.get("request") != text:
        return None
    if not (request := read_request(table, "request", text, f"rule '{name}'")):
        return None
    if not request.pattern.clauses and not request.filters:
        table.mistake(f"rule '{name}': an empty request would flag every sentence.", "request")
    for unknown in unknown_names(message, request):
        cause = f"rule '{name}': the message mentions '{unknown}', which the pattern does not name."
        table.mistake(cause + did_you_mean(unknown, request.nodes), "message")
    return Rule(name, level, request, message, description, passes, fails)
