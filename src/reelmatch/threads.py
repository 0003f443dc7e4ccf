"""How many cores to use, and work that is spread over them."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from reelmatch.errors import ReelmatchError

Item = TypeVar("Item")
Result = TypeVar("Result")


def chosen_threads() -> int:
    """The user's limit, or 0 for none."""
    chosen = os.environ.get("REELMATCH_THREADS")
    if chosen and not (chosen.isdecimal() and int(chosen) > 0):
        raise ReelmatchError(f"REELMATCH_THREADS is {chosen!r}; give a whole number, 1 or more.")
    return int(chosen or 0)


def num_threads() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return chosen_threads() or min(cores, 16)


def side_by_side(
    work: Callable[[Item], Result], items: Iterable[Item], *, threads: int | None = None
) -> Iterator[Result]:
    """`map` on every core, in order. `items` is drawn only a little ahead, so that it may be a whole film."""
    threads = threads or num_threads()
    waiting: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(threads)
    try:
        for item in items:
            waiting.append(pool.submit(work, item))
            while waiting and (waiting[0].done() or len(waiting) > 4 * threads):
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
