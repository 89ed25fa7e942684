"""What a tree in the treebank becomes when it takes the corrections from a batch."""

import re

from grewrules import Sentence, UserError, Word
from grewrules.names import main_relation
from lase_validate.checking.edits import with_deps_following
from lase_validate.stale.damage import damage_to
from lase_validate.stale.trees import Row, are_aligned, comments_of, is_editors, meaning, rows_of

# Editors add these to a tree that lacks them.
_SUPPLIED = re.compile(r"# (sent_id =|text =|newdoc\b|newpar\b)")


def corrected(original: Sentence, returned: Sentence) -> str | None:
    """The original's new text, or `None` if no annotation was corrected.

    Raises `UserError` if something else happened to the tree.
    """
    if cause := damage_to(original, returned):
        raise UserError(cause)
    old, new = rows_of(original), rows_of(returned)
    if is_aligned := are_aligned(old, new):
        new = [_only_changes(was, now) for was, now in zip(old, new, strict=True)]
    if new == old:
        return None
    comments = [line for line in original.text.split("\n") if line.startswith("#")]
    lines = [*comments, *new_comments(original, returned), *("\t".join(r.values()) for r in new)]
    result = Sentence(original.file, original.line, "\n".join(lines), original.columns)
    if is_aligned:
        result = _with_deps_mended(original, result)
    before, after = ([w.id for w in s.words if _deps_contradict(w)] for s in (original, result))
    if new_ids := [i for i in after if i not in before] * (is_aligned or len(after) > len(before)):
        raise UserError(f"the DEPS of word {new_ids[0]} contradicts its HEAD and DEPREL")
    return result.text


def new_comments(original: Sentence, returned: Sentence) -> list[str]:
    """Those that a person added."""
    old = set(comments_of(original))
    return [
        c for c in comments_of(returned) if not (c in old or is_editors(c) or _SUPPLIED.match(c))
    ]


def _deps_contradict(word: Word) -> bool:
    """A relative pronoun, and a word under an empty node, rightly lack their basic edge there."""
    edges = _edges(word)
    is_excused = not edges or any("." in head or label == "ref" for head, label in edges)
    return not is_excused and (word.head, main_relation(word.deprel)) not in edges


def _only_changes(was: Row, now: Row) -> Row:
    return {c: was[c] if meaning(c, was[c]) == meaning(c, now[c]) else now[c] for c in was}


def _with_deps_mended(original: Sentence, result: Sentence) -> Sentence:
    """Where the tree was changed and DEPS was not, DEPS follows if it only repeats the tree."""
    for was, now in zip(original.words, result.words, strict=True):
        if (
            now.deps != was.deps
            or was.deps == "_"
            or (was.head, was.deprel) == (now.head, now.deprel)
        ):
            continue
        relation = main_relation(was.deprel)
        copies = [head for head, label in _edges(was) if label == relation]
        if copies != [was.head] or (relation == "conj" and len(_edges(was)) > 1):
            raise UserError(f"the HEAD or DEPREL of word {now.id} was changed, but not its DEPS")
        result = with_deps_following(result, was._replace(line=now.line))
    return result


def _edges(word: Word) -> list[tuple[str, str]]:
    items = (item.strip().partition(":") for item in word.deps.split("|") if item != "_")
    return [(head, main_relation(label)) for head, _, label in items]
