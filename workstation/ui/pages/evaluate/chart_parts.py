"""The axes and the legend of a chart in the window. A chart is plotted in places, from 0 to 1 each way."""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics
from PySide6.QtWidgets import QGraphicsSimpleTextItem

from workstation.evaluation.reporting.charts import Scale

_LABEL_GAP_PX = 8
_END_PX = 24
_TICK_DECIMALS = 12
_ROW_PX = 20  # as high as pyqtgraph's sample of a line
_TEXT_PX = 26  # from the start of an entry
_ENTRY_GAP_PX = 16


class ScaleAxis(pg.AxisItem):  # type: ignore[misc]
    """Labels its ticks with the scale's true values, at any zoom."""

    def __init__(self, side: str, scale: Scale, metrics: QFontMetrics) -> None:
        self._measure = scale
        self._metrics = metrics
        super().__init__(side)
        self.setStyle(maxTickLevel=0, hideOverlappingLabels=False)

    def boundingRect(self) -> QRectF:
        """With a grid, pyqtgraph leaves no room for the labels at the ends, and drops them."""
        return super().boundingRect().adjusted(-_END_PX, -_END_PX, _END_PX, _END_PX)

    def tickValues(self, first: float, last: float, length_px: float) -> list[tuple[float, list[float]]]:
        """A tick whose label would touch that of a more important one is left out."""
        scale = self._measure
        half_sizes: dict[float, float] = {}  # by place
        for value in scale.ticks_between(first, last):
            size = self._metrics.size(0, scale.text(value))
            size_px = size.width() + _LABEL_GAP_PX if self.orientation == "bottom" else size.height()
            half = size_px / 2 * (last - first) / max(length_px, 1)
            place = scale.place(value)
            if all(abs(place - other) >= half + its_half for other, its_half in half_sizes.items()):
                half_sizes[place] = half
        return [(1, sorted(half_sizes))]

    def tickStrings(self, places: Sequence[float], factor: float, spacing: float) -> list[str]:
        scale = self._measure
        # A place leads back to a hair beside its value, which would show if that is 0.
        return [scale.text(round(scale.value_at(it), _TICK_DECIMALS)) for it in places]


class Legend:
    """Rows above the plot, where they hide no curve. A click on a line hides its series, or shows it."""

    def __init__(self, plot: pg.PlotItem, curves: Sequence[pg.PlotDataItem], font: QFont) -> None:
        self._metrics = QFontMetrics(font)
        self.samples = [pg.ItemSample(it) for it in curves]
        self._labels = [QGraphicsSimpleTextItem(plot) for _ in curves]  # which read no HTML
        for sample, label in zip(self.samples, self._labels, strict=True):
            sample.setParentItem(plot)
            label.setFont(font)

    def recolour(self, text_colour: str) -> None:
        for label in self._labels:
            label.setBrush(QColor(text_colour))

    def lay_out(self, width_px: int) -> int:
        """Returns its height."""
        left_px = top_px = 0
        for sample, label in zip(self.samples, self._labels, strict=True):
            text = self._metrics.elidedText(
                sample.item.name(), Qt.TextElideMode.ElideMiddle, width_px - _TEXT_PX
            )
            entry_px = _TEXT_PX + self._metrics.horizontalAdvance(text)
            if left_px and left_px + entry_px > width_px:
                left_px = 0
                top_px += _ROW_PX
            sample.setPos(left_px, top_px)
            label.setText(text)
            label.setPos(left_px + _TEXT_PX, top_px + (_ROW_PX - self._metrics.height()) / 2)
            left_px += entry_px + _ENTRY_GAP_PX
        return top_px + _ROW_PX
