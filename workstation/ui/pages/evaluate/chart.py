"""A chart in the window: the records that the report prints, as an instrument."""

from dataclasses import replace
from functools import partial

import pyqtgraph as pg
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent
from PySide6.QtCore import QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFontMetrics, QMouseEvent, QPainterPath, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QScrollArea

from workstation.evaluation.reporting.charts import Chart, Mark, Series
from workstation.evaluation.reporting.looks import (
    AREA_OPACITY,
    INTERVAL_OPACITY,
    ON_DARK,
    ON_LIGHT,
    Look,
    looks,
)
from workstation.evaluation.reporting.spreadsheets import chart_rows
from workstation.support.translation import tr
from workstation.ui.instruments.instrument import Instrument
from workstation.ui.instruments.panel import Panel
from workstation.ui.pages.evaluate.chart_parts import Legend, ScaleAxis
from workstation.ui.pages.evaluate.chart_readout import readings
from workstation.ui.theme import DARK, Colours, Repaint
from workstation.ui.widgets.parts import label

LEAST_WIDTH_PX = 320
LEAST_HEIGHT_PX = 290  # without the legend
_WHOLE = -0.02, 1.02  # in places: with a rim, so that what lies on the edge shows
_LEAST_SPAN = 1e-3  # in places, when zoomed in
_MARGIN_PX = 6
_RIGHT_MARGIN_PX = 14  # for half of the last tick's label
_LINE_PX = 2
_DOT_PX = 5
_MARK_PX = 11
_INTERVAL_PX = 7


