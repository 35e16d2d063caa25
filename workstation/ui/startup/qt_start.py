"""Starts Qt, or ends the program with a plain message where Qt would abort."""

import os
from typing import TextIO

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from workstation.ui.startup.qt_advice import why_no_window


def start_qt(complaints: TextIO) -> QApplication:
    def give_up(kind: QtMsgType, _context: QMessageLogContext, _text: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            print(why_no_window(), file=complaints, flush=True)
            os._exit(2)  # Qt aborts as soon as this returns, and no exception can pass through it

    qInstallMessageHandler(give_up)
    app = QApplication(["crease"])
    qInstallMessageHandler(None)
    return app
