"""A pool of threads or processes that does one kind of work on many items."""

import gc
import os
import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from threading import Thread
from typing import Any, TypeVar

from grewrules.errors import LimitError

A = TypeVar("A")
T = TypeVar("T")

# A worker process is handed its work once, and not again with every item.
_work: list[Callable[[Any], Any]] = []


@contextmanager
def executor_for(
    work: Callable[[A], T], workers: int, processes: bool
) -> Iterator[Callable[[A], Future[T]]]:
    """Gives the function that submits one item."""
    pool: Executor = ThreadPoolExecutor(workers)
    task = work
    if processes:
        from concurrent.futures import ProcessPoolExecutor

        # Some containers lack the semaphores that processes need.
        with suppress(OSError, NotImplementedError):
            pool, task = ProcessPoolExecutor(workers, None, _start, (work,)), _do_own_work

    def submit(item: A) -> Future[T]:
        with _interrupts_held():
            return pool.submit(task, item)

    try:
        yield submit
    except BrokenExecutor:
        raise LimitError("a worker was stopped, most likely for lack of memory.") from None
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker that starts now inherits the hold, so Ctrl-C cannot catch it among its imports."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _do_own_work(item: Any) -> Any:
    return _work[0](item)


def _start(work: Callable[[Any], Any]) -> None:
    """Ctrl-C is for the parent to handle, and no worker outlives it."""
    from multiprocessing import parent_process

    def follow_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    # A collection would write to, and so copy, all the memory that is shared with the parent.
    gc.freeze()
    _work.append(work)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=follow_parent, daemon=True).start()
