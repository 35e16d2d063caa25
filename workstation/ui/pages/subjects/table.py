"""The table of subjects: its cells, and a header that asks for another order."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import QObject, QPoint, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QHeaderView, QMenu, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from workstation.support.translation import tr
from workstation.ui.pages.subjects.columns import Column
from workstation.ui.theme import colours
from workstation.ui.widgets.long_table import Index, LongTable, TitledModel
from workstation.workflows.subjects.directory import BY_ID, Entry, Order

ROW_PX = 26
MARGIN_PX = 6
TITLE_ROOM_PX = 34  # its margins, and the arrow
COLUMN_PX = 80, 260  # the least and the most that is given unasked
EntryAt = Callable[[int], Entry | None]


class _Cells(TitledModel):
    def __init__(self, parent: QObject, entry_at: EntryAt) -> None:
        super().__init__(parent, [])
        self._entry_at = entry_at
        self._count = 0
        self.columns: list[Column] = []

    def reshape(self, count: int, columns: list[Column]) -> None:
        self.beginResetModel()
        self._count = count
        self.columns = columns
        self._titles = [it.title for it in columns]
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return self._count

    def text_at(self, row: int, column: int) -> str:
        entry = self._entry_at(row)
        return self.columns[column].text(entry) if entry else ""


class _Painter(QStyledItemDelegate):
    """Qt's own would ask the model seven questions a cell."""

    def __init__(self, cells: _Cells) -> None:
        super().__init__(cells)
        self._cells = cells

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        now = colours()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(now.accent_soft))
        if text := self._cells.text_at(index.row(), index.column()):
            place = option.rect.adjusted(MARGIN_PX, 0, -MARGIN_PX, 0)
            is_alert = self._cells.columns[index.column()].order.by == "alert"
            painter.setPen(QColor(now.bad if is_alert else now.text))
            shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, place.width())
            painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, shown)


class SubjectTable(LongTable):
    order_wanted = Signal(Order)
    removal_wanted = Signal(str)  # a field's title

    def __init__(self, entry_at: EntryAt) -> None:
        super().__init__(ROW_PX)
        self.cells = _Cells(self, entry_at)
        self._order: Order | None = BY_ID
        self._widths_px: dict[Order, int] = {}  # that the rows so far have needed
        self.setModel(self.cells)
        self.setItemDelegate(_Painter(self.cells))
        self.setAccessibleName(tr("Subjects"))
        self.setSelectionBehavior(LongTable.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(LongTable.ScrollMode.ScrollPerPixel)
        header = self.horizontalHeader()
        header.show()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        header.setStretchLastSection(True)
        header.setHighlightSections(False)
        header.setSortIndicatorShown(True)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.sectionClicked.connect(self.ask_order)

    def offer_removal(self) -> None:
        """Of a field, in its title's menu."""
        self.horizontalHeader().setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.horizontalHeader().customContextMenuRequested.connect(self._open_menu)

    def ask_order(self, place: int) -> None:
        """A second time reverses it."""
        first = self.cells.columns[place].order
        is_again = first == self._order
        self.order_wanted.emit(replace(first, is_descending=not first.is_descending) if is_again else first)

    def place_of(self, order: Order | None) -> int:
        """Of its column, or -1."""
        sorted_by = [(it.order.by, it.order.field_title) for it in self.cells.columns]
        wanted = (order.by, order.field_title) if order else None
        return sorted_by.index(wanted) if wanted in sorted_by else -1

    def mark_order(self, order: Order | None) -> None:
        self._order = order
        is_descending = order is not None and order.is_descending
        arrow = Qt.SortOrder.DescendingOrder if is_descending else Qt.SortOrder.AscendingOrder
        self.horizontalHeader().setSortIndicator(self.place_of(order), arrow)

    def reshape(self, count: int, columns: list[Column]) -> bool:
        """Whether it had another shape. Then no row is current."""
        has_other_columns = [it.order for it in columns] != [it.order for it in self.cells.columns]
        if has_other_columns:
            self._widths_px.clear()
        elif count == self.cells.rowCount():
            return False
        self.cells.reshape(count, columns)
        return True

    def widen_for(self, entries: Sequence[Entry]) -> None:
        """Only for longer texts than any before, so that a width set by hand stays."""
        least_px, most_px = COLUMN_PX
        width_of = self.fontMetrics().horizontalAdvance
        for place, column in enumerate(self.cells.columns):
            longest = max(map(column.text, entries), key=len, default="")
            needed_px = max(width_of(column.title), width_of(longest), least_px - TITLE_ROOM_PX)
            needed_px = min(needed_px + TITLE_ROOM_PX, most_px)
            if needed_px > self._widths_px.get(column.order, 0):
                self._widths_px[column.order] = needed_px
                self.setColumnWidth(place, needed_px)

    def _open_menu(self, point: QPoint) -> None:
        place = self.horizontalHeader().logicalIndexAt(point)
        if place >= 0 and (title := self.cells.columns[place].order.field_title):
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction(tr("Remove this field from all records…"), lambda: self.removal_wanted.emit(title))
            menu.popup(self.horizontalHeader().mapToGlobal(point))