class ChartView(Instrument):
    tail_clicked = Signal(bool)  # whether it was the same-hand tail

    def __init__(self, chart: Chart) -> None:
        metrics = QFontMetrics(QApplication.font())
        axes = {"bottom": ScaleAxis("bottom", chart.x, metrics), "left": ScaleAxis("left", chart.y, metrics)}
        self.legend: Legend | None = None  # the first resize comes while the plot is made
        super().__init__(chart.title, chart.x.title, chart.y.title, axes=axes)
        self.chart = chart
        self.describe = self._describe
        self.rows = partial(chart_rows, chart)
        self._guide = self.plotItem.plot(*chart.places(chart.guide))
        self.curves = [self.plotItem.plot(*chart.places(it.points), name=it.legend) for it in chart.series]
        self._marks = [
            _MarkItem(chart, series.mark, curve) if series.mark else None
            for series, curve in zip(chart.series, self.curves, strict=True)
        ]
        self.legend = Legend(self.plotItem, self.curves, QApplication.font())
        self.plotItem.showGrid(x=True, y=True, alpha=0.5)
        for axis in axes.values():
            axis.setZValue(self.view.zValue() - 1)  # so that the grid lies under the curves
        low, high = _WHOLE
        self.view.setLimits(
            xMin=low, xMax=high, yMin=low, yMax=high, minXRange=_LEAST_SPAN, minYRange=_LEAST_SPAN
        )
        self.set_home(_WHOLE, _WHOLE)
        self.setMinimumSize(LEAST_WIDTH_PX, LEAST_HEIGHT_PX)

        # A click waits until it is clear that it is not the first half of a double click.
        self._clicked_place = 0.0
        self._single_click = QTimer(self, singleShot=True, interval=QApplication.doubleClickInterval())
        self._single_click.timeout.connect(self._report_tail)
        if chart.tails:
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
            self.scene().sigMouseClicked.connect(self._note_click)
        Repaint(self, self._recolour_series)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.legend:
            legend_px = self.legend.lay_out(self.width())
            self.plotItem.layout.setContentsMargins(0, legend_px + _MARGIN_PX, _RIGHT_MARGIN_PX, _MARGIN_PX)
            self.setMinimumHeight(LEAST_HEIGHT_PX + legend_px)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._page_scrolls() and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            event.ignore()
        else:
            super().wheelEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._single_click.stop()
        super().mouseDoubleClickEvent(event)

    def read_at(self, position: QPointF) -> None:
        """The readout keeps off the legend, and off the half of the plot that is pointed at."""
        super().read_at(position)
        plot = self.mapFromScene(self.view.sceneBoundingRect()).boundingRect()
        place = self.readout.geometry()
        if position.y() < plot.center().y():
            place.moveBottomRight(plot.bottomRight())
        else:
            place.moveTopRight(plot.topRight())
        self.readout.move(place.topLeft())

    def _page_scrolls(self) -> bool:
        """Charts cover most of a tab, which could not be scrolled if they kept the wheel."""
        parent = self.parentWidget()
        while parent and not isinstance(parent, QScrollArea):
            parent = parent.parentWidget()
        return parent is not None and parent.verticalScrollBar().maximum() > 0

    def _note_click(self, event: MouseClickEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.view.sceneBoundingRect().contains(
            event.scenePos()
        ):
            self._clicked_place = self.view.mapSceneToView(event.scenePos()).x()
            self._single_click.start()

    def _report_tail(self) -> None:
        if self.chart.tails and self.isVisible():
            self.tail_clicked.emit(self.chart.tails.is_same_hand(self._clicked_place))

    def _describe(self, x_place: float, y_place: float) -> str:
        drawn = zip(self.chart.series, self.curves, strict=True)
        shown = replace(self.chart, series=[series for series, curve in drawn if curve.isVisible()])
        lines = list(readings(shown, (x_place, y_place), self.view.viewPixelSize()))
        if self._page_scrolls():
            lines.append(tr("Ctrl and the wheel zoom."))
        return "\n".join(lines)

    def _recolour_series(self, now: Colours) -> None:
        self._guide.setPen(now.disabled)
        if self.legend:
            self.legend.recolour(now.text)
        palette = ON_DARK if now is DARK else ON_LIGHT
        drawn = zip(self.chart.series, looks(self.chart, palette), self.curves, self._marks, strict=True)
        for series, look, curve, mark in drawn:
            _style(curve, series, look)
            if mark:
                mark.recolour(look.colour, now.card)


class ChartPanel(Panel):
    """With its title and note, and buttons to save it and to fill the page."""

    def __init__(self, chart: Chart) -> None:
        self.view = ChartView(chart)
        note = tr("Click a tail to see its worst pairs.") if chart.tails else chart.note
        super().__init__(chart.title, label(note, "caption", wrap=True), self.view, saves=self.view)


class _MarkItem:
    """A child of its curve, so that it is hidden with it."""

    def __init__(self, chart: Chart, mark: Mark, curve: pg.PlotDataItem) -> None:
        xs, ys = chart.places(mark.interval)
        cap = QPainterPath(QPointF(-0.4, -0.4))  # across the diagonal
        cap.lineTo(0.4, 0.4)
        self._band = pg.PlotCurveItem(xs, ys, parent=curve)
        self._caps = pg.ScatterPlotItem(xs[:1] + xs[-1:], ys[:1] + ys[-1:], symbol=cap, size=_MARK_PX)
        self._dot = pg.ScatterPlotItem(*chart.places([mark.point]), size=_MARK_PX)
        self._caps.setParentItem(curve)
        self._dot.setParentItem(curve)

    def recolour(self, colour: str, rim_colour: str) -> None:
        band = pg.mkPen(_translucent(colour, INTERVAL_OPACITY), width=_INTERVAL_PX)
        band.setCapStyle(Qt.PenCapStyle.FlatCap)
        self._band.setPen(band)
        self._caps.setPen(colour, width=_LINE_PX)
        self._dot.setPen(rim_colour)
        self._dot.setBrush(colour)


def _style(curve: pg.PlotDataItem, series: Series, look: Look) -> None:
    if series.style == "area":
        curve.setPen(look.colour)
        curve.setFillLevel(0)
        curve.setFillBrush(_translucent(look.colour, AREA_OPACITY))
        return
    pen = pg.mkPen(look.colour, width=_LINE_PX, dash=look.dashes or None)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)  # square ends would close the gaps
    curve.setPen(pen)
    if series.style == "dots":
        curve.setSymbol("o")
        curve.setSymbolSize(_DOT_PX)
        curve.setSymbolPen(look.colour)
        curve.setSymbolBrush(look.colour)


def _translucent(colour: str, opacity: float) -> QColor:
    made = QColor(colour)
    made.setAlphaF(opacity)
    return made
