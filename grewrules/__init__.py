"""Grew's request language over CoNLL-U, in Python.

This module offers objects. Five more make up the rest of the surface: `files`, `columns`, `names`,
`rulesets` and `tools`. Every other module is internal.
"""

from grewrules.api import grep, grep_files, load_ruleset
from grewrules.configs import CONFIGS, Config, config_named
from grewrules.errors import InputError, LimitError, MistakesError, RequestError, UserError
from grewrules.reading.sentences import Problem, Sentence, Word
from grewrules.request import Edge, Match, Request
from grewrules.rules.rule import Rule, Ruleset

__all__ = [
    "CONFIGS",
    "Config",
    "Edge",
    "InputError",
    "LimitError",
    "Match",
    "MistakesError",
    "Problem",
    "Request",
    "RequestError",
    "Rule",
    "Ruleset",
    "Sentence",
    "UserError",
    "Word",
    "config_named",
    "grep",
    "grep_files",
    "load_ruleset",
]
