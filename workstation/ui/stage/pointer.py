"""Plots whose handles follow the mouse."""

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QPainterPath, QPolygonF
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem

from workstation.detection.geometry import Array
from workstation.ui.stage.handles import Handle
from workstation.ui.stage.items import mark_pen
from workstation.ui.stage.plot import Plot
from workstation.ui.stage.tools import Tools

REACH_PX = 9  # on screen, from the pointer to a handle
LINE_REACH_PX = 100  # up and down: more than half of any plot
CLICK_SLACK_PX = 3  # a hand moves this far while it clicks


class HandlePlot(Plot):
    """A press on a handle drags it."""

    def __init__(self, name: str, tools: Tools, **options: bool) -> None:
        super().__init__(name, **options)
        self.tools = tools
        self._press: tuple[QPointF, Array] | None = None  # on screen and in the plot
        self._has_moved = False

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

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._press:
            if (shift := self._shift(event)) is not None:
                self.tools.drag(shift)
            return
        if event.buttons() == Qt.MouseButton.NoButton:
            self.tools.hover(self.handle_at(event.position()))
            self.viewport().setCursor(self.cursor_for(self.tools.hovered))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._press and event.button() == Qt.MouseButton.LeftButton:
            shift = self._shift(event)
            self._press = None
            if self.tools.is_dragging:
                self.tools.release(shift)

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


class LineHandle(QGraphicsPathItem):
    """An upright line with a grip, which turns into two arrows while the arrow keys move it."""

    def __init__(self, middle: float) -> None:
        super().__init__()
        self.handle: Handle | None = None
        self._looks: object = None
        self._grip = QGraphicsPathItem(self)
        self._grip.setPen(Qt.PenStyle.NoPen)
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIgnoresTransformations)  # sizes are on screen
        self.setY(middle)
        line = QPainterPath(QPointF(0, -LINE_REACH_PX))
        line.lineTo(0, LINE_REACH_PX)
        self.setPath(line)

    def dress(self, tools: Tools, colour: str, *, corrected: bool) -> None:
        selected, hovered = (it is not None and it == self.handle for it in (tools.selected, tools.hovered))
        if (looks := (colour, corrected, selected, hovered)) == self._looks:
            return
        self._looks = looks
        self.setPen(mark_pen(colour, corrected, bold=selected or hovered))
        grip = QPainterPath()
        if selected:
            for way in (-1, 1):
                grip.addPolygon(QPolygonF([QPointF(way * x, y) for x, y in ((3, -6), (11, 0), (3, 6))]))
        else:
            grip.addEllipse(QPointF(), 4 + 2 * hovered, 4 + 2 * hovered)
        self._grip.setPath(grip)
        self._grip.setBrush(self.pen().color())


class LinePlot(HandlePlot):
    """A plot whose handles are upright lines."""

    def __init__(self, name: str, tools: Tools, *, y_up: bool = True) -> None:
        super().__init__(name, tools, y_up=y_up)
        self._lines: list[LineHandle] = []

    def add_line(self, middle: float = 0.55) -> LineHandle:
        self.add(line := LineHandle(middle))
        self._lines.append(line)
        return line

    def handle_at(self, at: QPointF) -> Handle | None:
        distances_px = {it.handle: abs(it.scenePos().x() - at.x()) for it in self._lines if it.isVisible()}
        near = [handle for handle, distance in distances_px.items() if distance <= REACH_PX]
        return min(near, key=distances_px.__getitem__, default=None)
