"""Where the operator types the id that a walk-up claims."""

from functools import partial

from PySide6.QtCore import Signal

from workstation.support.translation import tr
from workstation.ui.background.workers import Worker
from workstation.ui.widgets.field import Field
from workstation.workflows.desk import Desk
from workstation.workflows.recognition.identification import claimed_subject_key
from workstation.workflows.recognition.walk_up import WalkUp


class ClaimField(Field):
    refused = Signal(object)  # the error: nobody is enrolled under the claimed id

    def __init__(self, desk: Desk, walk_up: WalkUp) -> None:
        super().__init__(tr("Claimed id"), tr("To verify, scan a badge or press V"))
        self.setMinimumHeight(self.sizeHint().height())  # or a low window crushes it
        self._desk = desk
        self._walk_up = walk_up
        self._checking = Worker(self)

    def ask(self) -> None:
        self.setFocus()
        self.selectAll()

    def unspent_claim(self) -> str | None:
        return self._walk_up.unspent_claim(self.text() if self.isModified() else None)

    def show_claim(self) -> None:
        self._checking.drop()
        self.setText(self._walk_up.claimed_id or "")

    def check(self, claimed_id: str) -> None:
        job = partial(claimed_subject_key, self._desk, claimed_id)
        self._checking.replace(job, lambda _: None, self.refused.emit)

    def drop_spent_claim(self) -> None:
        if not self.isModified():  # the operator may be typing the next
            self.setText(self._walk_up.unspent_claim() or "")
