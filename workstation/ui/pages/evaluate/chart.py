"""A chart in the window: the report's drawing, in the theme's colours and at the widget's size."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

from workstation.evaluation.reporting.charts import Chart
from workstation.evaluation.reporting.svg import (
    LEFT_PX,
    ON_DARK,
    ON_LIGHT,
    RIGHT_PX,
    as_svg,
    legend_height_px,
)
from workstation.ui.theme import DARK, colours

USUAL_WIDTH_PX = 530
LEAST_WIDTH_PX = 320
LEAST_HEIGHT_PX = 290  # without the legend


class ChartView(QWidget):
    tail_clicked = Signal(bool)  # whether it was the same-hand tail

    def __init__(self, chart: Chart) -> None:
        super().__init__()
        self.chart = chart
        self._renderer = QSvgRenderer(self)
        self._drawn_for: object = None
        self.setMinimumSize(LEAST_WIDTH_PX, LEAST_HEIGHT_PX + legend_height_px(chart, USUAL_WIDTH_PX))
        self.setAccessibleName(chart.title)
        if chart.tails:
            self.setCursor(Qt.CursorShape.PointingHandCursor)

    def paintEvent(self, event: QPaintEvent) -> None:
        wanted = ON_DARK if colours() is DARK else ON_LIGHT, self.width(), self.height()
        if wanted != self._drawn_for:
            self._renderer.load(as_svg(self.chart, *wanted).encode())
            self._drawn_for = wanted
        with QPainter(self) as painter:
            self._renderer.render(painter)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.chart.tails and event.button() == Qt.MouseButton.LeftButton:
            place = (event.position().x() - LEFT_PX) / (self.width() - LEFT_PX - RIGHT_PX)
            self.tail_clicked.emit(self.chart.tails.is_same_hand(place))
