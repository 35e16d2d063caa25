"""Keeps the page in step with the desk's routine and consent wording, which the database holds."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal

from workstation.support.translation import tr
from workstation.ui.actions import Handlers
from workstation.ui.background.workers import Worker
from workstation.ui.pages.enroll.routine_dialog import RoutineDialog
from workstation.ui.pages.page import SamplePage
from workstation.ui.sources.photos import Arrival
from workstation.workflows.visits import routine
from workstation.workflows.visits.reception import Reception
from workstation.workflows.visits.routine import Routine


class DeskRoutine(Worker):
    changed = Signal()

    def __init__(self, page: SamplePage, reception: Reception[Arrival]) -> None:
        super().__init__(page)
        self._page = page
        self._desk = page.context.desk
        self._reception = reception

    def handlers(self) -> Handlers:
        return {"routine": self._ask}

    def reload(self) -> None:
        self.submit(partial(routine.stored_routine, self._desk), self._follow, self._unread)

    def recall_wording(self, show: Callable[[str], None]) -> None:
        self.submit(partial(routine.consent_wording, self._desk), show, self._unread)

    def remember_wording(self, wording: str) -> None:
        failed = partial(self._page.show_error, tr("The wording is not remembered"))
        self.submit(partial(routine.remember_consent_wording, self._desk, wording), lambda _: None, failed)

    def _ask(self) -> None:
        dialog = RoutineDialog(self._page, self._reception.routine)
        dialog.chosen.connect(self._store)
        dialog.open()

    def _store(self, chosen: Routine) -> None:
        failed = partial(self._page.show_error, tr("Not changed"))
        self.submit(partial(routine.set_routine, self._desk, chosen), lambda _: self._follow(chosen), failed)

    def _follow(self, stored: Routine) -> None:
        if stored != self._reception.routine:
            self._reception.routine = stored
            if visit := self._reception.visit:
                visit.hands.follow(stored)
            self.changed.emit()

    def _unread(self, error: BaseException) -> None:
        self._page.show_error(tr("The desk’s settings cannot be read"), error)
