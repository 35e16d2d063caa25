"""Runs `crease demo`, prints its first verdict and closes the window."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QLabel

from workstation.cli.main import main

run_event_loop = QApplication.exec


def close_on_verdict():
    for widget in QApplication.allWidgets():
        if isinstance(widget, QLabel) and widget.isVisible() and widget.text().startswith("Match: "):
            print(widget.text())
            widget.window().close()
            return


def run_watched(app):
    timer = QTimer(app, interval=100, timeout=close_on_verdict)
    timer.start()
    return run_event_loop()


QApplication.exec = run_watched
main(["demo"])
