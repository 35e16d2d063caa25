"""What is drawn on the image: axes, boxes and names of the fingers and the palm, and the evidence."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem, QGraphicsSimpleTextItem

from workstation.detection.geometry import Array, Axis, as_point, normal
from workstation.detection.names import FingerName
from workstation.detection.records import Detection, Evidence
from workstation.support.translation import tr
from workstation.ui import theme
from workstation.ui.stage.items import Group, LinesItem, RimmedLinesItem, mark_pen, pen
from workstation.ui.text import term
from workstation.workflows.samples.finger_centroid import finger_centroid

NAME_GAP_PX = 9  # from the tip, clear of its handle
CENTROID_ARM_WIDTHS = 0.13
# Each kind of point: pyqtgraph's name for its symbol, and its size on screen.
_SYMBOLS = {"contour_samples": ("s", 4), "tips": ("t1", 14), "valleys": ("t", 11), "landmarks": ("+", 12)}


class EvidenceItem(pg.ScatterPlotItem):  # type: ignore[misc]
    def __init__(self) -> None:
        self._bounds: QRectF | None = None
        super().__init__(pen=pen("#000000", opacity=0.5), brush=QColor(theme.EVIDENCE))

    def boundingRect(self) -> QRectF:
        """Qt asks several times a paint, and pyqtgraph would work it out each time."""
        if self._bounds is None:
            self._bounds = super().boundingRect()
        return self._bounds

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        self._bounds = None

    def set_evidence(self, evidence: Evidence) -> None:
        self.clear()
        for kind, (symbol, size_px) in _SYMBOLS.items():
            if len(points := getattr(evidence, kind)):
                self.addPoints(pos=points, symbol=symbol, size=size_px)
        self._bounds = None


def legend(evidence: Evidence) -> str:
    names = {
        "tips": tr("▲ tips"),
        "valleys": tr("▼ valleys"),
        "contour_samples": tr("• contour samples"),
        "landmarks": tr("+ landmarks"),
    }
    shown = [text for kind, text in names.items() if len(getattr(evidence, kind))]
    return tr("In green: {marks}").format(marks=", ".join(shown)) if shown else ""


class _NameTag(QGraphicsRectItem):
    def __init__(self) -> None:
        super().__init__()
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIgnoresTransformations)
        self.setPen(Qt.PenStyle.NoPen)
        self.setBrush(QColor(10, 18, 24, 185))
        self._words = QGraphicsSimpleTextItem(self)
        self._words.setFont(QFont(QFont().family(), 8))
        self._words.setBrush(QColor("white"))

    def place(self, text: str, tip: Array, direction: Array) -> None:
        self._words.setText(text)
        box = self._words.boundingRect().adjusted(-3, -1, 3, 1)
        half = np.array([box.width(), box.height()]) / 2
        reach = (half / (abs(direction) + 1e-9)).min()  # from its middle to its edge
        box.moveCenter(QPointF(*(direction * (reach + NAME_GAP_PX))))
        self.setRect(box)
        self._words.setPos(box.left() + 3, box.top() + 1)
        self.setPos(*tip)


class FingerMarks(Group):
    def __init__(self, name: FingerName) -> None:
        super().__init__()
        self.axis = LinesItem()
        self.boxes = [RimmedLinesItem(), RimmedLinesItem()]
        self.centroid = RimmedLinesItem()
        self._peaks = LinesItem()
        self._tag = _NameTag()
        self._name = name
        self._shown: object = None
        for item in (self.axis, *self.boxes, self.centroid, self._peaks, self._tag):
            item.setParentItem(self)

    def show_finger(self, detection: Detection | None) -> None:
        if detection is None:
            self._shown = None
            self.hide()
            return
        name = self._name
        finger = detection.finger(name)
        place = finger or next((it for it in detection.left_out if it.name == name), None)
        shown = (detection.picture, finger.axis, finger.axis_corrected, finger.creases) if finger else place
        self.setVisible(place is not None)
        if place is None or shown == self._shown:
            return
        self._shown = shown
        axis_pen = mark_pen(theme.AXIS, finger.axis_corrected) if finger else pen(theme.LEFT_OUT, 2)
        if finger is None:
            axis_pen.setStyle(Qt.PenStyle.DotLine)
        self.axis.set_lines(axis_pen, np.array([place.axis.base, place.axis.tip]))
        text = term(name) if finger else tr("{finger}, left out").format(finger=term(name))
        self._tag.place(text, place.axis.at(1), place.axis.direction)
        for item in (*self.boxes, self.centroid, self._peaks):
            item.setVisible(finger is not None)
        if finger:
            arm = CENTROID_ARM_WIDTHS * finger.width_px * finger.axis.direction
            arms = (np.outer((-1, 1), arm + way * normal(arm)) for way in (-1, 1))
            centroid = finger_centroid(detection.picture, finger)
            self.centroid.set_lines(pen(theme.AXIS, 1.6), *(centroid + it for it in arms))
            tick = np.outer((-0.15, 0.15), normal(finger.axis.direction) * finger.width_px)
            self._peaks.set_lines(
                pen(theme.OUTLINE, opacity=0.75), *(tick + it.point for it in finger.creases)
            )
            for box, crease in zip(self.boxes, finger.creases, strict=True):
                box.set_lines(mark_pen(theme.ROI, crease.box_corrected), crease.box.corners[[0, 1, 2, 3, 0]])


class PalmMarks(Group):
    def __init__(self) -> None:
        super().__init__()
        self.box = RimmedLinesItem()
        self._tag = _NameTag()
        self._shown: object = None
        for item in (self.box, self._tag):
            item.setParentItem(self)

    def show_palm(self, detection: Detection | None) -> None:
        palm = detection.placed_palm if detection else None
        self.setVisible(palm is not None)
        if detection is None or palm is None or (palm, detection.palm) == self._shown:
            return
        self._shown = palm, detection.palm
        box_pen = mark_pen(theme.ROI, palm.placed_by == "operator")
        text = term("palm")
        if detection.palm is None:
            box_pen = pen(theme.LEFT_OUT, 2)
            box_pen.setStyle(Qt.PenStyle.DotLine)
            text = tr("Palm, left out")
        self.box.set_lines(box_pen, palm.box.corners[[0, 1, 2, 3, 0]])
        to_wrist = Axis(palm.box.centre, as_point(palm.box.frame(1, 1).to_original((-0.5, 0))))
        self._tag.place(text, to_wrist.at(1), to_wrist.direction)
