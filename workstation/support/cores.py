"""The processor's cores, and the one way to share a computation among them."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from workstation.support.progress import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")

_ALLOWED = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
CORES = min(_ALLOWED, 8)  # each holds a decoded image or a block of templates

_helpers = ThreadPoolExecutor(CORES, thread_name_prefix="helper")
_idle_helpers = threading.Semaphore(CORES - 1)


def spread(
    work: Callable[[Item], Result], items: Iterable[Item], progress: Progress | None = None
) -> list[Result]:
    """The results in order. The caller works too, and helpers join it as they come free.

    Nothing ever queues for a helper, so calls may nest, and a long one holds up no other.
    """
    waiting = deque(enumerate(items))
    results = {}
    total = len(waiting)
    joined: list[Future[None]] = []

    def take_turn() -> bool:
        try:
            place, item = waiting.popleft()
        except IndexError:
            return False
        results[place] = work(item)
        return True

    def help_out() -> None:
        try:
            while take_turn():
                pass
        finally:
            waiting.clear()  # an error stops the others too
            _idle_helpers.release()

    try:
        while waiting:
            while len(joined) < len(waiting) - 1 and _idle_helpers.acquire(blocking=False):
                joined.append(_helpers.submit(help_out))
            if take_turn() and progress:
                progress(len(results), total)
    finally:
        waiting.clear()
        for helper in joined:
            helper.result()
    return [results[place] for place in range(total)]
