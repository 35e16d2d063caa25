"""A view of items that lie in coordinates of their own. Its scene is the screen's pixels."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene, QGraphicsView

from workstation.detection.geometry import Array
from workstation.ui.stage.items import Group
from workstation.ui.theme import Repaint


class Plot(QGraphicsView):
    view_changed = Signal()

    def __init__(self, name: str, *, y_up: bool = False, keeps_aspect: bool = False) -> None:
        super().__init__()
        self._y_up = y_up
        self._keeps_aspect = keeps_aspect
        self._shown = QRectF(0, 0, 1, 1)
        self.setScene(scene := QGraphicsScene(self))
        scene.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self._root = Group()
        scene.addItem(self._root)
        self.setFrameShape(QGraphicsView.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # Left to itself, each scene would have the window painted in a pass of its own.
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setInteractive(False)
        self.setMouseTracking(True)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)  # so that a dropped photo reaches the window
        self.viewport().setAcceptDrops(False)
        self.setMinimumSize(40, 30)
        Repaint(self, lambda colours: self.setBackgroundBrush(QColor(colours.well)))

    def add(self, *items: QGraphicsItem) -> None:
        for item in items:
            item.setParentItem(self._root)

    def redraw(self) -> None:
        """Call it after changing an item."""
        self.viewport().update()

    def show_range(self, shown: QRectF) -> None:
        """It stays in view when the plot changes its size."""
        if shown != self._shown and not shown.isEmpty():
            self._shown = shown
            self._fit()

    @property
    def visible_range(self) -> QRectF:
        return self._root.mapRectFromScene(self.sceneRect())

    @property
    def pixel_size(self) -> float:
        """The plot's units to one pixel on screen, along x."""
        return 1 / self._root.transform().m11()

    def to_plot(self, at: QPointF) -> Array:
        return np.array(self._root.mapFromScene(at).toTuple())

    def to_screen(self, point: Array) -> QPointF:
        return self._root.mapToScene(QPointF(*point))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _fit(self) -> None:
        screen = QRectF(self.viewport().rect())
        shown = self._shown
        across = max(screen.width(), 1) / shown.width()
        down = max(screen.height(), 1) / shown.height()
        if self._keeps_aspect:
            across = down = min(across, down)
        placing = QTransform.fromTranslate(screen.center().x(), screen.center().y())
        placing.scale(across, -down if self._y_up else down)
        self.setSceneRect(screen)
        self._root.setTransform(placing.translate(-shown.center().x(), -shown.center().y()))
        self.redraw()
        self.view_changed.emit()
