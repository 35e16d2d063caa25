"""A team's day at the desk, from the roster to the list of who came. Maria supervises Ann and Bob."""

import csv

import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from tests.journeys.maintenance import give_path, menu
from tests.team import PASSWORDS

pytestmark = pytest.mark.usefixtures("quick_keys", "quick_passwords")

ROSTER = """id,name,Born,Seat,Alert
007,Kim Lee,1990-04-17,A1,
008,Kim Lee,1984-11-23,B2,
009,Rex Vale,1975-06-30,C3,Do not admit
010,Ida Moss,2001-01-19,D4,
011,Noor Aziz,1999-09-29,E5,
"""
HANDS = {"007": 1, "008": 2, "009": 3}
MOST_ENROLLMENT_KEYS = 8


def test_a_whole_day_with_two_operators_and_a_supervisor(operator, hand_file, tmp_path):
    import_the_roster(operator, tmp_path / "roster.csv")
    add_the_accounts(operator)

    hand_over(operator, "Ann")
    for subject_id in HANDS:
        enroll(operator, subject_id, hand_file)
    check_in_the_first_kim_lee(operator, hand_file)

    hand_over(operator, "Bob")
    verify_the_second_kim_lee(operator, hand_file)
    meet_the_first_again(operator, hand_file)
    refuse_the_one_with_an_alert(operator, hand_file)
    admit_on_other_proof(operator)
    move_a_seat_and_fail_to_erase(operator)

    hand_over(operator, "Maria")
    assert operator.window.commands["erase"].isEnabled()
    read_the_log(operator, tmp_path / "log.csv")
    export_who_came(operator, tmp_path)


def import_the_roster(operator, path):
    path.write_text(ROSTER)
    operator.press("Ctrl+R")
    give_path(operator, path)
    operator.face(operator.window)
    assert operator.headline == "Roster imported" and "Born, Seat. With an alert: 1." in operator.detail


def add_the_accounts(operator):
    menu(operator, "accounts")
    listing = operator.face_dialog()
    for names in (["Maria", "Ann"], ["Bob"]):  # the first form also asks for the supervisor's own
        operator.click(listing.add)
        operator.face_dialog()
        for name in names:
            for text in (name, PASSWORDS[name], PASSWORDS[name]):
                operator.enter(text)
        operator.face(listing)
    assert listing.table.topLevelItemCount() == len(PASSWORDS)
    operator.press("Esc")
    operator.face(operator.window)


def hand_over(operator, name):
    operator.press("F8")
    assert operator.window.lock.is_locked
    operator.enter(name)
    operator.enter(PASSWORDS[name])
    assert not operator.window.lock.is_locked and name in operator.window.sidebar.operator.text()


def enroll(operator, subject_id, hand_file):
    operator.keys_pressed = 0
    operator.enter(subject_id)
    operator.enter("Door access" if subject_id == "007" else "")  # the wording stays
    for sample in range(3):
        operator.drop(hand_file(HANDS[subject_id], sample))
        operator.keys_pressed += 1  # with a scanner, Space
    assert subject_id in operator.headline and "is enrolled" in operator.headline
    assert operator.keys_pressed <= MOST_ENROLLMENT_KEYS


def walk_up(operator, subject_id, hand_file):
    """With another picture than those that were enrolled."""
    operator.drop(hand_file(HANDS[subject_id], 3))


def check_in_the_first_kim_lee(operator, hand_file):
    operator.press("Ctrl+2")
    operator.press("F4")
    walk_up(operator, "007", hand_file)
    assert operator.headline == "Match: 007\nKim Lee"
    assert "Checked in" in operator.detail and "1990-04-17" in operator.detail


def verify_the_second_kim_lee(operator, hand_file):
    operator.press("V")
    operator.enter("008")
    walk_up(operator, "008", hand_file)
    assert operator.headline == "Verified: 008\nKim Lee"
    assert "Checked in" in operator.detail and "1984-11-23" in operator.detail


def meet_the_first_again(operator, hand_file):
    walk_up(operator, "007", hand_file)
    assert "007" in operator.headline and "Already checked in at " in operator.headline + operator.detail


