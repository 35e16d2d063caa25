"""The pages are built ahead, and the operator notices nothing."""

from PySide6.QtWidgets import QApplication

from workstation.ui.shell.pages import PAGES


def test_building_ahead_leaves_the_visit_and_the_cursor_alone(operator, hand_file):
    window = operator.window
    operator.type("00")
    field = QApplication.focusWidget()
    window.preparing.start()
    operator.wait_for(lambda: window.preparing.is_over)
    assert len(window.pages.built()) == len(PAGES)
    assert window.pages.place == 0 and QApplication.focusWidget() is field
    operator.admit("7")
    operator.drop(hand_file(1))
    operator.press("Ctrl+2")
    operator.drop(hand_file(1, 1))
    assert operator.headline.startswith("Match: 007")
