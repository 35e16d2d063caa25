"""Follows a drag at two speeds: a sketch for every step, and the whole detection a few times a second."""

from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from workstation.detection.records import Detection
from workstation.ui.background.workers import OnError, Worker
from workstation.workflows.samples.editing import Change, OpenSample

REST_MS = 300  # between whole detections, which would otherwise take the time that drawing needs


class DragPreviews(QObject):
    """Once the pointer rests, the last sketch is the whole detection."""

    sketched = Signal(Detection)  # only to be drawn
    detected = Signal(Detection)  # it may be matched

    def __init__(self, parent: QObject, on_error: OnError) -> None:
        super().__init__(parent)
        self._on_error = on_error
        self._sketches = Worker(self)
        self._detections = Worker(self)
        self._resting = QTimer(self, singleShot=True, interval=REST_MS)
        self._resting.timeout.connect(self._detect_due)
        self._step: tuple[OpenSample, Change] | None = None  # the drag's latest
        self._whole: Detection | None = None  # the drag's latest, on which the sketches build
        self._is_sketch_due = False
        self._is_detection_due = False

    def follow(self, sample: OpenSample, change: Change) -> None:
        self._step = sample, change
        self._is_sketch_due = self._is_detection_due = True
        self._sketch_due()
        self._detect_due()

    def drop(self) -> None:
        self._step = self._whole = None
        self._resting.stop()
        self._sketches.drop()
        self._detections.drop()

    def _sketch_due(self) -> None:
        """One is worked out while the last is drawn. More would only take time from drawing."""
        if self._step and self._is_sketch_due and not self._sketches.busy:
            sample, change = self._step
            self._is_sketch_due = False
            job = partial(sample.sketch, change, self._whole)
            self._sketches.submit(job, self._take_sketch, self._on_error)

    def _take_sketch(self, sketch: Detection) -> None:
        self._sketch_due()
        self.sketched.emit(sketch)

    def _detect_due(self) -> None:
        if self._step and self._is_detection_due and not (self._detections.busy or self._resting.isActive()):
            sample, change = self._step
            self._is_detection_due = False
            self._detections.submit(partial(sample.preview, change), self._take_detection, self._on_error)

    def _take_detection(self, detection: Detection) -> None:
        self._whole = detection
        self._resting.start()
        self._is_sketch_due = True
        self._sketch_due()
        self.detected.emit(detection)
