"""Runs Qt's loop so that a signal closes the windows, which ends their jobs and removes their drafts."""

import signal
import socket

from PySide6.QtCore import QSocketNotifier, QTimer
from PySide6.QtWidgets import QApplication

from workstation.support.stopping import stopping_on_signals


def run_until_closed(app: QApplication) -> None:
    def close_all() -> None:
        for window in app.topLevelWidgets():
            window.close()
        app.exit()

    # Python handles a signal only while it runs, so the signal has to wake it from Qt's loop.
    reader, writer = socket.socketpair()
    with reader, writer, stopping_on_signals(lambda _: QTimer.singleShot(0, close_all)):
        writer.setblocking(False)
        notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(lambda: reader.recv(1))
        former = signal.set_wakeup_fd(writer.fileno())
        try:
            app.exec()
        finally:
            signal.set_wakeup_fd(former)
            notifier.setEnabled(False)
