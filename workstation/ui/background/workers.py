"""Work off the UI thread. Each result comes back on the UI thread, with the request it answers."""

import itertools
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

T = TypeVar("T")
OnError = Callable[[BaseException], object]
IsDropped = Callable[[], bool]
_request_ids = itertools.count(1)


@dataclass(frozen=True)
class Request:
    id: int
    subject: str | None  # who was at the desk when it was made


class Worker(QObject):
    """Runs jobs one at a time, in order, and delivers each result unless it was dropped."""

    _finished = Signal(object, object)
    busy_changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.subject: str | None = None  # who is at the desk; results for anyone else are dropped
        self._pool = ThreadPoolExecutor(1)
        self._is_closed = False
        self._drop_count = 0
        self._wanted: dict[Request, tuple[Future[Any], Callable[[Any], object], OnError]] = {}
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._wanted)

    def submit(self, job: Callable[[], T], on_done: Callable[[T], object], on_error: OnError) -> None:
        if self._is_closed:  # signals that were queued as the window closed still arrive
            return
        request = Request(next(_request_ids), self.subject)
        future = self._pool.submit(job)
        self._wanted[request] = future, on_done, on_error
        future.add_done_callback(lambda done: self._finished.emit(request, done))
        self.busy_changed.emit()

    def replace(self, job: Callable[[], T], on_done: Callable[[T], object], on_error: OnError) -> None:
        """The latest request wins."""
        self.drop()
        self.submit(job, on_done, on_error)

    def replace_long(
        self, job: Callable[[IsDropped], T], on_done: Callable[[T], object], on_error: OnError
    ) -> None:
        """As `replace`, for a job that can ask whether its result is still wanted."""
        self.drop()
        count = self._drop_count
        self.submit(lambda: job(lambda: self._is_closed or self._drop_count != count), on_done, on_error)

    def follow(self, job: Callable[[], T], on_done: Callable[[T], object], on_error: OnError) -> None:
        """The latest request wins, but one that has begun still answers, or a drag would show nothing."""
        for request, (future, _, _) in list(self._wanted.items()):
            if future.cancel():
                del self._wanted[request]
        self.submit(job, on_done, on_error)

    def drop(self) -> None:
        """Skips the jobs that have not begun, and discards the result of one that has."""
        self._drop_count += 1
        dropped = self._wanted
        self._wanted = {}
        for future, _, _ in dropped.values():
            future.cancel()
        self.busy_changed.emit()

    def close(self, *, interrupt: Callable[[], object] | None = None) -> None:
        """Waits for the jobs, calling `interrupt` until they have ended, and delivers nothing more."""
        self._is_closed = True
        self._wanted.clear()
        if interrupt:
            last = self._pool.submit(interrupt)
            while wait([last], timeout=0.01).not_done:
                interrupt()
        self._pool.shutdown()

    def _deliver(self, request: Request, future: Future[Any]) -> None:
        if request not in self._wanted:
            return
        _, on_done, on_error = self._wanted.pop(request)
        try:
            if request.subject in (None, self.subject):
                if error := future.exception():
                    on_error(error)
                else:
                    on_done(future.result())
        finally:  # or a fault in showing the result would leave the actions disabled
            self.busy_changed.emit()
