"""Reading rules, and what it takes to run one: its needs, its message and its commands."""

from grewrules.rules.messages import fill
from grewrules.rules.modules import read_module
from grewrules.rules.needs import needs_of
from grewrules.rules.rewriting import CannotRewriteError, rewritten
from grewrules.rules.toml_rulesets import FORMAT, LEARNED, read_ruleset

__all__ = [
    "FORMAT",
    "LEARNED",
    "CannotRewriteError",
    "fill",
    "needs_of",
    "read_module",
    "read_ruleset",
    "rewritten",
]
