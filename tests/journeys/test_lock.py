import threading

from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QWidget

from tests.journeys.driver import PASSPHRASE
from workstation.support.settings import remember_setting
from workstation.ui.pages.review.dialogs import ProblemsDialog
from workstation.workflows import audit
from workstation.workflows.access import locking, passphrases
from workstation.workflows.desk import login_name
from workstation.workflows.samples import analysis


def stand_idle(operator, minutes):
    idle = operator.window.lock.idle
    idle.touched_at_s -= 60 * minutes
    idle.timer.timeout.emit()


def unlock(operator):
    operator.face(operator.window)
    operator.enter(PASSPHRASE)
    assert not operator.window.lock.is_locked


def words_on_show():
    return " ".join(
        it.text() for it in QApplication.allWidgets() if isinstance(it, QLabel) and it.isVisible()
    )


def consenting_operators(operator, subject_id):
    desk = operator.page.context.desk
    return [consent.operator for consent in desk.consents(desk.subject(subject_id))]


def test_the_name_given_at_unlock_goes_with_the_consent(newcomer, hand_file):
    newcomer.launch()
    assert newcomer.dialog.operator.text() == login_name()
    newcomer.fill(newcomer.dialog.operator, "<b>R&D</b>")
    newcomer.press("Return")
    newcomer.enter(PASSPHRASE)
    newcomer.enter(PASSPHRASE)
    newcomer.reach_window()
    newcomer.admit("0412")
    newcomer.drop(hand_file(1))
    assert consenting_operators(newcomer, "0412") == ["<b>R&D</b>"]


def test_an_idle_window_locks_and_only_the_passphrase_opens_it(operator, monkeypatch):
    monkeypatch.setattr(passphrases, "recall_passphrase", lambda _: PASSPHRASE)
    monkeypatch.setenv("CREASE_PASSPHRASE", PASSPHRASE)
    operator.type("04")
    stand_idle(operator, locking.USUAL_IDLE_MINUTES - 1)
    assert not operator.window.lock.is_locked
    stand_idle(operator, 1)
    for attempt in ("", "wrong"):
        operator.enter(attempt)
        assert operator.window.lock.is_locked
        assert "passphrase" in operator.window.lock.cover.problem.text()
    unlock(operator)
    operator.type("12")
    assert operator.page.form.subject.text() == "0412"
    operator.press("Ctrl+Shift+L")
    operator.press("Ctrl+Z")
    operator.press("Return")
    assert operator.window.lock.is_locked


def test_input_puts_the_lock_off_but_not_after_a_sleep(operator):
    window = operator.window
    stand_idle(operator, locking.USUAL_IDLE_MINUTES - 1)
    QTest.mouseMove(window.windowHandle(), QPoint(500, 300))
    stand_idle(operator, 2)
    assert not window.lock.is_locked
    window.lock.idle.touched_at_s -= 3600
    QTest.keyClick(window.windowHandle(), Qt.Key.Key_Shift)
    assert window.lock.is_locked


def test_the_lock_hides_people_and_takes_no_keys_drops_or_pastes(operator, hand_file):
    operator.admit("0412")
    operator.drop(hand_file(1))
    page = operator.page
    operator.press("Ctrl+Shift+L")
    assert not page.isVisible() and "0412" not in words_on_show()
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(hand_file(1, 1)))])
    QApplication.clipboard().setMimeData(mime)
    operator.click(operator.window.lock.cover.go)
    operator.window.lock.cover.go.setFocus()
    for keys in ("Ctrl+V", "Ctrl+2", "Ctrl+O", "Ctrl+E", "Ctrl+N", "F1", "Alt+F", "Esc"):
        operator.press(keys)
    QApplication.clipboard().clear()
    operator.badge("0999")
    operator.settle()
    operator.drop(hand_file(1, 1))
    assert QApplication.activeModalWidget() is None and QApplication.activePopupWidget() is None
    assert operator.page is page and operator.stored() == {"0412": 1}
    operator.click(operator.window.lock.cover.passphrase)
    unlock(operator)
    operator.drop(hand_file(1, 1))
    assert operator.stored() == {"0412": 2}


def test_dialogs_wait_behind_the_lock(operator):
    window = operator.window
    operator.press("F1")
    early = operator.face_dialog()
    stand_idle(operator, locking.USUAL_IDLE_MINUTES)
    late = ProblemsDialog(window, [("0412.png", "As a job would show it")])
    late.open()
    assert not late.windowHandle().isVisible()
    operator.wait_for(lambda: not any(map(QWidget.isVisible, window.findChildren(QDialog))))
    unlock(operator)
    assert early.isVisible() and late.windowHandle().isVisible()


def test_work_under_way_is_stored_behind_the_lock(operator, hand_file, monkeypatch):
    detect, locked = analysis.detect, threading.Event()
    monkeypatch.setattr(analysis, "detect", lambda *given, **named: locked.wait() and detect(*given, **named))
    operator.admit("0412")
    operator.drop(*(hand_file(1, sample) for sample in range(3)), wait=False)
    operator.press("Ctrl+Shift+L", wait=False)
    locked.set()
    operator.settle()
    assert operator.window.lock.is_locked and operator.stored() == {"0412": 3}
    unlock(operator)
    assert operator.page.form.subject.hasFocus() and not operator.page.form.subject.text()


def test_name_and_idle_time_can_be_changed_after_the_keyring_has_opened_it(operator, hand_file, monkeypatch):
    operator.quit()
    monkeypatch.setattr(passphrases, "recall_passphrase", lambda _: PASSPHRASE)
    operator.launch()
    operator.reach_window()
    operator.click(operator.window.sidebar.operator)
    operator.face_dialog()
    operator.type("Desk B")
    operator.press("Tab")
    operator.enter("2")
    operator.face(operator.window)
    assert "Desk B" in operator.window.sidebar.operator.text() and locking.idle_minutes() == 2
    operator.admit("0412")
    operator.drop(hand_file(1))
    assert consenting_operators(operator, "0412") == ["Desk B"]
    assert [it.operator for it in audit.entries(operator.page.context.desk, action="handover")] == ["Desk B"]
    stand_idle(operator, 2)
    assert operator.window.lock.is_locked


def test_a_spoilt_setting_leaves_the_lock_on():
    for spoilt in ("never", -1, False, 10**9):
        remember_setting("lock_after_minutes", spoilt)
        assert locking.idle_minutes() == locking.USUAL_IDLE_MINUTES


def test_a_window_that_was_closed_locked_asks_in_spite_of_the_keyring(operator, monkeypatch):
    monkeypatch.setattr("keyring.get_password", lambda *_: PASSPHRASE)
    passphrases.note_opt_in(operator.database, is_given=True)
    operator.press("Ctrl+Shift+L")
    operator.window.close()
    operator.launch()
    assert operator.dialog.isVisible() and operator.dialog.passphrase.isEnabled()
    operator.enter(PASSPHRASE)
    operator.reach_window()
    operator.press("Ctrl+Shift+L")
    unlock(operator)
    operator.quit()
    operator.launch()
    operator.reach_window()


def test_a_lock_that_cannot_be_noted_takes_the_passphrase_out_of_the_keyring(operator, monkeypatch):
    def full(*_):
        raise OSError

    forgotten = []
    passphrases.note_opt_in(operator.database, is_given=True)
    monkeypatch.setattr(locking, "new_mark", full)
    monkeypatch.setattr("keyring.delete_password", lambda _, path: forgotten.append(path))
    operator.press("Ctrl+Shift+L")
    assert forgotten == [str(operator.database)]
    unlock(operator)
