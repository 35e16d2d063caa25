"""A long job that reports its progress and can be cancelled."""

import threading
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from workstation.ui.workers import OnError, Worker

T = TypeVar("T")


class CancelledError(Exception):
    """Reaches `on_error` when the job stopped on request."""


class Job(QObject):
    progressed = Signal(int, int, object)  # done, total, and seconds left if they are known

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = Worker(self)
        self._cancelled = threading.Event()

    def start(self, work: Callable[[], T], on_done: Callable[[T], object], on_error: OnError) -> None:
        """The work should call `report` often."""
        self._cancelled.clear()
        self.worker.submit(work, on_done, on_error)

    def cancel(self) -> None:
        self._cancelled.set()

    def report(self, done: int, total: int, left_s: float | None = None) -> None:
        if self._cancelled.is_set():
            raise CancelledError
        self.progressed.emit(done, total, left_s)
