import csv
from datetime import timedelta

import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.journeys.maintenance import agree, every_word, give_path, menu, other_program, put, until
from workstation.workflows.check_ins import days, lists, recording
from workstation.workflows.subjects import erasure
from workstation.workflows.subjects.roster import read_roster, store_roster

ROSTER = "id,name,Seat\n007,Ada Oz,A1\n008,Bo Li,B2\n009,<b>Cy</b> Ray,=C3\n010,Di Fox,B4\n"


@pytest.fixture
def elsewhere(operator, hand_png, tmp_path):
    """Another program on the same database, in which 007 and 008 are enrolled. The page is open."""
    (listed := tmp_path / "roster.csv").write_text(ROSTER)
    with other_program(operator) as desk:
        store_roster(desk, read_roster(listed))
        put(desk, "007", hand_png(1))
        put(desk, "008", hand_png(2))
        operator.press("Ctrl+6")
        yield desk


def shown(operator, title):
    model = operator.page.board.table.lines
    return [model.text_at(row, model.titles.index(title)) for row in range(model.rowCount())]


def tabs(operator):
    return [it.text() for it in operator.page.board.tabs.values()]


def choose_row(operator, row):
    table = operator.page.board.table
    place = table.visualRect(table.lines.index(row, 0)).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=place)
    operator.settle()


def finish(operator, typed):
    operator.enter(typed)
    operator.face(operator.window)


def test_a_morning_from_the_empty_page_to_the_exported_lists(operator, elsewhere, tmp_path):
    board = operator.page.board
    assert board.empty.isVisible() and "Nobody has checked in" in board.empty.text()
    for how in ("match", "verify"):
        recording.check_in(elsewhere, elsewhere.subject("007").key, how)
    until(operator, lambda: len(shown(operator, "Id")) == 2)
    assert shown(operator, "How") == ["Id verified", "Hand matched"]
    assert shown(operator, "Note")[0].startswith("Already checked in at ")

    operator.click(board.tabs["absent"])
    assert shown(operator, "Seat") == ["B2", "=C3", "B4"]
    choose_row(operator, 1)
    operator.press("A")
    dialog = operator.face_dialog()
    assert "<b>Cy</b> Ray" in dialog.person.text() and dialog.fields.text() == "Seat: =C3"
    operator.press("Return")
    assert "no reason" in dialog.problem.text()
    operator.press("Down")
    finish(operator, "")
    assert shown(operator, "Id") == ["008", "010"] and board.table.chosen is None

    operator.press("X")
    dialog = operator.face_dialog()
    operator.enter("008")
    assert "Bo Li" in dialog.person.text()
    finish(operator, "No ticket")
    assert shown(operator, "Note")[0].startswith("Refused at ")
    assert tabs(operator) == [
        *("Arrivals (3)", "People who came (2)", "Not come (2)", "Not enrolled (2)", "Refused (1)")
    ]

    operator.press("Ctrl+F")
    operator.type("b4")
    until(operator, lambda: shown(operator, "Name") == ["Di Fox"])
    operator.press("Esc")
    operator.press("Ctrl+S")
    give_path(operator, tmp_path / "missing.csv")
    operator.face(operator.window)
    with (tmp_path / "missing.csv").open(encoding="utf-8-sig") as file:
        assert [it["subject"] for it in csv.DictReader(file)] == ["008", "010"]
    operator.click(board.tabs["came"])
    operator.press("Ctrl+S")
    give_path(operator, tmp_path / "came.xlsx")
    operator.face(operator.window)
    sheet = openpyxl.load_workbook(tmp_path / "came.xlsx").active
    assert [(it[0], it[2], it[-1]) for it in sheet.values][1:] == [("007", 2, "A1"), ("009", 1, "=C3")]
    assert "Rows: 2" in board.deeds.status.text()

    choose_row(operator, 1)
    menu(operator, "erase_unenrolled")
    agree(operator)
    until(operator, lambda: shown(operator, "Id") == ["007"])
    erasure.erase(elsewhere, elsewhere.subject("007").key)
    until(operator, lambda: tabs(operator)[0] == "Arrivals (0)")
    assert shown(operator, "Id") == [] and "Ray" not in every_word(operator.window)


def test_other_days_midnight_a_long_list_and_the_retention_period(operator, elsewhere, monkeypatch):
    board = operator.page.board
    now = days.now()
    monkeypatch.setattr(lists, "BLOCK_ROWS", 25)
    monkeypatch.setattr(days, "now", lambda: now)
    for _ in range(30):
        recording.check_in(elsewhere, elsewhere.subject("007").key, "match")
    until(operator, lambda: tabs(operator)[0] == "Arrivals (30)")
    choose_row(operator, 0)
    operator.press("Ctrl+End")
    assert len(shown(operator, "Id")) == 30
    chosen = board.table.chosen
    recording.admit(elsewhere, "010", "Passport")
    until(operator, lambda: len(shown(operator, "Id")) == 31)
    assert board.table.chosen == chosen

    day = days.today()
    monkeypatch.setattr(days, "now", lambda: days.day_start(day + timedelta(days=3)))
    board.clock.setInterval(10)
    until(operator, lambda: tabs(operator)[0] == "Arrivals (0)")
    operator.press("Alt+Left")
    assert board.days.first.text() == str(day + timedelta(days=2))
    operator.fill(board.days.first, "03/04/2026")
    operator.press("Return")
    assert board.problem.isVisible() and "2026-03-04 or 2026-04-03" in board.problem.text()
    operator.fill(board.days.first, f"{day:%d %b %Y}")
    operator.fill(board.days.last, "today")
    operator.press("Return")
    assert tabs(operator)[0] == "Arrivals (31)" and not board.problem.isVisible()

    menu(operator, "check_in_retention")
    operator.face_dialog()
    operator.enter("2")
    agree(operator)
    operator.face(operator.window)
    assert "deleted: 31" in board.deeds.status.text() and tabs(operator)[0] == "Arrivals (0)"
    assert "kept for 2 days. So nothing is known" in board.footnote.text()
