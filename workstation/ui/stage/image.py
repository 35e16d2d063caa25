"""The image with its outline, axes, ROI boxes and the finder's evidence. Coordinates are the original's."""

import cv2
import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen, QPolygonF, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QGraphicsItem

from workstation.detection.doubts import Kind
from workstation.detection.geometry import Array
from workstation.detection.names import FINGER_NAMES
from workstation.detection.picture import Picture
from workstation.detection.records import Detection, Evidence, Hand, Segmentation
from workstation.support.translation import tr
from workstation.ui import theme
from workstation.ui.instruments.picture import PictureItem, level_at
from workstation.ui.instruments.saving import Rows
from workstation.ui.stage.grips import handle_near, paint_grip, paint_grips, part_near
from workstation.ui.stage.handles import Handle
from workstation.ui.stage.items import Group, LinesItem, pen
from workstation.ui.stage.marks import EvidenceItem, FingerMarks, PalmMarks
from workstation.ui.stage.pointer import HandlePlot
from workstation.ui.stage.tools import Tools
from workstation.ui.text import term
from workstation.workflows.samples.finger_centroid import finger_centroid

COARSEST_LEVEL_PX = 400
LEAST_SIDE_WITH_AXES_PX = 480  # a smaller view needs all its room for the hand
# the limits of the zoom: in pixels, and in sizes of the image
MIN_VIEW_PX = 12
MAX_VIEW_WHOLES = 4
SQUARE_PIXELS_ZOOM = 2.0
LEFT_AXIS_PX = 52  # for four digits
WHEEL_STEP = 1.25  # a notch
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


