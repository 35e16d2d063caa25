"""Keys arrive as X11 gives them: with the layout's character and the key's code."""

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from workstation.ui.keyboard.key_places import shortcut_key
from workstation.ui.keyboard.shortcuts import ShortcutsByPlace

CODES = {"0": 19, "1": 10, "2": 11, "5": 14, "q": 24, "w": 25, "y": 29, "a": 38, "f": 41, "v": 55, "m": 58}
BARE = Qt.KeyboardModifier.NoModifier
CTRL = Qt.KeyboardModifier.ControlModifier
ALT = Qt.KeyboardModifier.AltModifier


@pytest.fixture(autouse=True)
def by_place(themed_app):
    shortcuts = ShortcutsByPlace(themed_app)
    yield
    shortcuts.deleteLater()


def key_event(place, text, modifiers=BARE):
    return QKeyEvent(QEvent.Type.KeyPress, ord(text.upper()), modifiers, CODES[place], 0, 0, text)


def press(place, text, modifiers=BARE):
    QApplication.sendEvent(QApplication.focusWidget(), key_event(place, text, modifiers))


def scan(operator, places, typed):
    for place, text in zip(places, typed, strict=True):
        press(place, text)
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)


@pytest.mark.parametrize(
    ("place", "text", "meant"),
    [("m", "ь", "M"), ("m", "μ", "M"), ("w", "'", "W"), ("a", "ش", "A"), ("q", "a", "A"), ("m", ",", ",")],
)
def test_only_a_layout_that_is_not_latin_goes_by_place(place, text, meant):
    assert shortcut_key(key_event(place, text)) == ord(meant)


def test_shortcuts_work_under_a_russian_layout_and_fields_take_its_letters(operator):
    press("2", "é", CTRL)
    assert operator.page.title == "Identify"
    press("v", "м")
    operator.wait_for(operator.page.claim_field.hasFocus)
    press("a", "ф")
    press("a", "ф", CTRL)
    assert operator.page.claim_field.selectedText() == "ф"
    press("f", "а", ALT)  # noqa: RUF001
    assert QApplication.activePopupWidget().title() == "&File"
    QApplication.activePopupWidget().close()


@pytest.mark.parametrize(("places", "typed"), [("005", "àà("), ("y12", "z12"), ("a12", "ф12")])
def test_a_us_reader_under_another_layout_asks_once(operator, places, typed):
    scan(operator, places, typed)
    question = operator.face_dialog()
    assert operator.page.form.subject.text() == ""
    operator.click(question.by_place)
    operator.face(operator.window)
    assert operator.headline == f"Does {places} consent?"
    operator.press("Ctrl+2")
    scan(operator, places, typed)
    assert operator.page.claim_field.text() == places


def test_a_habitual_enter_takes_neither_id_and_ends_the_last_visit(operator, hand_file):
    operator.admit("001")
    scan(operator, "005", "àà(")
    operator.face_dialog()
    operator.press("Return")
    operator.face(operator.window)
    assert operator.headline == "The badge was not taken"
    operator.drop(hand_file(1))
    assert operator.stored() == {}