def refuse_the_one_with_an_alert(operator, hand_file):
    walk_up(operator, "009", hand_file)
    assert operator.headline == "Alert: Do not admit\n009 · Rex Vale"
    operator.press("X")
    assert "Do not admit" in operator.face_dialog().alert.text()
    operator.enter("Barred since May")
    operator.face(operator.window)
    assert operator.headline.startswith("Refused: 009")


def admit_on_other_proof(operator):
    operator.press("Ctrl+N")
    operator.press("A")
    dialog = operator.face_dialog()
    operator.enter("010")
    assert "Ida Moss" in dialog.person.text()
    operator.enter("Passport")
    operator.face(operator.window)
    assert operator.headline == "Admitted: 010\nIda Moss"


def move_a_seat_and_fail_to_erase(operator):
    operator.press("Ctrl+4")
    operator.press("Ctrl+F")
    operator.enter("kim b2")
    form = operator.page.record.form
    assert form.id.text() == "008"
    operator.fill(form.fields["Seat"], "F6")
    operator.press("Return")
    [erase] = [it for it in operator.page.findChildren(QPushButton) if it.text().strip().startswith("Erase")]
    QTest.mouseClick(erase, Qt.MouseButton.LeftButton)
    operator.settle()
    assert QApplication.activeModalWidget() is None and "Only a supervisor may erase" in erase.toolTip()
    assert operator.stored() == dict.fromkeys(HANDS, 3)


def choose(operator, choice, text):
    choice.setFocus()
    operator.press("Home")
    for _ in range(choice.findText(text)):
        operator.press("Down")
    assert choice.currentText() == text


def read_the_log(operator, path):
    menu(operator, "audit_log")
    log = operator.face_dialog()
    filters = log.filters
    choose(operator, filters.period, "Last 7 days")
    choose(operator, filters.kind, "Handover")
    assert [it[1] for it in log.entries.rows] == ["Maria", "Bob", "Ann"]
    choose(operator, filters.kind, "All events")
    choose(operator, filters.operator, "Bob")

    def entries_of(person):
        operator.fill(filters.person, person)
        operator.press("Return")
        return [" | ".join(filter(None, it[2:])) for it in log.entries.rows]

    assert entries_of("008") == [
        "Record edited | 008 · Kim Lee | Seat: “B2” → “F6”",
        "Verification | Match | 008 · Kim Lee",
    ]
    assert entries_of("010") == ["Admitted by other proof | 010 · Ida Moss"]
    assert entries_of("rex") == ["Refused entry | 009 · Rex Vale", "Search | Alert | 009 · Rex Vale"]
    operator.click(log.export)
    give_path(operator, path)
    operator.face(log)
    with path.open(encoding="utf-8-sig", newline="") as file:
        exported = [(it["operator"], it["kind"], it["subject"]) for it in csv.DictReader(file)]
    assert exported == [("Bob", "search", "009"), ("Bob", "turn_away", "009")]
    operator.press("Esc")
    operator.face(operator.window)


def exported(operator, tab, path, *titles):
    operator.click(operator.page.board.tabs[tab])
    operator.press("Ctrl+S")
    give_path(operator, path)
    operator.face(operator.window)
    header, *rows = openpyxl.load_workbook(path).active.values
    return [tuple(row[header.index(it)] for it in titles) for row in rows]


def export_who_came(operator, folder):
    operator.press("Ctrl+6")
    arrivals = exported(
        operator, "arrivals", folder / "arrivals.xlsx", "subject", "how", "operator", "reason"
    )
    assert sorted(arrivals, key=str) == [
        ("007", "match", "Ann", None),
        ("007", "match", "Bob", None),
        ("008", "verify", "Bob", None),
        ("010", "admitted", "Bob", "Passport"),
    ]
    assert exported(operator, "came", folder / "came.xlsx", "subject", "name", "Seat", "arrivals") == [
        ("007", "Kim Lee", "A1", 2),
        ("008", "Kim Lee", "F6", 1),
        ("010", "Ida Moss", "D4", 1),
    ]
    assert exported(operator, "absent", folder / "absent.xlsx", "subject") == [("009",), ("011",)]
