"""After an erasure by any program, nothing in the window may hold or show that person."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from workstation.ui.database.audit_log import AuditLog
from workstation.ui.instruments.saving import SaveDialog
from workstation.ui.pages.evaluate.changed_sample import ChangedSample
from workstation.ui.pages.evaluate.worst_pairs import WorstPairs
from workstation.ui.pages.page import Page
from workstation.ui.pages.review.dialogs import RejectDialog
from workstation.ui.pages.subjects.dialogs import SubjectSheet
from workstation.ui.sources.source import Source
from workstation.ui.widgets.dialogs import ListSheet, Sheet


class Forgetting(QObject):
    """Pages wait for a scan under way: clearing one would cancel it, whichever page asked for it."""

    def __init__(self, window: QWidget, pages: Callable[[], list[Page]], source: Source) -> None:
        super().__init__(window)
        self._window = window
        self._pages = pages
        self._scans = source.worker
        self._is_due = False
        source.worker.busy_changed.connect(self._clear_pages)

    def run(self) -> None:
        for dialog in self._window.findChildren(Sheet):
            if isinstance(dialog, AuditLog):
                dialog.forget_erased()
            elif isinstance(dialog, ListSheet | RejectDialog | SubjectSheet | WorstPairs | ChangedSample):
                dialog.reject()
        for saving in self._window.findChildren(SaveDialog):
            saving.reject()
        self._is_due = True
        self._clear_pages()

    def _clear_pages(self) -> None:
        if self._is_due and not self._scans.busy:
            self._is_due = False
            for page in self._pages():
                page.forget_erased()
