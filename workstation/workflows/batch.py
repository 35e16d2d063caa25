"""The one pool that spreads a batch of images over the cores."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

import cv2

from workstation.capture.decoding.refusals import PhotoError
from workstation.detection.finders.model_files import ModelError
from workstation.matching.methods import MethodError
from workstation.storage.errors import StorageError
from workstation.support.cores import CORES
from workstation.support.error_log import log_unexpected
from workstation.workflows.errors import RefusedError

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Failure:
    """Stands in for the result of one input that could not be used."""

    reason: str


def in_order(
    work: Callable[[Item], Result], items: Iterable[Item]
) -> Generator[tuple[Item, Result | Failure], None, None]:
    """Each item with its result. Only a few are under way at a time, so memory stays flat.

    One bad input does not stop the rest; a fault of the database does. Closing the iterator cancels.
    """
    cv2.setNumThreads(1)  # whole images in parallel beat parts of one
    under_way: deque[tuple[Item, Future[Result | Failure]]] = deque()
    pool = ThreadPoolExecutor(CORES, thread_name_prefix="batch")

    def oldest() -> tuple[Item, Result | Failure]:
        item, future = under_way.popleft()
        return item, future.result()

    try:
        for item in items:
            under_way.append((item, pool.submit(attempt, work, item)))
            if len(under_way) > 2 * CORES:
                yield oldest()
        while under_way:
            yield oldest()
    finally:
        pool.shutdown(cancel_futures=True)


def attempt(work: Callable[[Item], Result], item: Item) -> Result | Failure:
    try:
        return work(item)
    except (PhotoError, RefusedError, ModelError, MethodError) as error:
        return Failure(str(error))
    except StorageError:
        raise
    except Exception as error:
        return Failure(log_unexpected(error))
