"""Lets the study view take a page's place, for as long as that page holds the studied picture."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from workstation.ui.actions import Handlers
from workstation.ui.pages.identify.page import IdentifyPage
from workstation.ui.pages.page import Page, SamplePage
from workstation.ui.pages.review.page import ReviewPage
from workstation.ui.study.view import StudyView
from workstation.workflows.desk import Desk

PASSED_ON = ("next", "previous_sample", "next_sample")  # the page's actions that work from the study


class StudyCover(QStackedWidget):
    changed = Signal()  # `handlers` has a new answer

    def __init__(self, pages: QWidget, desk: Desk) -> None:
        super().__init__()
        self._pages = pages
        self._desk = desk
        self._covered: SamplePage | None = None
        self.view: StudyView | None = None  # made when it is first wanted
        self.addWidget(pages)

    @property
    def is_open(self) -> bool:
        return self._covered is not None

    def handlers(self, page: Page) -> Handlers:
        """Those of the page in view, or of the study that covers it."""
        handlers = page.handlers()
        if self.view and self.is_open:
            passed = {name: handlers[name] for name in PASSED_ON if name in handlers}
            return passed | self.view.handlers()
        if isinstance(page, SamplePage) and _may_be_studied(page):
            handlers["study"] = partial(self._open, page)
        return handlers

    def leave(self) -> None:
        page = self._covered
        if page is None or self.view is None:
            return
        self._covered = None
        page.editor.changed.disconnect(self._follow_page)
        self.view.forget()
        self.setCurrentWidget(self._pages)
        page.enter()
        self.changed.emit()

    def _open(self, page: SamplePage) -> None:
        if page.editor.sample is None:
            return
        if self.view is None:
            self.view = StudyView(self._desk)
            self.view.back_wanted.connect(self.leave)
            self.addWidget(self.view)
        self._covered = page
        self.view.show_picture(page.editor.sample.analysis)
        page.editor.changed.connect(self._follow_page)
        self.setCurrentWidget(self.view)
        self.view.grid.area.setFocus()
        self.changed.emit()

    def _follow_page(self) -> None:
        """On Review the study steps along. Elsewhere a new picture has a verdict, which must be seen."""
        page = self._covered
        if page is None or self.view is None:
            return
        sample = page.editor.sample
        if sample and sample.analysis is self.view.analysis:
            return
        if sample and isinstance(page, ReviewPage):
            self.view.show_picture(sample.analysis)
        else:
            self.leave()


def _may_be_studied(page: SamplePage) -> bool:
    """Not while the picture is about to change, nor in place of a question that Enroll waits on."""
    is_changing = page.preview.busy or page.editor.worker.busy or page.context.source.worker.busy
    is_on_screen = page.stage.isVisible() or isinstance(page, IdentifyPage)
    return bool(page.editor.sample) and is_on_screen and not (is_changing or page.stage.tools.is_dragging)
