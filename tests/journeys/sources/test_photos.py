import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel


def test_a_photo_comes_by_the_file_dialog(operator, hand_file):
    operator.admit("0412")
    operator.press("Ctrl+O")
    operator.face_dialog()
    operator.enter(str(hand_file(1)))
    assert operator.stored() == {"0412": 1}


@pytest.mark.parametrize("suffix", [".pdf", ".pnm", ".avif"])
def test_a_scanner_programs_file_comes_by_the_dialog_and_by_a_drop(operator, hand_file, tmp_path, suffix):
    for shot in (0, 1):
        Image.open(hand_file(1, shot)).save(tmp_path / f"{shot}{suffix}")
    operator.admit("0412")
    operator.drop(tmp_path / f"0{suffix}")
    assert operator.stored() == {"0412": 1}
    operator.press("Ctrl+2")
    operator.press("Ctrl+O")
    operator.face_dialog()
    operator.enter(str(tmp_path / f"1{suffix}"))
    assert "0412" in operator.headline


def test_a_photo_is_pasted_even_while_the_id_has_the_focus(operator, hand_file):
    QApplication.clipboard().setImage(QImage(str(hand_file(1))))
    operator.press("Ctrl+V")
    assert len(operator.page.stage.detection.fingers) == 4
    QApplication.clipboard().setText("0412")
    operator.press("Ctrl+V")
    assert operator.page.form.subject.text() == "0412"
    operator.press("Ctrl+2")
    operator.press("Ctrl+V")
    assert operator.headline == "No photo"
    QApplication.clipboard().clear()


def test_an_unreadable_probe_clears_the_last_answer(operator, hand_file, tmp_path):
    operator.admit("0412")
    operator.drop(hand_file(1))
    operator.press("Ctrl+2")
    operator.drop(hand_file(1, 1))
    (empty := tmp_path / "empty.png").touch()
    operator.drop(empty)
    assert operator.detail.startswith("empty.png: The file is empty")
    assert operator.candidates() == [] and operator.page.stage.detection is None


def test_zoom_and_pan_reach_the_pixels_of_the_original(operator, hand_file, tmp_path):
    hand = Image.open(hand_file(1))
    hand.resize((hand.width * 3, hand.height * 3)).save(large := tmp_path / "large.jpg")
    operator.press("Ctrl+2")
    operator.drop(large)
    view = operator.page.stage.image
    operator.press("1")
    assert view.levels[0].pixels.shape[:2] == (hand.height * 3, hand.width * 3)
    assert view.pixel_size == pytest.approx(view.devicePixelRatioF(), rel=0.01)
    left = view.visible_range.left()
    y = next(y for y in range(20, view.height(), 10) if view.handle_at(QPointF(200, y)) is None)
    QTest.mousePress(view.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(200, y))
    for x in (180, 150, 100):
        QTest.mouseMove(view.viewport(), QPoint(x, y))
    QTest.mouseRelease(view.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(100, y))
    assert view.visible_range.left() > left + 50
    at = QPointF(120, 90)
    under = view.to_plot(at)
    turn = QWheelEvent(
        at,
        at,
        QPoint(),
        QPoint(0, 240),
        Qt.MouseButton.NoButton,
        Qt.KeyboardModifier.NoModifier,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(view.viewport(), turn)
    assert view.pixel_size < 0.7 * view.devicePixelRatioF() and view.to_plot(at) == pytest.approx(under)
    operator.press("F")
    assert view.visible_range.contains(view.pixels.boundingRect())


def test_the_window_fits_a_small_screen_and_lists_its_keys(operator, hand_file):
    operator.press("Ctrl+2")
    operator.drop(hand_file(1))
    needed = operator.window.minimumSizeHint()
    assert needed.width() <= 1300 and needed.height() <= 690
    operator.press("F1")
    listed = {label.text() for label in operator.face_dialog().findChildren(QLabel)}
    commands = operator.window.commands
    with_keys = {action.whatsThis() for action in commands.values() if action.shortcuts()}
    assert with_keys - listed == {commands["hand_over"].whatsThis()}  # which needs accounts
    operator.press("Esc")
