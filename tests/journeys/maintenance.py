"""Steps that the journeys on records and on the Database menu share."""

from contextlib import closing

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QPlainTextEdit

from tests.journeys.driver import PASSPHRASE
from workstation.workflows.desk import Desk
from workstation.workflows.recognition.enrollment import enroll
from workstation.workflows.samples.analysis import analyse


def other_program(operator):
    return closing(Desk.open(operator.database, PASSPHRASE))


def put(desk, subject_id, *images):
    for image in images:
        enroll(desk, subject_id, analyse(image, desk.parameters), "Door access", judge=lambda _: "flag")


def until(operator, condition):
    operator.wait_for(condition)
    operator.settle()


def menu(operator, name):
    """Opens the action's menu with the mouse, and clicks it."""
    window = operator.face(operator.window)
    action, bar = window.commands[name], window.menuBar()
    [holder] = [it for it in window.commands.menus.values() if action in it.actions()]
    assert action.isEnabled()
    QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.actionGeometry(holder.menuAction()).center())
    QTest.mouseClick(holder, Qt.MouseButton.LeftButton, pos=holder.actionGeometry(action).center())
    operator.settle()


def give_path(operator, path):
    operator.face_dialog().findChild(QLineEdit, "fileNameEdit").setFocus()
    operator.type(str(path))
    if popup := QApplication.activePopupWidget():
        popup.close()
    operator.press("Return")


def agree(operator):
    operator.click(operator.face_dialog().confirm)


def every_word(window):
    """Of all pages and dialogs, in view or not."""
    lines = [it.text() for kind in (QLabel, QLineEdit) for it in window.findChildren(kind)]
    return "\n".join(lines + [it.toPlainText() for it in window.findChildren(QPlainTextEdit)])
