"""A plot with labelled axes, a readout under the pointer, zoom, and saving as a picture or as CSV."""

from collections.abc import Callable, Iterable, Sequence
from html import escape
from pathlib import Path

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QContextMenuEvent, QFont, QMouseEvent
from PySide6.QtWidgets import QGraphicsItem, QGraphicsView, QMenu

from workstation.detection.geometry import Array
from workstation.support.translation import tr
from workstation.ui.instruments.saving import Rows, ask_to_save
from workstation.ui.theme import Colours, Repaint
from workstation.ui.widgets.parts import label

pg.setConfigOptions(imageAxisOrder="row-major", antialias=True, mouseRateLimit=0)
_READOUT_MARGIN_PX = 4
_SMALL_FONT_PX = 11
_COMPACT_LEFT_AXIS_PX = 40
_COMPACT_BOTTOM_AXIS_PX = 32
_COMPACT_LEAST_SIZE_PX = (60, 50)


def small_font() -> QFont:
    (font := QFont()).setPixelSize(_SMALL_FONT_PX)
    return font


def _numbers(x: float, y: float) -> str:
    return f"{x:.4g}, {y:.4g}"


class Instrument(pg.PlotWidget):  # type: ignore[misc]
    """The wheel zooms, a drag pans, and a double click shows everything again.

    An owner may replace `describe`, which words the readout, and `rows`, which fills the CSV file.
    """

    def __init__(
        self,
        name: str,
        x_title: str = "",
        y_title: str = "",
        *,
        axes: dict[str, pg.AxisItem] | None = None,
        view: pg.ViewBox | None = None,
    ) -> None:
        super().__init__(enableMenu=False, axisItems=axes, viewBox=view)
        self.name = name
        self.describe: Callable[[float, float], str] = _numbers
        self.rows: Callable[[], Rows] = self._curve_rows
        self.readout = label(role="readout")
        self.readout.setParent(self)
        self.readout.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.readout.hide()
        self._home: tuple[Sequence[float], Sequence[float]] | None = None
        self.plotItem.hideButtons()
        self.scene().contextMenu.pop().setParent(None)  # pyqtgraph's own export, in English
        self.set_titles(x_title, y_title)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)  # so that a dropped photo reaches the window
        self.viewport().setAcceptDrops(False)
        Repaint(self, self._recolour)

    @property
    def view(self) -> pg.ViewBox:
        return self.plotItem.vb

    @property
    def visible_range(self) -> QRectF:
        return QRectF(self.view.viewRect())

    @property
    def pixel_size(self) -> float:
        """The plot's units to one pixel on screen, along x."""
        return self.visible_range.width() / max(float(self.view.width()), 1)

    def to_plot(self, at: QPointF) -> Array:
        point = self.view.mapSceneToView(at)  # the scene's coordinates are the widget's
        return np.array([point.x(), point.y()])

    def to_screen(self, point: ArrayLike) -> QPointF:
        return QPointF(self.view.mapViewToScene(QPointF(*np.asarray(point, float))))

    def make_compact(self) -> None:
        """For one of many plots on a page: small type, on axes that keep their size."""
        # Left to itself, each scene would have the window painted in a pass of its own.
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        self.scene().changed.connect(self._repaint, Qt.ConnectionType.QueuedConnection)
        self.setMinimumSize(*_COMPACT_LEAST_SIZE_PX)
        self.plotItem.getAxis("left").setWidth(_COMPACT_LEFT_AXIS_PX)
        self.plotItem.getAxis("bottom").setHeight(_COMPACT_BOTTOM_AXIS_PX)
        for side in ("bottom", "left"):
            axis = self.plotItem.getAxis(side)
            axis.setStyle(tickFont=small_font(), tickLength=3, tickTextOffset=2, maxTickLevel=1)
            axis.setStyle(hideOverlappingLabels=True)  # or a number at its end would be cut in half
            axis.label.setFont(small_font())
            for item in (axis, axis.label):
                item.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)

    def show_axes(self, are_shown: bool) -> None:
        for side in ("bottom", "left"):
            self.plotItem.showAxis(side, are_shown)

    def set_titles(self, x_title: str, y_title: str) -> None:
        self.titles = x_title, y_title
        for side, title in zip(("bottom", "left"), self.titles, strict=True):
            axis = self.plotItem.getAxis(side)
            if axis.autoSIPrefix:  # once it has a title, this very call would scale its numbers
                axis.enableAutoSIPrefix(False)
            axis.setLabel(as_markup(title))
            axis.resizeEvent()  # or an axis that keeps its size would not centre the new title

    def set_home(self, x_range: Sequence[float], y_range: Sequence[float]) -> None:
        """What `fit` shows. Without it, that is all the data."""
        self._home = x_range, y_range
        self.fit()

    def fit(self) -> None:
        if self._home:
            self.view.setRange(xRange=self._home[0], yRange=self._home[1], padding=0)
        else:
            self.view.enableAutoRange()

    def is_readable_at(self, at: QPointF) -> bool:
        return bool(self.view.sceneBoundingRect().contains(at))

    def read_at(self, position: QPointF) -> None:
        text = self.describe(*self.to_plot(position).tolist()) if self.is_readable_at(position) else ""
        self.readout.setText(text)
        self.readout.adjustSize()
        left_px = max(self.width() - self.readout.width() - _READOUT_MARGIN_PX, 0)
        self.readout.move(left_px, _READOUT_MARGIN_PX)
        self.readout.setVisible(bool(text))

    def ask_to_save(self) -> None:
        ask_to_save(self, Path(self.name.replace("/", " ")), self.rows)

    def close(self) -> bool:
        """As any widget: pyqtgraph would take the plot apart, which still follows the theme."""
        return QGraphicsView.close(self)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.RightButton:  # its menu would take the release from pyqtgraph
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self.read_at(event.position())

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.readout.hide()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.fit()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(tr("Show all"), self.fit)
        menu.addAction(tr("Save as a picture or CSV…"), self.ask_to_save)
        menu.popup(event.globalPos())

    def _repaint(self) -> None:
        self.viewport().update()

    def _curve_rows(self) -> Iterable[Sequence[object]]:
        yield (tr("Curve"), *self.titles)
        for item in self.plotItem.listDataItems():
            is_curve = isinstance(item, pg.PlotDataItem)
            xs, ys = item.getOriginalDataset() if is_curve else item.getData()
            if xs is not None:
                name = item.name() or self.name
                yield from ((name, x, y) for x, y in zip(xs.tolist(), ys.tolist(), strict=False))

    def _recolour(self, now: Colours) -> None:
        self.setBackground(now.card)
        for side in ("bottom", "left"):
            axis = self.plotItem.getAxis(side)
            axis.setPen(now.border)
            axis.setTextPen(now.muted)


def as_markup(text: str) -> str:
    """pyqtgraph reads titles and legends as HTML."""
    return escape(text)
