"""Joins a stage view to the editing workflow, off the UI thread."""

from collections.abc import Callable, Hashable
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal

from workstation.detection.names import FinderName
from workstation.detection.records import Detection
from workstation.support.translation import tr
from workstation.ui.actions import Handlers
from workstation.ui.background.drag_previews import DragPreviews
from workstation.ui.background.workers import Worker
from workstation.ui.stage.view import StageView
from workstation.workflows.desk import Desk
from workstation.workflows.samples import review
from workstation.workflows.samples.analysis import Analysis
from workstation.workflows.samples.editing import Change, Editor, OpenSample, OutdatedError


class StageEditor(QObject):
    """A page calls `open_stored`, `open` or `clear`, and listens. Handles, storing and undo follow."""

    opened = Signal(OpenSample)  # `open_stored` has brought its sample into view
    recalled = Signal(OpenSample)  # undo or redo has brought another sample into view; `corrected` follows
    corrected = Signal(OpenSample)  # the sample in view has new corrections
    previewed = Signal(Detection)  # a few times a second in a drag, and when one is cancelled
    lost = Signal()  # the sample in view was erased, and is cleared
    stored = Signal()  # an edit has changed the database
    changed = Signal()  # `handlers` has a new answer
    failed = Signal(str, BaseException)  # with a headline
    _edited = Signal(OpenSample)

    def __init__(self, stage: StageView, desk: Desk) -> None:
        super().__init__(stage)
        self.sample: OpenSample | None = None  # in view
        self.history = Editor(desk, self._edited.emit)
        self.worker = Worker(self)  # for all use of `history`. Never dropped: every edit gets stored.
        self._stage = stage
        self._desk = desk
        self._previews = DragPreviews(self, self._refuse)
        self._is_preview_out = False  # whether listeners last heard of a detection that is not committed
        self._view_request = 0  # counts what was asked into view, so that the latest wins
        self._edited.connect(self._show_edit, Qt.ConnectionType.QueuedConnection)
        self.worker.busy_changed.connect(self.changed)
        self._previews.sketched.connect(stage.show_detection)
        self._previews.detected.connect(self._announce_preview)
        stage.tools.changed.connect(self.changed)
        stage.tools.dragged.connect(self._preview)
        stage.tools.abandoned.connect(self._show_committed)
        stage.tools.committed.connect(self._edit)

    def handlers(self) -> Handlers:
        handlers = self._stage.handlers()
        if not self._stage.tools.is_dragging:
            # An edit that is still on its way can be undone too.
            if self.history.can_undo or self.worker.busy:
                handlers["undo"] = partial(self._step, self.history.undo, tr("Not undone"))
            if self.history.can_redo or self.worker.busy:
                handlers["redo"] = partial(self._step, self.history.redo, tr("Not redone"))
        return handlers

    def open(self, analysis: Analysis) -> OpenSample:
        """Shows a sample that is not stored."""
        self._show(sample := OpenSample(analysis))
        return sample

    def open_stored(self, sample_key: int) -> None:
        """Loads a sample, after the edits under way. Each edit of it is stored at once."""
        request = self._view_request = self._view_request + 1

        def load() -> OpenSample | None:
            return self.history.load(sample_key) if request == self._view_request else None

        def show(sample: OpenSample | None) -> None:
            if sample and request == self._view_request:
                self._show(sample)
                self.opened.emit(sample)

        def complain(error: BaseException) -> None:
            if request == self._view_request:
                self.clear()
                self.failed.emit(tr("The sample cannot be shown"), error)

        self.worker.submit(load, show, complain)

    def detect_again(self, finder: FinderName) -> None:
        if self.sample:
            job = partial(self.history.detect_again, self.sample, finder)
            self.worker.submit(job, lambda _: None, partial(self.failed.emit, tr("Not detected again")))

    def clear(self) -> None:
        self._show(None)

    def forget_unstored(self) -> None:
        """Undo will no longer bring back a sample that was not stored."""
        self._forget(self.history.forget_unstored)

    def forget_stored(self) -> None:
        self._forget(self.history.forget_stored)

    def _forget(self, forget: Callable[[], None]) -> None:
        if self.worker.busy:
            self.worker.submit(forget, lambda _: None, self._refuse)
        else:
            forget()

    def forget_erased(self) -> None:
        def forget() -> int | None:
            self.history.forget_erased()
            key = self.sample.key if self.sample else None
            return None if key is None or review.describe(self._desk, [key]) else key

        def clear(gone: int | None) -> None:
            if gone is not None and self.sample and self.sample.key == gone:
                self.clear()
                self.lost.emit()

        self.worker.submit(forget, clear, self._refuse)

    def _show(self, sample: OpenSample | None) -> None:
        self._view_request += 1
        self._previews.drop()
        self._is_preview_out = False
        self.sample = sample
        if sample:
            self._stage.show_sample(sample.analysis.original, sample.analysis.detection)
        else:
            self._stage.clear()
        self.changed.emit()

    def _preview(self, change: Change) -> None:
        if self.sample:
            self._previews.follow(self.sample, change)

    def _announce_preview(self, detection: Detection) -> None:
        self._is_preview_out = True
        self.previewed.emit(detection)

    def _show_committed(self) -> None:
        self._previews.drop()
        if self.sample and (
            self._is_preview_out or self._stage.detection is not self.sample.analysis.detection
        ):
            self._is_preview_out = False
            self._stage.show_detection(self.sample.analysis.detection)
            self.previewed.emit(self.sample.analysis.detection)

    def _edit(self, change: Change, run: Hashable) -> None:
        self._previews.drop()
        if self.sample:
            job = partial(self.history.edit, self.sample, change, run=run)
            self.worker.submit(job, lambda _: self._settle(), self._refuse)

    def _settle(self) -> None:
        """A drag that changed nothing in the end has left a preview on show."""
        if not self._stage.tools.is_dragging:
            self._show_committed()

    def _show_edit(self, sample: OpenSample) -> None:
        if sample is self.sample:
            if not self._stage.tools.is_dragging:
                self._stage.show_detection(sample.analysis.detection)
            self._is_preview_out = False
            self.corrected.emit(sample)
        if sample.key is not None:
            self.stored.emit()

    def _step(self, step: Callable[[OpenSample | None], OpenSample | None], refusal: str) -> None:
        def show(sample: OpenSample | None) -> None:
            if sample and sample is not self.sample:
                self._show(sample)
                self.recalled.emit(sample)
                self.corrected.emit(sample)

        self.worker.submit(lambda: step(self.sample), show, partial(self.failed.emit, refusal))

    def _refuse(self, error: BaseException) -> None:
        self._show_committed()
        if isinstance(error, OutdatedError) and self.sample and self.sample.key is not None:
            self.open_stored(self.sample.key)
        self.failed.emit(tr("Not corrected"), error)
