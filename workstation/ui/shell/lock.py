"""The lock: it takes the pages and every dialog out of sight until a passphrase or password is typed."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow, QStackedWidget, QWidget
from shiboken6 import isValid

from workstation.support.translation import tr
from workstation.ui.accounts.lock_screen import LockScreen
from workstation.ui.actions import Handlers
from workstation.ui.background.workers import Worker
from workstation.ui.shell.idle import IdleWatch
from workstation.ui.widgets.faults import explain
from workstation.workflows.access import locking, passphrases, seat
from workstation.workflows.access.roles import is_supervisor
from workstation.workflows.desk import Desk

POLL_MS = 1000


class _Seat(NamedTuple):
    operator: str
    is_supervisor: bool
    has_accounts: bool


class Lock(QStackedWidget):
    """Shows either the content or the lock screen. Dialogs are hidden, not closed, and come back.

    With accounts on, they come back only for the one who opened them.
    """

    changed = Signal()  # also when the operator or their role has
    handed_over = Signal()  # nothing that the last operator was shown may stay

    def __init__(self, window: QMainWindow, content: QWidget, desk: Desk, *, by_itself: bool) -> None:
        super().__init__()
        self._window = window
        self._content = content
        self.cover = LockScreen(desk)
        self._desk = desk
        self._db_path = desk.database.path
        self._shown = self._seat()
        self._bar: locking.KeyringBar | None = None
        self.worker = Worker(self)
        self._hidden: list[QWidget] = []
        self._focus: QWidget | None = None
        self.addWidget(content)
        self.addWidget(self.cover)
        self.idle = IdleWatch(self, locking.idle_minutes() if by_itself else 0)
        self.idle.expired.connect(self.lock)
        self.cover.passed.connect(self._unlock)
        self._poller = Worker(self)
        self.poll_timer = QTimer(self, interval=POLL_MS)
        self.poll_timer.timeout.connect(self._poll)
        if by_itself:
            self.poll_timer.start()
            QTimer.singleShot(0, self, self._follow_seat)  # a restore may have signed the operator out

    def handlers(self) -> Handlers:
        handlers: Handlers = {"lock": self.lock, "operator": self._ask_operator, "accounts": self._manage}
        return handlers | ({"hand_over": self.hand_over} if self._desk.has_accounts else {})

    def hand_over(self) -> None:
        self.lock()
        self.cover.ask_next(tr("The next operator types their name and password."))

    def _ask_operator(self) -> None:
        from workstation.ui.accounts.operator import OperatorDialog

        dialog = OperatorDialog(self._window, self._desk, self.idle, self.worker)
        dialog.accepted.connect(self._follow_seat)
        dialog.handover_wanted.connect(self.hand_over)
        dialog.open()

    def _manage(self) -> None:
        from workstation.ui.accounts.listing import AccountsDialog

        dialog = AccountsDialog(self._window, self._desk, self.worker)
        dialog.changed.connect(self._follow_seat)
        dialog.open()

    def _seat(self) -> _Seat:
        return _Seat(self._desk.operator, is_supervisor(self._desk), self._desk.has_accounts)

    def _poll(self) -> None:
        """A database that cannot be read is reported by the window's own watch."""
        follow = partial(seat.follow_accounts, self._desk)
        self._poller.follow(follow, lambda _: self._follow_seat(), lambda _: None)

    def _follow_seat(self) -> None:
        before = self._shown
        if self.is_locked:
            self.cover.follow_accounts()
        elif seat.needs_sign_in(self._desk):
            self.lock()
            self.cover.ask_next(tr("The accounts have changed. Type your name and password."))
        elif before != self._seat():
            self._shown = self._seat()
            if before.is_supervisor and not self._shown.is_supervisor:
                self._close_dialogs(self._other_windows())
            self.changed.emit()

    def _other_windows(self) -> list[QWidget]:
        return [it for it in QApplication.topLevelWidgets() if it.isVisible() and it is not self._window]

    def _close_dialogs(self, windows: list[QWidget]) -> None:
        for dialog in sorted(filter(isValid, windows), key=_depth, reverse=True):
            if isinstance(dialog, QDialog):
                dialog.reject()
        self.handed_over.emit()

    @property
    def is_locked(self) -> bool:
        return self.currentWidget() is self.cover

    def lock(self) -> None:
        if self.is_locked:
            return
        self._bar_keyring()
        self.idle.timer.stop()
        self._focus = self._window.focusWidget()
        for other in sorted(self._other_windows(), key=_depth, reverse=True):
            self._put_away(other)
        self.setCurrentWidget(self.cover)
        self._window.menuBar().hide()
        if app := QApplication.instance():
            app.installEventFilter(self)
        self.cover.ask()
        self.changed.emit()

    def _bar_keyring(self) -> None:
        """Two empty files, and not on a worker: a window that looks locked may be killed at once."""
        try:
            self._bar = locking.KeyringBar(self._db_path)
        except OSError:
            if not self._desk.has_accounts:  # with them, the keyring alone opens no window
                forget = partial(passphrases.forget_passphrase, self._db_path)
                self.worker.submit(forget, lambda _: None, explain)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A job that ends behind the lock may open a dialog, or move the cursor into one of its fields."""
        if not isinstance(watched, QWidget):
            return False
        if event.type() == QEvent.Type.FocusIn and self._content.isAncestorOf(watched):
            self._focus = watched
            self.cover.focus_field()
            return True
        is_dialog = isinstance(watched, QDialog)
        if is_dialog and event.type() == QEvent.Type.Show and self._window in _ancestors(watched):
            watched.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
            QTimer.singleShot(0, watched, partial(self._put_away, watched))
        return False

    def release(self) -> None:
        """Stops watching, as the window closes or unlocks."""
        if self._bar:
            self._bar.abandon()
            self._bar = None
        self.idle.timer.stop()
        if app := QApplication.instance():
            app.removeEventFilter(self)

    def _put_away(self, other: QWidget) -> None:
        if not isinstance(other, QDialog):  # a menu, a list of choices or a tooltip
            if other.windowType() != Qt.WindowType.Window:
                other.close()
            return
        if other.isVisible():
            other.hide()
            self._hidden.append(other)
            other.finished.connect(partial(self._drop, other))
        other.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen, False)

    def _drop(self, dialog: QWidget, _result: int) -> None:
        self._hidden = [other for other in self._hidden if other is not dialog]

    def _unlock(self) -> None:
        if self._bar:
            self._bar.lift()
        self.release()
        hidden = self._hidden
        self._hidden = []
        before = self._shown
        self._shown = self._seat()
        if self._shown != before and (before.has_accounts or self._shown.has_accounts):
            self._close_dialogs(hidden)
            hidden = []
        self.setCurrentWidget(self._content)
        self._window.menuBar().show()
        self.changed.emit()
        if self._focus and isValid(self._focus) and self._focus.isVisible():
            self._focus.setFocus()
        for dialog in sorted(filter(isValid, hidden), key=_depth):
            dialog.show()
        self.idle.restart()


def _ancestors(widget: QWidget) -> list[QWidget]:
    parent = widget.parentWidget()
    return [parent, *_ancestors(parent)] if parent else []


def _depth(widget: QWidget) -> int:
    return len(_ancestors(widget))
