"""Learning from an even sample of a treebank that is larger than rules can gain from."""

from collections import deque
from collections.abc import Iterable, Iterator

from grewrules.files import TextBlock, count_lines

MOST_LINES = 3_000_000


class Thinned:
    """Every block or, past `MOST_LINES`, every second, fourth or eighth. It can be read once."""

    def __init__(self, blocks: Iterable[TextBlock]) -> None:
        self.step, lines = 1, 0
        kept: list[TextBlock] = []
        for number, block in enumerate(blocks):
            if number % self.step == 0:
                kept.append(block)
                lines += count_lines(block.data)
            while lines > MOST_LINES and len(kept) > 1:
                kept, self.step = kept[::2], 2 * self.step
                lines = sum(count_lines(block.data) for block in kept)
        self._kept = deque(kept)

    def __iter__(self) -> Iterator[TextBlock]:
        while self._kept:
            yield self._kept.popleft()
