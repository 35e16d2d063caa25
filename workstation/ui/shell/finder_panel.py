"""The choice of the finder, and the offer to get the hand model where it is missing."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QProgressBar

from workstation.detection.finders.model_files import NO_RUNTIME, default_folder, has_runtime
from workstation.detection.names import FINDER_NAMES, FinderName
from workstation.support.translation import tr
from workstation.ui.actions import Handlers
from workstation.ui.background.job import CancelledError, Job
from workstation.ui.background.workers import Worker
from workstation.ui.text import finder_title, plain_tooltip
from workstation.ui.widgets.faults import explain
from workstation.ui.widgets.parts import Card, Choice, button, column, label
from workstation.workflows.desk import Desk
from workstation.workflows.samples.finder_choice import choose_finder, has_model


class FinderChoice(Choice):
    def __init__(self, purpose: str) -> None:
        super().__init__(purpose)
        self.addItems([finder_title(finder) for finder in FINDER_NAMES])

    @property
    def finder(self) -> FinderName:
        return FINDER_NAMES[self.currentIndex()]

    def show_finder(self, finder: FinderName) -> None:
        self.setCurrentIndex(FINDER_NAMES.index(finder))


class FinderPanel(Card):
    changed = Signal()  # `handlers` has a new answer

    def __init__(self, desk: Desk) -> None:
        body = column(gap_px=6)
        super().__init__(body)
        self._desk = desk
        self._worker = Worker(self)
        self._download = Job(self)
        self.choice = FinderChoice(tr("How the fingers of new samples are found"))
        self.note = label(role="caption", wrap=True)
        self.get = button(tr("Get the model"))
        self._progress = QProgressBar(textVisible=False)
        self.get.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for part in (label(tr("Finger finder"), "heading"), self.choice, self.note, self._progress, self.get):
            body.addWidget(part)
        for worker in (self._worker, self._download.worker):
            worker.busy_changed.connect(self.changed)
        self.choice.activated.connect(self._choose)
        self.get.clicked.connect(self._get_or_cancel)
        self._download.progressed.connect(self._show_progress)
        self._show_model(True)
        self._check()

    def handlers(self) -> Handlers:
        is_offered = not self.get.isHidden() and not self._download.worker.busy
        return {"finder": self.choice.showPopup} | ({"get_model": self._get_or_cancel} if is_offered else {})

    def _check(self) -> None:
        self._worker.submit(has_model, self._show_model, self._complain)

    def _show_model(self, is_present: bool) -> None:
        self.choice.show_finder(self._desk.parameters.finder)
        missing = tr(
            "The hand model finds more hands, and makes a camera hands-free. "
            "It is 8 MB from Google, which gets no data of yours."
        )
        if is_present or has_runtime():
            self._say("" if is_present else missing)
        else:
            self._say(tr(NO_RUNTIME))
        self.get.setVisible(not is_present and has_runtime())

    def _say(self, note: str, details: str = "") -> None:
        self.note.setText(note)
        self.note.setToolTip(plain_tooltip(details) if details else "")
        self.note.setVisible(bool(note))
        self._progress.setVisible(self._download.worker.busy)
        self.get.setText(tr("Cancel") if self._download.worker.busy else tr("Get the model"))

    def _choose(self) -> None:
        choose = partial(choose_finder, self._desk, self.choice.finder)
        self._worker.submit(choose, lambda _: None, self._refuse)

    def _refuse(self, error: BaseException) -> None:
        self._show_model(False)
        if has_runtime():
            needed = tr("That finder needs the hand model. The button downloads it from Google.")
            self._say(needed, explain(error))

    def _get_or_cancel(self) -> None:
        if self._download.worker.busy:
            self._download.cancel()
            return
        self._download.start(self._get, self._got, self._complain)
        self._say(tr("Downloading the hand model…"))

    def _get(self) -> None:
        from workstation.workflows.samples.model_download import get_model  # urllib is slow to import

        get_model(default_folder(), lambda _, done, size: self._download.report(done, size or 0))

    def _got(self, _: None) -> None:
        self.get.hide()
        self._say(tr("The hand model is ready."))

    def _show_progress(self, done_bytes: int, size_bytes: int) -> None:
        self._progress.setMaximum(size_bytes)
        self._progress.setValue(done_bytes)

    def _complain(self, error: BaseException) -> None:
        if isinstance(error, CancelledError):
            self._show_model(False)
        else:
            self._say(explain(error), explain(error))
