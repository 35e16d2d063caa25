"""The image with its outline, axes, ROI boxes and the finder's evidence. Coordinates are the original's."""

import cv2
import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QResizeEvent
from PySide6.QtWidgets import QGraphicsItem

from workstation.detection.picture import Picture
from workstation.detection.records import FINGER_NAMES, Detection, Finger, FingerName, Hand
from workstation.ui import theme
from workstation.ui.stage.items import PixelsItem, Plot, mark_pen, pen
from workstation.ui.text import term, tr

COARSEST_LEVEL_PX = 400
MIN_VIEW_PX = 12
EVIDENCE_SYMBOLS = {
    "contour_samples": ("o", 3),
    "tips": ("t1", 9),
    "valleys": ("t", 9),
    "landmarks": ("o", 6),
}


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
        self.axis = pg.PlotCurveItem(antialias=True)
        self.boxes = [pg.PlotCurveItem(antialias=True) for _ in range(2)]
        self.name = pg.TextItem(term(name), color="w", fill=(10, 18, 24, 185), anchor=(0.5, 0.5))
        self.name.setFont(QFont(QFont().family(), 8))
        for item in (self.axis, *self.boxes, self.name):
            item.setParentItem(self.group)

    def show(self, finger: Finger | None) -> None:
        self.group.setVisible(finger is not None)
        if finger is None:
            return
        ends = np.array([finger.axis.base, finger.axis.tip])
        self.axis.setData(*ends.T, pen=mark_pen(theme.AXIS, finger.axis_corrected))
        self.name.setPos(*finger.axis.at(1.14))
        for item, crease in zip(self.boxes, finger.creases, strict=True):
            item.setData(
                *crease.box.corners[[0, 1, 2, 3, 0]].T, pen=mark_pen(theme.ROI, crease.box_corrected)
            )


class ImageView(Plot):
    def __init__(self) -> None:
        self._framed: QRectF | None = None  # kept in view through a resize, until the user zooms
        super().__init__(tr("The sample"), enableMouse=True, lockAspect=True, invertY=True)
        self.pixels, self.marks = PixelsItem(), pg.ItemGroup()
        self.box.addItem(self.pixels)
        self.box.addItem(self.marks)
        self.box.setLimits(minXRange=MIN_VIEW_PX, minYRange=MIN_VIEW_PX)
        self.box.sigRangeChangedManually.connect(self._leave_fit)
        self.outline = pg.PlotCurveItem(pen=pen(theme.OUTLINE + "b0"), antialias=True)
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
        for name, marks in self.fingers.items():
            marks.show(detection.finger(name))
        if detection.hand is not self._hand:
            self._hand = detection.hand
            self._show_hand(detection.hand)

    def _show_hand(self, hand: Hand) -> None:
        for name, item in self.evidence.items():
            item.setData(*getattr(hand.evidence, name).T)
        contours, _ = cv2.findContours(hand.segmentation.mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        self.outline.setVisible(bool(contours) and hand.segmentation.decided)
        if contours:
            points = max(contours, key=cv2.contourArea)[:, 0]
            self.outline.setData(*hand.segmentation.frame.to_original(np.vstack([points, points[:1]])).T)

    def fit(self) -> None:
        self._frame(self.pixels.boundingRect())

    def frame_fingers(self, detection: Detection) -> None:
        """Close on the fingers of a good sample. Any other is shown whole, so that its fault can be seen."""
        if detection.status != "ok":
            self.fit()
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
        self.zoom(self.box.viewPixelSize()[0] / self.devicePixelRatioF())

    def _leave_fit(self) -> None:
        self._framed = None

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._framed:
            self._frame(self._framed)
