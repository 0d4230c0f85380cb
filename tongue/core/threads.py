"""Spread work over the processor's cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def on_all_cores(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`map` in threads, reading only a little ahead so that a long recording is never all in memory."""
    waiting: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(CORES) as pool:
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > CORES + 1:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)
