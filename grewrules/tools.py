"""Helping the author of a request: hints, examples, counts, and Grew's own formats."""

from grewrules.grep_json import json_matches
from grewrules.keys import count_by
from grewrules.rules.examples import failed_examples, read_example
from grewrules.rules.export import differences, grew_files
from grewrules.rules.hints import hints_for, hints_from_examples

__all__ = [
    "count_by",
    "differences",
    "failed_examples",
    "grew_files",
    "hints_for",
    "hints_from_examples",
    "json_matches",
    "read_example",
]
