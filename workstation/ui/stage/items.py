"""Graphics items that the stage's plots share."""

import numpy as np
from PySide6.QtCore import QByteArray, QDataStream, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QPainter, QPainterPath, QPen, QPolygonF, QTransform
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem, QStyleOptionGraphicsItem, QWidget

from workstation.detection.geometry import Array
from workstation.ui.theme import CORRECTED, GRIP_EDGE
from workstation.ui.widgets.parts import as_image

REAL_PIXELS_ZOOM = 2.0  # from here on pixels are squares, not smoothed


def pen(colour: str, width_px: float = 1.0, *, opacity: float = 1.0) -> QPen:
    """As wide at any zoom. Qt counts that width in device pixels, which would thin it at 200%."""
    (ink := QColor(colour)).setAlphaF(opacity)
    made = QPen(ink, width_px * QGuiApplication.primaryScreen().devicePixelRatio())
    made.setCosmetic(True)
    return made


def polygon(points: Array) -> QPolygonF:
    """Read as Qt serialises one: a Python object for each point would be too slow to follow a drag."""
    serialised = QByteArray(len(points).to_bytes(4) + points.astype(">f8").tobytes())
    QDataStream(serialised) >> (made := QPolygonF())
    return made


def mark_pen(colour: str, corrected: bool = False, *, bold: bool = False) -> QPen:
    """Corrected geometry differs in colour and in line."""
    made = pen(CORRECTED, 2 + bold) if corrected else pen(colour, 1.6 + bold)
    made.setStyle(Qt.PenStyle.DashLine if corrected else Qt.PenStyle.SolidLine)
    return made


class Group(QGraphicsPathItem):
    """It only holds other items."""

    def __init__(self) -> None:
        super().__init__()
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemHasNoContents)


class LinesItem(QGraphicsPathItem):
    """Polylines that Qt draws without calling back into Python."""

    def set_lines(self, line_pen: QPen, *lines: Array) -> None:
        path = QPainterPath()
        for points in lines:
            path.addPolygon(polygon(points))
        self.setPen(line_pen)
        self.setPath(path)


class RimmedLinesItem(LinesItem):
    """With a dark rim, so that it shows on pale skin too."""

    def __init__(self) -> None:
        super().__init__()
        self._rim = QGraphicsPathItem(self)
        self._rim.setFlag(QGraphicsItem.GraphicsItemFlag.ItemStacksBehindParent)
        self._rim.setPen(pen(GRIP_EDGE, 3.6, opacity=0.45))

    def set_lines(self, line_pen: QPen, *lines: Array) -> None:
        super().set_lines(line_pen, *lines)
        self._rim.setPath(self.path())


class AreaItem(QGraphicsItem):
    """A curve filled down to zero. The fill is not smoothed, which would be too slow to follow a drag."""

    def __init__(self) -> None:
        super().__init__()
        self._curve = QPolygonF()
        self._area = QPolygonF()
        self._bounds = QRectF()
        self.setZValue(-1)
        self.set_colour("#000000")

    def set_heights(self, heights: Array) -> None:
        self.prepareGeometryChange()
        self._curve = polygon(np.column_stack([np.arange(len(heights)), heights]))
        self._area = QPolygonF(self._curve)
        self._area.append([QPointF(len(heights) - 1, 0), QPointF()])
        self._bounds = self._area.boundingRect()

    def set_colour(self, colour: str) -> None:
        self._line = pen(colour)
        self._fill = pen(colour, opacity=0.28).brush()
        self.update()

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self._fill)
        painter.drawPolygon(self._area)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(self._line)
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
