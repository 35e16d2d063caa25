"""The image with its outline, axes, ROI boxes and the finder's evidence. Coordinates are the original's."""

import cv2
import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QMouseEvent, QPainter, QPen, QPolygonF, QResizeEvent
from PySide6.QtWidgets import QGraphicsItem

from workstation.detection.doubts import Doubt
from workstation.detection.geometry import normal
from workstation.detection.picture import Picture
from workstation.detection.records import FINGER_NAMES, Detection, FingerName, Hand
from workstation.ui import theme
from workstation.ui.stage.grips import finger_near, handle_near, paint_grip, paint_grips
from workstation.ui.stage.handles import Handle
from workstation.ui.stage.items import LinesItem, PixelsItem, RimmedLinesItem, mark_pen, pen
from workstation.ui.stage.pointer import HandlePlot
from workstation.ui.stage.tools import Tools
from workstation.ui.text import term, tr

COARSEST_LEVEL_PX = 400
MIN_VIEW_PX = 12
DOUBTS_OF_LOOKS = {Doubt.TOO_SMALL, Doubt.TOO_DARK, Doubt.BLURRED, Doubt.GLARE}
EVIDENCE_SYMBOLS = {
    "contour_samples": ("o", 4),
    "tips": ("t1", 14),
    "valleys": ("t", 11),
    "landmarks": ("+", 12),
}
CURSORS = {"box": Qt.CursorShape.SizeAllCursor, "turn": Qt.CursorShape.PointingHandCursor}
RESIZE_CURSORS = (
    Qt.CursorShape.SizeHorCursor,
    Qt.CursorShape.SizeFDiagCursor,
    Qt.CursorShape.SizeVerCursor,
    Qt.CursorShape.SizeBDiagCursor,
)


def pyramid(picture: Picture) -> list[Picture]:
    """The picture and its halvings. For a full original, call this off the UI thread."""
    levels = [picture]
    while max(levels[-1].pixels.shape[:2]) > COARSEST_LEVEL_PX:
        levels.append(levels[-1].halved)
    return levels


class FingerMarks:
    def __init__(self, name: FingerName, layer: QGraphicsItem) -> None:
        self.group = pg.ItemGroup()
        self.group.setParentItem(layer)
        self.axis = LinesItem()
        self.boxes = [RimmedLinesItem() for _ in range(2)]
        self.name = pg.TextItem(term(name), color="w", fill=(10, 18, 24, 185), anchor=(0.5, 0.5))
        self.name.setFont(QFont(QFont().family(), 8))
        self.peaks = LinesItem()
        self._finger_name = name
        self._shown: object = None
        for item in (self.axis, *self.boxes, self.peaks, self.name):
            item.setParentItem(self.group)

    def show(self, detection: Detection) -> None:
        name = self._finger_name
        finger = detection.finger(name)
        place = finger or next((it for it in detection.left_out if it.name == name), None)
        shown = (finger.axis, finger.axis_corrected, finger.creases) if finger else place
        self.group.setVisible(place is not None)
        if place is None or shown == self._shown:
            return
        self._shown = shown
        axis_pen = mark_pen(theme.AXIS, finger.axis_corrected) if finger else pen(theme.LEFT_OUT, 2)
        if finger is None:
            axis_pen.setStyle(Qt.PenStyle.DotLine)
        self.axis.set_lines(axis_pen, np.array([place.axis.base, place.axis.tip]))
        text = term(name) if finger else tr("{finger}, left out").format(finger=term(name))
        if text != self.name.toPlainText():
            self.name.setText(text)
        self.name.setAnchor(0.5 - 0.75 * place.axis.direction)  # clear of the tip's handle at any zoom
        self.name.setPos(*place.axis.at(1.06))
        for item in (*self.boxes, self.peaks):
            item.setVisible(finger is not None)
        if finger:
            tick = np.outer((-0.15, 0.15), normal(finger.axis.direction) * finger.width_px)
            self.peaks.set_lines(pen(theme.OUTLINE + "c0"), *(tick + it.point for it in finger.creases))
            for item, crease in zip(self.boxes, finger.creases, strict=True):
                item.set_lines(mark_pen(theme.ROI, crease.box_corrected), crease.box.corners[[0, 1, 2, 3, 0]])


