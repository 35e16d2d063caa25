from contextlib import closing

import pytest
from PySide6.QtWidgets import QApplication

from tests.journeys.driver import PASSPHRASE
from tests.team import PASSWORDS, add_team, put_in_keyring
from workstation.workflows import audit
from workstation.workflows.access import accounts, opening
from workstation.workflows.maintenance.backup import backup

pytestmark = pytest.mark.usefixtures("quick_keys", "quick_passwords")


def sign_in(operator, name, secret=None):
    operator.enter(name)
    operator.enter(secret or PASSWORDS[name])


def choose(operator, action):
    operator.window.commands[action].trigger()
    return operator.face_dialog()


def elsewhere(operator, deed, *given):
    """As another program, whose change the window then notices."""
    with closing(opening.open_given(operator.database, PASSPHRASE)) as desk:
        deed(desk, *given)
    operator.window.lock.poll_timer.timeout.emit()
    operator.settle()


@pytest.fixture
def at_sign_in(newcomer, monkeypatch):
    with closing(opening.create(newcomer.database, PASSPHRASE)) as desk:
        add_team(desk)
    put_in_keyring(monkeypatch, newcomer.database, PASSPHRASE)
    newcomer.launch()
    return newcomer


def test_someone_alone_keeps_their_name_and_is_asked_nothing_new(newcomer, monkeypatch):
    newcomer.launch()
    newcomer.fill(newcomer.dialog.operator, "Maria")
    newcomer.press("Return")
    newcomer.type("1234567890123")
    assert "easy to guess" in newcomer.dialog.problem.text()
    newcomer.fill(newcomer.dialog.passphrase, PASSPHRASE)
    assert not newcomer.dialog.problem.text()
    newcomer.press("Return")
    newcomer.enter(PASSPHRASE)
    newcomer.reach_window()
    newcomer.press("F8")
    assert not newcomer.window.lock.is_locked and not newcomer.window.commands["hand_over"].isVisible()
    newcomer.quit()
    put_in_keyring(monkeypatch, newcomer.database, PASSPHRASE)
    newcomer.launch()
    newcomer.reach_window()
    assert newcomer.page.context.desk.operator == "Maria"


def test_adding_an_operator_switches_accounts_on_and_one_key_hands_over(operator):
    window = operator.window
    desk = operator.page.context.desk
    listing = choose(operator, "accounts")
    operator.click(listing.add)
    form = operator.face_dialog()
    for text in ("Maria", PASSWORDS["Maria"], PASSWORDS["Maria"], "Ann", "1234"):
        operator.enter(text)
    assert "easy to guess" in form.password.weakness.text()
    operator.enter("124")
    assert "differ" in form.problem.text()
    for _ in range(2):
        operator.enter(PASSWORDS["Ann"])
    operator.face(listing)
    assert listing.table.topLevelItemCount() == 2 and "Maria" in window.sidebar.operator.text()
    operator.press("Esc")
    operator.face(window)
    operator.press("F8")
    sign_in(operator, "Ann", "a guess")
    assert window.lock.is_locked and "wrong" in window.lock.cover.problem.text()
    operator.enter(PASSWORDS["Ann"])
    assert not window.lock.is_locked and "Ann" in window.sidebar.operator.text()
    assert not any(
        window.commands[it].isEnabled() for it in ("accounts", "restore", "export_all", "passphrase")
    )
    dialog = choose(operator, "operator")
    assert not dialog.operator.isVisible() and not dialog.minutes.isEnabled()
    operator.click(dialog.password)
    operator.face_dialog()
    for text in (PASSWORDS["Ann"], "paper comet", "paper comet"):
        operator.enter(text)
    operator.click(operator.face(dialog).hand_over)
    operator.face(window)
    sign_in(operator, "Ann", "paper comet")
    assert not window.lock.is_locked
    assert [it.operator for it in audit.entries(desk, action="handover")] == ["Ann"]


def test_an_operator_starts_without_the_passphrase_also_after_a_locked_night(at_sign_in):
    operator = at_sign_in
    sign_in(operator, "Maria", PASSWORDS["Ann"])
    assert operator.dialog.isVisible()
    operator.fill(operator.dialog.operator, "")
    sign_in(operator, "Ann")
    operator.reach_window()
    operator.press("Ctrl+Shift+L")
    operator.leave()
    operator.launch()
    sign_in(operator, "Bob")
    operator.reach_window()
    desk = operator.page.context.desk
    assert (desk.operator, desk.role) == ("Bob", "operator")


def test_a_supervisors_dialogs_wait_for_them_alone_and_powers_end_at_once(at_sign_in):
    operator = at_sign_in
    sign_in(operator, "Maria", PASSPHRASE)
    operator.reach_window()
    window = operator.window
    listing = choose(operator, "accounts")
    window.lock.idle.expired.emit()
    operator.face(window)
    operator.enter(PASSPHRASE)
    assert listing.isVisible()
    window.lock.idle.expired.emit()
    operator.face(window)
    operator.fill(window.lock.cover.operator, "")
    sign_in(operator, "Ann")
    assert not window.lock.is_locked and QApplication.activeModalWidget() is None
    elsewhere(operator, accounts.set_role, "Ann", "supervisor")
    choose(operator, "accounts")
    elsewhere(operator, accounts.set_role, "Ann", "operator")
    assert QApplication.activeModalWidget() is None and not window.commands["accounts"].isEnabled()
    elsewhere(operator, accounts.remove, "Ann")
    operator.face(window)
    sign_in(operator, "Ann")
    assert window.lock.is_locked


def test_a_restore_keeps_the_supervisor_signed_in_and_the_accounts_on(operator, tmp_path):
    desk = operator.page.context.desk
    early = backup(desk, tmp_path / "early.db").path
    elsewhere(operator, add_team)
    assert desk.operator.endswith("(passphrase)")
    operator.press("F8")
    sign_in(operator, "Maria")
    closed = operator.window
    closed.database.restore_wanted.emit(early, PASSPHRASE)
    operator.wait_for(lambda: operator._start.window is not closed)
    operator.reach_window()
    restored = operator.page.context.desk
    assert (restored.operator, restored.proof) == ("Maria", "password")
    assert len(accounts.listed(restored)) == 3
