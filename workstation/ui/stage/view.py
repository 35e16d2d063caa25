"""All stages of one sample, together."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedLayout, QWidget

from workstation.capture.photos import decode
from workstation.detection.picture import Picture
from workstation.detection.records import HAND_FINGERS, Detection, FingerName
from workstation.ui.actions import Actions, Handlers
from workstation.ui.stage.image import ImageView, pyramid
from workstation.ui.stage.strips import StripCard
from workstation.ui.stage.threshold import ThresholdPanel
from workstation.ui.stage.tools import Tools
from workstation.ui.text import term, tr
from workstation.ui.widgets import ActionButton, Card, EmptyState, column, label, row
from workstation.ui.workers import Worker

ZOOM_STEP = 1.4


def _full_levels(original: bytes) -> list[Picture]:
    return pyramid(decode(original, max_scale=1))


class StageView(QWidget):
    def __init__(self, actions: Actions, empty: EmptyState) -> None:
        super().__init__()
        self.detection: Detection | None = None
        self.decoder, self.tools = Worker(self), Tools(self)
        self.image, self.threshold = ImageView(), ThresholdPanel()
        self.strips = [StripCard() for _ in HAND_FINGERS]
        self.caption = label(role="heading")
        self.caption.setMinimumWidth(1)
        self._stack = QStackedLayout()
        self._stack.addWidget(empty)
        self._stack.addWidget(self.image)
        self._tools = [ActionButton(actions[name], "quiet") for name in ("marks", "pixels", "fit")]
        heading = row(self.caption, *self._tools, gap_px=2, grow=self.caption)
        image_card = Card(column(heading, self._stack, gap_px=6, grow=self._stack))
        upper, strips = row(image_card, self.threshold, grow=image_card), row()
        for card in self.strips:
            strips.addWidget(card, 1)
        self.setLayout(column(upper, strips, grow=upper))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._view_handlers: Handlers = {
            "fit": self.image.fit,
            "pixels": self.image.show_real_pixels,
            "zoom_in": partial(self.image.zoom, ZOOM_STEP),
            "zoom_out": partial(self.image.zoom, 1 / ZOOM_STEP),
            "marks": lambda: self.image.marks.setVisible(not self.image.marks.isVisible()),
        }
        self.clear()

    def handlers(self) -> Handlers:
        return dict(self._view_handlers) if self.detection else {}

    def clear(self) -> None:
        self.decoder.drop()
        self.image.show_levels([])
        self.show_detection(None)

    def show_sample(self, original: bytes, detection: Detection) -> None:
        """A new image. It appears as it was detected, and sharpens when its original is decoded."""
        self.decoder.drop()
        self.image.show_levels(pyramid(detection.picture))
        self.show_detection(detection)
        self.image.frame_fingers(detection)
        if detection.picture.scale > 1:
            self.decoder.submit(partial(_full_levels, original), self.image.show_levels, self._stay_reduced)

    def show_detection(self, detection: Detection | None) -> None:
        """Another answer for the same image. The zoom stays."""
        self.detection = detection
        self._stack.setCurrentIndex(int(detection is not None))
        for tool in self._tools:
            tool.setVisible(detection is not None)
        self.caption.setText(_caption(detection) if detection else "")
        self.threshold.show_hand(detection.hand if detection else None)
        if detection:
            self.image.show_marks(detection)
        names: tuple[FingerName, ...] = (
            ("single",) if detection and detection.finger("single") else HAND_FINGERS
        )
        for number, card in enumerate(self.strips):
            card.setVisible(number < len(names))
        for name, card in zip(names, self.strips, strict=False):
            finger = detection.finger(name) if detection else None
            card.show_finger(name, finger, missing=detection is not None and finger is None)

    def _stay_reduced(self, error: BaseException) -> None:
        self.caption.setText(tr("Shown reduced: {reason}").format(reason=error))


def _caption(detection: Detection) -> str:
    finder = tr("{name} finder").format(name=detection.hand.finder)
    return f"{term(detection.side)} · {finder}" if detection.side else finder
