"""One finger's straightened strip above its Radon projection, with the two crease peaks on both."""

from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QPalette, QResizeEvent
from PySide6.QtWidgets import QGraphicsSceneWheelEvent, QStackedWidget

from workstation.detection.fingers.strips import BASE_COLUMN, CENTRE_ROW, COLUMNS, ROWS, TIP_COLUMN
from workstation.detection.geometry import Array
from workstation.detection.names import CREASE_NAMES, FingerName
from workstation.detection.records import Detection, Finger
from workstation.support.translation import tr
from workstation.ui import theme
from workstation.ui.instruments.panel import Panel
from workstation.ui.instruments.picture import PictureItem
from workstation.ui.instruments.saving import Rows
from workstation.ui.stage.commands import toggle_use
from workstation.ui.stage.handles import Handle
from workstation.ui.stage.items import Area, LinesItem, mark_pen, pen
from workstation.ui.stage.pointer import LinePlot
from workstation.ui.stage.tools import Tools
from workstation.ui.text import term
from workstation.ui.widgets.parts import Caption, ToolButton, button, holding, row
from workstation.workflows.samples.finger_centroid import finger_centroid
from workstation.workflows.samples.roi_pictures import stretched

MIDDLE_HALF_SPAN = 1 / 3  # of the finger's length: beyond lie the edges of the palm and of the tip
PEAK_REACH_COLUMNS = 6
HEADROOM = 1.2
LEAST_TOP_PERCENT = 0.5
MOST_STRIP_SHARE = 0.42  # of the plot's height
FINGER_ROWS = 64  # of the strip: they hold the broadest finger
SKIN_REACH_ROWS = 12
STRIP_GAP_PX = 4
STRIP_CELL = (1, 1)  # of pyqtgraph's layout: where the top axis would be


class _StripView(pg.ViewBox):  # type: ignore[misc]
    """Shows the columns that `leader` shows, and as many rows as keep its pixels square."""

    def __init__(self, leader: pg.ViewBox) -> None:
        super().__init__(invertY=True, enableMenu=False)
        self._leader = leader
        leader.sigXRangeChanged.connect(self._follow)
        self.sigResized.connect(self._follow)

    def wheelEvent(self, event: QGraphicsSceneWheelEvent, axis: int | None = None) -> None:
        self._leader.wheelEvent(event)

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        self._leader.mouseDragEvent(event)

    def _follow(self) -> None:
        left, right = self._leader.viewRange()[0]
        reach = (right - left) * self.height() / max(self.width(), 1) / 2
        self.setRange(xRange=(left, right), yRange=(CENTRE_ROW - reach, CENTRE_ROW + reach), padding=0)


class RadonPlot(LinePlot):
    def __init__(self, tools: Tools) -> None:
        super().__init__(tr("Radon projection"), tools, tr("Column, base to tip"), tr("Darker, %"))
        self.strip_view = _StripView(self.view)
        grid = self.plotItem.layout
        grid.removeItem(self.plotItem.getAxis("top"))
        grid.addItem(self.strip_view, *STRIP_CELL)
        grid.setRowSpacing(STRIP_CELL[0], STRIP_GAP_PX)
        self.set_columns(COLUMNS)

    def is_readable_at(self, at: QPointF) -> bool:
        return super().is_readable_at(at) or bool(self.strip_view.sceneBoundingRect().contains(at))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        if event:  # pyqtgraph also calls this while the plot is being made
            finger_px = (self.width() - self.plotItem.getAxis("left").width()) * FINGER_ROWS / COLUMNS
            height_px = round(min(finger_px, MOST_STRIP_SHARE * self.height()))
            self.plotItem.layout.setRowFixedHeight(STRIP_CELL[0], height_px)
        super().resizeEvent(event)


def _middle_columns(finger: Finger) -> slice:
    """Those in which creases lie, and any in which the operator has put one."""
    ends = [finger.axis.at(0.5 + way * MIDDLE_HALF_SPAN) for way in (-1, 1)]
    peaks = [crease.column + way * PEAK_REACH_COLUMNS for crease in finger.creases for way in (-1, 1)]
    columns = np.r_[finger.strip.frame.from_original(ends)[:, 0], peaks].clip(0, len(finger.projection) - 1)
    return slice(round(columns.min()), round(columns.max()) + 1)


