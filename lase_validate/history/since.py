"""Telling new findings from those that today's rules also make at an earlier revision."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import NamedTuple, TypeAlias

from grewrules import Sentence, UserError
from grewrules.files import TextBlock
from lase_validate.checking.findings import LEVELS, Finding
from lase_validate.checking.identity import (
    forms_of,
    is_edit_of,
    overlaps,
    sentence_of,
    subject_of,
)
from lase_validate.checking.problems import by_sentence
from lase_validate.history.changes import Changes
from lase_validate.history.spool import Spooled

_Mark: TypeAlias = Callable[[Iterable[Finding]], Iterable[Finding]]
_Check: TypeAlias = Callable[[Iterable[TextBlock]], Iterable[Finding]]

# Keeps the search for a sentence's earlier self linear, when a whole treebank has been replaced.
_MOST_CANDIDATES = 100
# More removed sentences than this are checked first, or two sets of workers would run at once.
_MOST_CHECKED_LATE = 1_000


class _Changed:
    """A removed or added sentence. `other` is the same sentence on the other side, if any.

    There may be a whole treebank of these, so `text` is only a hash of the forms.
    """

    __slots__ = ("file", "other", "sent_id", "spooled", "text")

    def __init__(self, spooled: Spooled) -> None:
        sentence = sentence_of(spooled.block())
        self.spooled, self.file = spooled, spooled.file
        self.sent_id, self.text = sentence.sent_id, hash(forms_of(sentence))
        self.other: _Changed | None = None

    def forms(self) -> tuple[str, ...]:
        return forms_of(sentence_of(self.spooled.block()))


class _Side:
    """The removed sentences, or the added ones. They are looked into only when they are needed."""

    def __init__(self, sentences: list[Spooled]) -> None:
        self._sentences = sentences
        self._by_place = sorted(range(len(sentences)), key=self._place)

    def __len__(self) -> int:
        return len(self._sentences)

    @cached_property
    def all(self) -> list[_Changed]:
        return list(map(_Changed, self._sentences))

    def holding(self, sentence: Sentence) -> _Changed | None:
        """Where a blank line is missing, one of them holds more than one sentence."""
        after = bisect_right(self._by_place, (sentence.file, sentence.line), key=self._place)
        if not after:
            return None
        number = self._by_place[after - 1]
        found = self._sentences[number]
        is_inside = found.file == sentence.file and sentence.line < found.line + found.lines
        return self.all[number] if is_inside else None

    def _place(self, number: int) -> tuple[str, int]:
        return self._sentences[number].file, self._sentences[number].line


# Surest first. A sentence's own file comes before the others, where it may have duplicates.
_SAMENESS: Sequence[Callable[[_Changed], Hashable]] = (
    lambda s: (s.file, s.sent_id, s.text),
    lambda s: (s.file, s.text),
    lambda s: s.sent_id and (s.file, s.sent_id),
    lambda s: s.spooled.digest,
    lambda s: (s.sent_id, s.text),
    lambda s: s.text,
)


class _OldFindings(NamedTuple):
    """Those not yet used up: of sentences that are still there, and of the orphans that are not.

    The orphans under a key are listed last first.
    """

    paired: Counter[tuple[_Changed, int]]
    orphans: dict[int, list[_Changed]]


class Baseline:
    """Each finding that was open excuses one of today's that is no graver.

    So a faulty sentence's copy is new. The two functions give findings the status that the earlier
    dismissals gave them: in the removed sentences and, if the dismissals differ, in today's.
    """

    def __init__(self, changes: Changes, check_removed: _Check, mark_kept: _Mark | None) -> None:
        self._removed, self._added = _Side(changes.removed), _Side(changes.added)
        self._check_removed, self._mark_kept = check_removed, mark_kept

    def mark(self, findings: Iterable[Finding]) -> Iterator[Finding]:
        """The same findings, with the status `old` on the open ones that were open before."""
        if len(self._removed) > _MOST_CHECKED_LATE:
            _ = self._old_findings
        for same in by_sentence(findings):
            if now := self._added.holding(same[0].sentence):
                were_open = [f.status == "open" and self._was_there(f, now) for f in same]
            else:
                then = self._mark_kept(same) if self._mark_kept else same
                were_open = [finding.status == "open" for finding in then]
            for finding, was_open in zip(same, were_open, strict=True):
                yield finding._replace(status="old") if was_open else finding

    def _was_there(self, finding: Finding, now: _Changed) -> bool:
        paired, orphans = self._old_findings
        graver = LEVELS[LEVELS.index(finding.level) :: -1]
        keys = [hash((subject_of(finding), level)) for level in graver]
        if then := now.other:
            for key in keys:
                if paired[then, key] > 0:
                    paired[then, key] -= 1
                    return True
            if then.text == now.text:
                return False
        return any(_take(orphans.get(key, []), now, _may_stem_from) for key in keys)

    @cached_property
    def _old_findings(self) -> _OldFindings:
        """Pairs the sentences, and checks the removed ones."""
        for sameness in _SAMENESS:
            _pair(self._removed.all, self._added.all, sameness)
        found = _OldFindings(Counter(), defaultdict(list))
        blocks = (_decodable(then.spooled.block()) for then in self._removed.all)
        # What today's rules cannot check, such as the other scheme's trees, had no findings.
        with suppress(UserError):
            for finding in self._check_removed(blocks):
                then = self._removed.holding(finding.sentence) if finding.status == "open" else None
                key = hash((subject_of(finding), finding.level))
                if then and then.other:
                    found.paired[then, key] += 1
                elif then:
                    found.orphans[key].append(then)
        for orphans in found.orphans.values():
            orphans.reverse()
        return found


def _pair(
    removed: Sequence[_Changed], added: Iterable[_Changed], sameness: Callable[[_Changed], Hashable]
) -> None:
    waiting: dict[Hashable, list[_Changed]] = defaultdict(list)
    for old in reversed(removed):
        if not old.other and (key := sameness(old)):
            waiting[key].append(old)
    for now in added if waiting else ():
        if not now.other and (then := _take(waiting.get(sameness(now), []), now, _is_edit)):
            then.other, now.other = now, then


def _take(
    last_first: list[_Changed], now: _Changed, fits: Callable[[_Changed, _Changed], bool]
) -> _Changed | None:
    """Remove and give the earliest candidate that fits. Lists are far smaller than deques."""
    for place in islice(reversed(range(len(last_first))), _MOST_CANDIDATES):
        if fits(last_first[place], now):
            return last_first.pop(place)
    return None


def _is_edit(then: _Changed, now: _Changed) -> bool:
    return then.text == now.text or is_edit_of(then.forms(), now.forms())


def _may_stem_from(then: _Changed, now: _Changed) -> bool:
    same_id = now.sent_id and (then.file, then.sent_id) == (now.file, now.sent_id)
    return bool(same_id) or overlaps(then.forms(), now.forms())


def _decodable(block: TextBlock) -> TextBlock:
    data = block.data.replace(b"\0", b"").decode(errors="replace").encode()
    return block._replace(data=data)
