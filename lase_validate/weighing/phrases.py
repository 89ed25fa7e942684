"""What an edit means for the words that must share a value with the edited one."""

from typing import NamedTuple

import numpy as np

from grewrules.columns import Column, Floats, Index, kinds, where
from lase_validate.weighing.causes import Ties, values_of
from lase_validate.weighing.columns import combined, mapped, rows_of, stacked, tested
from lase_validate.weighing.contexts import CONTEXTS
from lase_validate.weighing.readings import Readings
from lase_validate.weighing.scene import Scene
from lase_validate.weighing.tags import ABSENT, compatible, upos_of, value_in, with_value

# From an adjective to its noun, on to the noun's other modifiers, and to theirs.
_STEPS = 3


class Carried(NamedTuple):
    """The further edits without which each `edit` would only move a clash to other words."""

    edit: Index
    node: Index
    field: Column
    value: Column


def partners_of(scene: Scene, ties: Ties, after: Readings) -> tuple[dict[str, Floats], Carried]:
    """Evidence for each edit, and what it carries along."""
    words, size = scene.words, len(after.nodes)
    ties = ties.take(ties.node.argsort(kind="stable"))
    theirs = values_of(words, ties.other, ties.other_field)
    agreed = tested(compatible, values_of(words, ties.node, ties.field), theirs)
    edits, found = rows_of(after.nodes, ties.node)
    new = combined(value_in, after.tags.take(edits), ties.field.take(found))
    is_gone = new.test(ABSENT.__eq__)
    agrees, did = tested(compatible, new, theirs.take(found)), agreed[found]
    same_class = tested(str.__eq__, mapped(upos_of, after.tags), words.upos.take(after.nodes))
    counts = {
        "mended": ~did & agrees,
        "broken": did & ~agrees & ~is_gone,
        "dropped": did & is_gone,
        "still clashing": ~did & ~agrees & ~is_gone,
        "still agreeing": did & agrees,
    }
    evidence = {f"partners {n}": np.log1p(np.bincount(edits, c, size)) for n, c in counts.items()}
    going = where(counts["broken"] & same_class[edits])
    steps = [(edits[going], found[going], new.take(going))]
    for _ in range(_STEPS - 1):
        edits, found, new = steps[-1]
        rows, further = rows_of(ties.other[found], ties.node)
        fields = ties.field.take(further), ties.other_field.take(found[rows])
        kept = agreed[further] & tested(str.__eq__, *fields)
        kept &= (ties.other[further] != after.nodes[edits[rows]]) & (
            ties.other[further] != ties.node[found[rows]]
        )
        steps.append((edits[rows[kept]], further[kept], new.take(rows[kept])))
    edits, found = (np.concatenate([step[part] for step in steps]) for part in (0, 1))
    distinct, _ = kinds(edits, ties.other[found], ties.other_field.codes[found])
    distinct = distinct[np.lexsort((ties.other[found[distinct]], edits[distinct]))]
    found, values = found[distinct], stacked([step[2] for step in steps]).take(distinct)
    carried = Carried(edits[distinct], ties.other[found], ties.other_field.take(found), values)
    return evidence | _willingness(scene, carried, size), carried


def _willingness(scene: Scene, carried: Carried, size: int) -> dict[str, Floats]:
    """How much the carried words' own forms and endings prefer the new value, as log odds."""
    evidence = {"carried": np.log1p(np.bincount(carried.edit, minlength=size))}
    before, lexicon = scene.readings(carried.node), scene.lexicon
    seen, places = scene.aspects(before), np.arange(len(carried.node))
    new = combined(with_value, before.tags, carried.field, carried.value)
    fields = np.array([lexicon.place.get(name or "", 0) for name in carried.field.values])
    fields, vectors = fields[carried.field.codes], [lexicon.vectors(t) for t in (before.tags, new)]
    for name in ("form", "ending2"):
        rows, lines, _ = lexicon.look_up(CONTEXTS[name], seen)
        old, other = (
            lexicon.count_alike(rows, lines, v[:, 0], fields, v[places, fields])[1] for v in vectors
        )
        old = np.maximum(old - scene.own_share(CONTEXTS[name], carried.node), 0)
        odds = np.log((other + 0.3) / (old + 0.3))
        for side, extreme in (("for", np.maximum), ("against", np.minimum)):
            evidence[f"carried {name} {side}"] = column = np.zeros(size)
            extreme.at(column, carried.edit, odds)
    return evidence
