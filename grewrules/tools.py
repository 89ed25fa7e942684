"""Helping the author of a request: hints, examples, counts, and Grew's own formats."""

from grewrules.grep_json import json_matches
from grewrules.keys import count_by, read_key
from grewrules.rules.examples import Flags, failed_examples, read_example
from grewrules.rules.export import MARK, differences, grew_files, request_files_of
from grewrules.rules.hints import absences, first_looks, slips

__all__ = [
    "MARK",
    "Flags",
    "absences",
    "count_by",
    "differences",
    "failed_examples",
    "first_looks",
    "grew_files",
    "json_matches",
    "read_example",
    "read_key",
    "request_files_of",
    "slips",
]
