import csv
import json
from contextlib import closing
from pathlib import Path

import openpyxl
import pytest

from workstation.storage.people import subjects
from workstation.workflows import audit
from workstation.workflows.audit import Change
from workstation.workflows.audit_log.exporting import export_log
from workstation.workflows.audit_log.reading import LogFilter
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.subjects.erasure import copies_holding

pytestmark = pytest.mark.usefixtures("quick_keys")


@pytest.fixture
def desk(empty_database, tmp_path):
    with closing(Desk.open(empty_database(tmp_path / "desk.db"), "secret")) as desk:
        with desk.database.writing() as connection:
            desk.operator = "Ann"
            first, second = (subjects.ensure(connection, it) for it in ("007", "008"))
            audit.record(desk, connection, "enroll", first)
            connection.execute("UPDATE audit SET at = '2020-06-15T12:00:00Z'")
            audit.record(desk, connection, "search", second, outcome="match")
            desk.operator = "=Bo"
            audit.record(desk, connection, "edit", first, changes=[Change("notes", "", "late\x1b[2J")])
        yield desk


@pytest.fixture
def log(crease, desk):
    return lambda *words, **more: crease("audit", "--db", str(desk.database.path), *words, **more)


@pytest.mark.parametrize(
    ("words", "entries"),
    [
        ([], [1, 2, 3]),
        (["--since", "yesterday"], [2, 3]),
        (["--until", "1 Jan 2021"], [1]),
        (["--day", "2020-01-01"], []),
        (["--subject", "007"], [1, 3]),
        (["--subject", "7"], []),
        (["--operator", "Ann", "--kind", "edit", "--kind", "search"], [2]),
    ],
)
def test_filters(log, words, entries):
    assert [json.loads(it)["entry"] for it in log("--json", *words).stdout.splitlines()] == entries


def test_an_entry_as_json_and_as_text(log):
    entry = json.loads(log("--json", "--kind", "edit").stdout)
    assert (entry["operator"], entry["subject"], entry["other_subject"]) == ("=Bo", "007", None)
    assert [(it["field"], it["after"]) for it in entry["changes"]] == [("notes", "late\x1b[2J")]
    cells = log("--kind", "edit").stdout.rstrip().split("\t")
    assert cells[1:] == ["=Bo", "Record edited", "", "007", "", "Notes: none → “late\\x1b[2J”"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--since", "soon"], "is not a date"),
        (["--since", "2021-01-02", "--until", "2021-01-01"], "after the last"),
        (["--day", "today", "--since", "today"], "either"),
        (["--export", "broken.jpg"], "is not an exported log"),
        (["--export", "log.pdf"], ".csv or .xlsx"),
        (["--export", "no such folder/log.csv"], "Cannot write"),
    ],
)
def test_a_wrong_call_names_its_cause_and_leaves_nothing(log, desk, words, cause):
    assert cause in log(*words, status=2).stderr
    assert len(audit.entries(desk)) == 3 and copies_holding(desk, 1) == []


def test_an_export_is_filtered_logged_and_noted_as_a_copy(log, desk):
    assert "Entries: 2" in log("--subject", "007", "--export", "log.xlsx").stdout
    header, *rows = openpyxl.load_workbook("log.xlsx").active.values
    cells = [dict(zip(header, it, strict=True)) for it in rows]
    assert [(it["kind"], it["operator"], it["subject"]) for it in cells] == [
        ("enroll", "Ann", "007"),
        ("edit", "=Bo", "007"),
    ]
    log("--export", "log.csv")
    with Path("log.csv").open(encoding="utf-8-sig", newline="") as file:
        listed = list(csv.DictReader(file))
    assert [it["kind"] for it in listed] == ["enroll", "search", "edit", "export"]
    assert listed[2]["operator"] != "=Bo"  # a spreadsheet would run it
    assert [it.path.name for it in copies_holding(desk, 1)] == ["log.xlsx", "log.csv"]


def test_an_operator_may_not_export(desk, tmp_path):
    desk.role = "operator"
    with pytest.raises(RefusedError, match="supervisor"):
        export_log(desk, LogFilter(), tmp_path / "log.csv")
    assert not (tmp_path / "log.csv").exists()
