"""Processes for the images of a large batch.

Detection is many small steps, so threads spend a third of their time waiting for the interpreter.
"""

from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, Self, TypeVar, TypeVarTuple

import cv2

from workstation.support.child_processes import Child, Connection, connect_to_parent, start_child
from workstation.support.cores import CORES
from workstation.support.translation import look_up, tr, use_catalogue
from workstation.support.tuning import tune_process
from workstation.workflows.batch import Failure, attempt, in_order
from workstation.workflows.errors import RefusedError

Arguments = TypeVarTuple("Arguments")
Item = TypeVar("Item")
Result = TypeVar("Result")

LEAST_IMAGES = 40  # fewer are done before the processes have made up for their start


class Processes:
    """Each thread of `in_order` that calls `run` borrows one. Leave this only after that batch has ended."""

    def __init__(self, image_count: int) -> None:
        self._is_worth_it = image_count >= LEAST_IMAGES and CORES > 1
        self._idle: SimpleQueue[tuple[Connection, Child]] = SimpleQueue()

    def run(self, function: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        """The function stands at the top of a module. What it raises arrives as RefusedError."""
        if not self._is_worth_it:
            return function(*arguments)
        try:
            connection, child = self._idle.get_nowait()
        except Empty:
            connection, child = start_child(__name__)
        try:
            connection.send((function, arguments))
            result = _await_result(connection)
        except (EOFError, OSError) as error:
            _end(connection, child)
            raise RefusedError(
                tr("Reading this image crashed. Try again; if it repeats, save the image in another program.")
            ) from error
        self._idle.put((connection, child))
        if isinstance(result, Failure):
            raise RefusedError(result.reason)
        return result

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        while not self._idle.empty():
            _end(*self._idle.get())


def in_processes(
    work: Callable[[Item], Result], items: Sequence[Item]
) -> Generator[tuple[Item, Result | Failure], None, None]:
    """As `in_order`, for work that needs nothing of this process."""
    with Processes(len(items)) as pool:
        yield from in_order(lambda item: pool.run(work, item), items)


def _await_result(connection: Connection) -> Any:
    """The child has no catalogue, so it asks for the wording of what it has to say."""
    while True:
        kind, content = connection.recv()
        if kind == "result":
            return content
        connection.send(look_up(*content))


def _end(connection: Connection, child: Child) -> None:
    connection.close()
    child.kill()
    child.wait()


def _serve(parent: Connection) -> None:
    def ask_parent(source: str, singular: str, count: int) -> str:
        parent.send(("wording", (source, singular, count)))
        return parent.recv()

    tune_process()
    use_catalogue(ask_parent)
    cv2.setNumThreads(1)
    with suppress(EOFError, OSError):
        while True:
            parent.send(("result", attempt(lambda call: call[0](*call[1]), parent.recv())))


if __name__ == "__main__":
    _serve(connect_to_parent())
