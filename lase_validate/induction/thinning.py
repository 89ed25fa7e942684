"""Learning from an even sample of a treebank that is larger than rules can gain from."""

from collections.abc import Iterable

from grewrules.files import TextBlock, count_lines

# A million words. With no more than that, learning needs about 1.5 GB at most.
MOST_LINES = 1_300_000


def thinned(blocks: Iterable[TextBlock]) -> tuple[list[TextBlock], float]:
    """Evenly spread blocks of about `MOST_LINES` at most, and their share of all the lines."""
    kept: list[tuple[TextBlock, int]] = []
    step, held, total = 1, 0, 0
    for number, block in enumerate(blocks):
        total += (lines := count_lines(block.data))
        if number % step == 0:
            kept.append((block, lines))
            held += lines
        if held > 2 * MOST_LINES:
            kept, step = kept[::2], 2 * step
            held = sum(lines for _, lines in kept)
    sample, passed, taken = [], 0, 0
    for block, lines in kept:
        if taken * held <= passed * MOST_LINES:
            sample.append(block)
            taken += lines
        passed += lines
    return sample, taken / total if taken < total else 1.0
