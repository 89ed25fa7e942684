"""Grew's `<>` takes `Fem,Neut` for a clash with `Fem`. These `without` blocks mend that."""

import re
from collections.abc import Iterable, Sequence


def clash_clause(nodes: Sequence[str], names: Sequence[str], sign: str = "<>") -> str:
    """`D.Gender <> H.Gender`."""
    return f" {sign} ".join(f"{node}.{name}" for node, name in zip(nodes, names, strict=True))


def overlap_clauses(nodes: Sequence[str], names: Sequence[str], seen: Iterable[str]) -> list[str]:
    """`seen` are the values on such words in training. Each that occurs in a list gets a block.

    A list with any other member is left alone.
    """
    first, second = (f"{node}.{name}" for node, name in zip(nodes, names, strict=True))
    members = {member for value in seen if "," in value for member in value.split(",")}
    known = sorted(member for member in members if re.fullmatch("[A-Za-z0-9]+", member))
    if not known:
        return [f"without {{ {ref} = /.*,.*/ }}" for ref in (first, second)]
    shared = (f"/(.*,)?{member}(,.*)?$/" for member in known)
    among = f"({'|'.join(known)})"
    return [
        *(f"without {{ {first} = {regex}; {second} = {regex} }}" for regex in shared),
        *(
            f"without {{ {ref} = /.*,.*/; {ref} <> /{among}(,{among})+$/ }}"
            for ref in (first, second)
        ),
    ]
