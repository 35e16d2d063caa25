"""The forms that make an account or change a password. Each stays open until its work has succeeded."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from workstation.storage.records import Role
from workstation.support.translation import tr
from workstation.ui.accounts.fields import name_field, operator_field, secret_field, warn_of_weakness
from workstation.ui.background.workers import Worker
from workstation.ui.widgets.dialogs import WIDTH_PX, Sheet
from workstation.ui.widgets.faults import explain
from workstation.ui.widgets.parts import Part, column, label, row
from workstation.workflows.access import accounts
from workstation.workflows.access.accounts import NewPassword
from workstation.workflows.desk import Desk


class PasswordFields:
    def __init__(self, name: str) -> None:
        self.typed = secret_field(name)
        self.repeated = secret_field(tr("The same again"))
        self.weakness = label(role="error")
        warn_of_weakness(self.typed, "password", self.weakness)
        self.layout = column(row(self.typed, self.repeated), self.weakness, gap_px=4)

    def value(self) -> NewPassword:
        return NewPassword(self.typed.text(), self.repeated.text())

    def clear_if_different(self) -> None:
        if self.typed.text() != self.repeated.text():
            for each in (self.typed, self.repeated, self.weakness):
                each.setText("")


class Form(Sheet):
    """Enter moves on to the next empty field, and confirms when there is none."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent, title)
        self.setMinimumWidth(WIDTH_PX)
        self.problem = label(role="error", wrap=True)
        self._worker = Worker(self)
        self._new_passwords: list[PasswordFields] = []

    def new_password(self, name: str) -> PasswordFields:
        self._new_passwords.append(fields := PasswordFields(name))
        return fields

    def work(self) -> Callable[[], object]:
        """Reads the fields, and returns what a worker is to do."""
        raise NotImplementedError

    def accept(self) -> None:
        if not self._go_to_blank() and not self._worker.busy:
            self._worker.submit(self.work(), lambda _: Sheet.accept(self), self._complain)

    def _go_to_blank(self) -> bool:
        if blank := next((it for it in self.findChildren(QLineEdit) if not it.text()), None):
            blank.setFocus()
        return blank is not None

    def _complain(self, error: BaseException) -> None:
        self.problem.setText(explain(error))
        self.adjustSize()
        for fields in self._new_passwords:
            fields.clear_if_different()
        self._go_to_blank()

    def done(self, result: int) -> None:
        self._worker.close()
        super().done(result)


class NewAccountForm(Form):
    """While accounts are off, it asks for the caller's own account too."""

    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(parent, tr("Add an operator"))
        self._desk = desk
        self._is_first = not desk.has_accounts
        self.name = operator_field("")
        name_field(self.name, tr("Their name"))
        self.password = self.new_password(tr("Their password"))
        self.is_supervisor = QCheckBox(tr("They are a &supervisor"))
        parts: list[Part] = [self.name, self.password.layout, self.is_supervisor]
        if self._is_first:
            self.own_name = operator_field(desk.operator)
            self.own_name.selectAll()
            self.own_password = self.new_password(tr("Your password"))
            note = tr("This switches accounts on: from now on, everybody signs in with their own password.")
            parts[:0] = [
                label(note, wrap=True),
                label(tr("You, as a supervisor"), "heading"),
                self.own_name,
                self.own_password.layout,
                label(tr("The second operator"), "heading"),
            ]
        self.lay_out(*parts, self.problem, confirm=tr("Add"))

    def work(self) -> Callable[[], object]:
        role: Role = "supervisor" if self.is_supervisor.isChecked() else "operator"
        name = self.name.text()
        password = self.password.value()
        if not self._is_first:
            return partial(accounts.add, self._desk, name, role, password)
        own_name = self.own_name.text()
        own_password = self.own_password.value()
        return partial(accounts.switch_on, self._desk, own_name, own_password, name, role, password)


class SetPasswordForm(Form):
    def __init__(self, parent: QWidget, desk: Desk, name: str) -> None:
        super().__init__(parent, tr("Set a new password"))
        self._set = partial(accounts.set_password, desk, name)
        self.password = self.new_password(tr("New password"))
        note = label(tr("Let {name} type it. The old one stops working.").format(name=name), wrap=True)
        self.lay_out(note, self.password.layout, self.problem, confirm=tr("Set"))

    def work(self) -> Callable[[], object]:
        return partial(self._set, self.password.value())


class OwnPasswordForm(Form):
    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(parent, tr("Change my password"))
        self._desk = desk
        self.current = secret_field(tr("Current password"))
        self.password = self.new_password(tr("New password"))
        self.lay_out(self.current, self.password.layout, self.problem, confirm=tr("Change"))

    def work(self) -> Callable[[], object]:
        return partial(accounts.change_own_password, self._desk, self.current.text(), self.password.value())
