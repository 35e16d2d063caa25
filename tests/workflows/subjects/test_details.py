"""Fields and alerts: as they are read, updated, searched and sorted."""

from datetime import date, datetime, time

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.workflows.subjects.listed_people import HEADER, add, bring
from workstation.storage.check_ins import entries
from workstation.storage.people.field_order import sort_key
from workstation.workflows import audit
from workstation.workflows.check_ins.recording import admit, refuse
from workstation.workflows.errors import RefusedError
from workstation.workflows.imports.date_formats import shown_date
from workstation.workflows.subjects import directory
from workstation.workflows.subjects.detail_editing import (
    remove_column,
    set_alert,
    set_alert_by_id,
    set_value,
)
from workstation.workflows.subjects.details import details_of, field_titles, people_like
from workstation.workflows.subjects.directory import Directory, Order
from workstation.workflows.subjects.roster import alerts_beyond, read_roster
from workstation.workflows.subjects.roster_columns import MOST_FIELDS
from workstation.workflows.subjects.subject_editing import move_sample

pytestmark = pytest.mark.usefixtures("quick_keys")


def ids(desk, order, text=""):
    return "".join(it.subject.id for it in Directory(desk, text, order))


def test_a_workbook_is_kept_as_it_is_shown(tmp_path):
    sheet = (book := openpyxl.Workbook()).active
    sheet.append(["Seat", "ID", "Name", "Born", "Badge", "Seat", "Do not admit"])
    sheet.append([7, "a", "One", date(1990, 3, 4), "=x", "aisle", True])
    sheet.append([None, "b", "Two", None, None, None, "no"])
    sheet["A2"].number_format, sheet["D2"].number_format, sheet["E2"].data_type = "000", "dd.mm.yyyy", "s"
    book.save(path := tmp_path / "roster.xlsx")
    roster = read_roster(path)
    assert list(roster.titles.values()) == ["Seat", "Born", "Badge", "Seat (2)"]
    [(subject_id, held)] = roster.details.items()
    assert (subject_id, held.alert) == ("a", "Do not admit")
    assert list(held.values.values()) == ["007", "04.03.1990", "=x", "aisle"]


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (date(1990, 3, 4), "d-mmm-yy", "4-Mar-90"),
        (date(1990, 3, 4), r"[$-409]dddd\,\ mmmm\ d\,\ yyyy;@", "Sunday, March 4, 1990"),
        (date(1990, 3, 4), "mm-dd-yy", "1990-03-04"),
        (datetime(1990, 3, 4, 15, 7), "YYYY/MM/DD HH:MM", "1990/03/04 15:07"),
        (time(0, 7, 9), "h:mm:ss AM/PM", "12:07:09 AM"),
    ],
)
def test_dates_follow_their_format(value, number_format, shown):
    assert shown_date(value, number_format) == shown


@given(
    st.lists(st.dates(date(1930, 1, 1), date(2029, 12, 31)), max_size=8),
    st.sampled_from(["dd/mm/yyyy", "d.m.yy", "m/d/yyyy", "d-mmm-yy", "mmmm d, yyyy", "yyyy-mm-dd"]),
)
def test_dates_sort_by_the_calendar(days, form):
    by_text = sorted(days, key=lambda it: sort_key(shown_date(it, form), is_month_first=form[0] == "m"))
    assert by_text == sorted(days)


def test_what_is_past_a_limit_is_told_and_costs_nobody_their_row(desk):
    titles = ",".join(f"c{it}" for it in range(MOST_FIELDS + 1))
    roster = bring(desk, f"id,{titles}\na,{'x' * 300}{',y' * MOST_FIELDS}")
    assert (len(roster.notices), roster.problems) == (2, [])
    kept = details_of(desk, "a").fields
    assert len(kept) == MOST_FIELDS and kept["c0"] == "x" * 199 + "…"


