"""A roster's columns and alerts on the Subjects page."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.journeys.maintenance import agree, every_word, give_path, menu, other_program, put, until
from workstation.workflows.subjects.details import details_of

ROSTER = """Id,Name,Birth date,Seat,Group,Alert
0412,Alex Example,14/03/1990,B10,Morning,
0977,Alex Example,02/11/1985,B2,Evening,Do not admit
1203,Sam Sample,30/01/2001,,<b>Staff</b>,
"""


@pytest.fixture
def keeper(operator, hand_png, tmp_path):
    (path := tmp_path / "roster.csv").write_text(ROSTER)
    menu(operator, "import_roster")
    give_path(operator, path)
    operator.face(operator.window)
    until(operator, lambda: "Also kept: Birth date, Seat, Group. With an alert: 1." in operator.detail)
    with other_program(operator) as desk:
        put(desk, "0412", hand_png(1), hand_png(1, 1))
        put(desk, "0977", hand_png(2))
        put(desk, "1203", hand_png(3))
    operator.press("Ctrl+4")
    return operator


def cells(operator, title):
    table = operator.page.listing.table
    place = [it.title for it in table.cells.columns].index(title)
    table.viewport().repaint()
    operator.settle()
    return [table.cells.text_at(row, place) for row in range(table.cells.rowCount())]


def title_point(operator, title):
    table = operator.page.listing.table
    place = [it.title for it in table.cells.columns].index(title)
    return QPoint(table.horizontalHeader().sectionViewportPosition(place) + 20, 10)


def sort_by(operator, title):
    header = operator.page.listing.table.horizontalHeader()
    QTest.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=title_point(operator, title))
    operator.settle()
    return cells(operator, "Id")


def test_the_table_sorts_by_mouse_and_keys_and_finds_one_of_two_namesakes(keeper):
    assert cells(keeper, "Alert") == ["", "Do not admit", ""]
    assert cells(keeper, "Samples") == ["2", "1", "1"]
    assert sort_by(keeper, "Birth date") == ["0977", "0412", "1203"]
    assert sort_by(keeper, "Birth date") == ["1203", "0412", "0977"]
    assert keeper.page.record.form.fields["Group"].text() == "<b>Staff</b>"
    keeper.page.listing.sorting.setFocus()
    keeper.press("Down")
    assert cells(keeper, "Seat") == ["B2", "B10", ""]
    keeper.press("Ctrl+F")
    keeper.enter("alex 1990")
    assert cells(keeper, "Id") == ["0412"]


def test_a_field_and_an_alert_are_edited_and_go_with_an_erasure(keeper):
    form = keeper.page.record.form
    keeper.fill(form.alert, "Call security")
    keeper.press("Tab")
    assert form.fields["Birth date"].hasFocus()
    keeper.fill(form.fields["Seat"], "Z99")
    keeper.press("Return")
    assert (cells(keeper, "Alert")[0], cells(keeper, "Seat")[0]) == ("Call security", "Z99")
    with other_program(keeper) as desk:
        stored = details_of(desk, "0412")
    assert (stored.alert, stored.fields["Seat"]) == ("Call security", "Z99")
    menu(keeper, "erase")
    assert "0412 · Alex Example · 14/03/1990" in every_word(keeper.face_dialog())
    agree(keeper)
    keeper.face(keeper.window)
    until(keeper, lambda: cells(keeper, "Id") == ["0977", "1203"])
    assert not any(it in every_word(keeper.window) for it in ("Call security", "Z99", "14/03/1990"))


def test_the_field_that_the_table_is_sorted_by_is_removed(keeper):
    sort_by(keeper, "Seat")
    keeper.page.listing.table.horizontalHeader().customContextMenuRequested.emit(title_point(keeper, "Seat"))
    popup = QApplication.activePopupWidget()
    QTest.mouseClick(popup, Qt.MouseButton.LeftButton, pos=popup.actionGeometry(popup.actions()[0]).center())
    agree(keeper)
    keeper.face(keeper.window)
    until(keeper, lambda: list(keeper.page.record.form.fields) == ["Birth date", "Group"])
    assert cells(keeper, "Id") == ["0412", "0977", "1203"]
