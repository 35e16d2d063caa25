"""The camera's picture as a mirror shows it, with the axes and boxes of the hand."""

from dataclasses import dataclass

import cv2
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen, QPolygonF, QRegion, QTransform
from PySide6.QtWidgets import QSizePolicy, QWidget

from workstation.capture.camera.records import VideoFrame
from workstation.detection.geometry import Array
from workstation.support.translation import tr
from workstation.ui import theme
from workstation.workflows.live.records import Guide

MARK_WIDTH_PX = 2
STALE_S = 0.5  # older marks would lie beside the hand


@dataclass(frozen=True, eq=False)
class Shot:
    """A frame that can be painted as it is. It is never kept."""

    pixels: Array  # mirrored, at the size on screen, and in the screen's byte order
    frame_px: QSize
    time_s: float


def shot_of(frame: VideoFrame, room_px: QSize) -> Shot:
    """Blocks for a moment, which the UI thread is spared."""
    height, width = frame.pixels.shape[:2]
    frame_px = QSize(width, height)
    size = frame_px.scaled(room_px, Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1))
    fitted = cv2.resize(frame.pixels, (size.width(), size.height()))
    return Shot(cv2.cvtColor(cv2.flip(fitted, 1), cv2.COLOR_RGB2BGRA), frame_px, frame.time_s)


class LivePicture(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.shot: Shot | None = None
        self.guide: Guide | None = None
        self._guide_time_s = 0.0
        self.setAccessibleName(tr("Live picture"))
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # or each frame repaints the card behind it
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    @property
    def room_px(self) -> QSize:
        return self.size() * self.devicePixelRatioF()

    def show_shot(self, shot: Shot) -> None:
        self.shot = shot
        self.update()

    def show_guide(self, guide: Guide, time_s: float) -> None:
        """It is painted with the next shot."""
        self.guide = guide
        self._guide_time_s = time_s

    def clear(self) -> None:
        self.shot = None
        self.guide = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        ground = QColor(theme.colours().card)
        with QPainter(self) as painter:
            if (shot := self.shot) is None:
                painter.fillRect(self.rect(), ground)
                return
            place = self._place_of(shot)
            painter.setClipRegion(QRegion(self.rect()) - QRegion(place.toRect().adjusted(1, 1, -1, -1)))
            painter.fillRect(self.rect(), ground)
            painter.setClipRect(place)
            height, width = shot.pixels.shape[:2]
            painter.drawImage(place, QImage(shot.pixels.data, width, height, QImage.Format.Format_RGB32))
            if self.guide and shot.time_s - self._guide_time_s < STALE_S:
                _paint_marks(painter, self.guide, _mirroring(shot.frame_px, place))

    def _place_of(self, shot: Shot) -> QRectF:
        """On whole pixels of the screen, so that a shot of the right size is only copied."""
        size = shot.frame_px.scaled(self.room_px, Qt.AspectRatioMode.KeepAspectRatio)
        spare = self.room_px - size
        ratio = self.devicePixelRatioF()
        return QRectF(QPointF(spare.width() // 2, spare.height() // 2) / ratio, size.toSizeF() / ratio)


def _mirroring(frame_px: QSize, place: QRectF) -> QTransform:
    scale = place.width() / frame_px.width()
    return QTransform(-scale, 0, 0, scale, place.right(), place.top())


def _paint_marks(painter: QPainter, guide: Guide, from_frame: QTransform) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(QColor(theme.AXIS), MARK_WIDTH_PX))
    for axis in guide.axes:
        painter.drawLine(from_frame.map(QLineF(*axis.base, *axis.tip)))
    painter.setPen(QPen(QColor(theme.ROI), MARK_WIDTH_PX))
    for box in guide.boxes:
        painter.drawPolygon(from_frame.map(QPolygonF([QPointF(x, y) for x, y in box.corners.tolist()])))
