"""The dialog on who is at the desk, and how soon the window locks."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSpinBox, QWidget

from workstation.support.translation import tr
from workstation.ui.accounts.fields import operator_field
from workstation.ui.accounts.forms import OwnPasswordForm
from workstation.ui.accounts.listing import role_title
from workstation.ui.background.workers import Worker
from workstation.ui.shell.idle import IdleWatch
from workstation.ui.widgets.dialogs import Sheet
from workstation.ui.widgets.faults import explain
from workstation.ui.widgets.parts import Part, button, label, row
from workstation.workflows.access import locking
from workstation.workflows.access.roles import is_supervisor
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError


class OperatorDialog(Sheet):
    handover_wanted = Signal()

    def __init__(self, parent: QWidget, desk: Desk, idle: IdleWatch, worker: Worker) -> None:
        super().__init__(parent, tr("Operator and lock"))
        self._desk = desk
        self._worker = worker
        self._idle = idle
        self.operator = operator_field(desk.operator)
        self._shown_name = self.operator.text()
        self.minutes = QSpinBox(maximum=locking.MOST_IDLE_MINUTES, suffix=tr(" min"), value=idle.minutes)
        self.minutes.setSpecialValueText(tr("Never"))
        self.minutes.setAccessibleName(tr("Lock when idle for"))
        self.minutes.setEnabled(is_supervisor(desk))
        self.problem = label(role="error", wrap=True)
        self.lay_out(
            label(tr("Your name is recorded with consents and in the audit log."), "muted"),
            *(self._account_parts() if desk.has_accounts else [self.operator]),
            row(label(tr("Lock when idle for")), self.minutes, None),
            self.problem,
            confirm=tr("Use"),
        )
        self.problem.hide()
        self.operator.selectAll()

    def _account_parts(self) -> list[Part]:
        desk = self._desk
        self.hand_over = button(tr("&Hand over"))
        self.hand_over.clicked.connect(self.reject)
        self.hand_over.clicked.connect(self.handover_wanted)
        self.password = button(tr("Change my &password…"))
        self.password.setEnabled(desk.account is not None)
        self.password.clicked.connect(lambda: OwnPasswordForm(self, desk).open())
        who = label(f"{desk.operator} · {role_title(desk.role)}", "strong", wrap=True)
        return [who, row(self.hand_over, self.password, None)]

    def accept(self) -> None:
        desk = self._desk
        try:
            if self.operator.text() != self._shown_name:
                locking.rename_operator(desk, self.operator.text())
                self._worker.submit(partial(locking.log_handover, desk), lambda _: None, explain)
            if self.minutes.value() != self._idle.minutes:
                locking.set_idle_minutes(desk, self.minutes.value())
                self._idle.minutes = self.minutes.value()
        except RefusedError as error:
            self.problem.setText(explain(error))
            self.problem.show()
        else:
            super().accept()
