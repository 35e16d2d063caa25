"""Graphics items that the stage's plots share."""

from functools import cache

import numpy as np
import pyqtgraph as pg
import qtawesome
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QAction, QGuiApplication, QPainter, QPainterPath, QPen, QPolygonF, QTransform
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem, QStyleOptionGraphicsItem, QToolButton, QWidget

from workstation.detection.geometry import Array
from workstation.ui.theme import CORRECTED, GRIP_EDGE, Colours, Repaint
from workstation.ui.widgets import as_image

REAL_PIXELS_ZOOM = 2.0  # from here on pixels are squares, not smoothed


def pen(colour: str, width_px: float = 1.0) -> QPen:
    """Qt counts the width of a plot's pens in device pixels, which would thin them at 200%."""
    return QPen(_device_pen(colour, width_px * QGuiApplication.primaryScreen().devicePixelRatio()))


@cache
def _device_pen(colour: str, width: float) -> QPen:
    return pg.mkPen(colour, width=width)


def mark_pen(colour: str, corrected: bool = False, *, bold: bool = False) -> QPen:
    """Corrected geometry differs in colour and in line."""
    made = pen(CORRECTED, 2 + bold) if corrected else pen(colour, 1.6 + bold)
    made.setStyle(Qt.PenStyle.DashLine if corrected else Qt.PenStyle.SolidLine)
    return made


class ToolButton(QToolButton):
    """An icon alone. Its tooltip has the words."""

    def __init__(self, icon: str, name: str) -> None:
        super().__init__(autoRaise=True)
        self.setIconSize(QSize(18, 18))
        self._icon = icon
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        Repaint(self, self._recolour)

    @classmethod
    def of(cls, action: QAction) -> "ToolButton":
        made = cls(action.data(), action.iconText())
        made.setToolTip(action.toolTip())
        made.clicked.connect(action.trigger)
        action.enabledChanged.connect(made.setEnabled)
        return made

    def _recolour(self, now: Colours) -> None:
        self.setIcon(qtawesome.icon(self._icon, color=now.text, color_disabled=now.border))


class Plot(pg.GraphicsView):  # type: ignore[misc]
    """A bare view box on a card."""

    def __init__(self, name: str, **options: object) -> None:
        super().__init__()
        self.box = pg.ViewBox(**{"enableMenu": False, "enableMouse": False, **options})
        self.box.disableAutoRange()
        self.setCentralItem(self.box)
        self.setAntialiasing(True)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)  # so that a dropped photo reaches the window
        self.viewport().setAcceptDrops(False)
        self.setMinimumSize(40, 30)
        Repaint(self, lambda colours: self.setBackground(colours.well))


class LinesItem(QGraphicsPathItem):
    """Polylines that Qt draws without calling back into Python."""

    def set_lines(self, line_pen: QPen, *lines: Array) -> None:
        path = QPainterPath()
        for points in lines:
            path.addPolygon(pg.functions.arrayToQPolygonF(*points.T))
        self.setPen(line_pen)
        self.setPath(path)


class RimmedLinesItem(LinesItem):
    """With a dark rim, so that it shows on pale skin too."""

    def __init__(self) -> None:
        super().__init__()
        self._rim = QGraphicsPathItem(self)
        self._rim.setFlag(QGraphicsItem.GraphicsItemFlag.ItemStacksBehindParent)
        self._rim.setPen(pen(GRIP_EDGE + "70", 3.6))

    def set_lines(self, line_pen: QPen, *lines: Array) -> None:
        super().set_lines(line_pen, *lines)
        self._rim.setPath(self.path())


class AreaItem(QGraphicsItem):
    """A curve filled down to zero. pyqtgraph's own fill is too slow to follow a drag."""

    def __init__(self) -> None:
        super().__init__()
        self._curve, self._area, self._colour = QPolygonF(), QPolygonF(), "#000000"
        self.setZValue(-1)

    def set_heights(self, heights: Array) -> None:
        self.prepareGeometryChange()
        self._curve = pg.functions.arrayToQPolygonF(np.arange(len(heights)), heights)
        self._area = QPolygonF(self._curve)
        self._area.append([QPointF(len(heights) - 1, 0), QPointF()])
        self.update()

    def set_colour(self, colour: str) -> None:
        self._colour = colour
        self.update()

    def boundingRect(self) -> QRectF:
        return self._area.boundingRect()

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(pen(self._colour + "48").brush())
        painter.drawPolygon(self._area)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(self._colour))
        painter.drawPolyline(self._curve)


class PixelsItem(QGraphicsItem):
    """Draws an image from the coarsest of its levels that is sharp at the present zoom."""

    def __init__(self) -> None:
        super().__init__()
        self.levels: list[tuple[Array, float]] = []  # pixels and their scale, finest first
        self._bounds = QRectF()
        self.setZValue(-1)

    def set_levels(self, levels: list[tuple[Array, float]]) -> None:
        self.prepareGeometryChange()
        self.levels = [(np.ascontiguousarray(pixels), scale) for pixels, scale in levels]
        self._bounds = QRectF()
        if levels:
            pixels, scale = levels[0]
            # Coordinates name the centres of pixels.
            self._bounds = QRectF(-0.5, -0.5, pixels.shape[1] * scale, pixels.shape[0] * scale)
        self.update()

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        if not self.levels:
            return
        zoom = abs(painter.deviceTransform().m11())
        sharp = [level for level in self.levels if level[1] * zoom <= 1]
        pixels, scale = sharp[-1] if sharp else self.levels[0]
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, zoom < REAL_PIXELS_ZOOM or scale > 1)
        painter.setTransform(QTransform(scale, 0, 0, scale, -0.5, -0.5), combine=True)
        painter.drawImage(0, 0, as_image(pixels))