class ImageView(HandlePlot):
    """The wheel zooms, and a drag beside the handles pans."""

    menu_wanted = Signal(object)  # for the part of this name, or None
    view_changed = Signal()

    def __init__(self, tools: Tools) -> None:
        view = pg.ViewBox(lockAspect=True, invertY=True, enableMenu=False)
        super().__init__(tr("The sample"), tools, tr("x, pixels"), tr("y, pixels"), view=view)
        self._pointer = QPointF()
        self._hand: Hand | None = None
        self.levels: list[Picture] = []  # finest first
        self._tones: Array | None = None
        self._drawn: Picture | None = None
        self.pixels = PictureItem(smooth_below_zoom=SQUARE_PIXELS_ZOOM)
        self.marks = Group()
        self.outline = LinesItem()
        self._evidence = EvidenceItem()
        for still in (self.pixels, self.outline, self._evidence):  # while a finger or a box is dragged
            still.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.fingers = {name: FingerMarks(name) for name in FINGER_NAMES}
        self.palm = PalmMarks()
        for layer in (self.pixels, self.marks):
            view.addItem(layer, ignoreBounds=True)
        marks: list[QGraphicsItem] = [self.outline, self._evidence, self.palm, *self.fingers.values()]
        for item in marks:
            item.setParentItem(self.marks)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)  # it has the corrections' menu
        self.plotItem.getAxis("left").setWidth(LEFT_AXIS_PX)
        self.describe = self._describe
        self.rows = self._geometry_rows
        tools.looks_changed.connect(self._show_tools)
        for signal in (view.sigRangeChanged, view.sigResized):
            signal.connect(self._follow_view)

    def show_levels(self, levels: list[Picture]) -> None:
        self.levels = levels
        self._draw_level()

    def set_tones(self, tones: Array | None) -> None:
        """The level that each of the 256 is shown as. None shows them as they are."""
        self._tones = tones
        self._drawn = None
        self._draw_level()

    def _follow_view(self) -> None:
        self._draw_level()
        self.view_changed.emit()

    def _draw_level(self) -> None:
        """The coarsest that is sharp at the present zoom."""
        if not self.levels:
            self._drawn = None
            self.pixels.show_pixels(None)
            return
        sharp = [it for it in self.levels if it.scale * self.devicePixelRatioF() <= self.pixel_size]
        level = sharp[-1] if sharp else self.levels[0]
        if level is not self._drawn:
            self._drawn = level
            pixels = level.pixels if self._tones is None else cv2.LUT(level.pixels, self._tones)
            self.pixels.show_pixels(pixels, scale=level.scale)

    @property
    def _whole(self) -> QRectF:
        return QRectF(-0.5, -0.5, *self.levels[0].size_px) if self.levels else QRectF(0, 0, 1, 1)

    def _describe(self, x: float, y: float) -> str:
        if not self.levels:
            return ""
        finest = self.levels[0]
        colour = level_at(finest.pixels, *finest.frame.from_original((x, y)))
        if colour is None:
            return ""
        return tr("x {x:.0f}, y {y:.0f} · RGB {colour}").format(x=x, y=y, colour=" ".join(map(str, colour)))

    def _geometry_rows(self) -> Rows:
        yield tr("Finger"), tr("Point"), tr("x, pixels"), tr("y, pixels"), tr("Angle of the axis, degrees")
        detection = self.tools.detection
        if detection is None:
            return
        for finger in detection.fingers:
            points = {
                tr("Base"): finger.axis.base,
                tr("Centroid"): finger_centroid(detection.picture, finger),
                **{term(crease.name): crease.point for crease in finger.creases},
                tr("Tip"): finger.axis.tip,
            }
            for name, point in points.items():
                yield term(finger.name), name, *np.r_[point, finger.axis.angle_deg].round(2)

    def show_marks(self, detection: Detection | None) -> None:
        hand = detection.hand if detection else None
        for marks in self.fingers.values():
            marks.show_finger(detection)
        self.palm.show_palm(detection)
        if hand is not self._hand:
            if not (hand and self._hand and hand.evidence is self._hand.evidence):
                self._evidence.set_evidence(hand.evidence if hand else Evidence())
            self._hand = hand
            self._show_outline(hand.segmentation if hand else None)
        self.scene().update()

    def _show_outline(self, stage: Segmentation | None) -> None:
        self.outline.hide()
        if stage is None or not stage.decided:
            return
        if contours := cv2.findContours(stage.mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            self.outline.show()
            points = cv2.approxPolyDP(max(contours, key=cv2.contourArea), 0.7, closed=True)[:, 0]
            closed = stage.frame.to_original(np.vstack([points, points[:1]]))
            self.outline.set_lines(pen(theme.OUTLINE, opacity=0.7), closed)

    @property
    def is_magnified(self) -> bool:
        """Whether the screen could show more detail than the finest level has."""
        return bool(self.levels[0].scale * self.devicePixelRatioF() > self.pixel_size)

    @property
    def _takes_a_click(self) -> bool:
        return self.tools.wants_click or self.tools.shows_two_hands

    def toggle_marks(self) -> None:
        self.marks.setVisible(not self.marks.isVisible())
        self.scene().update()

    def handle_at(self, at: QPointF) -> Handle | None:
        detection = self.tools.detection
        if detection is None or self._takes_a_click or not self.marks.isVisible():
            return None
        return handle_near(self.tools, detection, self.to_plot(at), self.pixel_size)

    def cursor_for(self, handle: Handle | None) -> Qt.CursorShape:
        detection = self.tools.detection
        if detection is None:
            return Qt.CursorShape.ArrowCursor
        if handle is None or self._takes_a_click:
            return Qt.CursorShape.CrossCursor if self._takes_a_click else Qt.CursorShape.OpenHandCursor
        part = handle.part_in(detection)
        if part and handle.kind == "corner":
            x, y = handle.on(part) - handle.box_on(part).centre
            return RESIZE_CURSORS[round(np.arctan2(y, x) / (np.pi / 4)) % 4]
        return CURSORS.get(handle.kind, Qt.CursorShape.CrossCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        tools = self.tools
        point = self.to_plot(event.position())
        if tools.detection is None or tools.is_dragging:
            return
        self._pointer = event.position()
        if event.button() == Qt.MouseButton.RightButton:
            self.menu_wanted.emit(part_near(tools.detection, point))
        elif event.button() == Qt.MouseButton.LeftButton and self._takes_a_click:
            tools.click(point)
        else:
            super().mousePressEvent(event)
            if not tools.is_dragging:
                tools.select(None)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._takes_a_click:
            self.mousePressEvent(event)
        else:
            super().mouseDoubleClickEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        if self.tools.clicks:
            self.scene().update()
        super().mouseMoveEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(WHEEL_STEP ** (event.angleDelta().y() / 120), QPointF(*self.to_plot(event.position())))
        self.read_at(event.position())

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        if event:  # pyqtgraph also calls this while the plot is being made
            self.show_axes(min(self.width(), self.height()) >= LEAST_SIDE_WITH_AXES_PX)
        super().resizeEvent(event)

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        detection = self.tools.detection
        ink = QColor(theme.CORRECTED)
        painter.setClipRect(self.view.sceneBoundingRect(), Qt.ClipOperation.IntersectClip)
        if detection and self.marks.isVisible():
            paint_grips(painter, self, detection)
            if detection.corrections.palm:
                paint_grip(painter, self.to_screen(np.array(detection.corrections.palm)), ink, 7, square=True)
        for click in self.tools.clicks:
            at = self.to_screen(np.array(click))
            painter.setPen(QPen(ink, 2, Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(at, self._pointer))
            paint_grip(painter, at, ink)

    def _show_tools(self) -> None:
        self.viewport().setCursor(self.cursor_for(self.tools.hovered))
        self.scene().update()

    def fit(self) -> None:
        self._frame(self._whole)

    def frame_hand(self, detection: Detection) -> None:
        """Close on a hand that is surely placed. Any other is shown whole, so that its fault shows."""
        palm = [*detection.placed_palm.box.corners] if detection.placed_palm else []
        if any(doubt.kind is not Kind.LOOKS for doubt in detection.doubts) or len(detection.fingers) < 2:
            handles = [it.axis.at(at) for it in detection.fingers for at in (-0.05, 1.25)] + palm
            self._frame(QPolygonF([QPointF(*it) for it in handles]).boundingRect() | self._whole)
            return
        ends = np.array([finger.axis.at(at) for finger in detection.fingers for at in (-0.6, 1.15)] + palm)
        margin_px = 1.2 * max(finger.width_px for finger in detection.fingers)
        corner = ends.min(axis=0) - margin_px
        size = np.ptp(ends, axis=0) + 2 * margin_px
        self._frame(QRectF(*corner, *size))

    def _frame(self, place: QRectF) -> None:
        margin = 0.01 * max(place.width(), place.height())
        self.view.setRange(place.adjusted(-margin, -margin, margin, margin), padding=0)

    def zoom(self, factor: float, around: QPointF | None = None) -> None:
        """`around` stays where it is on screen. By default it is the middle."""
        seen = self.visible_range
        whole = self._whole
        side = min(seen.width(), seen.height())
        least = side / (MAX_VIEW_WHOLES * max(whole.width(), whole.height(), side / MAX_VIEW_WHOLES))
        factor = min(max(factor, least), side / MIN_VIEW_PX)
        fixed = seen.center() if around is None else around
        self.view.setRange(QRectF(fixed + (seen.topLeft() - fixed) / factor, seen.size() / factor), padding=0)

    def show_real_pixels(self) -> None:
        self.zoom(self.pixel_size / self.devicePixelRatioF())
