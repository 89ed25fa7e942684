"""What an object works out once, however often it is asked for."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class Memo(dict[Hashable, Any]):
    def __call__(self, key: Hashable, compute: Callable[[], T]) -> T:
        """The result is shared: do not change it."""
        if key not in self:
            self[key] = compute()
        value: T = self[key]
        return value
