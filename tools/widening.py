"""Widening a rule's exceptions, so that they also hold in a treebank with fewer features."""

import re
from collections.abc import Iterator

from grewrules import Config, Request, Rule, config_named
from grewrules.columns import Chunk
from grewrules.tools import read_example
from lase_validate.induction.compiling import without_block
from lase_validate.rulebooks.facts import Facts
from lase_validate.rulebooks.rulebook import Rulebook
from lase_validate.schemes import ANY_SCHEME

# A whole clause that asks for some values of one feature, such as `H [Voice=Act]`.
_ASKS_FOR_VALUE = re.compile(r"(?:^|(?<=; ))(\w+) \[([A-Z]\w*)=[\w|]+\](?=;|$)")
_MOST_LOST = 0.01


def with_wider_exceptions(rulebook: Rulebook, training: Chunk) -> Rulebook:
    """An exception for `Voice=Act` is lost on a treebank that does not annotate Voice.

    So it also takes in the words that lack the feature, if `training` has hardly any such case.
    """
    config = config_named(rulebook.ruleset.config or ANY_SCHEME)
    widened = [
        _widened(r, rulebook.facts[r.name], training, config) for r in rulebook.ruleset.rules
    ]
    ruleset = rulebook.ruleset._replace(rules=tuple(rule for rule, _ in widened))
    return rulebook._replace(ruleset=ruleset, facts={rule.name: facts for rule, facts in widened})


def count_matches(request: Request, chunk: Chunk, config: Config) -> int:
    table = request.table(chunk, config)
    return table.size if table else 0


def _widened(rule: Rule, facts: Facts, training: Chunk, config: Config) -> tuple[Rule, Facts]:
    exceptions = list(facts.exceptions)
    for number, exception in enumerate(exceptions):
        for lacking, wider in _wider(exception.clauses, facts):
            lost = Request(f"{facts.following}\n{without_block(lacking, 'with')}")
            if count_matches(lost, training, config) > _MOST_LOST * facts.support.cases:
                continue
            old, new = without_block(exception.clauses), without_block(wider)
            request = Request(rule.request.text.replace(old, new))
            if all(count_matches(request, read_example(text), config) for text in rule.fails):
                rule = rule._replace(request=request)
                exceptions[number] = exception._replace(clauses=wider)
                break
    return rule, facts._replace(exceptions=tuple(exceptions))


def _wider(clauses: str, facts: Facts) -> Iterator[tuple[str, str]]:
    """For each feature asked for: the clauses where it is lacking, and where it may be."""
    for found in _ASKS_FOR_VALUE.finditer(clauses):
        node, name = found.groups()
        if name not in facts.names:
            before, after = clauses[: found.start()], clauses[found.end() :]
            yield f"{before}{node} [!{name}]{after}", f"{before}{found[0]} | [!{name}]{after}"
