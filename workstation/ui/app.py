"""Starts the window, on a database or on the demo."""

import gc
import sys
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLocale
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QApplication, QProgressBar, QWidget

from workstation.support.settings import default_database_path
from workstation.support.translation import tr
from workstation.ui import theme
from workstation.ui.background.workers import Worker
from workstation.ui.database.restore import RestoreWindow
from workstation.ui.keyboard.shortcuts import ShortcutsByPlace
from workstation.ui.shell.unlock import UnlockDialog
from workstation.ui.sources.scanner import ScannerSource
from workstation.ui.sources.source import Source
from workstation.ui.startup.garbage import importing_for_good
from workstation.ui.startup.language import load_language
from workstation.ui.startup.plot_library import import_pyqtgraph
from workstation.ui.startup.qt_start import start_qt
from workstation.ui.startup.signals import run_until_closed
from workstation.ui.widgets.faults import LastResort, explain
from workstation.ui.widgets.parts import EmptyState, column
from workstation.workflows.desk import Desk
from workstation.workflows.samples.analysis import default_parameters
from workstation.workflows.samples.finder_choice import remembered_finder

if TYPE_CHECKING:
    from workstation.ui.shell.window import MainWindow
    from workstation.workflows.demo import Demo

SWITCH_INTERVAL_S = 0.0003  # the UI thread waits this long for a busy worker, after most calls into Qt


class Start:
    """The unlock dialog, then the window. Without `builds_ahead`, a page is built only for a visit."""

    def __init__(self, db_path: Path, *, builds_ahead: bool = True) -> None:
        self._builds_ahead = builds_ahead
        self._name = db_path.name
        self.window: MainWindow | None = None
        self.restoring: RestoreWindow | None = None
        self.dialog = UnlockDialog(db_path)
        self.dialog.opened.connect(self._show_window)
        self.dialog.show()

    def _show_window(self, desk: Desk, keyring_refused: bool) -> None:
        desk.parameters = default_parameters(remembered_finder())
        window = self._open_window(desk)
        if keyring_refused:
            detail = tr("The system keyring refused it, so Crease will ask again at the next start.")
            window.page.notify(tr("Passphrase not remembered"), detail)

    def _open_window(self, desk: Desk) -> "MainWindow":
        self.window = window = _build_window(desk, ScannerSource(), f"{self._name} - Crease")
        window.closed.connect(desk.close)
        window.database.restore_wanted.connect(partial(self._restore, window, desk))
        window.show()
        if self._builds_ahead:
            window.preparing.start()
        return window

    def _restore(self, window: "MainWindow", desk: Desk, backup: Path, passphrase: str) -> None:
        """Keys mean other people in the restored file, so nothing of the old window may live on."""
        self.restoring = RestoreWindow()  # first, so that the program is never without a window
        self.restoring.reopened.connect(lambda desk, words: self._open_window(desk).database.report(words))
        window.close()
        window.deleteLater()
        self.restoring.start(desk, backup, passphrase)


class DemoStart(QWidget):
    """A short wait while hands are drawn and enrolled, then the window with the first walk-up."""

    def __init__(self) -> None:
        from workstation.workflows.demo import Demo

        super().__init__()
        self.main: MainWindow | None = None
        self.setWindowTitle(tr("Crease demo"))
        self._state = EmptyState("draw", tr("Crease demo"), tr("Drawing and enrolling a few hands…"))
        self._progress = QProgressBar(maximum=0, textVisible=False)
        self.setLayout(layout := column(self._state, self._progress))
        layout.setContentsMargins(48, 32, 48, 32)
        self._worker = Worker(self)
        self._worker.submit(Demo, self._show_window, self._complain)
        self.show()

    def _show_window(self, demo: "Demo") -> None:
        from workstation.ui.sources.demo import DemoSource

        self.main = _build_window(demo.desk, DemoSource(demo), self.windowTitle(), is_demo=True)
        self.main.closed.connect(demo.close)
        self.main.show()
        self.main.commands["page_2"].trigger()
        self.main.commands["scan"].trigger()
        self.main.preparing.start()
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._worker.close()

    def _complain(self, error: BaseException) -> None:
        self._progress.hide()
        self._state.next_step.setText(explain(error))


def run_window(db_path: Path | None) -> int:
    app = _application()
    start = Start(db_path or default_database_path())
    _import_pages()
    run_until_closed(app)
    return 2 if start.window is None and start.dialog.problem.text() else 0


def run_demo() -> int:
    app = _application()
    start = DemoStart()
    _import_pages()
    run_until_closed(app)
    return 0 if start.main else 1


def _import_pages() -> None:
    """Meanwhile a worker derives the key, or draws the demo's hands."""
    with importing_for_good():
        import_pyqtgraph()
        import_module("workstation.ui.shell.window")


def _build_window(desk: Desk, source: Source, title: str, *, is_demo: bool = False) -> "MainWindow":
    from workstation.ui.shell.window import MainWindow

    app = QApplication.instance()
    assert isinstance(app, QApplication)
    gc.collect()  # or a worker might free a former window while Qt restyles all widgets, and crash it
    style_sheet = app.styleSheet()
    app.setStyleSheet("")  # or Qt styles each widget again whenever it gains an ancestor
    try:
        return MainWindow(desk, source, title, is_demo=is_demo)
    finally:
        app.setStyleSheet(style_sheet)


def _application() -> QApplication:
    sys.setswitchinterval(SWITCH_INTERVAL_S)
    app = start_qt(sys.stderr)
    load_language(app, QLocale.system().uiLanguages())
    LastResort(app)
    ShortcutsByPlace(app)
    app.setApplicationName("Crease")
    app.setDesktopFileName("crease")
    theme.follow_system(app)
    return app
