"""The list of accounts, in which a supervisor manages them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from workstation.storage.accounts import Account
from workstation.storage.records import Role
from workstation.support.translation import tr
from workstation.ui.accounts.forms import Form, NewAccountForm, SetPasswordForm
from workstation.ui.background.workers import Worker
from workstation.ui.widgets.dialogs import Sheet, confirm
from workstation.ui.widgets.faults import explain
from workstation.ui.widgets.parts import button, holding, label, row
from workstation.workflows.access import accounts, passphrases
from workstation.workflows.desk import Desk

SIZE_PX = (660, 480)


def role_title(role: Role) -> str:
    return tr("Supervisor") if role == "supervisor" else tr("Operator")


class AccountsDialog(Sheet):
    changed = Signal()

    def __init__(self, parent: QWidget, desk: Desk, worker: Worker) -> None:
        super().__init__(parent, tr("Accounts"))
        self._desk = desk
        self._worker = worker
        self._is_open = True
        self._accounts: list[Account] = []
        self.about = label(role="muted", wrap=True)
        self.table = QTreeWidget()
        self.table.setRootIsDecorated(False)
        self.table.setAccessibleName(tr("Accounts"))
        self.table.setHeaderLabels([tr("Name"), tr("Role"), tr("Wrong passwords")])
        self.table.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.add = button(tr("&Add an operator…"), "primary")
        self.role = button(tr("Make &supervisor"))
        self.password = button(tr("Set &password…"))
        self.remove = button(tr("&Remove…"))
        self.off = button(tr("Switch accounts off…"))
        self.problem = label(role="error", wrap=True)
        self.remember = button(tr("Use the &keyring"))
        self.keyring_note = label(wrap=True)
        self._keyring = holding(row(self.keyring_note, self.remember, grow=self.keyring_note))
        self._keyring.hide()
        buttons = row(self.add, None, self.role, self.password, self.remove)
        parts = self.about, self.table, buttons, self._keyring, self.problem
        self.lay_out(*parts, grow=self.table, aside=(None, self.off))
        self.resize(*SIZE_PX)
        self._connect()
        self._show([])
        self._read()
        self.add.setFocus()

    def _connect(self) -> None:
        self.table.itemSelectionChanged.connect(self._enable)
        self.add.clicked.connect(lambda: self._open(NewAccountForm(self, self._desk)))
        self.password.clicked.connect(self._ask_password)
        self.role.clicked.connect(self._change_role)
        self.remove.clicked.connect(self._ask_removal)
        self.off.clicked.connect(self._ask_off)
        self.remember.clicked.connect(self._remember)

    def done(self, result: int) -> None:
        self._is_open = False
        super().done(result)

    def _run(self, work: Callable[[], object], then: Callable[..., object]) -> None:
        """The worker is the window's: the keyring may wait on a prompt, and closing must not."""
        self._worker.submit(work, lambda result: self._is_open and then(result), self._complain)

    def _complain(self, error: BaseException) -> None:
        if self._is_open:
            self.problem.setText(explain(error))

    def _read(self) -> None:
        self._run(partial(accounts.listed, self._desk), self._show)

    def _show(self, listed: list[Account]) -> None:
        chosen_name = self._chosen and self._chosen.name
        self.table.clear()
        self._accounts = listed
        for account in listed:
            cells = [account.name, role_title(account.role), str(account.failures or "")]
            self.table.addTopLevelItem(item := QTreeWidgetItem(cells))
            if account.name == chosen_name:
                self.table.setCurrentItem(item)
        powers = tr(
            "Only a supervisor may erase, merge, export, restore, change the risk, overrule a strong "
            "duplicate or manage accounts. Whoever gives the database's passphrase is a supervisor too."
        )
        off = tr("Accounts are off until you add an operator. Whoever opens the database may do everything.")
        self.about.setText(powers if listed else off)
        self.off.setVisible(bool(listed))
        self._enable()
        if listed:
            self._run(self._keyring_state, self._show_keyring)
        else:
            self._keyring.hide()

    def _keyring_state(self) -> tuple[bool, bool]:
        return passphrases.is_remembered(self._desk.database.path), passphrases.keyring_available()

    def _show_keyring(self, state: tuple[bool, bool]) -> None:
        is_remembered, is_available = state
        offer = tr("To let operators start Crease, keep the passphrase in the system keyring.")
        lack = tr("This computer has no keyring, so a supervisor must start Crease and then hand over.")
        self.keyring_note.setText(offer if is_available else lack)
        self.remember.setVisible(is_available)
        self._keyring.setVisible(not is_remembered)

    def _remember(self) -> None:
        def done(is_remembered: bool) -> None:
            self.problem.setText(
                "" if is_remembered else tr("The keyring refused it. Unlock it, and try again.")
            )
            self._keyring.setVisible(not is_remembered)

        database = self._desk.database
        self._run(partial(passphrases.remember_passphrase, database.path, database.passphrase), done)

    @property
    def _chosen(self) -> Account | None:
        items = self.table.selectedItems()
        return self._accounts[self.table.indexOfTopLevelItem(items[0])] if items else None

    def _enable(self) -> None:
        chosen = self._chosen
        for each in (self.role, self.password, self.remove):
            each.setEnabled(chosen is not None)
        is_supervisor = chosen is not None and chosen.role == "supervisor"
        self.role.setText(tr("Make &operator") if is_supervisor else tr("Make &supervisor"))

    def _open(self, form: Form) -> None:
        form.accepted.connect(self._follow)
        form.open()

    def _change(self, work: Callable[[], object]) -> None:
        self._run(work, lambda _: self._follow())

    def _follow(self) -> None:
        self.problem.clear()
        self._read()
        self.changed.emit()

    def _ask_password(self) -> None:
        if chosen := self._chosen:
            self._open(SetPasswordForm(self, self._desk, chosen.name))

    def _change_role(self) -> None:
        if chosen := self._chosen:
            role: Role = "operator" if chosen.role == "supervisor" else "supervisor"
            self._change(partial(accounts.set_role, self._desk, chosen.name, role))

    def _ask_removal(self) -> None:
        if chosen := self._chosen:
            text = tr(
                "{name} can no longer sign in. What they did stays in the log. "
                "If they know the database's passphrase, change it too."
            ).format(name=chosen.name)
            remove = partial(self._change, partial(accounts.remove, self._desk, chosen.name))
            confirm(self, tr("Remove this account?"), text, tr("Remove"), remove)

    def _ask_off(self) -> None:
        text = tr("Every account is removed. Whoever opens the database may then do everything.")
        switch_off = partial(self._change, partial(accounts.switch_off, self._desk))
        confirm(self, tr("Switch accounts off?"), text, tr("Switch off"), switch_off)
