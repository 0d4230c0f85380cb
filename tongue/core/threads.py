"""Spread work over the processor's cores."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from functools import partial
from queue import SimpleQueue
from typing import TypeVar

from tongue.core.signals import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")
Other = TypeVar("Other")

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


def side_by_side(
    one: Callable[[Progress], Result], other: Callable[[Progress], Other], progress: Progress
) -> tuple[Result, Other]:
    """Do two steps at once, so that neither's serial stretches leave a core idle. `one`'s error comes first.

    `progress` is called on this thread, and hears what was begun last. If it raises, or `one` fails, whatever is under
    way stops at its next report.
    """
    reports: SimpleQueue[tuple[int, float, str | None]] = SimpleQueue()
    abandoned = threading.Event()

    def report(step: int, done: float, doing: str) -> None:
        if abandoned.is_set():
            raise CancelledError
        reports.put((step, done, doing))

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.submit(one, partial(report, 0)), pool.submit(other, partial(report, 1))
        first.add_done_callback(lambda _: reports.put((0, 1, None)))
        second.add_done_callback(lambda _: reports.put((1, 1, None)))
        shares, under_way = [0.0, 0.0], {0: "", 1: ""}
        try:
            while under_way:
                step, shares[step], doing = reports.get()
                if doing != under_way[step]:
                    del under_way[step]
                if doing is not None:
                    under_way[step] = doing
                    progress(sum(shares) / 2, [*under_way.values()][-1])
                elif step == 0:
                    first.result()
        finally:
            abandoned.set()
    return first.result(), second.result()
