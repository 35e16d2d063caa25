import csv
from datetime import date

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workstation.workflows.errors import RefusedError
from workstation.workflows.imports import tables
from workstation.workflows.recognition.enrollment import enroll
from workstation.workflows.subjects.roster import Roster, look_up, read_roster, store_roster

pytestmark = pytest.mark.usefixtures("quick_keys")


def read(folder, text):
    (path := folder / "roster.csv").write_text(text)
    return read_roster(path)


@given(st.dictionaries(st.text("019a-", min_size=1), st.text('xé<>,;"+/'), min_size=1))
def test_ids_and_names_come_back_as_written(tmp_path_factory, names):
    path = tmp_path_factory.mktemp("roster") / "roster.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("id", "name"), *names.items()])
    assert read_roster(path) == Roster(names)


def test_a_workbook_keeps_its_zeros_and_joins_the_parts_of_a_name(tmp_path):
    sheet = (book := openpyxl.Workbook()).active
    for row in (["Staff"], ["Employee ID", "Last name", "First name"], [7, "One", "Person"]):
        sheet.append(row)
    sheet["A3"].number_format = "000"
    book.save(path := tmp_path / "roster.xlsx")
    assert read_roster(path).names == {"007": "Person One"}


def test_rows_that_might_misname_somebody_are_left_out_and_reported(tmp_path):
    roster = read(tmp_path, "id,name\n1,A\n1,B\n,C\n2,D,E\n3,=1+1\n3,=1+1\n")
    assert roster.names == {"3": "=1+1"}
    assert [problem.split()[1] for problem in roster.problems] == ["3", "4", "5"]
    with pytest.raises(RefusedError, match="no header"):
        read(tmp_path, "number,name\n1,A\n")


def test_a_later_roster_names_the_nameless_and_renames_nobody(desk, hand):
    enroll(desk, "007", hand(1), "Study")
    for name in ("Person One", "Somebody Else"):
        store_roster(desk, Roster({"007": name, "008": "Person Two"}))
    assert look_up(desk, "007").exact.name == "Person One"
    assert [it.id for it in look_up(desk, "TWO per").suggestions] == ["008"]
    assert look_up(desk, "%").suggestions == ()
    assert store_roster(desk, Roster({"009": ""}), replace=True) == 1


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Forename,Surname", "Alpha,Test"),
        ("Name,Surname", "Alpha,Test"),
        ("Name,Surname", "Alpha Test,Test"),
        ("LastName,FirstName,Manager name", "Test,Alpha,Other"),
        ("Family name,Given name(s)", "Test,Alpha"),
        ("Name,Vorname", "Test,Alpha"),
        ("Nom,Prénom", "Test,Alpha"),
        ("Student name", "Alpha Test"),
        ("Full name,Surname", "Alpha Test,Test"),
    ],
)
def test_no_part_of_a_name_is_dropped_or_doubled(tmp_path, header, cells):
    assert read(tmp_path, f"Student ID,{header}\n1,{cells}\n").names == {"1": "Alpha Test"}


def test_ids_that_a_spreadsheet_has_spoilt_are_left_out(tmp_path):
    assert read(tmp_path, "id,name\n1.23457E+15,A\n8,B\n").names == {"8": "B"}
    sheet = (book := openpyxl.Workbook()).active
    for row in (["id", "name"], [1234567890123456789, "A"], [date(2026, 3, 14), "B"], [7, "C"]):
        sheet.append(row)
    sheet["A4"].number_format = '"E"0000'
    book.save(path := tmp_path / "roster.xlsx")
    roster = read_roster(path)
    assert (roster.names, len(roster.problems)) == ({"E0007": "C"}, 2)


@pytest.mark.parametrize(
    "rows", ['1,"A,x\n2,B,x\n3,"C" D,x\n', '1,"A,x\nb,B",x\n', '1,A,"x\n2,B,5"\n', '1,A,"x\n2,B,x\n']
)
def test_a_quote_that_swallows_rows_is_refused_by_its_line(tmp_path, rows):
    with pytest.raises(RefusedError, match="line 3: a quote"):
        read(tmp_path, f"id,name,note\n0,Z,x\n{rows}")


def test_a_cell_may_span_lines(tmp_path):
    assert read(tmp_path, 'id,name,address\n1,"A\nB","1 Road\nTown, Shire, Land"\n').names == {"1": "A B"}


def test_too_many_rows_are_refused_before_any_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MAX_ROWS", 3)
    (path := tmp_path / "roster.csv").write_text("id\n1\n2\n3\n")
    with pytest.raises(RefusedError, match="more than 3 rows"):
        next(tables.read_table(path, ["id"]))
