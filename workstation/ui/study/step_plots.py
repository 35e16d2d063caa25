"""An instrument for each kind of step. A new result of the same step keeps the zoom."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any, Generic, TypeVar

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QSize

from workstation.detection.geometry import Array
from workstation.detection.papers.steps import CurveStep, Line, MatrixStep, PictureStep, Step
from workstation.support.translation import tr
from workstation.ui import theme
from workstation.ui.instruments.instrument import Instrument
from workstation.ui.instruments.picture import PictureItem
from workstation.ui.instruments.saving import Rows
from workstation.ui.study.legend import Legend

Shown = TypeVar("Shown", bound=Step)

# Of middle lightness: they show on a photo, and on a card of either theme.
LINE_COLOURS = ("#1e9be9", "#f2790f", "#22b455", "#e8479b", "#9670f0", "#c9a400", "#12b5b0", "#e5484d")
ABOVE_ZERO, BELOW_ZERO = LINE_COLOURS[:2]
_DOT_PX = 6
_CROWDED_DOT_PX = 2.5
_MOST_UNCROWDED_DOTS = 100
_LEFT_AXIS_PX = 60  # room for five digits
_LINE_PX = 1.5
_BAR_SHARE = 0.85  # of the distance between two bars
_MOST_SMOOTHED_POINTS = 600  # Qt takes long to smooth a line of more
_MOST_TICKS = 12


class StepPlot(Generic[Shown]):
    least_size = QSize(220, 130)  # below it, the grid scrolls
    smooth_below_zoom = 0

    def __init__(self) -> None:
        self.instrument = Instrument("")
        self.instrument.describe = lambda x, y: self._describe(self.step, x, y) if self.step else ""
        self.instrument.rows = lambda: self._rows(self.step) if self.step else []
        self.instrument.make_compact()
        self.instrument.setMinimumSize(self.least_size)
        self.instrument.sizeHint = lambda: self.least_size
        self.legend = Legend(self.instrument)
        self.step: Shown | None = None
        self._items: list[pg.GraphicsObject] = []

    def show_step(self, step: Shown) -> None:
        if step is self.step:
            return
        earlier = self.step
        self.clear()
        self.step = step
        self.instrument.name = step.title
        self.instrument.setAccessibleName(step.title)
        self._draw(step)
        if earlier is None or self._extent(earlier) != self._extent(step):
            self.instrument.fit()

    def clear(self) -> None:
        self.step = None
        self.instrument.readout.hide()
        while self._items:
            self.instrument.view.removeItem(self._items.pop())

    def _add(self, item: pg.GraphicsObject) -> None:
        self._items.append(item)
        self.instrument.view.addItem(item, ignoreBounds=self._is_overlay(item))

    def _is_overlay(self, item: pg.GraphicsObject) -> bool:
        return False

    def _add_image(self, pixels: Array, **look: Any) -> None:
        image = PictureItem(smooth_below_zoom=self.smooth_below_zoom)
        image.setOpts(**look)
        image.show_pixels(pixels)
        self._add(image)

    def _extent(self, step: Shown) -> object:
        """Where this differs, the last zoom means nothing."""
        raise NotImplementedError

    def _draw(self, step: Shown) -> None:
        raise NotImplementedError

    def _describe(self, step: Shown, x: float, y: float) -> str:
        raise NotImplementedError

    def _rows(self, step: Shown) -> Rows:
        raise NotImplementedError


class PicturePlot(StepPlot[PictureStep]):
    smooth_below_zoom = 3  # beyond it, the pixels are what is being looked at

    def __init__(self) -> None:
        super().__init__()
        self.instrument.show_axes(False)
        self.instrument.view.setAspectLocked()
        self.instrument.view.invertY()
        self.instrument.view.setDefaultPadding(0)

    def _is_overlay(self, item: pg.GraphicsObject) -> bool:
        return not isinstance(item, pg.ImageItem)

    def _extent(self, step: PictureStep) -> object:
        return step.pixels.shape[:2]

    def _draw(self, step: PictureStep) -> None:
        pixels = step.pixels.view(np.uint8) if step.pixels.dtype == bool else step.pixels
        if pixels.size:
            levels = (0, 255) if pixels.ndim == 3 else _span(pixels)
            self._add_image(pixels, levels=levels, autoDownsample=True)  # or thin edges would break up
        colours = _colours(step.lines)
        for line in step.lines:
            self._add(_marks(line, _points(line), colours[line.name]))
        self.legend.show_colours(colours)

    def _describe(self, step: PictureStep, x: float, y: float) -> str:
        if (cell := _cell(step.pixels, x, y)) is None:
            return ""
        value = " ".join(f"{it:.4g}" for it in np.atleast_1d(step.pixels[cell]).tolist())
        return f"x {cell[1]}, y {cell[0]}: {value}"

    def _rows(self, step: PictureStep) -> Rows:
        if step.lines:
            return _line_rows(step.lines, "x", "y")
        return _matrix_rows(step.pixels, "y", ()) if step.pixels.ndim == 2 else []


class CurvePlot(StepPlot[CurveStep]):
    least_size = QSize(220, 180)

    def __init__(self) -> None:
        super().__init__()
        self.instrument.plotItem.getAxis("left").setWidth(_LEFT_AXIS_PX)

    def _extent(self, step: CurveStep) -> object:
        return step.x_title, step.y_title

    def _draw(self, step: CurveStep) -> None:
        self.instrument.set_titles(step.x_title, step.y_title)
        self.instrument.plotItem.getAxis("left").setLogMode(step.is_logarithmic)
        colours = _colours(step.lines)
        for line in step.lines:
            points = _plotted(step, line)
            if line.style == "bars":
                self._add(_bars(points, colours[line.name], is_logarithmic=step.is_logarithmic))
            else:
                self._add(_marks(line, points, colours[line.name]))
        self.legend.show_colours(colours if len(colours) > 1 else {})

    def _describe(self, step: CurveStep, x: float, y: float) -> str:
        """The point that lies nearest on the screen."""
        pixel = np.array(self.instrument.view.viewPixelSize())
        found = []
        for line in step.lines:
            offsets_px = (_plotted(step, line) - (x, y)) / pixel
            apart_px = abs(offsets_px[:, 0]) if line.style == "bars" else np.hypot(*offsets_px.T)
            if np.isfinite(apart_px).any():
                nearest = np.nanargmin(apart_px)
                found.append((apart_px[nearest], line.name, *_points(line)[nearest]))
        if not found:
            return ""
        _, name, at, value = min(found)
        return f"{name}  {at:.4g}: {value:.4g}".strip()

    def _rows(self, step: CurveStep) -> Rows:
        return _line_rows(step.lines, step.x_title, step.y_title)


class MatrixPlot(StepPlot[MatrixStep]):
    def __init__(self) -> None:
        super().__init__()
        self.instrument.view.invertY()
        self.instrument.view.setDefaultPadding(0)

    def _extent(self, step: MatrixStep) -> object:
        return step.values.shape

    def _draw(self, step: MatrixStep) -> None:
        self.instrument.set_titles(step.x_title, step.y_title)
        if not step.values.size:
            return
        reach = _span(abs(step.values))[1]
        colours = pg.ColorMap([0, 0.5, 1], [BELOW_ZERO, theme.LIGHT.well, ABOVE_ZERO])
        self._add_image(step.values, levels=(-reach, reach), lut=colours.getLookupTable())
        rows, columns = step.values.shape
        for side, names in (("left", range(rows)), ("bottom", step.column_names or range(columns))):
            ticks = [(place, str(name)) for place, name in enumerate(names)]
            self.instrument.plotItem.getAxis(side).setTicks([ticks[:: -(-len(ticks) // _MOST_TICKS)]])
        self.legend.show_colours({f"−{reach:.3g}": BELOW_ZERO, f"+{reach:.3g}": ABOVE_ZERO})

    def _describe(self, step: MatrixStep, x: float, y: float) -> str:
        if (cell := _cell(step.values, x, y)) is None:
            return ""
        column = step.column_names[cell[1]] if step.column_names else cell[1]
        return f"{step.x_title} {column}, {step.y_title} {cell[0]}: {step.values[cell]:.4g}"

    def _rows(self, step: MatrixStep) -> Rows:
        return _matrix_rows(step.values, step.y_title, step.column_names)


PLOTS: dict[type[Step], type[StepPlot[Any]]] = {
    PictureStep: PicturePlot,
    CurveStep: CurvePlot,
    MatrixStep: MatrixPlot,
}


def _colours(lines: Sequence[Line]) -> dict[str, str]:
    """Lines of one name share a colour."""
    return dict(zip(dict.fromkeys(line.name for line in lines), cycle(LINE_COLOURS)))


def _points(line: Line) -> Array:
    return np.array(line.points, float).reshape(-1, 2)


def _plotted(step: CurveStep, line: Line) -> Array:
    points = _points(line)
    if step.is_logarithmic:
        points[:, 1] = np.log10(np.where(points[:, 1] > 0, points[:, 1], np.nan))
    return points


def _finite(points: Array) -> Array:
    return points[np.isfinite(points).all(axis=1)]


def _marks(line: Line, points: Array, colour: str) -> pg.GraphicsObject:
    if line.style == "dots":
        size_px = _DOT_PX if len(points) <= _MOST_UNCROWDED_DOTS else _CROWDED_DOT_PX
        return pg.ScatterPlotItem(*_finite(points).T, size=size_px, pen=None, brush=colour)
    is_short = len(points) <= _MOST_SMOOTHED_POINTS
    pen = pg.mkPen(colour, width=_LINE_PX if is_short else 1)
    return pg.PlotCurveItem(*points.T, pen=pen, connect="finite", antialias=is_short)


def _bars(points: Array, colour: str, *, is_logarithmic: bool) -> pg.GraphicsObject:
    x, y = _finite(points).T
    if not len(x):
        return pg.PlotCurveItem()
    width = _BAR_SHARE * (np.median(abs(np.diff(x))) if len(x) > 1 else 1)
    floor = np.ceil(y.min()) - 1 if is_logarithmic else 0
    return pg.BarGraphItem(x=x, y0=floor, y1=y, width=width, brush=colour, pen=pg.mkPen(colour))


def _span(values: Array) -> tuple[float, float]:
    finite = values[np.isfinite(values)]
    least, most = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)
    return (least, most) if most > least else (min(least, 0), max(most, 1))


def _cell(values: Array, x: float, y: float) -> tuple[int, int] | None:
    row = round(y)
    column = round(x)
    return (row, column) if 0 <= row < values.shape[0] and 0 <= column < values.shape[1] else None


def _line_rows(lines: Sequence[Line], x_title: str, y_title: str) -> Rows:
    yield tr("Curve"), x_title, y_title
    for line in lines:
        yield from ((line.name, x, y) for x, y in _finite(_points(line)).tolist())


def _matrix_rows(values: Array, y_title: str, column_names: Sequence[str]) -> Rows:
    yield y_title, *(column_names or range(values.shape[1]))
    yield from ((number, *row) for number, row in enumerate(values.tolist()))
