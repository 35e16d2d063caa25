import sys
import threading

import pytest
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QMessageBox

from workstation.support.error_log import log_path
from workstation.ui.widgets.faults import LastResort

SECRET = "Jane Doe, 0412, /photos/hand.png"


def fail(*_, **__):
    raise KeyError(SECRET)


@pytest.fixture
def last_resort(operator, monkeypatch):
    """Yields what waits for its box, reads it and closes it."""
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    owner = QObject()
    LastResort(owner)

    def boxes():
        return [it for it in QApplication.topLevelWidgets() if isinstance(it, QMessageBox) and it.isVisible()]

    def read():
        operator.wait_for(boxes)
        (box,) = boxes()
        words = box.text()
        box.close()
        operator.face(operator.window)
        return words

    yield read


def assert_told_and_logged(words, operator):
    assert "unexpected error (KeyError)" in words and str(log_path()) in words
    assert "in fail" in log_path().read_text()
    assert "Jane" not in words + log_path().read_text()
    assert operator.window.isVisible()


@pytest.mark.qt_no_exception_capture
@pytest.mark.parametrize("place", ["ui thread", "another thread"])
def test_an_uncaught_error_is_told_once_and_work_goes_on(operator, last_resort, hand_file, place):
    operator.window.commands["page_1"].triggered.connect(fail)
    for _ in range(3):
        if place == "ui thread":
            operator.window.commands["page_1"].trigger()
        else:
            (thread := threading.Thread(target=fail)).start()
            thread.join()
    assert_told_and_logged(last_resort(), operator)
    operator.admit("0412")
    operator.drop(hand_file(1))
    assert operator.stored() == {"0412": 1}


def test_an_error_in_a_job_is_told_on_its_page(operator, hand_file, monkeypatch):
    operator.admit("0412")
    with monkeypatch.context() as patch:
        patch.setattr("workstation.workflows.samples.analysis.detect", fail)
        operator.drop(hand_file(1))
    assert_told_and_logged(operator.detail, operator)
    operator.drop(hand_file(1))
    assert operator.stored() == {"0412": 1}


@pytest.mark.parametrize("page", ["Ctrl+1", "Ctrl+2"])
def test_a_refused_file_is_named(operator, hand_png, tmp_path, page):
    operator.admit("0412")
    operator.press(page)
    for name, content in {"cut é.png": hand_png(1)[:9000], "empty.JPG": b"", "<b>text.tif": b"text"}.items():
        (tmp_path / name).write_bytes(content)
        operator.drop(tmp_path / name)
        assert operator.detail.startswith(f"{name}: The ")


def test_the_doctor_is_under_help(operator):
    assert operator.window.commands["doctor"] in operator.window.commands.menus["&Help"].actions()
    operator.window.commands["doctor"].trigger()
    dialog = operator.face_dialog()
    operator.click(dialog.copy)
    report = dict(line.split(": ", 1) for line in QApplication.clipboard().text().splitlines())
    QApplication.clipboard().clear()
    assert list(report) == ["Qt", "SANE", "Cameras", "Model", "Methods", "Database", "Log"]
    assert report["Qt"].startswith("ok") and "Subjects: 0" in report["Database"]
    operator.press("Esc")
