from contextlib import closing

import pytest

from tests.journeys.driver import PASSPHRASE
from tests.journeys.maintenance import agree, give_path, menu, other_program, put, until
from workstation.workflows import audit
from workstation.workflows.desk import Desk
from workstation.workflows.subjects.erasure import erase


@pytest.fixture
def keeper(operator, hand_png):
    with other_program(operator) as desk:
        put(desk, "<b>x</b>", hand_png(1))
    return operator


@pytest.fixture
def stick(tmp_path):
    (folder := tmp_path / "stick").mkdir()
    return folder


def result(operator):
    assert operator.window.database.isVisible()
    return operator.window.database.status.text()


def restore(operator, backup):
    old = operator.window
    menu(operator, "restore")
    give_path(operator, backup)
    agree(operator)
    until(operator, lambda: operator._start.window is not old)
    operator.reach_window()


def test_a_due_backup_is_mentioned_quietly_until_it_is_made(keeper, stick):
    notice = keeper.window.sidebar.backup_due
    assert not notice.isVisible()
    with other_program(keeper) as desk, desk.database.writing() as connection:
        connection.execute("UPDATE audit SET at = '2001-01-01T00:00:00Z'")
    until(keeper, notice.isVisible)
    assert keeper.page.form.subject.hasFocus()
    keeper.click(notice)
    give_path(keeper, stick)
    [backup] = stick.iterdir()
    assert str(backup) in result(keeper) and not notice.isVisible()


def test_a_restore_keeps_the_old_file_and_one_that_is_refused_gives_the_desk_back(keeper, stick, hand_png):
    keeper.press("Ctrl+B")
    give_path(keeper, stick)
    [backup] = stick.iterdir()
    with other_program(keeper) as desk:
        put(desk, "later", hand_png(2))
        restore(keeper, backup)
    assert "Nothing is restored. Another program" in result(keeper) and len(keeper.stored()) == 2
    restore(keeper, backup)
    [kept] = keeper.database.parent.glob("*before-restore*.db")
    assert str(kept) in result(keeper) and keeper.stored() == {"<b>x</b>": 1}
    assert keeper.window.sidebar.gallery.text() == "Subjects enrolled: 1"


def test_a_merge_asks_for_the_other_passphrase_and_reports_clashes(keeper, stick, hand_png):
    with closing(Desk.create(path := stick / "other.db", "other words")) as other:
        put(other, "<b>x</b>", hand_png(2))
    menu(keeper, "merge_database")
    give_path(keeper, path)
    agree(keeper)
    for attempt in ("wrong", "other words"):
        keeper.face_dialog()
        keeper.enter(attempt)
    assert "Id clashes: 1" in result(keeper) and len(keeper.stored()) == 2
    keeper.click(keeper.window.database.buttons[0])
    assert "The id <b>x</b> was taken" in keeper.face_dialog().text.toPlainText()


def test_a_merge_asks_before_it_erases(keeper, stick, hand_png):
    def ask():
        menu(keeper, "merge_database")
        give_path(keeper, path)
        agree(keeper)
        return keeper.face_dialog()

    with closing(Desk.create(path := stick / "other.db", PASSPHRASE)) as other:
        put(other, "gone", hand_png(1))
        put(other, "new", hand_png(2))
        erase(other, other.subject("gone").key)
    assert "<b>x</b>" in ask().people.toPlainText()
    keeper.press("Return")
    assert keeper.stored() == {"<b>x</b>": 1}
    keeper.click(ask().keep)
    assert keeper.stored() == {"<b>x</b>": 1, "new": 1}
    keeper.click(ask().confirm)
    assert keeper.stored() == {"new": 1} and "Erased here: 1" in result(keeper)


def test_export_and_check(keeper, stick):
    menu(keeper, "export_all")
    give_path(keeper, stick)
    assert "Images: 1" in result(keeper) and len(list(stick.rglob("*.png"))) == 1
    menu(keeper, "check")
    assert "is sound" in result(keeper)
    with other_program(keeper) as desk, desk.database.writing() as connection:
        connection.execute("UPDATE originals SET image = x'00'")
    menu(keeper, "check")
    assert "found problems: 1" in result(keeper)


def test_after_a_change_only_the_new_passphrase_unlocks(keeper):
    menu(keeper, "passphrase")
    dialog = keeper.face_dialog()
    for typed in ("wrong", "new words", "new words"):
        keeper.enter(typed)
    assert "not the current" in dialog.problem.text()
    for typed in (PASSPHRASE, "new words", "new words"):
        keeper.enter(typed)
    assert "is changed" in result(keeper)
    keeper.face(keeper.window)
    keeper.press("Ctrl+Shift+L")
    keeper.enter(PASSPHRASE)
    assert keeper.window.lock.is_locked
    keeper.enter("new words")
    assert not keeper.window.lock.is_locked


def test_the_audit_log_loads_as_it_is_scrolled_and_drops_an_erased_name(keeper):
    with other_program(keeper) as desk, desk.database.writing() as connection:
        for _ in range(300):
            audit.record(desk, connection, "search", outcome="no_match")
    menu(keeper, "audit_log")
    log = keeper.face_dialog()
    assert len(log.entries.rows) == 200
    keeper.press("Ctrl+End")
    assert len(log.entries.rows) == 301 and log.entries.rows[-1][2:5] == ("Enrollment", "", "<b>x</b>")
    log.reload()  # this time the rows are sure to come after the focus
    keeper.settle()
    keeper.press("Ctrl+End")
    assert len(log.entries.rows) == 301
    assert "&lt;b&gt;" in log.entries.index(300, 4).data(3)  # the tooltip
    log.filters.kind.setFocus()
    keeper.press("Down")
    assert len(log.entries.rows) == 1
    with other_program(keeper) as desk:
        erase(desk, desk.subject("<b>x</b>").key)
    until(keeper, lambda: log.entries.rows and log.entries.rows[0][4].startswith("Erased"))
