"""Passing over plain filters must never hide a mistake, or a look at DEPS."""

from itertools import product

import pytest

from grewrules import Request, RequestError, grep
from grewrules.language.clauses import EdgeClause
from grewrules.language.parser import parse
from grewrules.language.regexes import Regex
from grewrules.matching.graph import sees_enhanced

from support import sentence

REQUEST = """pattern { e: H -[obj]-> D }
% a reason
without { D [Typo, !Case, Person=1|2, lemma<>"a b"|c] | [Foreign]; H -[1=fixed, !enhanced]-> F }
with { H -[aux:pass|cop]-> A; A [] }
"""
PIECES = [*' ;,|!=<>[]{}"%\\\n*.:-1aé/$', "E:", "e", "meta", "re", "->", ", !enhanced", "E: "]


def outcome(text, skim):
    try:
        parsed = parse(text, skim=skim)
    except RequestError as error:
        return error.line, error.column
    clauses = [clause for block in parsed.filters for clause in block.clauses]
    return any(sees_enhanced(c.labels) for c in clauses if isinstance(c, EdgeClause))


def test_plain_filters_are_passed_over_until_they_are_needed():
    assert parse(REQUEST, skim=True).filters == []
    assert [block.keyword for block in Request(REQUEST).filters] == ["without", "with"]
    text = sentence("is AUX _ 2 cop", "eaten VERB _ 0 root", "it PRON _ 2 obj")
    assert len(grep(REQUEST, text)) == 1
    assert not grep(REQUEST, text.replace("cop", "aux"))


def test_every_small_slip_is_seen_as_a_full_reading_sees_it():
    for at in range(REQUEST.index("}"), len(REQUEST)):
        for piece in ("", *PIECES):
            for text in (REQUEST[:at] + piece + REQUEST[at + cut :] for cut in (0, 1)):
                assert outcome(text, skim=True) == outcome(text, skim=False), text


@pytest.mark.parametrize(
    "text",
    [
        "pattern { E: H -> D } without { E [Typo] }",
        "rule r { pattern { H [] } } without { H [Typo] }",
        "pattern { H [] } without { " + "; ".join(["H [Typo]"] * 201) + " }",
    ],
)
def test_a_plain_filter_in_the_wrong_place_is_refused_at_once(text):
    with pytest.raises(RequestError):
        Request(text)


def test_a_regular_expression_that_is_compiled_late_is_never_malformed():
    for pieces in product("a*|$()?+", repeat=5):
        try:
            regex = Regex("".join(pieces), str_syntax=False)
        except ValueError:
            continue
        assert regex.matches([None]) == [False]
