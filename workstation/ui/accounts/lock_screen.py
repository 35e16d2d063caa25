"""What the window shows while it is locked or handed over."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workstation.support.translation import tr
from workstation.ui.accounts.fields import name_field, operator_field, secret_field
from workstation.ui.background.workers import Worker
from workstation.ui.widgets.faults import explain
from workstation.ui.widgets.parts import Icon, button, column, label, row
from workstation.workflows.access import locking, seat
from workstation.workflows.desk import Desk

FORM_WIDTH_PX = 380


class LockScreen(QWidget):
    passed = Signal()

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._worker = Worker(self)
        self.operator = operator_field(desk.operator)
        self.passphrase = secret_field(tr("Passphrase"))
        self.problem = label(role="error", wrap=True)
        self.go = button(tr("Unlock"), "primary")
        self.title = label(role="title", centred=True)
        self.note = label(role="muted", wrap=True, centred=True)
        form = QWidget()
        form.setFixedWidth(FORM_WIDTH_PX)
        form.setLayout(
            column(
                None,
                row(None, Icon("lock-outline", 64, "accent"), None),
                self.title,
                self.note,
                row(label(tr("Operator"), "muted"), self.operator),
                self.passphrase,
                self.go,
                self.problem,
                None,
            )
        )
        self.setLayout(row(None, form, None))
        for field in (self.operator, self.passphrase):
            field.setAcceptDrops(False)
        self.operator.returnPressed.connect(self.passphrase.setFocus)
        self.passphrase.returnPressed.connect(self._submit)
        self.go.clicked.connect(self._submit)

    def ask(self) -> None:
        self.title.setText(tr("Crease is locked"))
        self.go.setText(tr("Unlock"))
        self.note.setText(tr("Nothing is lost, and jobs go on meanwhile."))
        self.operator.setText(seat.bare_name(self._desk))
        self.follow_accounts()
        self.problem.clear()
        self.passphrase.setFocus()

    def ask_next(self, note: str) -> None:
        """For somebody else than who had the desk."""
        self.title.setText(tr("Sign in"))
        self.go.setText(tr("Sign in"))
        self.note.setText(note)
        self.operator.setText("")
        self.operator.setFocus()

    def focus_field(self) -> None:
        (self.passphrase if self.operator.text() else self.operator).setFocus()

    def follow_accounts(self) -> None:
        name_field(self.passphrase, tr("Password") if self._desk.has_accounts else tr("Passphrase"))

    def _submit(self) -> None:
        if not self._worker.busy:
            attempt = partial(locking.unlock, self._desk, self.passphrase.text(), self.operator.text())
            self.passphrase.setText("")  # unlike clear(), it leaves nothing for Ctrl+Z to bring back
            self._worker.submit(attempt, lambda _: self.passed.emit(), self._complain)

    def _complain(self, error: BaseException) -> None:
        self.problem.setText(explain(error))
        self.focus_field()
