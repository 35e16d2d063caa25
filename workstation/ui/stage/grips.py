"""The image's handles: which are on offer, which one the pointer is on, and how they are drawn."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from workstation.detection.geometry import Array, Axis
from workstation.detection.names import CREASE_NAMES, FingerName
from workstation.detection.records import Detection, Finger
from workstation.ui import theme
from workstation.ui.stage.handles import Handle
from workstation.ui.stage.pointer import REACH_PX, HandlePlot
from workstation.ui.stage.tools import Tools

GRIP_RADIUS_PX = 4.5


def _on_offer(tools: Tools, detection: Detection) -> list[tuple[Handle, Finger]]:
    """Only the box in hand shows its corners and its knob: 40 of them would hide the creases."""
    in_hand = {handle.box for handle in (tools.hovered, tools.selected) if handle}
    handles = []
    for finger in detection.fingers:
        own = [Handle("base", finger.name), Handle("tip", finger.name)]
        for crease in CREASE_NAMES:
            if Handle("box", finger.name, crease) in in_hand:
                own += [Handle("corner", finger.name, crease, corner) for corner in range(4)]
                own += [Handle("turn", finger.name, crease), Handle("box", finger.name, crease)]
        handles += [(handle, finger) for handle in own]
    return handles


def _distance(point: Array, line: Axis) -> float:
    return float(np.linalg.norm(point - line.at(min(max(line.fraction_of(point), 0), 1))))


def _stalk(handle: Handle, finger: Finger) -> Axis:
    """From the side of a box to its turning knob."""
    edge = handle.box_on(finger).frame(1, 1).to_original((0, 0.5))
    return Axis(tuple(edge), tuple(handle.on(finger)))


def handle_near(tools: Tools, detection: Detection, point: Array, pixel_size: float) -> Handle | None:
    boxes = [(Handle("box", it.name, crease), it) for it in detection.fingers for crease in CREASE_NAMES]
    distances = {}
    for handle, finger in _on_offer(tools, detection):
        if handle.kind == "turn":
            distances[handle] = _distance(point, _stalk(handle, finger))
        elif handle.kind != "box":
            distances[handle] = float(np.linalg.norm(handle.on(finger) - point))
    inside = {
        handle: float(np.linalg.norm(handle.on(finger) - point))
        for handle, finger in boxes
        if handle.box_on(finger).contains(point)
    }
    # In a box that is small on screen, the middle still moves it.
    reach = min([REACH_PX * pixel_size, *inside.values()])
    near = {handle: distance for handle, distance in distances.items() if distance <= reach} or inside
    if near:
        return min(near, key=near.__getitem__)
    for handle, finger in boxes:
        corner_distances = np.linalg.norm(handle.box_on(finger).corners - point, axis=1)
        if corner_distances.min() <= reach:
            return Handle("corner", handle.finger, handle.crease, int(corner_distances.argmin()))
    return None


def finger_near(detection: Detection, point: Array) -> FingerName | None:
    """Also one that is left out."""
    places = [(it.name, it.axis, it.width_px) for it in detection.fingers]
    places += [(it.name, it.axis, it.width_px) for it in detection.left_out]
    widths_off = {name: _distance(point, axis) / width_px for name, axis, width_px in places}
    return min((it for it in widths_off if widths_off[it] < 0.75), key=widths_off.__getitem__, default=None)


def paint_grips(painter: QPainter, plot: HandlePlot, detection: Detection) -> None:
    tools = plot.tools
    for handle, finger in _on_offer(tools, detection):
        at = plot.to_screen(handle.on(finger))
        corrected = finger.axis_corrected
        if handle.box:
            corrected = finger.creases[CREASE_NAMES.index(handle.crease)].box_corrected
        colour = QColor(theme.CORRECTED if corrected else theme.ROI if handle.box else theme.AXIS)
        if handle.kind == "turn":
            painter.setPen(QPen(colour, 1.5))
            painter.drawLine(QLineF(plot.to_screen(np.array(_stalk(handle, finger).base)), at))
        if handle.kind == "box":
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(255, 255, 255, 36 if handle == tools.hovered else 0))
            painter.drawPolygon(QPolygonF([plot.to_screen(it) for it in handle.box_on(finger).corners]))
        if handle.kind != "box" or handle == tools.selected:
            radius_px = GRIP_RADIUS_PX + 2 * (handle == tools.hovered)
            paint_grip(painter, at, colour, radius_px, square=handle.kind == "corner")
        if handle == tools.selected:
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for ink, width_px in ((theme.GRIP_EDGE, 4), (theme.OUTLINE, 2)):
                painter.setPen(QPen(QColor(ink), width_px))
                painter.drawEllipse(at, REACH_PX + 1, REACH_PX + 1)


def paint_grip(
    painter: QPainter, at: QPointF, colour: QColor, radius_px: float = GRIP_RADIUS_PX, *, square: bool = False
) -> None:
    painter.setPen(QPen(QColor(theme.GRIP_EDGE), 1))
    painter.setBrush(colour)
    if square:
        half_px = radius_px - 1
        painter.drawRect(QRectF(at.x() - half_px, at.y() - half_px, 2 * half_px, 2 * half_px))
    else:
        painter.drawEllipse(at, radius_px, radius_px)
