"""How a workspace lets its caller follow a long read."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Self, TypeVar

from grewrules.files import Source

T = TypeVar("T")


class Progress:
    """`with Progress("Checking", sources) as progress:`, and then read `progress.sources`.

    This one shows nothing.
    """

    def __init__(self, doing: str, sources: Sequence[Source]) -> None:
        self.doing, self.sources = doing, list(sources)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def tick(self) -> None:
        """For work that goes on long after the reading."""

    def making_way_for(self, results: Iterable[T]) -> Iterator[T]:
        """The same results, which the caller may be about to show."""
        return iter(results)
