"""Notices when nobody has touched the program for a while."""

import time

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication

CHECK_MS = 1000
_INPUT = {
    QEvent.Type.KeyPress,
    QEvent.Type.KeyRelease,  # all that a window sees of a shortcut
    QEvent.Type.MouseButtonPress,
    QEvent.Type.MouseMove,
    QEvent.Type.Wheel,
    QEvent.Type.TouchBegin,
    QEvent.Type.Drop,
}


class IdleWatch(QObject):
    """It listens to the windows: a filter on the application would slow every event down.

    It goes by the wall clock, which unlike a timer runs on while the computer sleeps.
    """

    expired = Signal()

    def __init__(self, parent: QObject, minutes: int) -> None:
        super().__init__(parent)
        self.minutes = minutes
        self.touched_at_s = time.time()
        self.timer = QTimer(self, interval=CHECK_MS)
        self.timer.timeout.connect(self._check)
        self.timer.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() not in _INPUT:
            return False
        was_due = self._is_due
        self.touched_at_s = time.time()
        if was_due:  # the key that wakes the computer comes before the timer does
            self.expired.emit()
        return was_due

    @property
    def _is_due(self) -> bool:
        return self.timer.isActive() and 0 < 60 * self.minutes <= abs(time.time() - self.touched_at_s)

    def _check(self) -> None:
        for window in QGuiApplication.topLevelWindows():
            window.installEventFilter(self)  # a second time changes nothing
        if self._is_due:
            self.expired.emit()

    def restart(self) -> None:
        self.touched_at_s = time.time()
        self.timer.start()
