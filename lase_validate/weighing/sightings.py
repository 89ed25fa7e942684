"""How often training showed a word as it is and as an edit would leave it, in every context."""

from typing import NamedTuple

import numpy as np

from grewrules.columns import Column, Index, Mask, kinds
from lase_validate.weighing.contexts import CONTEXTS, LINK
from lase_validate.weighing.readings import Readings
from lase_validate.weighing.scene import Scene


class Sightings(NamedTuple):
    """One table's counts for each edit, without the word itself: `[0]` before it, `[1]` after.

    Of the `total` words in the same context, `same` have the same label. In a table of tags,
    `of_class` have the same part of speech, and `alike` also the same value of the edited field.
    """

    same: tuple[Index, Index]
    total: tuple[Index, Index]
    alike: tuple[Index, Index] | None = None
    of_class: tuple[Index, Index] | None = None


def sightings_of(scene: Scene, after: Readings, fields: Column) -> dict[str, Sightings]:
    lexicon, size = scene.lexicon, len(after.nodes)
    chosen, old = kinds(after.nodes)
    both = Readings.joined([scene.readings(after.nodes[chosen]), after])
    seen, new = scene.aspects(both), np.arange(size) + len(chosen)
    vectors = lexicon.vectors(both.tags)
    field = np.array([lexicon.place.get(name or "", 0) for name in fields.values])[fields.codes]
    sides = np.concatenate([old, new])
    upos, field = vectors[sides, 0], np.tile(field, 2)
    values = vectors[sides, field]
    same_class = upos[:size] == upos[size:]
    same_value = same_class & (values[:size] == values[size:])
    # Training had a word that has been edited since, most likely just as an edit would leave it.
    was_edited = scene.is_counted(after.nodes) & ~scene.is_known(after.nodes)
    found = {}
    for context in (*CONTEXTS.values(), LINK):
        rows, lines, labels = lexicon.look_up(context, seen)
        counts = rows.count(lines, labels)
        is_own = scene.own_share(context, after.nodes) & (counts[old] > 0)
        same_line = lines[old] == lines[new]
        same_label = same_line & (labels[old] == labels[new])
        was_own = was_edited & ~same_label & (counts[new] > 0)
        is_own &= ~was_own

        found[context.name] = Sightings(
            _without_own(counts[sides], same_label, is_own, was_own),
            _without_own(rows.totals[lines[sides]], same_line, is_own, was_own),
        )
        if context.label == "tags":
            of_class, alike = lexicon.count_alike(rows, lines[sides], upos, field, values)
            found[context.name] = found[context.name]._replace(
                alike=_without_own(alike, same_line & same_value, is_own, was_own),
                of_class=_without_own(of_class, same_line & same_class, is_own, was_own),
            )
    return found


def _without_own(counts: Index, is_same: Mask, own: Mask, former: Mask) -> tuple[Index, Index]:
    """The word is counted as it is (`own`) or as it was (`former`), which may be the same count."""
    before, after = counts[: len(own)], counts[len(own) :]
    return before - (own | former & is_same), after - (former | own & is_same)
