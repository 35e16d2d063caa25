"""The list of samples, worst first, each with its reason."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from workstation.ui.background.workers import OnError
from workstation.ui.pages.sample_status import paint_sample
from workstation.ui.theme import colours
from workstation.ui.widgets.long_table import TWO_LINES_PX, Index, KeysModel, LazyCache, LongTable
from workstation.workflows.desk import Desk
from workstation.workflows.samples import review


class QueueView(LongTable):
    picked = Signal(int)  # a sample's key

    def __init__(self, desk: Desk, on_error: OnError) -> None:
        super().__init__(TWO_LINES_PX)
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
