"""A table of figures at its full height. Only the rows in view are painted, however many there are."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from workstation.evaluation.reporting.sections import Table
from workstation.ui.theme import colours
from workstation.ui.widgets.long_table import TWO_LINES_PX, Index, LongTable, TitledModel, paint_two_lines

HEADER_PX = 24
CELL_GAP_PX = 4


class _Figures(TitledModel):
    def __init__(self, parent: QObject, table: Table) -> None:
        super().__init__(parent, list(table.columns))
        self._rows = table.rows

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._rows)

    def text_at(self, row: int, column: int) -> str:
        cell = self._rows[row][column]
        return f"{cell.text} ({cell.detail})" if cell.detail else cell.text


class TableView(LongTable):
    def __init__(self, table: Table) -> None:
        super().__init__(TWO_LINES_PX)
        self.table = table
        self.setModel(_Figures(self, table))
        self.setItemDelegate(_Cells(self))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if table.samples else Qt.FocusPolicy.ClickFocus)
        if table.samples:
            self.setSelectionBehavior(LongTable.SelectionBehavior.SelectRows)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(HEADER_PX + TWO_LINES_PX * len(table.rows))
        header = self.horizontalHeader()
        header.setFixedHeight(HEADER_PX)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.show()


class _Cells(QStyledItemDelegate):
    def __init__(self, view: TableView) -> None:
        super().__init__(view)
        self._rows = view.table.rows

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cell = self._rows[index.row()][index.column()]
        place = option.rect
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(place, QColor(colours().accent_soft))
        painter.setPen(QColor(colours().border))
        painter.drawLine(place.topLeft(), place.topRight())
        paint_two_lines(painter, place.adjusted(CELL_GAP_PX, 0, 0, 0), cell.text, cell.detail)
