"""Working through chunks in order, on several cores, with a bounded number in memory."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from grewrules.reading.blocks import CHUNK_BYTES, TextBlock, bundle, shared_out
from grewrules.reading.chunks import Chunk

if TYPE_CHECKING:
    from concurrent.futures import Future

A = TypeVar("A")
T = TypeVar("T")

_MOST_WORKERS = 3
_SECONDS_BETWEEN_TICKS = 0.1
# With fewer chunks than this, starting processes costs more than they save, unless they fork.
_CHUNKS_FOR_PROCESSES, _BYTES_FOR_FORKING = 4, 1_000_000


def map_chunks(
    work: Callable[[Chunk], T],
    blocks: Iterable[TextBlock],
    *,
    workers: int | None = None,
    size: int = CHUNK_BYTES,
    processes: bool = False,
) -> Iterator[T]:
    """Read the blocks as chunks of about `size` bytes, and yield `work(chunk)` for each.

    Threads suit work that is mostly numpy's, which releases the interpreter lock. For other work,
    a program may allow `processes`; `work` and its results must then be picklable.
    """
    workers = workers or _cores()
    rest = bundle(blocks, size)
    opening = deque(islice(rest, _CHUNKS_FOR_PROCESSES))
    count = len(opening)
    if processes and count < _CHUNKS_FOR_PROCESSES:
        few = [block for gathered in opening for block in gathered]
        held = sum(len(block.data) for block in few)
        if processes := workers > 1 and held > _BYTES_FOR_FORKING and _forks():
            opening = deque(shared_out(few, max(workers, count)))
            count = len(opening)
    bundles = chain((opening.popleft() for _ in range(count)), rest)
    if count > 1:
        # Once it has freed a block this large, glibc keeps freed memory for the next chunk, which
        # saves a page fault for every 4 kB of every array. The block is never touched.
        np.empty(30_000_000, np.uint8)
    if count < 2 or workers == 1:
        yield from (work(Chunk(gathered)) for gathered in bundles)
        return

    from grewrules.reading.executors import executor_for

    pending: deque[Future[T]] = deque()
    with executor_for(partial(_on_chunk, work), workers, processes) as submit:
        for gathered in bundles:
            pending.append(submit(gathered))
            if len(pending) > workers + 1:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def map_jobs(
    work: Callable[[A], T], jobs: Iterable[A], *, processes: bool, tick: Callable[[], object]
) -> list[T]:
    """As `map_chunks`, for a few long jobs of any kind. It calls `tick` while it waits."""
    from concurrent.futures import FIRST_COMPLETED, wait

    from grewrules.reading.executors import executor_for

    futures: list[Future[T]] = []

    def wait_for_all_but(most: int) -> None:
        while len(running := [future for future in futures if not future.done()]) > most:
            wait(running, _SECONDS_BETWEEN_TICKS, FIRST_COMPLETED)
            tick()

    with executor_for(work, _cores(), processes and _cores() > 1) as submit:
        for job in jobs:
            # A job that is waiting in the pool would still be done after Ctrl-C.
            wait_for_all_but(_cores() - 1)
            futures.append(submit(job))
        wait_for_all_but(0)
        return [future.result() for future in futures]


def _forks() -> bool:
    """A server must not, since another of its threads may hold a lock at that moment."""
    from multiprocessing import get_start_method
    from threading import active_count

    return get_start_method() == "fork" and active_count() == 1


def _cores() -> int:
    return min(os.cpu_count() or 1, _MOST_WORKERS)


def _on_chunk(work: Callable[[Chunk], T], blocks: list[TextBlock]) -> T:
    return work(Chunk(blocks))
