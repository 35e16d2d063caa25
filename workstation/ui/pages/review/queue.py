"""The list of samples, worst first, each with its reason."""

from functools import partial

import qtawesome
from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from workstation.storage.records import Sample
from workstation.ui.pages.review.keys_model import Index, KeysModel
from workstation.ui.pages.review.lazy import LazyCache, LongTable
from workstation.ui.pages.review.wording import standing_of, title_of
from workstation.ui.theme import colours
from workstation.ui.workers import OnError
from workstation.workflows import review
from workstation.workflows.desk import Desk

ROW_PX = 44


def paint_sample(painter: QPainter, place: QRect, sample: Sample) -> None:
    """An icon, and beside it the sample's name over its state."""
    standing, now = standing_of(sample), colours()
    icon = qtawesome.icon(standing.icon, color=getattr(now, standing.tone))
    icon.paint(painter, QRect(place.left() + 6, place.top() + (ROW_PX - 18) // 2, 18, 18))
    lines = (title_of(sample), now.text), (f"{standing.word}: {standing.reason}", now.muted)
    for number, (text, ink) in enumerate(lines):
        line = QRect(place.left() + 32, place.top() + 4 + 18 * number, place.width() - 36, 18)
        painter.setPen(QColor(ink))
        shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, line.width())
        painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, shown)


class QueueView(LongTable):
    picked = Signal(int)  # a sample's key

    def __init__(self, desk: Desk, on_error: OnError) -> None:
        super().__init__(ROW_PX)
        self.listed = KeysModel(self)
        self.samples = LazyCache(self, partial(review.describe, desk), on_error, batch_size=64)
        self.setModel(self.listed)
        self.setItemDelegate(_Rows(self))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # A and D step; the arrows belong to the handles
        self.pressed.connect(lambda index: self.picked.emit(self.listed.key_at(index)))

    def mouseMoveEvent(self, event: object) -> None:
        """A drag would move the mark away from the sample on show."""

    def mark(self, place: int | None, *, scroll: bool) -> None:
        self.setAutoScroll(scroll)
        self.setCurrentIndex(self.listed.index(-1 if place is None else place, 0))


class _Rows(QStyledItemDelegate):
    def __init__(self, view: QueueView) -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(colours().accent_soft))
        if sample := self._view.samples.get(self._view.listed.keys[index.row()]):
            paint_sample(painter, option.rect, sample)
