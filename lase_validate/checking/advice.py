"""A match's likeliest causes, as the fixes that would undo them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from grewrules import Word
from grewrules.columns import Floats
from grewrules.names import conllu_name, items_of
from lase_validate.checking.edits import edits_of
from lase_validate.checking.findings import Fix
from lase_validate.checking.gathering import Gathered
from lase_validate.checking.reasons import (
    explained_away,
    from_the_rule,
    reason_for,
    slip_in_the_text,
)
from lase_validate.checking.xpos import xpos_after
from lase_validate.families import FAMILIES
from lase_validate.weighing import model
from lase_validate.weighing.tags import (
    ABSENT,
    COLUMNS,
    HEAD,
    UPOS,
    XPOS,
    differences,
    value_in,
    with_value,
)

_MOST_FIXES = 4
# Shares of the best fix's chance.
_FAR_FETCHED, _FAIRLY_LIKELY = 0.002, 0.1
_TYPO_FROM = 0.03
_CONTROLLERS = ("NOUN", "PROPN", "PRON")


class Advice(NamedTuple):
    """`field` is what the best fix chiefly changes."""

    fixes: tuple[Fix, ...]
    suspect: Word
    field: str
    reason: str


class Adviser:
    def __init__(self, gathered: Gathered, chances: Floats) -> None:
        self._scene, self._evidence, self._chances = (
            gathered.scene,
            gathered.evidence,
            chances.tolist(),
        )
        self._words: dict[int, Word] = {}
        self.matches, self._causes = gathered.evidence.matches, gathered.evidence.causes
        # With no statistics to tell two words apart, the one that copies its values is the suspect.
        controls = self._scene.words.upos.take(self._causes.after.nodes).test(
            _CONTROLLERS.__contains__
        )
        self._leaning = np.where(controls & (not self._scene.lexicon.tags), 0.3, 1).tolist()
        self._starts = self._causes.match.searchsorted(np.arange(self.matches.size + 1)).tolist()
        edits = np.arange(len(self._causes.match) + 1)
        self._carried_from = self._evidence.carried.edit.searchsorted(edits)

    def advice(self, match: int, words: Sequence[Word], level: str) -> Advice:
        facts, chances = self.matches.rules[self.matches.rule[match]][1], self._chances
        causes = list(range(self._starts[match], self._starts[match + 1]))
        unexplained = 0 if self._causes.field[causes[-1]] != ABSENT else chances[causes.pop()]
        if not causes:
            return Advice((), words[0], UPOS, from_the_rule(facts))
        causes.sort(key=lambda cause: -round(chances[cause] * self._leaning[cause], 9))
        best, word = causes[0], self._word(causes[0])
        offered = self._worth_offering(causes, level, FAMILIES[facts.kind].selects)
        fixes, reason = list(offered), reason_for(self._evidence, best, word, facts)
        may_be_typo = FAMILIES[facts.kind].meets_typos and unexplained >= _TYPO_FROM
        if may_be_typo and (slip := self._slip(causes, facts.names)):
            place = sum(chance >= unexplained / 2 for chance in offered.values())
            fixes.insert(place, slip[0])
            if not place:
                word, reason = slip[1], slip_in_the_text()
        if level == "note":
            reason = explained_away(facts)
        return Advice(tuple(fixes), word, self._causes.field[best] or UPOS, reason)

    def _worth_offering(self, causes: list[int], level: str, selects: bool) -> dict[Fix, float]:
        """With their chances. A fix that only adds to an earlier one must be fairly likely, and so
        must any other reading of a word that breaks no rule.
        """
        offered, highest = dict[Fix, float](), self._chances[causes[0]]
        for cause in causes[:_MOST_FIXES]:
            chance = self._chances[cause]
            if chance >= (_FAIRLY_LIKELY if selects else _FAR_FETCHED) * highest:
                fix = self._fix(cause, level == "error" and not offered)
                own = set(edits_of(fix))
                within = [edits for o in offered if (edits := set(edits_of(o))) <= own]
                if not within or (own not in within and chance >= _FAIRLY_LIKELY * highest):
                    offered[fix] = chance
        return offered

    def _word(self, cause: int) -> Word:
        return self._word_at(self._causes.after.nodes.item(cause))

    def _word_at(self, node: int) -> Word:
        if node not in self._words:
            [self._words[node]] = self._scene.chunk.words(np.array([node]))
        return self._words[node]

    def _fix(self, cause: int, may_be_sure: bool) -> Fix:
        after, field, word = self._causes.after, self._causes.field[cause] or "", self._word(cause)
        if field == HEAD:
            return Fix(word.line, HEAD, self._word_at(after.heads.item(cause)).id)
        if field != UPOS and field in COLUMNS:
            return Fix(word.line, field, after.value(cause, field))
        edits, is_whole = list[Fix](), True
        for node, tags in self._retagged(cause).items():
            other, old = self._word_at(node), self._scene.words.tags[node] or ""
            names = sorted(differences(old, tags), key=lambda name: name != field)
            edits += (self._edit(other, name, value_in(tags, name)) for name in names)
            if (xpos := xpos_after(self._scene.lexicon, other.xpos, old, tags)) is None:
                is_whole = False
            elif xpos != other.xpos:
                edits.append(Fix(other.line, XPOS, xpos))
        is_sure = may_be_sure and is_whole and self._is_sure(cause, edits)
        return edits[0]._replace(also=tuple(edits[1:]), sure=is_sure)

    def _is_sure(self, cause: int, edits: list[Fix]) -> bool:
        """Only one feature of one word, and never where training had the form as it is now."""
        seen, edit = self._evidence.sightings["form"], self._evidence.edit[cause]
        is_simple = [e.field for e in edits if e.field != XPOS] == [edits[0].field] != [UPOS]
        is_new = seen.alike is not None and seen.alike[0][edit] <= 0
        return bool(is_simple and is_new and self._chances[cause] >= model.SURE_FROM)

    def _retagged(self, cause: int) -> dict[int, str]:
        """The new tags of the word, and of those that must go on agreeing with it."""
        after, carried, words = self._causes.after, self._evidence.carried, self._scene.words
        tags, edit = {int(after.nodes[cause]): after.tags[cause] or ""}, self._evidence.edit[cause]
        for row in range(self._carried_from[edit], self._carried_from[edit + 1]):
            node, name, value = int(carried.node[row]), carried.field[row], carried.value[row]
            tags[node] = with_value(tags.get(node) or words.tags[node], name, value)
        return tags

    def _edit(self, word: Word, name: str, value: str) -> Fix:
        field, new = conllu_name(name), None if value == ABSENT else value
        if field in items_of(word.feats) and not name.startswith("__MISC__"):
            return Fix(word.line, field, new)
        is_there = field in items_of(word.misc) and "__" in name
        in_misc = is_there or self._scene.lexicon.columns.get(name) == "MISC"
        return Fix(word.line, field, new, "MISC" if in_misc else None)

    def _slip(self, causes: list[int], names: Sequence[str]) -> tuple[Fix, Word] | None:
        """UD's mark for a word that has the features of what was written, which was wrong."""
        found = list(self._misspelt(causes, names))
        if not found:
            return None
        cause, word = min(found, key=lambda pair: pair[1].upos in _CONTROLLERS)
        name = self._causes.field[cause] or ""
        correct = f"Correct{conllu_name(name).partition('[')[0]}"
        mark = Fix(word.line, correct, self._causes.after.value(cause, name), "MISC")
        return Fix(word.line, "Typo", "Yes", also=(mark,)), word

    def _misspelt(self, causes: list[int], names: Sequence[str]) -> Iterator[tuple[int, Word]]:
        """The causes that would give a word a value that its form speaks against."""
        sightings = self._evidence.sightings
        for cause in causes:
            name, edit = self._causes.field[cause] or "", self._evidence.edit[cause]
            if name in names and self._causes.after.value(cause, name) != ABSENT:
                seen = (sightings[table].alike for table in ("form", "ending2"))
                counts = ((sides[0][edit], sides[1][edit]) for sides in seen if sides)
                known = next((pair for pair in counts if sum(pair) > 0), (1, 0))
                if known[0] > 4 * known[1]:
                    yield cause, self._word(cause)
