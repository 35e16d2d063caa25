"""Time is stepped by hand, so a slow machine changes nothing."""

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from workstation.ui.keyboard.badges import BadgeGuard


class Keyboard:
    def __init__(self, qtbot):
        self.window = window = QWidget()
        self.acted = []
        self.scanned = []
        actions = {key: QAction(window, shortcut=key) for key in ("A", "D", "K", "S", "]", "Space")}
        for key, action in actions.items():
            window.addAction(action)
            action.triggered.connect(lambda _=False, key=key: self.acted.append(key))
        self.guard = BadgeGuard(window, {actions["A"]: actions["D"], actions["D"]: actions["A"]}, [])
        self.guard.scanned.connect(lambda badge: self.scanned.append(badge.typed))
        qtbot.addWidget(window)
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)

    def type(self, text, *, slowly=False):
        for character in text:
            QTest.keyClick(self.window, Qt.Key.Key_Return if character == "\n" else character)
            if slowly:
                self.pause()

    def pause(self):
        """Longer than a quick scanner's gap. Twice that is longer than a slow one's."""
        for _ in range(2):
            self.guard.findChild(QTimer).timeout.emit()
        self.guard.findChild(QTimer).stop()


@pytest.fixture
def keyboard(qtbot):
    return Keyboard(qtbot)


@pytest.mark.parametrize("slowly", [False, True])
@pytest.mark.parametrize("badge", ["ks12", "0412", "%12 k", "s-da"])
def test_a_badge_never_acts_as_keys(keyboard, badge, slowly):
    keyboard.type(badge + "\n", slowly=slowly)
    assert keyboard.scanned == [badge]
    assert keyboard.acted == []


@pytest.mark.parametrize("slowly", [False, True])
def test_the_step_that_a_badge_began_with_is_taken_back(keyboard, slowly):
    keyboard.type("d12\n", slowly=slowly)
    assert keyboard.scanned == ["d12"]
    assert keyboard.acted == ["D", "A"]


@pytest.mark.parametrize(
    ("typed", "acted"), [("k ", ["K", "Space"]), ("ddd\n", ["D"] * 3), ("k\n", ["K"]), ("]]]\n", ["]"] * 3)]
)
def test_a_brisk_operator_loses_no_key(keyboard, typed, acted):
    keyboard.type(typed, slowly=True)
    keyboard.pause()
    assert keyboard.acted == acted
    assert keyboard.scanned == []
