"""Signs that a request does not say what its author meant."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from grewrules.configs import Config, label_parts
from grewrules.errors import InputError, did_you_mean, shortened
from grewrules.language.clauses import META, EdgeClause, Labels, Test, feature_tests
from grewrules.language.regexes import Regex
from grewrules.matching.graph import EDGE, NODE, Graph, sees_enhanced
from grewrules.reading.blocks import read_blocks
from grewrules.reading.chunks import Chunk, chunks_of
from grewrules.reading.features import FIELD_FEATURES, grew_name, misc_name
from grewrules.reading.sources import Source
from grewrules.reading.ud_features import UD_FEATURES
from grewrules.request import Request
from grewrules.rules.examples import failed_examples, read_example
from grewrules.rules.regex_quirks import dropped_alternative, has_plain_bar
from grewrules.rules.rule import Rule

_LOOK_BYTES = 300_000
_NOT_FEATURES = {
    "deprel": " A relation is written as an edge: H -[obj]-> X.",
    "head": " A head is written as an edge: H -> X.",
}


class _Wanted(NamedTuple):
    """A feature of a node or of an edge, with one of its values or with any."""

    config: Config
    kind: str
    feature: str
    value: str | None = None
    enhanced: bool = False


def hints_for(
    requests: Sequence[tuple[Request, Config]], sources: Iterable[Source]
) -> list[list[str]]:
    """For each request, its likely slips, and what it names that the sources never have."""
    # Chunks so small that looking at the first costs next to nothing.
    chunks = chunks_of(read_blocks(sources, _LOOK_BYTES), _LOOK_BYTES)
    absences = zip(requests, _absences(requests, chunks, "The data never has"), strict=True)
    return [_slips(request) + absent for (request, _), absent in absences]


def hints_from_examples(rule: Rule, config: Config) -> list[str]:
    """Examples are too few to show all that a sound rule names, so only a failing one is told."""
    found = _slips(rule.request)
    with suppress(InputError):
        if any(failed_examples(rule, config)):
            examples = map(read_example, (*rule.fails, *rule.passes))
            found += _absences([(rule.request, config)], examples, "No example has")[0]
    return found


def _slips(request: Request) -> list[str]:
    """A sentence for each regular expression that is likely to match less than it seems to."""
    found = []
    for regex in _regexes(request):
        shown = shortened(f're"{regex.source}"' if regex.str_syntax else f"/{regex.source}/")
        if has_plain_bar(regex):
            found.append(f"In {shown}, | is an ordinary character. For 'or', write \\|.")
        if dropped := dropped_alternative(regex):
            found.append(
                f"In {shown}, Grew itself would never match '{dropped[1]}', because it stops at "
                f"'{dropped[0]}'. Put the longer one first."
            )
    return list(dict.fromkeys(found))


def _absences(
    requests: Sequence[tuple[Request, Config]], chunks: Iterable[Chunk], opening: str
) -> list[list[str]]:
    """For each request, a sentence on each tag, relation, feature or value that no chunk has.

    It reads no further than it must, which is seldom past the first chunk.
    """
    asked = [dict.fromkeys(_asked(request, config)) for request, config in requests]
    missing: dict[_Wanted, set[str]] = {wanted: set() for each in asked for wanted in each}
    for chunk in filter(len, chunks):
        for wanted in list(missing):
            if others := _instead(wanted, chunk):
                missing[wanted] |= others
            else:
                del missing[wanted]
        if not missing:
            break
    return [
        [
            f"{opening} {_named(wanted, missing[wanted] - {''})}"
            for wanted in each
            if missing.get(wanted) and not (wanted.value and wanted._replace(value=None) in missing)
        ]
        for each in asked
    ]


def _arrows(request: Request) -> Iterator[Labels]:
    for block in (request.pattern, *request.filters):
        yield from (clause.labels for clause in block.clauses if isinstance(clause, EdgeClause))


def _tests(request: Request) -> Iterator[tuple[str, Test]]:
    """Each test of a feature, with the kind of thing that it tests."""
    for block in (request.pattern, *request.filters):
        edges = {*request.pattern.edges, *block.edges}
        for owner, test in feature_tests(block):
            yield META if owner == META else EDGE if owner in edges else NODE, test


def _regexes(request: Request) -> list[Regex]:
    wanted = [test.wanted for _, test in _tests(request)]
    wanted += [arrow.whole for arrow in _arrows(request)]
    return [regex for regex in wanted if isinstance(regex, Regex)]


def _asked(request: Request, config: Config) -> Iterator[_Wanted]:
    for arrow in _arrows(request):
        for label in _listed(arrow.whole):
            enhanced = sees_enhanced(Labels(frozenset([label])))
            yield _Wanted(config, EDGE, "label", label, enhanced)
        for test in arrow.parts:
            for value in _listed(test.wanted):
                yield _Wanted(config, EDGE, test.feature, value, sees_enhanced(arrow))
    for kind, test in _tests(request):
        if kind == NODE:
            yield _Wanted(config, NODE, test.feature)
        is_closed = test.feature in ("upos", "xpos") or test.feature in UD_FEATURES
        if (kind == NODE and is_closed) or (kind == EDGE and test.feature in ("label", "1", "2")):
            enhanced = kind == EDGE and request.sees_enhanced
            yield from (
                _Wanted(config, kind, test.feature, value, enhanced)
                for value in _listed(test.wanted)
            )


def _listed(values: frozenset[str] | Regex | None) -> list[str]:
    return sorted(values) if isinstance(values, frozenset) else []


def _instead(wanted: _Wanted, chunk: Chunk) -> set[str] | None:
    """`None` if the chunk has it, and otherwise what it has of that kind, with an empty text."""
    config, kind, feature, value, enhanced = wanted
    if value is None and feature == "form":
        return None
    values = Graph(chunk, config, enhanced).column(kind, feature).counts()
    if value is None:
        return None if values else chunk.remembered("names", lambda: _feature_names(chunk))
    if feature == "label" and any(
        label_parts(label, config) == label_parts(value, config) for label in values
    ):
        return None
    return None if value in values else {"", *values}


def _feature_names(chunk: Chunk) -> set[str]:
    def names(column: str) -> set[str]:
        return set(re.findall(r"([^|=]+)=", "|".join(filter(None, chunk.field(column).values))))

    return {"", *FIELD_FEATURES, *map(grew_name, names("FEATS")), *map(misc_name, names("MISC"))}


def _named(wanted: _Wanted, others: set[str]) -> str:
    _, kind, feature, value, _ = wanted
    if value is None:
        thing = f"the feature '{feature}'"
    elif feature in ("label", "1") and kind == EDGE:
        thing = f"the relation '{value}'"
    elif kind == EDGE:
        thing = f"a relation with {feature}={value}"
    else:
        thing = f"the tag '{value}'" if feature in ("upos", "xpos") else f"{feature}={value}"
    in_misc = {name for name in others if name == misc_name(feature)}
    guess = did_you_mean(value or feature, in_misc or sorted(others - {feature}))
    return f"{thing}.{_NOT_FEATURES.get(feature.lower(), guess)}"
