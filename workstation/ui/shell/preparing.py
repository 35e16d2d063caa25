"""Builds the other pages once the window is up, so that the first visit to one need not."""

from collections.abc import Iterator

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication

from workstation.matching.methods import METHOD_NAMES, method_named, offered_methods
from workstation.ui.background.workers import Worker
from workstation.ui.pages.page import SamplePage
from workstation.ui.shell.pages import PAGES, Pages
from workstation.ui.sources.source import Source

FIRST_PAUSE_MS = 700  # in which the page in view makes its own panels
PAUSE_MS = 20


class Preparing(QObject):
    """In steps short enough to go unnoticed. Whatever is wanted sooner is built then."""

    def __init__(self, parent: QObject, pages: Pages, source: Source) -> None:
        super().__init__(parent)
        self._pages = pages
        self._source = source
        self._steps = _steps(pages)
        self._importing = Worker(self)
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self._step)
        self.is_over = False

    def start(self) -> None:
        QTimer.singleShot(FIRST_PAUSE_MS, self, self._import)

    def stop(self) -> None:
        self.is_over = True
        self._pause.stop()

    def _import(self) -> None:
        def go_on(_: object) -> None:  # after a fault too: the page that needs the methods will tell of it
            self._pause.start(PAUSE_MS)

        self._importing.submit(_import_methods, go_on, go_on)

    def _step(self) -> None:
        is_dragging = QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton
        is_scanning = self._source.worker.busy  # a new page would call that off
        shown = self._pages[self._pages.place]
        is_shown_unready = isinstance(shown, SamplePage) and shown.stage.is_making_panels
        if not (is_dragging or is_scanning or is_shown_unready):
            self.is_over = not next(self._steps, False)
        if not self.is_over:
            self._pause.start(PAUSE_MS)


def _import_methods() -> None:
    for name in offered_methods():
        if name in METHOD_NAMES:  # another package's is loaded only when it is chosen
            method_named(name)


def _steps(pages: Pages) -> Iterator[bool]:
    for place in range(len(PAGES)):
        page = pages[place]
        yield True
        page.ensurePolished()
        yield True
    for page in pages.built():
        while isinstance(page, SamplePage) and page.stage.make_panel():
            yield True
