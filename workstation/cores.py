"""The processor's cores, and the one way to share a computation among them."""

import os
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from workstation.progress import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")

_ALLOWED = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
CORES = min(_ALLOWED, 8)  # each holds a decoded image or a block of templates

_helpers = ThreadPoolExecutor(max(1, CORES - 1), thread_name_prefix="helper")


def spread(
    work: Callable[[Item], Result], items: Iterable[Item], progress: Progress | None = None
) -> list[Result]:
    """The results in order. The caller works too, and idle helpers join it.

    It never waits for a helper to come free, so calls may nest, and a long one holds up no other.
    """
    waiting, results = deque(enumerate(items)), {}
    total = len(waiting)

    def take_turns(report: Progress | None = None) -> None:
        try:
            while True:
                try:
                    place, item = waiting.popleft()
                except IndexError:
                    return
                results[place] = work(item)
                if report:
                    report(len(results), total)
        finally:
            waiting.clear()  # an error stops the others too

    joined = [_helpers.submit(take_turns) for _ in range(min(CORES, total) - 1)]
    try:
        take_turns(progress)
    finally:
        for helper in joined:
            if not helper.cancel():
                helper.result()
    return [results.pop(place) for place in range(total)]
