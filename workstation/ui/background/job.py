"""A long job that reports its progress and can be cancelled."""

import threading
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from workstation.ui.background.workers import OnError, Worker

T = TypeVar("T")

PROGRESS_MS = 100
_NOT_BEGUN = 0, 0, ""


class CancelledError(Exception):
    """Reaches `on_error` when the job stopped on request."""


class Job(QObject):
    """Progress is looked at a few times a second, so that many small steps cannot flood the window."""

    progressed = Signal(int, int, str)  # done, total, and the step's name if the work gives one

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = Worker(self)
        self._cancelled = threading.Event()
        self._latest = self._told = _NOT_BEGUN
        self._timer = QTimer(self, interval=PROGRESS_MS)
        self._timer.timeout.connect(self._tell)
        self.worker.busy_changed.connect(self._follow_worker)

    def start(self, work: Callable[[], T], on_done: Callable[[T], object], on_error: OnError) -> None:
        """The work should call `report` often."""
        self._cancelled.clear()
        self._latest = self._told = _NOT_BEGUN
        self.worker.submit(work, on_done, on_error)

    def cancel(self) -> None:
        self._cancelled.set()

    def report(self, done: int, total: int, step: str = "") -> None:
        if self._cancelled.is_set():
            raise CancelledError
        self._latest = done, total, step

    def _follow_worker(self) -> None:
        if self.worker.busy:
            self._timer.start()
        else:
            self._timer.stop()
            self._told = self._latest

    def _tell(self) -> None:
        if self._latest != self._told:
            self._told = self._latest
            self.progressed.emit(*self._told)
