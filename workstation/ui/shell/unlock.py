"""The first start and every later one: choosing or giving the passphrase, or signing in."""

import os
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QDialog, QLabel

from workstation.support.translation import tr
from workstation.ui.accounts.fields import name_field, operator_field, secret_field, warn_of_weakness
from workstation.ui.background.workers import Worker
from workstation.ui.theme import app_icon
from workstation.ui.widgets.faults import explain
from workstation.ui.widgets.parts import Banner, button, column, label, row
from workstation.workflows.access import hints, locking, opening, passphrases, seat, signing_in
from workstation.workflows.desk import Desk, login_name

WIDTH_PX = 460


class UnlockDialog(QDialog):
    opened = Signal(Desk, bool)  # and whether the keyring refused the passphrase

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path
        self._is_new = not os.path.exists(path)  # noqa: PTH110 - never raises
        self._unclaimed: Desk | None = None  # opened by the keyring, until somebody signs in
        self.worker = Worker(self)
        self._build()
        self._set_busy(True)
        self.worker.submit(self._open_unasked, self._finish, self._complain)

    def _build(self) -> None:
        new = self._is_new
        self.setWindowTitle("Crease")
        self.passphrase = secret_field(tr("Passphrase"))
        self.repeated = secret_field(tr("The same again"))
        self.operator = operator_field(login_name() if new else hints.last_operator(self._path))
        self.keyring = QCheckBox(tr("&Remember it in the system keyring"))
        self.problem = label(role="error", wrap=True)
        self.problem.setMinimumHeight(20)
        self.go = button(tr("Create database") if new else tr("Unlock"), "primary")
        leave = button(tr("Quit"))
        self.go.setDefault(True)
        warning = Banner()
        keep = tr("Without it nobody can read the database, not even you. Keep a copy in a safe place.")
        warning.say("warn", "key-variant", tr("It cannot be recovered"), keep)
        self._title = label(tr("Welcome to Crease") if new else tr("Unlock Crease"), "title", centred=True)
        self.purpose = label(self._purpose(), wrap=True, centred=True)
        layout = column(
            row(None, QLabel(pixmap=app_icon().pixmap(64, 64)), None),
            self._title,
            self.purpose,
            label(str(self._path), "caption", wrap=True, centred=True),
            row(label(tr("Operator"), "muted"), self.operator),
            self.passphrase,
            *((self.repeated, warning) if new else ()),
            self.keyring,
            self.problem,
            row(None, leave, self.go),
        )
        layout.setContentsMargins(32, 28, 32, 24)
        self.setLayout(layout)
        self.setFixedWidth(WIDTH_PX)
        self._fit_height()
        self.go.clicked.connect(self._submit)
        leave.clicked.connect(self.reject)
        if new:
            warn_of_weakness(self.passphrase, "passphrase", self.problem)
            self.passphrase.textEdited.connect(self._fit_height)

    def _purpose(self) -> str:
        if self._is_new:
            return tr("Choose a passphrase. It encrypts every hand and name that you enroll.")
        if hints.has_accounts(self._path):
            return tr("A supervisor opens the database with its passphrase, and then hands over.")
        return tr("Enter the database's passphrase.")

    def _fit_height(self) -> None:
        self.setFixedHeight(self.heightForWidth(WIDTH_PX))

    def _open(self, passphrase: str) -> Desk:
        return (opening.create if self._is_new else opening.open_given)(self._path, passphrase)

    def _open_unasked(self) -> Desk | None:
        if passphrase := os.environ.get(passphrases.PASSPHRASE_VARIABLE):
            desk = self._open(passphrase)
        elif not self._is_new and (remembered := opening.open_from_keyring(self._path, can_sign_in=True)):
            desk = remembered
        else:
            return None
        if seat.needs_sign_in(desk):
            self._unclaimed = desk
            return None
        locking.take_desk(desk, hints.last_operator(self._path))
        return desk

    def _submit(self) -> None:
        if self.operator.hasFocus() and not self.passphrase.text():
            self.passphrase.setFocus()
            return
        if (
            self._is_new
            and self.passphrase.hasFocus()
            and self.passphrase.text()
            and not self.repeated.text()
        ):
            self.repeated.setFocus()
            return
        passphrase = self.passphrase.text()
        repeated = self.repeated.text()
        remember = self.keyring.isChecked()

        typed_name = self.operator.text()

        def open_desk() -> tuple[Desk, bool]:
            name = signing_in.operator_name(typed_name)
            if desk := self._unclaimed:
                signing_in.sign_in(desk, name, passphrase)
                locking.take_desk(desk, name)
                return desk, False
            if self._is_new:
                passphrases.check_new_passphrase(passphrase, repeated)
            desk = self._open(passphrase)
            locking.take_desk(desk, name)
            return desk, remember and not passphrases.remember_passphrase(self._path, passphrase)

        self.problem.clear()
        self._set_busy(True)
        self.worker.submit(open_desk, lambda result: self._finish(*result), self._complain)

    def _finish(self, desk: Desk | None, keyring_refused: bool = False) -> None:
        if desk is None:
            self._ask()
            return
        self._unclaimed = None
        self.opened.emit(desk, keyring_refused)  # first, so that the program is never without a window
        self.accept()

    def _complain(self, error: BaseException) -> None:
        self.problem.setText(explain(error))
        self._fit_height()
        self._ask()

    def _ask(self) -> None:
        self._set_busy(False)
        self.passphrase.clear()
        self.repeated.clear()
        self.passphrase.setFocus()
        if self._unclaimed:
            self._ask_to_sign_in()
            return
        self.worker.submit(
            passphrases.keyring_available, self._offer_keyring, lambda _: self._offer_keyring(False)
        )

    def _ask_to_sign_in(self) -> None:
        self._title.setText(tr("Sign in"))
        self.go.setText(tr("Sign in"))
        self.purpose.setText(tr("Type your name and password. The database's passphrase works too."))
        name_field(self.passphrase, tr("Password"))
        self.keyring.hide()
        self._fit_height()
        if not self.problem.text():
            self.operator.clear()
        if not self.operator.text():
            self.operator.setFocus()

    def _offer_keyring(self, available: bool) -> None:
        self.keyring.setVisible(available)

    def _set_busy(self, busy: bool) -> None:
        for field in (self.operator, self.passphrase, self.repeated, self.go):
            field.setEnabled(not busy)

    def done(self, result: int) -> None:
        self.worker.close()
        if self._unclaimed:
            self._unclaimed.close()
        self.passphrase.clear()
        self.repeated.clear()
        super().done(result)
