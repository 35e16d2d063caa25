"""Pens and lines that the stage's plots share."""

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPainterPath, QPen, QPolygonF
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem

from workstation.detection.geometry import Array
from workstation.ui.theme import CORRECTED, GRIP_EDGE

FILL_OPACITY = 0.28


def pen(colour: str, width_px: float = 1.0, *, opacity: float = 1.0) -> QPen:
    """As wide at any zoom. Qt counts that width in device pixels, which would thin it at 200%."""
    (ink := QColor(colour)).setAlphaF(opacity)
    made = QPen(ink, width_px * QGuiApplication.primaryScreen().devicePixelRatio())
    made.setCosmetic(True)
    return made


def mark_pen(colour: str, corrected: bool = False, *, bold: bool = False) -> QPen:
    """Corrected geometry differs in colour and in line."""
    made = pen(CORRECTED, 2 + bold) if corrected else pen(colour, 1.6 + bold)
    made.setStyle(Qt.PenStyle.DashLine if corrected else Qt.PenStyle.SolidLine)
    return made


def _polygon(points: Array) -> QPolygonF:
    made: QPolygonF = pg.functions.create_qpolygonf(len(points))
    pg.functions.ndarray_from_qpolygonf(made)[:] = points
    return made


class Area(pg.PlotCurveItem):  # type: ignore[misc]
    """A curve filled down to zero."""

    def __init__(self) -> None:
        super().__init__(fillLevel=0, skipFiniteCheck=True)
        self._colour = ""

    def set_colour(self, colour: str) -> None:
        if colour != self._colour:
            self._colour = colour
            self.setPen(pen(colour))
            self.setBrush(pen(colour, opacity=FILL_OPACITY).brush())


class Group(QGraphicsPathItem):
    """It only holds other items."""

    def __init__(self) -> None:
        super().__init__()
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemHasNoContents)


class LinesItem(QGraphicsPathItem):
    """Marks that Qt draws without calling back into Python: thirty curves could not follow a drag."""

    def set_lines(self, line_pen: QPen, *lines: Array) -> None:
        path = QPainterPath()
        for points in lines:
            path.addPolygon(_polygon(points))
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
