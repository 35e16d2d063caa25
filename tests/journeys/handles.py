"""Works the stage's handles with mouse events, as an operator does."""

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from workstation.ui.stage.handles import Handle

LEFT = Qt.MouseButton.LeftButton


def _send(action, plot, at, *buttons):
    """Through the window, so that Qt picks the widget and holds the mouse grab."""
    window = plot.window()
    place = plot.viewport().mapTo(window, at)
    if buttons:
        action(window.windowHandle(), *buttons, Qt.KeyboardModifier.NoModifier, place)
    else:
        action(window.windowHandle(), place)


def locate(stage, handle):
    """The plot that shows a handle, and where."""
    if handle.kind == "threshold":
        plot, point = stage.panels.threshold.plot, (stage.panels.threshold.line.x(), 0)
    elif handle.kind == "peak":
        card = next(card for card in stage.strips if card.name == handle.finger)
        plot, point = card.radon, (card.peaks[handle.crease].x(), 0)
    else:
        plot, point = stage.image, handle.on(handle.part_in(stage.detection))
    at = plot.to_screen(point)
    if plot is not stage.image:
        at.setY(plot.view.sceneBoundingRect().center().y())
    return plot, at.toPoint()


def hover(stage, handle):
    if handle.kind in ("corner", "turn"):  # a box shows them once the pointer is on it
        hover(stage, Handle("box", handle.finger, handle.crease))
    _send(QTest.mouseMove, *locate(stage, handle))


def grab(operator, handle):
    """Returns functions to move by an offset from the start, and to let go."""
    stage = operator.page.stage
    hover(stage, handle)
    plot, start = locate(stage, handle)
    _send(QTest.mousePress, plot, start, LEFT)
    last = [start]

    def move(x, y):
        last[0] = start + QPoint(x, y)
        _send(QTest.mouseMove, plot, last[0])

    def let_go():
        _send(QTest.mouseRelease, plot, last[0], LEFT)
        operator.settle()

    return move, let_go


def drag(operator, handle, x, y):
    move, let_go = grab(operator, handle)
    for share in (0.3, 0.6, 1):
        move(round(x * share), round(y * share))
        operator.settle()
    let_go()


def click_image(operator, point, button=LEFT):
    image = operator.page.stage.image
    _send(QTest.mouseClick, image, image.to_screen(np.array(point)).toPoint(), button)
    operator.settle()


def choose_for_finger(operator, axis, text):
    click_image(operator, axis.at(0.5), Qt.MouseButton.RightButton)
    menu = QApplication.activePopupWidget()
    [entry] = [action for action in menu.actions() if action.text() == text]
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(entry).center())
    operator.face(operator.window)