def test_a_later_roster_updates_fields_and_lifts_no_alert(desk):
    bring(desk, HEADER + "a,One,1990,A1,Banned\nb,Two,1991,A2,Unpaid\nc,Three,,A3,\nd,Four,,A4,")
    add(desk, "a")
    set_value(desk, add(desk, "c"), "born", "1970")
    later = bring(desk, "id,name,seat,Born,Group,alert\na,One,,1989,G,Late\nc,Three,B3,,,", replace=True)
    one = details_of(desk, "a")
    assert (list(one.fields.items()), one.alert) == ([("Born", "1989"), ("Group", "G")], "Banned; Late")
    assert details_of(desk, "c").fields == {"seat": "B3", "Born": "1970"}
    assert (details_of(desk, "b").alert, details_of(desk, "d")) == ("Unpaid", None)
    assert sorted(alerts_beyond(desk, later)) == ["a", "b"]
    bring(desk, "id,name,Born\na,Another Person,2005")
    assert details_of(desk, "a").fields["Born"] == "1989"


def test_namesakes_are_found_by_their_fields(desk):
    bring(desk, HEADER + "a1,Alex,1990,A1,\nb,Alex,1985,A2,\nc,Alex,1990,Z,")
    set_value(desk, add(desk, "c"), "Born", "1991")
    assert [it.summary for it in people_like(desk, "1990 ALEX", 5)] == ["1990 · A1"]
    assert [it.id for it in people_like(desk, "1991", 5)] == ["c"]
    assert [it.id for it in people_like(desk, "C", 1)] == ["c"]


def test_edits_are_logged_and_bad_ones_refused(desk):
    bring(desk, HEADER + "a,One,1990,A1,")
    set_alert_by_id(desk, "a", "Banned")
    set_alert(desk, key := add(desk, "a"), "")
    set_value(desk, key, "Seat", "B2")
    changes = [it.changes for it in audit.entries(desk, action="edit")[:2]]
    assert [(it.field, it.before, it.after) for (it,) in changes] == [
        ("Seat", "A1", "B2"),
        ("alert", "Banned", ""),
    ]
    with pytest.raises(RefusedError, match="over 200"):
        set_value(desk, key, "Seat", "x" * 201)
    with pytest.raises(RefusedError, match="Nobody"):
        set_alert_by_id(desk, "A", "Banned")
    remove_column(desk, "born")
    assert field_titles(desk) == ["Seat"] and people_like(desk, "1990", 5) == []


@pytest.mark.parametrize("first_rows", [1, 100])
def test_every_order_lists_everybody_with_blanks_last(desk, monkeypatch, first_rows):
    monkeypatch.setattr(directory, "FIRST_ROWS", first_rows)
    bring(desk, HEADER + "a,,,B10,\nb,Zed,12/01/1990,,x\nc,amy,01/13/1990,B2,")
    for subject_id in "abcc":
        add(desk, subject_id)
    assert ids(desk, Order("name")) == "cba" and ids(desk, Order("name", True)) == "bca"
    assert ids(desk, Order("field", False, "Born")) == "cba"
    assert ids(desk, Order("field", False, "Seat")) == "cab"
    assert ids(desk, Order("field", True, "Seat")) == "acb"
    assert ids(desk, Order("alert")) == "bac" and ids(desk, Order("samples", True))[0] == "c"
    assert ids(desk, Order("name"), "1990") == "cb" and ids(desk, Order("id", True), "1990") == "cb"


def test_hands_and_the_last_visit_follow_samples_and_check_ins(desk):
    def state():
        return [(it.sides, it.last_visit[:4] > "2001") for it in Directory(desk)]

    key = add(desk, "a")
    add(desk, "b", "right")
    add(desk, "b", "right")
    with desk.database.writing() as connection:
        connection.execute("UPDATE samples SET created_at = '2001-01-01T00:00:00Z'")
    move_sample(desk, desk.samples("b")[0].key, key)
    refuse(desk, "a", "No ticket")
    admit(desk, "b", "Passport")
    assert state() == [(("left", "right"), False), (("right",), True)]
    assert ids(desk, Order("last_visit", True)) == ids(desk, Order("hands")) == "ba"
    with desk.database.writing() as connection:
        entries.delete_before(connection, 1 << 60, 10)
    assert state()[1] == (("right",), False)
