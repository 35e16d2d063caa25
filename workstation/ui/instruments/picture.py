"""Pictures as instruments: zoom, the level under the pointer, and saving."""

import math
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QPainter, QTransform

from workstation.detection.geometry import Array, Point
from workstation.support.translation import tr
from workstation.ui.instruments.instrument import Instrument
from workstation.ui.instruments.saving import Rows


def level_at(pixels: Array | None, x: float, y: float) -> Any:
    """A number, or three for a colour. None beside the picture."""
    column, row = round(x), round(y)
    if pixels is None or not (0 <= row < pixels.shape[0] and 0 <= column < pixels.shape[1]):
        return None
    return pixels[row, column].tolist()


def pixel_rows(grey: Array | None) -> Rows:
    if grey is not None:
        yield tr("Row"), *range(grey.shape[1])
        yield from ((number, *levels) for number, levels in enumerate(grey.tolist()))


class PictureItem(pg.ImageItem):  # type: ignore[misc]
    """Grey or RGB bytes, shown as they are."""

    def __init__(self, *, smooth_below_zoom: float = math.inf) -> None:
        super().__init__(axisOrder="row-major")
        self._smooth_below_zoom = smooth_below_zoom

    def show_pixels(self, pixels: Array | None, *, scale: float = 1.0, corner: Point = (-0.5, -0.5)) -> None:
        """By default, coordinates name the centres of pixels."""
        if pixels is None:
            self.clear()
            self.qimage = None  # pyqtgraph would keep the last hand here
            return
        self.setImage(np.ascontiguousarray(pixels), autoLevels=False)
        self.setTransform(QTransform(scale, 0, 0, scale, *corner))

    def paint(self, painter: QPainter, *options: object) -> None:
        is_smooth = abs(painter.deviceTransform().m11()) < self._smooth_below_zoom
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, is_smooth)
        super().paint(painter, *options)


class PictureView(Instrument):
    """In true proportion, without axes."""

    def __init__(self, name: str) -> None:
        super().__init__(name, view=pg.ViewBox(lockAspect=True, invertY=True, enableMenu=False))
        self.pixels: Array | None = None
        self._item = PictureItem()
        self.view.addItem(self._item)
        self.make_compact()
        self.show_axes(False)
        self.describe = self._describe
        self.rows = lambda: pixel_rows(self.pixels)

    def set_pixels(self, pixels: Array | None) -> None:
        """The zoom stays while the size does."""
        former, self.pixels = self.pixels, pixels
        self._item.show_pixels(pixels)
        if pixels is not None and (former is None or former.shape != pixels.shape):
            self.set_home((-0.5, pixels.shape[1] - 0.5), (-0.5, pixels.shape[0] - 0.5))

    def _describe(self, x: float, y: float) -> str:
        level = level_at(self.pixels, x, y)
        return "" if level is None else tr("{x:.0f}, {y:.0f} · level {level}").format(x=x, y=y, level=level)