class StripPanel(Panel):
    menu_wanted = Signal(object)  # for the finger of this name

    def __init__(self, tools: Tools) -> None:
        self.radon = RadonPlot(tools)
        self.axis = Caption()
        self.remedy = button("")
        self._stack = QStackedWidget()
        self._stack.addWidget(self.radon)
        self._stack.addWidget(holding(row(None, self.remedy, None)))
        super().__init__("", self.axis, self._stack, saves=self.radon, grow=self._stack)
        self._tools = tools
        self.name: FingerName = "index"
        self._finger: Finger | None = None
        self._is_left_out = False
        self._middle = slice(0)
        self.note = Caption()
        self.more = ToolButton("dots-horizontal", tr("Rename, leave out or restore this finger"))
        self.heading.insertWidget(1, self.more)
        self.add_note(self.note)
        self.axis.setToolTip(tr("The principal axis: its angle, clockwise from the right, and its centroid"))
        self.axis.setAutoFillBackground(True)  # or each step of a drag would paint all that lies behind it
        self._add_items()
        self.radon.describe = self._describe
        self.radon.rows = self._rows
        self.remedy.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.remedy.clicked.connect(self._bring_in)
        self.more.clicked.connect(lambda: self.menu_wanted.emit(self.name))
        tools.looks_changed.connect(self._show_peaks)
        theme.Repaint(self, self._recolour)

    def _add_items(self) -> None:
        self.pixels = PictureItem()
        self.projection = Area()
        self._edges = LinesItem()
        self.radon.view.addItem(self._edges, ignoreBounds=True)
        self.radon.addItem(self.projection)
        self.peaks = {name: self.radon.add_line() for name in CREASE_NAMES}
        self._strip_lines = {name: LinesItem() for name in CREASE_NAMES}
        for item in (self.pixels, *self._strip_lines.values()):
            self.radon.strip_view.addItem(item, ignoreBounds=True)

    def show_finger(self, name: FingerName, detection: Detection | None) -> None:
        old = self._finger
        finger = detection.finger(name) if detection else None
        if self._tools.is_dragging and finger and finger is old:
            return
        self.name = name
        self._finger = finger
        self._is_left_out = detection is not None and any(it.name == name for it in detection.left_out)
        self.title.setText(term(name))
        self.radon.name = tr("Radon projection, {finger}").format(finger=term(name))
        self.more.setEnabled(finger is not None or self._is_left_out)
        self.save.setEnabled(finger is not None)
        self._stack.setCurrentIndex(int(finger is None))
        if detection is None or finger is None:
            self.note.setText(tr("left out") if self._is_left_out else tr("not found"))
            self.remedy.setText(tr("Use again") if self._is_left_out else tr("Place it"))
            self.axis.setText("")
            self.pixels.show_pixels(None)
            self.projection.clear()
            return
        self.note.setText(tr("corrected") if name in detection.corrections.fingers else "")
        is_new = old is None or not np.array_equal(old.projection, finger.projection)
        if is_new:
            self._show_strip(detection, finger)
        elif self._tools.is_dragging and old and old.creases == finger.creases:
            return
        if (middle := _middle_columns(finger)) != self._middle or is_new:
            self._middle = middle
            self._show_projection(100 * finger.projection)
        if not self._tools.is_dragging:  # a scale that holds still shows what the drag does to the peaks
            top = max(HEADROOM * 100 * float(finger.projection[middle].max()), LEAST_TOP_PERCENT)
            self.radon.view.setYRange(0, top, padding=0)
        self._show_peaks()

    def _show_strip(self, detection: Detection, finger: Finger) -> None:
        skin_rows = slice(CENTRE_ROW - SKIN_REACH_ROWS, CENTRE_ROW + SKIN_REACH_ROWS + 1)
        skin = finger.strip.pixels[skin_rows, BASE_COLUMN:TIP_COLUMN]
        self.pixels.show_pixels(stretched(finger.strip.pixels, skin))
        x, y = finger_centroid(detection.picture, finger)
        words = tr("{angle:.1f}° · centroid {x:.0f}, {y:.0f}")
        self.axis.setText(words.format(angle=finger.axis.angle_deg, x=x, y=y))

    def _show_projection(self, heights: Array) -> None:
        """Its ends are only hinted at: the fingertip's edge is many times as dark as a crease."""
        columns = np.arange(len(heights))
        self.projection.setData(columns[self._middle], heights[self._middle])
        points = np.c_[columns, heights]
        ends = points[: self._middle.start + 1], points[self._middle.stop - 1 :]
        self._edges.set_lines(pen(theme.colours().border), *ends)

    def _show_peaks(self) -> None:
        if self._finger is None:
            return
        last_column = len(self._finger.projection) - 1
        for crease in self._finger.creases:
            column = min(max(crease.column, 0), last_column)  # its axis may have moved away
            line = self.peaks[crease.name]
            line.handle = Handle("peak", self.name, crease.name)
            line.setPos((column, 0))
            line.dress(self._tools, theme.colours().warn, corrected=crease.peak_corrected)
            across = np.array([(column, -0.5), (column, ROWS - 0.5)])
            self._strip_lines[crease.name].set_lines(mark_pen(theme.ROI, crease.peak_corrected), across)

    def _describe(self, x: float, _: float) -> str:
        if self._finger is None or not 0 <= (column := round(x)) < len(self._finger.projection):
            return ""
        darkness = 100 * self._finger.projection[column]
        return tr("Column {column} · {darkness:.2f}%").format(column=column, darkness=darkness)

    def _rows(self) -> Rows:
        yield *self.radon.titles, tr("x, pixels"), tr("y, pixels"), tr("Crease")
        if finger := self._finger:
            creases = {round(it.column): term(it.name) for it in finger.creases}
            for column, height in enumerate(finger.projection.tolist()):
                point = finger.strip.frame.to_original((column, CENTRE_ROW)).round(2)
                yield column, round(100 * height, 4), *point, creases.get(column, "")

    def _bring_in(self) -> None:
        if self._is_left_out:
            self._tools.commit(partial(toggle_use, name=self.name))
        else:
            self._tools.place(self.name)

    def _recolour(self, now: theme.Colours) -> None:
        self.projection.set_colour(now.accent)
        self._edges.setPen(pen(now.border))
        self.axis.setPalette(QPalette(QColor(now.card), QColor(now.card)))
        self._show_peaks()
