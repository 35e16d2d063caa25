"""Follows the database, whichever program changes it, and keeps the gallery ready."""

import threading
import time
from dataclasses import dataclass
from functools import cached_property, partial

from PySide6.QtCore import QObject, QTimer, Signal

from workstation.ui.background.workers import Worker
from workstation.workflows.check_ins.retention import delete_expired
from workstation.workflows.desk import Desk
from workstation.workflows.maintenance.backup import is_backup_due
from workstation.workflows.recognition.duplicates import finish_screening
from workstation.workflows.samples import review
from workstation.workflows.subjects.erasure import ErasureWatch

POLL_MS = 1000
WARM_UP_MS = 300  # after the first paint, with which it would compete for the interpreter
RECOUNT_S = 600  # a backup falls due by time alone


@dataclass(frozen=True)
class Counts:
    subjects: int
    waiting: int
    is_backup_due: bool


class Upkeep(QObject):
    counted = Signal(Counts)  # the database has changed
    erased = Signal()
    rebuilt = Signal(int, int)  # done, total
    failed = Signal(BaseException)

    def __init__(self, parent: QObject, desk: Desk) -> None:
        super().__init__(parent)
        self._desk = desk
        self._stopped = threading.Event()
        self._rebuilding = Worker(self)
        self._polling = Worker(self)
        self._warming = Worker(self)
        self._seen: object = None
        self.is_rebuilding = False
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self.poll)

    def start(self) -> None:
        self._timer.start()
        self.poll()
        self._desk.is_refreshed_in_background = True
        refresh = partial(finish_screening, self._desk, self._report)
        self._rebuilding.submit(refresh, lambda _: self._recount(), self._fail_rebuilding)
        QTimer.singleShot(WARM_UP_MS, self, self._warm_up)

    def _warm_up(self) -> None:
        if not self._stopped.is_set():
            self._warming.submit(self._desk.warm_up, lambda _: None, self.failed.emit)

    def stop(self) -> None:
        self._stopped.set()
        self._timer.stop()

    def poll(self) -> None:
        if not self._stopped.is_set():  # a job's last signal may arrive after the workers have ended
            self._polling.follow(self._look, self._tell, self._fail)

    @cached_property
    def _erasures(self) -> ErasureWatch:
        return ErasureWatch(self._desk)

    def _look(self) -> tuple[bool, Counts | None]:
        desk = self._desk
        counts = None
        state = desk.database.revision(), time.time() // RECOUNT_S
        if state != self._seen:
            delete_expired(desk)  # check-ins, which expire by time alone
            counts = Counts(desk.subject_count(), review.waiting_count(desk), is_backup_due(desk))
        was_erased = self._erasures.poll()  # last: it tells only once, so nothing may fail after it
        self._seen = state
        return was_erased, counts

    def _tell(self, found: tuple[bool, Counts | None]) -> None:
        was_erased, counts = found
        if was_erased:
            self.erased.emit()
        if counts:
            self.counted.emit(counts)

    def _fail_rebuilding(self, error: BaseException) -> None:
        self.is_rebuilding = self._desk.is_refreshed_in_background = False
        self.failed.emit(error)

    def _recount(self) -> None:
        self.is_rebuilding = self._desk.is_refreshed_in_background = False
        self._polling.submit(partial(setattr, self, "_seen", None), lambda _: self.poll(), self._fail)

    def _fail(self, error: BaseException) -> None:
        self._seen = None
        self.failed.emit(error)

    def _report(self, done: int, total: int) -> None:
        if self._stopped.is_set():
            raise InterruptedError
        self.is_rebuilding = True
        self.rebuilt.emit(done, total)
