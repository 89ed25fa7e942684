"""Which sentences differ between two versions of a file, by their bytes alone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from grewrules.files import CHUNK_BYTES, TextBlock, count_lines
from lase_validate.checking.identity import single_sentences

_STEP = 1 << 16
_LANDMARK_BYTES = 1000


def side_by_side(
    old: Iterable[TextBlock], new: Iterable[TextBlock], size: int = CHUNK_BYTES // 2
) -> Iterator[tuple[TextBlock, TextBlock]]:
    """Both versions in stretches of whole sentences, so that neither is ever held whole.

    Where it can, a pair of stretches ends at the same sentence, which leaves little to compare.
    """
    old, new = iter(old), iter(new)
    then = now = TextBlock("", 1, b"")
    while True:
        then, now = _topped_up(then, old, size), _topped_up(now, new, size)
        if len(then.data) < size and len(now.data) < size:
            yield then, now
            return
        ends = len(then.data), len(now.data)
        if end := _same_end(then.data, now.data):
            ends = ends[0], end
        elif end := _same_end(now.data, then.data):
            ends = end, ends[1]
        (old_stretch, then), (new_stretch, now) = _split(then, ends[0]), _split(now, ends[1])
        yield old_stretch, new_stretch


def changes_in(old: TextBlock, new: TextBlock) -> tuple[list[TextBlock], list[TextBlock]]:
    """A block for each sentence that only `old` has, and for each that only `new` has."""
    if old.columns != new.columns:
        return list(single_sentences(old)), list(single_sentences(new))
    ends = _common_ends(old.data, new.data)
    waiting: dict[bytes, list[TextBlock]] = defaultdict(list)
    for single in reversed(list(single_sentences(old, *ends))):
        waiting[single.data].append(single)
    added = []
    for single in single_sentences(new, *ends):
        if copies := waiting.get(single.data):
            copies.pop()
        else:
            added.append(single)
    return sorted(single for copies in waiting.values() for single in copies), added


def _topped_up(held: TextBlock, following: Iterator[TextBlock], size: int) -> TextBlock:
    while len(held.data) < size and (block := next(following, None)):
        data = block.data.replace(b"\r\n", b"\n") if b"\r" in block.data else block.data
        held = held._replace(data=held.data + data) if held.data else block._replace(data=data)
    return held


def _same_end(one: bytes, other: bytes) -> int:
    """Where in `other` the sentence ends that closes `one`, or 0 if it is not there."""
    landmark = one[-_LANDMARK_BYTES:]
    found = other.rfind(landmark) if landmark.endswith(b"\n\n") else -1
    return found + len(landmark) if found >= 0 else 0


def _split(block: TextBlock, at: int) -> tuple[TextBlock, TextBlock]:
    first, rest = block.data[:at], block.data[at:]
    line = block.line + count_lines(first) if rest else block.line
    return block._replace(data=first), block._replace(line=line, data=rest)


def _common_ends(old: bytes, new: bytes) -> tuple[int, int]:
    """The bytes of the sentences that both open with, and of those that both close with."""
    shorter, head, tail, view = min(len(old), len(new)), 0, 0, memoryview(new)
    for step in (_STEP, 256, 1):
        while head + step <= shorter and old.startswith(view[head : head + step], head):
            head += step
    head = gap + 2 if (gap := old.rfind(b"\n\n", 0, head)) >= 0 else 0
    for step in (_STEP, 256, 1):
        while head + tail + step <= shorter:
            if not old.endswith(view[len(new) - tail - step : len(new) - tail], 0, len(old) - tail):
                break
            tail += step
    return head, len(old) - gap if (gap := old.find(b"\n\n", len(old) - tail)) >= 0 else 0
