"""A word's *tags*: its part of speech and features, as in `NOUN|Gender=Fem|Number=Sing`.

Features go by the names that a request gives them. A field that a word lacks has the value `_`.
"""

from collections.abc import Mapping
from functools import lru_cache

from grewrules.names import items_of

UPOS, LEMMA, XPOS, DEPREL, HEAD = COLUMNS = "UPOS", "LEMMA", "XPOS", "DEPREL", "HEAD"
ABSENT = "_"
# The guidelines' special kinds of number, and the number that other words show for them.
ACTS_AS = {"Ptan": "Plur", "Coll": "Sing", "Count": "Plur"}


@lru_cache(maxsize=50_000)
def fields_of(tags: str) -> dict[str, str]:
    """The result is shared: do not change it."""
    upos, _, features = tags.partition("|")
    return {UPOS: upos} | items_of(features)


def upos_of(tags: str) -> str:
    return tags.partition("|")[0]


def tags_of(fields: Mapping[str, str]) -> str:
    features = sorted(f"{n}={v}" for n, v in fields.items() if n != UPOS and v != ABSENT)
    return "|".join([fields[UPOS], *features])


def value_in(tags: str, field: str) -> str:
    return fields_of(tags).get(field, ABSENT)


@lru_cache(maxsize=50_000)
def with_value(tags: str, field: str, value: str) -> str:
    return tags_of(fields_of(tags) | {field: value})


@lru_cache(maxsize=50_000)
def differences(tags: str, other: str) -> tuple[str, ...]:
    """The fields that differ: the part of speech, then changed values, then gained or lost ones."""
    ours, theirs = fields_of(tags), fields_of(other)
    differing = {name for name, _ in ours.items() ^ theirs.items()}
    return tuple(sorted(differing, key=lambda n: (n != UPOS, (n in ours) != (n in theirs), n)))


@lru_cache(maxsize=4096)
def members(value: str) -> frozenset[str]:
    """A comma means "one of these"."""
    return frozenset(ACTS_AS.get(member, member) for member in value.split(","))


def compatible(first: str, second: str) -> bool:
    return first == second or not members(first).isdisjoint(members(second))
