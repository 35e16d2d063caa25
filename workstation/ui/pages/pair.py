"""Two records side by side or overlaid, and the question whether they are one person."""

from dataclasses import dataclass, field, replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from workstation.detection.geometry import Array
from workstation.detection.names import CREASE_NAMES, HAND_FINGERS
from workstation.storage.records import Subject
from workstation.support.translation import tr
from workstation.ui.actions import Actions, Handlers
from workstation.ui.text import term
from workstation.ui.widgets.parts import ActionButton, Card, Tabs, Thumbnail, column, holding, label, row
from workstation.workflows.desk import Desk
from workstation.workflows.recognition.screening import is_strong
from workstation.workflows.samples.analysis import Analysis
from workstation.workflows.samples.roi_pictures import Rois, cut_rois, overlay
from workstation.workflows.subjects.titles import named

PHOTO_PX = 800
PALM_COLUMNS = 2  # its tile's width, in those of the creases


@dataclass(frozen=True)
class Record:
    title: str = ""
    caption: str = ""
    photo: Array | None = None
    rois: Rois = field(default_factory=Rois)


def _on_side_of(record: Record, other: Record) -> Record:
    """The photo stays as it was taken."""
    if not record.rois.is_other_side(other.rois):
        return record
    caption = " · ".join(filter(None, [record.caption, tr("ROIs mirrored")]))
    return replace(record, caption=caption, rois=record.rois.on_side_of(other.rois))


def likeness_in_words(score: float) -> str:
    if is_strong(score):
        return tr("Strong likeness ({score:.1f}): almost certainly one hand.").format(score=score)
    return tr("Moderate likeness ({score:.1f}): compare the creases.").format(score=score)


def record_of(title: str, caption: str, analysis: Analysis) -> Record:
    """Blocks."""
    detection = analysis.detection
    caption = " · ".join(filter(None, [detection.side and term(detection.side), caption]))
    return Record(title, caption, detection.picture.reduced(PHOTO_PX).pixels, cut_rois(detection))


def stored_record(desk: Desk, subject: Subject, sample_key: int) -> Record:
    """Blocks."""
    day = subject.created_at.partition("T")[0]
    caption = tr("Enrolled {day} · Samples: {count}").format(day=day, count=subject.sample_count)
    return record_of(named(subject.id, subject.name), caption, desk.load_sample(sample_key))


class _RoiGrid(QGridLayout):
    """A column for each finger, a row for each crease, and the palm beside them."""

    def __init__(self) -> None:
        super().__init__()
        self.setSpacing(4)
        self.tiles = {(finger, crease): Thumbnail() for finger in HAND_FINGERS for crease in CREASE_NAMES}
        for place, finger in enumerate(HAND_FINGERS):
            self.addWidget(label(term(finger), "caption", centred=True), 0, place)
            self.setColumnStretch(place, 1)
            for line, crease in enumerate(CREASE_NAMES, 1):
                self.addWidget(self.tiles[finger, crease], line, place)
                self.setRowStretch(line, 1)
        self.palm = Thumbnail()
        last = len(HAND_FINGERS)
        self.addWidget(label(term("palm"), "caption", centred=True), 0, last)
        self.addWidget(self.palm, 1, last, len(CREASE_NAMES), 1)
        self.setColumnStretch(last, PALM_COLUMNS)


class RecordView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.title = label(role="headline", wrap=True)
        self.caption = label(role="caption", wrap=True)
        self.photo = Thumbnail()
        self.rois = _RoiGrid()
        layout = column(self.title, self.caption, gap_px=4)
        layout.addWidget(self.photo, 7)
        layout.addLayout(self.rois, 3)
        self.setLayout(layout)

    def show_record(self, record: Record) -> None:
        self.title.setText(record.title)
        self.caption.setText(record.caption)
        self.photo.set_pixels(record.photo)
        for place, tile in self.rois.tiles.items():
            tile.set_pixels(record.rois.of(*place))
        self.rois.palm.set_pixels(record.rois.palm)


class PairView(Card):
    """A page adds `handlers` to its own while this is on show, and listens to `answered`."""

    answered = Signal(bool)  # whether they are the same person

    def __init__(self, actions: Actions) -> None:
        self.first = RecordView()
        self.second = RecordView()
        self.overlaid = _RoiGrid()
        self._legend = label(role="caption", wrap=True, centred=True)
        self._records = (Record(), Record())
        halves = row(gap_px=20)
        overlay_view = column()
        overlay_view.addStretch(1)
        overlay_view.addLayout(self.overlaid, 3)
        overlay_view.addStretch(1)
        overlay_view.addWidget(self._legend)
        halves.addWidget(self.first, 1)
        halves.addWidget(self.second, 1)
        self._views = Tabs({tr("Side by side"): holding(halves), tr("Overlay"): holding(overlay_view)})
        self.question = label(role="strong", wrap=True)
        self.question.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._answers = [ActionButton(actions[name]) for name in ("same", "different")]
        header = row(*self._views.buttons, self.question, *self._answers, gap_px=6, grow=self.question)
        super().__init__(column(header, self._views, gap_px=8, grow=self._views))
        self._views.currentChanged.connect(self._draw_overlay)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.clear()

    def handlers(self) -> Handlers:
        handlers: Handlers = {"overlay": self._views.turn}
        if self._asks:
            handlers["same"] = partial(self.answered.emit, True)
            handlers["different"] = partial(self.answered.emit, False)
        return handlers

    def show_pair(self, first: Record, second: Record, *, asks: bool = True) -> None:
        second = _on_side_of(second, first)
        self._records = first, second
        self._asks = asks
        self.first.show_record(first)
        self.second.show_record(second)
        self.question.setText(tr("Same person (S) or different (D)?") if asks else "")
        for answer in self._answers:
            answer.setVisible(asks)
        self._draw_overlay()

    def clear(self) -> None:
        self._views.setCurrentIndex(0)
        self.show_pair(Record(), Record(), asks=False)

    def _draw_overlay(self) -> None:
        first, second = self._records
        legend = tr("Blue lines: {first}. Orange lines: {second}. Lines that both have are dark.")
        self._legend.setText(legend.format(first=first.title, second=second.title) if first.title else "")
        for place, tile in self.overlaid.tiles.items():
            tile.set_pixels(self._overlay(first.rois.of(*place), second.rois.of(*place)))
        self.overlaid.palm.set_pixels(self._overlay(first.rois.palm, second.rois.palm, is_palm=True))

    def _overlay(self, own: Array | None, other: Array | None, *, is_palm: bool = False) -> Array | None:
        if self._views.currentIndex() == 0 or own is None or other is None:
            return None
        return overlay(own, other, is_palm=is_palm)
