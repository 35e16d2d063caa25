"""The samples of a visit so far, a row for each hand, and the files that were passed over."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from workstation.detection.geometry import Array
from workstation.support.translation import tr
from workstation.ui.actions import Actions
from workstation.ui.pages.enroll.messages import first_few, hand_title
from workstation.ui.theme import colours
from workstation.ui.widgets.parts import ActionButton, Card, Thumbnail, ToolButton, column, label, row
from workstation.workflows.samples.editing import OpenSample
from workstation.workflows.visits.hands import CountedSample, VisitHand, VisitHands
from workstation.workflows.visits.routine import MOST_SAMPLES_PER_HAND, Routine
from workstation.workflows.visits.visit import Visit

LISTED_FILES = 3
THUMBNAIL_PX = 240
SLOTS_HEIGHT_PX = 104  # which two hands share
LEAST_SLOT_HEIGHT_PX = 28
MARK_PX = 2


class Slot(Thumbnail):
    clicked = Signal()

    def __init__(self, number: int) -> None:
        super().__init__(str(number))
        self.sample: CountedSample | None = None
        self.is_chosen = False
        self.setMinimumHeight(LEAST_SLOT_HEIGHT_PX)
        self.setMaximumHeight(SLOTS_HEIGHT_PX)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.sample and (self.is_chosen or self.sample.is_being_retaken):
            style = Qt.PenStyle.DashLine if self.sample.is_being_retaken else Qt.PenStyle.SolidLine
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(QColor(colours().accent), MARK_PX, style))
                painter.drawRoundedRect(self.rect().adjusted(1, 1, -1, -1), 6, 6)


class HandRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.title = label(role="heading")
        self.count = label(role="strong")
        self.slots = [Slot(number + 1) for number in range(MOST_SAMPLES_PER_HAND)]
        slots = row(*self.slots, gap_px=6)
        self.setLayout(column(row(self.title, None, self.count), slots, gap_px=4, grow=slots))
        self.setMaximumHeight(SLOTS_HEIGHT_PX + self.count.sizeHint().height())

    def show_hand(self, hands: VisitHands, hand: VisitHand, thumbnails: dict[int, Array]) -> None:
        total = hands.total(hand)
        self.count.setText(tr("{done} of {total}").format(done=hand.count, total=total))
        latest = hand.samples[-len(self.slots) :]
        for place, slot in enumerate(self.slots):
            slot.sample = latest[place] if place < len(latest) else None
            slot.set_pixels(thumbnails[slot.sample.key] if slot.sample else None)
            slot.setVisible(place < total)


class SamplesCard(Card):
    chose = Signal()  # `chosen` is another

    def __init__(self, actions: Actions) -> None:
        self._thumbnails: dict[int, Array] = {}  # by sample key
        self._samples: list[CountedSample] = []
        self.chosen: CountedSample | None = None  # to retake or delete: the latest, or one that was picked
        self.rows = (HandRow(), HandRow())
        self.passed_over = label(role="error", wrap=True)
        advice = tr("Each is stored at once. Click one to see it again.")
        self.advice = label(advice, "caption", wrap=True)
        self.retake, self.delete = (ToolButton.of(actions[name]) for name in ("retake", "delete_sample"))
        self.settings = ToolButton.of(actions["routine"])
        next_person = ActionButton(actions["next"])
        buttons = row(next_person, self.retake, self.delete, self.settings, gap_px=4, grow=next_person)
        body = column(self.passed_over, self.advice, None, buttons, gap_px=6)
        for place, hand_row in enumerate(self.rows):
            body.insertWidget(place, hand_row, SLOTS_HEIGHT_PX)  # they grow before the spare room does
        super().__init__(body)
        for slot in self._slots:
            slot.clicked.connect(partial(self._pick, slot))

    @property
    def _slots(self) -> list[Slot]:
        return [slot for hand_row in self.rows for slot in hand_row.slots]

    def add_thumbnail(self, sample_key: int, sample: OpenSample) -> None:
        self._thumbnails[sample_key] = sample.analysis.detection.picture.reduced(THUMBNAIL_PX).pixels
        self.chosen = None

    def show_visit(self, visit: Visit | None, routine: Routine) -> None:
        """Forgets the thumbnails of any other."""
        hands = visit.hands if visit else VisitHands(routine)
        self._samples = hands.samples
        self._thumbnails = {it.key: self._thumbnails[it.key] for it in self._samples}
        first, second = self.rows
        has_two = hands.guides_both or bool(hands.both[1].samples)
        second.setVisible(has_two)
        for hand_row, hand in zip(self.rows, hands.both, strict=True):
            hand_row.show_hand(hands, hand, self._thumbnails)
            hand_row.title.setText(hand_title(hands.side_of(hand), is_first=hand_row is first))
        if not has_two:
            first.title.setText(tr("Samples"))
        self._mark(self.chosen if self.chosen in self._samples else next(reversed(self._samples), None))
        self._list_passed_over(visit.passed_over if visit else [])

    def choose_earlier(self) -> None:
        """After the first comes the last again."""
        if self.chosen:
            self._mark(self._samples[self._samples.index(self.chosen) - 1])
            self.chose.emit()

    def _pick(self, slot: Slot) -> None:
        if slot.sample:
            self._mark(slot.sample)
            self.chose.emit()

    def _mark(self, sample: CountedSample | None) -> None:
        self.chosen = sample
        for slot in self._slots:
            slot.is_chosen = slot.sample is sample
            slot.update()
        for tool in (self.retake, self.delete):
            tool.setVisible(sample is not None)

    def _list_passed_over(self, file_names: list[str]) -> None:
        text = tr("Not enrolled ({count}): {files}")
        text = text.format(count=len(file_names), files=first_few(file_names, LISTED_FILES))
        self.passed_over.setText(text if file_names else "")
        self.passed_over.setVisible(bool(file_names))
