"""The attachments that UD's own validator refuses, which no fix may lead to."""

import numpy as np

from grewrules.columns import Mask
from grewrules.names import main_relation
from lase_validate.weighing.columns import combined, tested
from lase_validate.weighing.contexts import CONTEXTS
from lase_validate.weighing.readings import Readings
from lase_validate.weighing.scene import Scene
from lase_validate.weighing.tags import UPOS, fields_of

_ONLY = {
    "det": "DET PRON",
    "nummod": "NUM NOUN SYM",
    "advmod": "ADV ADJ CCONJ DET PART SYM",
    "expl": "PRON DET PART",
    "aux": "AUX",
    "cop": "AUX PRON DET SYM",
    "punct": "PUNCT",
}
_NEVER = {
    "case": "PROPN ADJ PRON DET NUM AUX",
    "mark": "NOUN PROPN ADJ PRON DET NUM VERB AUX INTJ",
    "cc": "NOUN PROPN ADJ PRON DET NUM VERB AUX INTJ",
    "fixed": "PROPN",
}
_RIGHTWARDS = ("conj", "fixed", "flat", "goeswith", "appos")
# These take no dependents but the few that only tie words together.
_LEAVES = ("case", "mark", "cc", "aux", "cop", "det", "fixed", "goeswith", "punct")
_TYING = ("fixed", "goeswith", "reparandum", "conj", "cc", "punct")
# A predicate has one of each at most.
_SINGLE = {"nsubj": "subject", "csubj": "subject", "obj": "object"}


def is_allowed(scene: Scene, after: Readings) -> Mask:
    """Only what an edit changes is judged, so that an old fault elsewhere bars no fix."""
    words, before = scene.words, scene.readings(after.nodes)
    relabelled = tested(str.__ne__, before.deprel, after.deprel)
    moved, heads = before.heads != after.heads, np.maximum(after.heads, 0)
    classes = [combined(_class, readings.tags) for readings in (before, after)]
    relation = combined(main_relation, after.deprel)
    refused = ~tested(_suits, relation, classes[1]) & (relabelled | tested(str.__ne__, *classes))
    wrong = relation.test(_RIGHTWARDS.__contains__) & (after.nodes < after.heads)
    wrong |= relation.test(("root", "goeswith", "fixed").__contains__) & (moved | relabelled)
    wrong |= words.relation.take(heads).test(_LEAVES.__contains__) & ~relation.test(
        _TYING.__contains__
    )
    rows, children = words.children(after.nodes)
    has_more = np.bincount(
        rows, ~words.relation.take(children).test(_TYING.__contains__), len(heads)
    )
    wrong |= relabelled & relation.test(_LEAVES.__contains__) & (has_more > 0)
    rows, others = words.children(heads)
    twins = tested(_are_twins, after.deprel.take(rows), words.deprel.take(others))
    wrong |= np.bincount(rows, twins & (others != after.nodes[rows]), len(heads)) > 0
    is_auxiliary = relation.test(("aux", "cop").__contains__) | classes[1].test("AUX".__eq__)
    refused |= (
        is_auxiliary & (relabelled | tested(str.__ne__, *classes)) & ~_is_attested(scene, after)
    )
    allowed: Mask = ~(refused | wrong & (moved | relabelled))
    return allowed


def _class(tags: str) -> str:
    fields = fields_of(tags)
    return fields.get("ExtPos", fields[UPOS])


def _suits(relation: str, upos: str) -> bool:
    if upos == "PUNCT" or relation in _ONLY:
        return upos in _ONLY.get(relation, "").split()
    return upos not in _NEVER.get(relation, "").split()


def _are_twins(label: str, other: str) -> bool:
    ours, theirs = (_SINGLE.get(main_relation(name)) for name in (label, other))
    return ours is not None and ours == theirs and "outer" not in label + other


def _is_attested(scene: Scene, after: Readings) -> Mask:
    """The validator knows each language's auxiliaries. So does the treebank."""
    rows, lines, labels = scene.lexicon.look_up(CONTEXTS["relation-by-lemma"], scene.aspects(after))
    return rows.count(lines, labels) > 0
