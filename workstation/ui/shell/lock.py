"""The lock: it takes the pages and every dialog out of sight until the passphrase is typed."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow, QSpinBox, QStackedWidget, QWidget
from shiboken6 import isValid

from workstation.support.translation import tr
from workstation.ui.background.workers import Worker
from workstation.ui.shell.idle import IdleWatch
from workstation.ui.shell.unlock import operator_field, secret_field
from workstation.ui.widgets.dialogs import Sheet
from workstation.ui.widgets.faults import explain
from workstation.ui.widgets.parts import Icon, button, column, label, row
from workstation.workflows.access import locking, passphrases
from workstation.workflows.desk import Desk
from workstation.workflows.typed_text import clean_text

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
        form = QWidget()
        form.setFixedWidth(FORM_WIDTH_PX)
        form.setLayout(
            column(
                None,
                row(None, Icon("lock-outline", 64, "accent"), None),
                label(tr("Crease is locked"), "title", centred=True),
                label(tr("Nothing is lost, and jobs go on meanwhile."), "muted", centred=True),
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
        self.operator.setText(self._desk.operator)
        self.problem.clear()
        self.passphrase.setFocus()

    def _submit(self) -> None:
        if not self._worker.busy:
            attempt = partial(locking.unlock, self._desk, self.passphrase.text(), self.operator.text())
            self.passphrase.setText("")  # unlike clear(), it leaves nothing for Ctrl+Z to bring back
            self._worker.submit(attempt, lambda _: self.passed.emit(), self._complain)

    def _complain(self, error: BaseException) -> None:
        self.problem.setText(explain(error))
        self.passphrase.setFocus()


class Lock(QStackedWidget):
    """Shows either the content or the lock screen. Dialogs are hidden, not closed, and come back."""

    changed = Signal()

    def __init__(self, window: QMainWindow, content: QWidget, desk: Desk, *, by_itself: bool) -> None:
        super().__init__()
        self._window = window
        self._content = content
        self.cover = LockScreen(desk)
        self._db_path = desk.database.path
        self._bar: locking.KeyringBar | None = None
        self.worker = Worker(self)
        self._hidden: list[QWidget] = []
        self._focus: QWidget | None = None
        self.addWidget(content)
        self.addWidget(self.cover)
        self.idle = IdleWatch(self, locking.idle_minutes() if by_itself else 0)
        self.idle.expired.connect(self.lock)
        self.cover.passed.connect(self._unlock)

    @property
    def is_locked(self) -> bool:
        return self.currentWidget() is self.cover

    def lock(self) -> None:
        if self.is_locked:
            return
        self._bar_keyring()
        self.idle.timer.stop()
        self._focus = self._window.focusWidget()
        shown = [it for it in QApplication.topLevelWidgets() if it.isVisible() and it is not self._window]
        for other in sorted(shown, key=_depth, reverse=True):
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
            self.worker.submit(partial(passphrases.forget_passphrase, self._db_path), lambda _: None, explain)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A job that ends behind the lock may open a dialog, or move the cursor into one of its fields."""
        if not isinstance(watched, QWidget):
            return False
        if event.type() == QEvent.Type.FocusIn and self._content.isAncestorOf(watched):
            self._focus = watched
            self.cover.passphrase.setFocus()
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
        self.setCurrentWidget(self._content)
        self._window.menuBar().show()
        self.changed.emit()
        if self._focus and isValid(self._focus) and self._focus.isVisible():
            self._focus.setFocus()
        hidden = self._hidden
        self._hidden = []
        for dialog in sorted(filter(isValid, hidden), key=_depth):
            dialog.show()
        self.idle.restart()


def _ancestors(widget: QWidget) -> list[QWidget]:
    parent = widget.parentWidget()
    return [parent, *_ancestors(parent)] if parent else []


def _depth(widget: QWidget) -> int:
    return len(_ancestors(widget))


class OperatorDialog(Sheet):
    """Who is at the desk, and how soon the window locks."""

    def __init__(self, parent: QWidget, desk: Desk, lock: Lock) -> None:
        super().__init__(parent, tr("Operator and lock"))
        self._desk = desk
        self._worker = lock.worker
        self._idle = idle = lock.idle
        self.operator = operator_field(desk.operator)
        self.minutes = QSpinBox(maximum=locking.MOST_IDLE_MINUTES, suffix=tr(" min"), value=idle.minutes)
        self.minutes.setSpecialValueText(tr("Never"))
        self.minutes.setAccessibleName(tr("Lock when idle for"))
        self.lay_out(
            label(tr("Your name is recorded with consents and in the audit log."), "muted"),
            self.operator,
            row(label(tr("Lock when idle for")), self.minutes, None),
            confirm=tr("Use"),
        )
        self.operator.textChanged.connect(lambda text: self.confirm.setEnabled(bool(clean_text(text))))
        self.operator.selectAll()
        self.accepted.connect(self._use)

    def _use(self) -> None:
        if (name := locking.operator_name(self.operator.text())) != self._desk.operator:
            self._desk.operator = name
            self._worker.submit(partial(locking.log_handover, self._desk), lambda _: None, explain)
        self._idle.minutes = self.minutes.value()
        locking.set_idle_minutes(self._idle.minutes)
