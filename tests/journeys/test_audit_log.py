import csv

import pytest

from tests.journeys.maintenance import give_path, menu, other_program
from workstation.storage.people import subjects
from workstation.workflows import audit
from workstation.workflows.audit import Change


@pytest.fixture
def log(operator):
    with other_program(operator) as desk, desk.database.writing() as connection:
        first, second = (subjects.ensure(connection, it) for it in ("0412", "0977"))
        subjects.set_details(connection, first, "0412", "Zoe Adler", "")
        desk.operator = "Ann"
        audit.record(desk, connection, "enroll", first)
        audit.record(desk, connection, "enroll", second)
        connection.execute("UPDATE audit SET at = '2020-06-15T12:00:00Z'")
        audit.record(desk, connection, "search", first, outcome="match")
        desk.operator = "Bo"
        audit.record(desk, connection, "risk", changes=[Change("risk", 1e-3, 1e-4)])
        audit.record(desk, connection, "verify", second, first, outcome="someone_else")
        audit.record(desk, connection, "edit", first, changes=[Change("alert", "", "<b>Do not admit</b>")])
    menu(operator, "audit_log")
    return operator.face_dialog()


def events(log):
    return [row[2] for row in log.entries.rows]


def test_filters_narrow_the_log_and_its_export(operator, log, tmp_path):
    assert "Alert: none → “<b>Do not admit</b>”" in log.whole_entry.toPlainText()
    operator.fill(log.filters.person, "adler")
    operator.press("Return")
    assert events(log) == ["Record edited", "Verification", "Search", "Enrollment"]
    operator.press("Tab")
    operator.press("Down")
    assert log.filters.operator.currentText() == "Ann" and events(log) == ["Search", "Enrollment"]
    log.filters.period.setFocus()
    operator.press("Down")
    assert log.filters.period.currentText() == "Today" and events(log) == ["Search"]

    operator.fill(log.filters.last_day, "soon")
    operator.press("Return")
    assert "is not a date" in log.note.text() and not events(log) and not log.export.isEnabled()
    operator.fill(log.filters.first_day, "15 June 2020")
    operator.fill(log.filters.last_day, "2020-06-16")
    operator.press("Return")
    assert events(log) == ["Enrollment"]

    operator.click(log.export)
    give_path(operator, tmp_path / "log.csv")
    operator.face(log)
    assert "Entries: 1." in log.bar.status.text()
    with (tmp_path / "log.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [(it["kind"], it["name"]) for it in csv.DictReader(file)] == [("enroll", "Zoe Adler")]

    operator.fill(log.filters.person, "nobody")
    operator.wait_for(lambda: log.note.text() == "No entry fits these filters.")  # without Enter
