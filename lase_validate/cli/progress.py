"""How far a long run has read. It shows only on a terminal, and only after a second."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from threading import Lock
from time import monotonic
from types import SimpleNamespace
from typing import IO, TYPE_CHECKING, TypeVar, cast

from grewrules.files import Source
from lase_validate.workspace.progress import Progress

if TYPE_CHECKING:
    from rich.progress import Progress as Bar

T = TypeVar("T")

_QUIET_SECONDS, _SECONDS_BETWEEN = 1.0, 0.1


class TerminalProgress(Progress):
    def __init__(self, doing: str, sources: Sequence[Source]) -> None:
        super().__init__(doing, sources)
        self._due, self._lock = monotonic() + _QUIET_SECONDS, Lock()
        self._read = self._total = 0
        self._bar: Bar | None = None
        if sys.stderr.isatty():
            sizes = [os.path.getsize(s.path) for s in sources if s.path and not s.packed]
            self._total = sum(sizes) if len(sizes) == len(sources) else 0
            self.sources = [s._replace(open=partial(self._watched, s)) for s in sources]

    def __exit__(self, *_: object) -> None:
        self._erase()

    def making_way_for(self, results: Iterable[T]) -> Iterator[T]:
        """Keeps the line out of the way of results that are printed to the same terminal."""
        on_terminal = sys.stdout.isatty()
        with self:
            for result in results:
                if on_terminal:
                    self._erase()
                yield result

    def tick(self) -> None:
        if sys.stderr.isatty():
            self._show()

    @contextmanager
    def _watched(self, source: Source) -> Iterator[IO[bytes]]:
        with source.open() as stream:
            yield cast(IO[bytes], SimpleNamespace(read=lambda n: self._counted(stream.read(n))))

    def _counted(self, data: bytes) -> bytes:
        self._read += len(data)
        self._show()
        return data

    def _show(self) -> None:
        """Once all is read, or if the size is unknown, the bar only shows that work goes on."""
        with self._lock:
            if monotonic() >= self._due:
                self._due = monotonic() + _SECONDS_BETWEEN
                of = f" of {self._total / 1e6:,.0f}" if self._read <= self._total else ""
                text = f"{self.doing}: {self._read / 1e6:,.0f}{of} MB read"
                bar = self._bar = self._bar or _started_bar()
                [task] = bar.tasks
                task.description, task.completed = text, self._read
                task.total = self._total if self._read < self._total else None
                bar.refresh()

    def _erase(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None


def _started_bar() -> Bar:
    from rich.console import Console
    from rich.progress import BarColumn, TextColumn
    from rich.progress import Progress as Bar

    # It gets no thread of its own, because a check may be about to start processes.
    bar = Bar(
        TextColumn("{task.description}"),
        BarColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task("")
    bar.start()
    # A run that is killed must not leave the terminal without a cursor.
    bar.console.show_cursor()
    return bar
