"""The names that UD and SUD use, and telling the two apart by their relations."""

import re
from collections import Counter

import numpy as np

from grewrules.columns import Chunk
from grewrules.names import main_relation
from lase_validate.wording import listed

_OWN_RELATIONS = {
    "ud": "nsubj obj iobj csubj ccomp xcomp obl advcl advmod aux cop mark nmod acl amod case",
    "sud": "subj comp mod udep unk",
}
# SUD's separators do not occur in UD's relations, so this config reads both.
ANY_SCHEME = "sud"
SCHEMES = tuple(_OWN_RELATIONS)
_SCHEME_OF = {name: scheme for scheme, names in _OWN_RELATIONS.items() for name in names.split()}
_SHARED_RELATIONS = (
    "appos cc clf compound conj dep det discourse dislocated expl fixed flat goeswith list nummod "
    "orphan parataxis punct reparandum root vocative"
)
_TAGS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"
UNIVERSAL_RELATIONS = frozenset([*_SCHEME_OF, *_SHARED_RELATIONS.split()])
UNIVERSAL_TAGS = frozenset(_TAGS.split())
_TELLING_RELATIONS, _TELLING_RATIO = 3, 4


def is_feature_name(name: str) -> bool:
    """Whether a file may call a feature so, as in `Gender` or `Number[psor]`."""
    return bool(re.fullmatch(r"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?", name))


def telling_relations(chunk: Chunk) -> dict[str, Counter[str]]:
    """For each file in the chunk, how often it uses each relation that belongs to one scheme."""
    labels = chunk.basic.label.map(lambda x: m if (m := main_relation(x)) in _SCHEME_OF else None)
    width = len(labels.values)
    cells = chunk.block_of[chunk.nodes.sentence[chunk.basic.target]] * width + labels.codes
    table = np.bincount(cells, minlength=len(chunk.blocks) * width).reshape(-1, width)
    uses: dict[str, Counter[str]] = {}
    for block, counts in zip(chunk.blocks, table.tolist(), strict=True):
        found = {name: n for name, n in zip(labels.values, counts, strict=True) if name and n}
        uses.setdefault(block.file, Counter()).update(found)
    return uses


def clear_scheme(uses: Counter[str]) -> str | None:
    """The scheme that these relations clearly show, if they show one."""
    ud, sud = (sum(n for name, n in uses.items() if _SCHEME_OF[name] == s) for s in SCHEMES)
    if max(ud, sud) < max(_TELLING_RELATIONS, _TELLING_RATIO * min(ud, sud)):
        return None
    return "ud" if ud > sud else "sud"


def scheme_described(scheme: str, uses: Counter[str]) -> str:
    """`SUD relations (mod, subj and comp)`."""
    names = [name for name, _ in uses.most_common() if _SCHEME_OF[name] == scheme]
    return f"{scheme.upper()} relations ({listed(names[:3])})"
