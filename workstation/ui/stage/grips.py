"""The image's handles: which are on offer, which one the pointer is on, and how they are drawn."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from workstation.detection.geometry import Array, Axis
from workstation.detection.names import CREASE_NAMES
from workstation.detection.records import Detection
from workstation.ui import theme
from workstation.ui.stage.handles import PALM_BOX, Handle, Part, PartName, box_handles
from workstation.ui.stage.pointer import REACH_PX, HandlePlot
from workstation.ui.stage.tools import Tools

GRIP_RADIUS_PX = 4.5


def _boxes(detection: Detection) -> list[tuple[Handle, Part]]:
    boxes: list[tuple[Handle, Part]] = [
        (Handle("box", it.name, crease), it) for it in detection.fingers for crease in CREASE_NAMES
    ]
    return [*boxes, (PALM_BOX, detection.palm)] if detection.palm else boxes


def _on_offer(tools: Tools, detection: Detection) -> list[tuple[Handle, Part]]:
    """Only the box in hand shows its corners and its knob: 45 of them would hide the creases."""
    in_hand = {handle.box for handle in (tools.hovered, tools.selected) if handle}
    handles: list[tuple[Handle, Part]] = []
    for finger in detection.fingers:
        handles += [(Handle("base", finger.name), finger), (Handle("tip", finger.name), finger)]
    for box, part in _boxes(detection):
        if box in in_hand:
            handles += [(handle, part) for handle in box_handles(box)]
    return handles


def _distance(point: Array, line: Axis) -> float:
    return float(np.linalg.norm(point - line.at(min(max(line.fraction_of(point), 0), 1))))


def _stalk(handle: Handle, part: Part) -> Axis:
    """From the side of a box to its turning knob."""
    edge = handle.box_on(part).frame(1, 1).to_original((0, 0.5))
    return Axis(tuple(edge), tuple(handle.on(part)))


def handle_near(tools: Tools, detection: Detection, point: Array, pixel_size: float) -> Handle | None:
    boxes = _boxes(detection)
    distances = {}
    for handle, part in _on_offer(tools, detection):
        if handle.kind == "turn":
            distances[handle] = _distance(point, _stalk(handle, part))
        elif handle.kind != "box":
            distances[handle] = float(np.linalg.norm(handle.on(part) - point))
    inside = {
        handle: float(np.linalg.norm(handle.on(part) - point))
        for handle, part in boxes
        if handle.box_on(part).contains(point)
    }
    # In a box that is small on screen, the middle still moves it.
    reach = min([REACH_PX * pixel_size, *inside.values()])
    near = {handle: distance for handle, distance in distances.items() if distance <= reach} or inside
    if near:
        return min(near, key=near.__getitem__)
    for handle, part in boxes:
        corner_distances = np.linalg.norm(handle.box_on(part).corners - point, axis=1)
        if corner_distances.min() <= reach:
            return Handle("corner", handle.finger, handle.crease, int(corner_distances.argmin()))
    return None


def part_near(detection: Detection, point: Array) -> PartName | None:
    """Also one that is left out."""
    places = [(it.name, it.axis, it.width_px) for it in detection.fingers]
    places += [(it.name, it.axis, it.width_px) for it in detection.left_out]
    widths_off = {name: _distance(point, axis) / width_px for name, axis, width_px in places}
    if near := [it for it in widths_off if widths_off[it] < 0.75]:
        return min(near, key=widths_off.__getitem__)
    return "palm" if detection.placed_palm and detection.placed_palm.box.contains(point) else None


def paint_grips(painter: QPainter, plot: HandlePlot, detection: Detection) -> None:
    tools = plot.tools
    for handle, part in _on_offer(tools, detection):
        at = plot.to_screen(handle.on(part))
        automatic = theme.ROI if handle.box else theme.AXIS
        colour = QColor(theme.CORRECTED if handle.is_corrected(part) else automatic)
        if handle.kind == "turn":
            painter.setPen(QPen(colour, 1.5))
            painter.drawLine(QLineF(plot.to_screen(np.array(_stalk(handle, part).base)), at))
        if handle.kind == "box":
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(255, 255, 255, 36 if handle == tools.hovered else 0))
            painter.drawPolygon(QPolygonF([plot.to_screen(it) for it in handle.box_on(part).corners]))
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
