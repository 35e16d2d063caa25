"""The operator's own word: same or different on a close call, and admitting or refusing with a reason."""

from functools import partial

from PySide6.QtCore import Signal

from workstation.support.translation import tr
from workstation.ui.actions import Handlers
from workstation.ui.background.workers import Worker
from workstation.ui.pages.page import SamplePage
from workstation.ui.widgets.parts import holding, row
from workstation.workflows.check_ins.recording import CheckIn
from workstation.workflows.recognition.walk_up import WalkUp
from workstation.workflows.verdicts.records import NamedCandidate, Recognition


class Rulings(Worker):
    decided = Signal()  # the verdict on show has changed
    ruled = Signal(CheckIn)  # on the person who is still at the desk

    def __init__(self, page: SamplePage, walk_up: WalkUp) -> None:
        super().__init__(page)
        self._page = page
        self._walk_up = walk_up
        self.offer = holding(row(*(page.button(name, "quiet") for name in self.handlers()), gap_px=0))
        page.changed.connect(lambda: self.offer.setVisible(walk_up.needs_ruling))

    def handlers(self) -> Handlers:
        return {
            "admit": partial(self._ask, is_admitting=True),
            "turn_away": partial(self._ask, is_admitting=False),
        }

    def decide(self, candidate: NamedCandidate | None, *, is_same: bool) -> None:
        verdict = self._walk_up.verdict
        if not (verdict and (probe := verdict.probe) and candidate) or self.busy:
            return

        def note(recognition: Recognition | None) -> None:
            if self._walk_up.note_decision(probe, candidate, recognition):
                self.decided.emit()

        job = self._walk_up.decision(probe, candidate, is_same=is_same)
        self.submit(job, note, partial(self._page.show_error, tr("Not decided")))

    def _ask(self, *, is_admitting: bool) -> None:
        from workstation.ui.pages.check_ins.ruling_dialog import RulingDialog

        def note(check_in: CheckIn) -> None:
            self._page.stored.emit()
            # A camera may have gone on to the next person.
            if self._walk_up.check_ins is of_hand or self._walk_up.subject_id == check_in.subject_id:
                self.ruled.emit(check_in)

        of_hand = self._walk_up.check_ins
        dialog = RulingDialog(
            self._page, self._page.context.desk, self._walk_up.subject_id or "", is_admitting
        )
        dialog.decided.connect(note)
        dialog.open()
