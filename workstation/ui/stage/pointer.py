"""Instruments whose handles follow the mouse."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent

from workstation.detection.geometry import Array
from workstation.ui.instruments.instrument import Instrument
from workstation.ui.stage.handles import Handle
from workstation.ui.stage.items import mark_pen
from workstation.ui.stage.tools import Tools

REACH_PX = 9  # on screen, from the pointer to a handle
CLICK_SLACK_PX = 3  # a hand moves this far while it clicks
GRIP_HEIGHT = 0.88  # of the plot
GRIP_PX = 8
HOVERED_GRIP_PX = 12
ARROW_PX = 9
LEAST_COLUMNS = 8  # the limit of the zoom


class HandlePlot(Instrument):
    """A press on a handle drags it. Anywhere else, the mouse zooms and pans."""

    def __init__(self, name: str, tools: Tools, x_title: str, y_title: str, **options: Any) -> None:
        super().__init__(name, x_title, y_title, **options)
        self.tools = tools
        self._press: tuple[QPointF, Array] | None = None  # on screen and in the plot
        self._has_moved = False
        self.make_compact()
        self.setAntialiasing(True)
        self.view.disableAutoRange()

    def handle_at(self, at: QPointF) -> Handle | None:
        raise NotImplementedError

    def cursor_for(self, handle: Handle | None) -> Qt.CursorShape:
        return Qt.CursorShape.SplitHCursor if handle else Qt.CursorShape.ArrowCursor

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.tools.is_dragging:
            return
        handle = self.handle_at(event.position())
        if handle and event.button() == Qt.MouseButton.LeftButton:
            self._press = (event.position(), self.to_plot(event.position()))
            self._has_moved = False
            self.tools.select(handle, drag=True)
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.handle_at(event.position()):
            self.mousePressEvent(event)
        else:
            super().mouseDoubleClickEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._press:
            self.readout.hide()
            if (shift := self._shift(event)) is not None:
                self.tools.drag(shift)
            return
        super().mouseMoveEvent(event)
        if event.buttons() == Qt.MouseButton.NoButton:
            self.tools.hover(self.handle_at(event.position()))
            self.viewport().setCursor(self.cursor_for(self.tools.hovered))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._press is None:
            super().mouseReleaseEvent(event)
        elif event.button() == Qt.MouseButton.LeftButton:
            shift = self._shift(event)
            self._press = None
            if self.tools.is_dragging:
                self.tools.release(shift)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._press is None:
            super().wheelEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self.tools.hover(None)
        super().leaveEvent(event)

    def _shift(self, event: QMouseEvent) -> Array | None:
        """None until the pointer has really moved, and once the drag is cancelled."""
        if self._press is None or not self.tools.is_dragging:
            return None
        on_screen, in_plot = self._press
        self._has_moved |= (event.position() - on_screen).manhattanLength() > CLICK_SLACK_PX
        return self.to_plot(event.position()) - in_plot if self._has_moved else None


class LineHandle(pg.InfiniteLine):  # type: ignore[misc]
    """An upright line with a grip, which turns into two arrows while the arrow keys move it."""

    def __init__(self) -> None:
        super().__init__(angle=90)
        self.handle: Handle | None = None
        self._looks: object = None

    def dress(self, tools: Tools, colour: str, *, corrected: bool) -> None:
        selected, hovered = (it is not None and it == self.handle for it in (tools.selected, tools.hovered))
        if (looks := (colour, corrected, selected, hovered)) == self._looks:
            return
        self._looks = looks
        self.setPen(mark_pen(colour, corrected, bold=selected or hovered))
        self.clearMarkers()
        if selected:
            self.addMarker("<|>", GRIP_HEIGHT, ARROW_PX)
        else:
            self.addMarker("o", GRIP_HEIGHT, HOVERED_GRIP_PX if hovered else GRIP_PX)


class LinePlot(HandlePlot):
    """A plot whose handles are upright lines. It zooms and pans along x alone."""

    def __init__(self, name: str, tools: Tools, x_title: str, y_title: str, **options: Any) -> None:
        super().__init__(name, tools, x_title, y_title, **options)
        self._lines: list[LineHandle] = []
        self._span = (0.0, 1.0)
        self.view.setMouseEnabled(y=False)
        tools.replaced.connect(self.fit)

    def add_line(self) -> LineHandle:
        self.view.addItem(line := LineHandle(), ignoreBounds=True)
        self._lines.append(line)
        return line

    def set_columns(self, count: int) -> None:
        """The x axis spans the whole numbers below this."""
        if (span := (-0.5, count - 0.5)) != self._span:
            self._span = span
            self.view.setLimits(xMin=span[0], xMax=span[1], minXRange=LEAST_COLUMNS)
            self.fit()

    def fit(self) -> None:
        self.view.setXRange(*self._span, padding=0)

    def handle_at(self, at: QPointF) -> Handle | None:
        shown = (it for it in self._lines if it.isVisible())
        distances_px = {it.handle: abs(self.to_screen((it.x(), 0)).x() - at.x()) for it in shown}
        near = [handle for handle, distance in distances_px.items() if distance <= REACH_PX]
        return min(near, key=distances_px.__getitem__, default=None)