class ImageView(HandlePlot):
    menu_wanted = Signal(object)  # for the finger of this name, or None

    def __init__(self, tools: Tools) -> None:
        self._framed: QRectF | None = None  # kept in view through a resize, until the user zooms
        super().__init__(tr("The sample"), tools, enableMouse=True, lockAspect=True, invertY=True)
        self._pointer = QPointF()
        tools.looks_changed.connect(self._show_tools)
        self.pixels, self.marks = PixelsItem(), pg.ItemGroup()
        self.pixels.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)  # only marks move in a drag
        self.box.addItem(self.pixels)
        self.box.addItem(self.marks)
        self.box.setLimits(minXRange=MIN_VIEW_PX, minYRange=MIN_VIEW_PX)
        self.box.sigRangeChangedManually.connect(self._leave_fit)
        self.outline = LinesItem()
        self.evidence = {
            name: pg.ScatterPlotItem(symbol=symbol, size=size, brush=theme.EVIDENCE, pen="#00000080")
            for name, (symbol, size) in EVIDENCE_SYMBOLS.items()
        }
        for item in (self.outline, *self.evidence.values()):
            item.setParentItem(self.marks)
        self.fingers = {name: FingerMarks(name, self.marks) for name in FINGER_NAMES}
        self._hand: Hand | None = None

    def show_levels(self, levels: list[Picture]) -> None:
        self.pixels.set_levels([(level.pixels, level.scale) for level in levels])

    def show_marks(self, detection: Detection) -> None:
        for marks in self.fingers.values():
            marks.show(detection)
        self.scene().update()
        if detection.hand is not self._hand:
            self._hand = detection.hand
            self._show_hand(detection.hand)

    def _show_hand(self, hand: Hand) -> None:
        for name, item in self.evidence.items():
            points = getattr(hand.evidence, name)
            if len(points) or len(item.data):
                item.setData(*points.T)
        contours, _ = cv2.findContours(hand.segmentation.mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        self.outline.setVisible(bool(contours) and hand.segmentation.decided)
        if contours:
            points = cv2.approxPolyDP(max(contours, key=cv2.contourArea), 0.7, closed=True)[:, 0]
            closed = hand.segmentation.frame.to_original(np.vstack([points, points[:1]]))
            self.outline.set_lines(pen(theme.OUTLINE + "b0"), closed)

    @property
    def pixel_size(self) -> float:
        """Pixels of the original to one on screen."""
        return float(self.box.viewPixelSize()[0])

    @property
    def is_magnified(self) -> bool:
        """Whether the screen could show more detail than the finest level has."""
        screen_px = self.box.width() * self.devicePixelRatioF()
        return bool(self.pixels.levels[0][1] * screen_px > self.box.viewRect().width())

    def toggle_marks(self) -> None:
        self.marks.setVisible(not self.marks.isVisible())
        self.scene().update()

    def handle_at(self, at: QPointF) -> Handle | None:
        detection = self.tools.detection
        if detection is None or self.tools.wants_click or not self.marks.isVisible():
            return None
        return handle_near(self.tools, detection, self.to_plot(at), self.pixel_size)

    def cursor_for(self, handle: Handle | None) -> Qt.CursorShape:
        detection = self.tools.detection
        if handle is None or self.tools.wants_click:
            return Qt.CursorShape.CrossCursor if self.tools.wants_click else Qt.CursorShape.OpenHandCursor
        finger = detection.finger(handle.finger) if detection and handle.finger else None
        if finger and handle.kind == "corner":
            x, y = handle.on(finger) - handle.box_on(finger).centre
            return RESIZE_CURSORS[round(np.arctan2(y, x) / (np.pi / 4)) % 4]
        return CURSORS.get(handle.kind, Qt.CursorShape.CrossCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        tools, point = self.tools, self.to_plot(event.position())
        if tools.detection is None or tools.is_dragging:
            return
        if event.button() == Qt.MouseButton.RightButton:
            self.menu_wanted.emit(finger_near(tools.detection, point))
        elif event.button() == Qt.MouseButton.LeftButton and tools.wants_click:
            self._pointer = event.position()
            tools.click(point)
        else:
            super().mousePressEvent(event)
            if not tools.is_dragging:
                tools.select(None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        if self.tools.placed_base:
            self.scene().update()
        super().mouseMoveEvent(event)

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        detection, ink = self.tools.detection, QColor(theme.CORRECTED)
        if detection and self.marks.isVisible():
            paint_grips(painter, self, detection)
            if detection.corrections.palm:
                paint_grip(painter, self.to_screen(np.array(detection.corrections.palm)), ink, 7, square=True)
        if self.tools.placed_base:
            base = self.to_screen(np.array(self.tools.placed_base))
            painter.setPen(QPen(ink, 2, Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(base, self._pointer))
            paint_grip(painter, base, ink)

    def _show_tools(self) -> None:
        self.viewport().setCursor(self.cursor_for(self.tools.hovered))
        self.scene().update()

    def fit(self) -> None:
        self._frame(self.pixels.boundingRect())

    def frame_fingers(self, detection: Detection) -> None:
        """Close on fingers that are surely placed. Any other hand is shown whole, so that its fault shows."""
        if set(detection.doubts) - DOUBTS_OF_LOOKS or len(detection.fingers) == 1:
            handles = [QPointF(*it.axis.at(at)) for it in detection.fingers for at in (-0.05, 1.25)]
            self._frame(QPolygonF(handles).boundingRect() | self.pixels.boundingRect())
            return
        ends = np.array([finger.axis.at(at) for finger in detection.fingers for at in (-0.6, 1.15)])
        margin_px = 1.5 * max(finger.width_px for finger in detection.fingers)
        corner, size = ends.min(axis=0) - margin_px, np.ptp(ends, axis=0) + 2 * margin_px
        self._frame(QRectF(*corner, *size))

    def _frame(self, place: QRectF) -> None:
        self._framed = place
        self.box.setRange(place, padding=0.01)

    def zoom(self, factor: float) -> None:
        self._leave_fit()
        self.box.scaleBy((1 / factor, 1 / factor))

    def show_real_pixels(self) -> None:
        self.zoom(self.pixel_size / self.devicePixelRatioF())

    def _leave_fit(self) -> None:
        self._framed = None

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._framed:
            self._frame(self._framed)
