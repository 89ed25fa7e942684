"""The values that a treebank already has, to complete what someone types."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from heapq import nlargest

from grewrules.columns import Chunk, map_chunks
from grewrules.files import Source, read_blocks

_MOST_OFFERED = 8


class Completion:
    """A column is counted when it is first asked for. FEATS and MISC are counted item by item."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = sources
        self._counts: dict[str, dict[str, Counter[str | None]]] = {}

    def offers(self, column: str, typed: str, upos: str) -> list[str]:
        """Values that start so, or have a part that does. Those common with this UPOS are first."""
        if column not in self._counts:
            self._counts[column] = self._counted(column)
        counts, start = self._counts[column], typed.casefold()

        def rank(value: str) -> tuple[bool, int, int]:
            with_tag = 0 if column == "UPOS" else counts[value][upos]
            return value.casefold().startswith(start), with_tag, counts[value].total()

        fitting = (
            value
            for value in counts
            if (folded := value.casefold()).startswith(start) or f"={start}" in folded
        )
        return nlargest(_MOST_OFFERED, fitting, key=rank)

    def _counted(self, column: str) -> dict[str, Counter[str | None]]:
        def count(chunk: Chunk) -> Counter[tuple[str, str | None]]:
            return chunk.field(column).counts_with(chunk.field("UPOS"))

        counts: dict[str, Counter[str | None]] = defaultdict(Counter)
        for counted in map_chunks(count, read_blocks(self._sources)):
            for (field, upos), number in counted.items():
                for value in field.split("|") if column in ("FEATS", "MISC") else [field]:
                    counts[value][upos] += number
        counts.pop("_", None)
        return counts
