"""The usual ways to mend a match, from which each family takes those that suit its rules."""

from collections.abc import Callable

from grewrules.columns import Column, Index, Mask, where
from lase_validate.weighing.alternatives import each_of
from lase_validate.weighing.causes import Causes
from lase_validate.weighing.columns import best_of_each, combined, tested
from lase_validate.weighing.other_tags import other_tags
from lase_validate.weighing.scene import Scene
from lase_validate.weighing.tags import UPOS, value_in

_MOST_TAGS = 2


def other_values(
    scene: Scene, nodes: Index, field: Column, wanted: Column, fits: Callable[[str, str], object]
) -> list[Causes]:
    """Each `wanted` value of the field, and the word's likeliest other tags that mend the match.

    Those are tags of another part of speech, or with a value that `fits` the list of wanted ones.
    """
    if not len(nodes):
        return []
    rows, values = each_of(wanted)
    plain = Causes.setting(scene.words, nodes[rows], field.take(rows), values).of(rows)
    retagged = other_tags(scene, nodes).causes
    fields, is_other = field.take(retagged.match), is_reclassed(retagged)
    new = combined(value_in, retagged.after.tags, fields)
    retagged = retagged._replace(
        field=combined(lambda own, first: first if first == UPOS else own, fields, retagged.field)
    )
    return [
        plain,
        first_of_each(retagged, is_other | tested(fits, new, wanted.take(retagged.match))),
    ]


def other_classes(scene: Scene, nodes: Index) -> Causes:
    """The word's likeliest tags of another part of speech."""
    retagged = other_tags(scene, nodes).causes
    return first_of_each(retagged, is_reclassed(retagged))


def is_reclassed(causes: Causes) -> Mask:
    return causes.field.test(UPOS.__eq__)


def first_of_each(causes: Causes, kept: Mask) -> Causes:
    rows = where(kept)
    return causes.take(rows[best_of_each(causes.match[rows], -rows, _MOST_TAGS)])


def is_among(value: str, wanted: str) -> bool:
    return value in wanted.split("|")
