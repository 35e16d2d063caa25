import csv
import random
from datetime import date

import openpyxl
import pytest

from workstation.storage.check_ins import timeline
from workstation.storage.people import roster, subjects
from workstation.workflows import audit
from workstation.workflows.access.roles import NotAllowedError
from workstation.workflows.check_ins import lists, retention
from workstation.workflows.check_ins.days import Period
from workstation.workflows.check_ins.erasing import erase_unenrolled
from workstation.workflows.check_ins.exporting import export_list
from workstation.workflows.check_ins.lists import Selection
from workstation.workflows.check_ins.recording import admit, check_in, refuse
from workstation.workflows.subjects.erasure import copies_holding

pytestmark = pytest.mark.usefixtures("quick_keys", "clock")

DAY = Period.of(date(2026, 6, 10))
JUNE = Period(date(2026, 6, 1), date(2026, 6, 30))


def ids(desk, kind, period=DAY, search=""):
    return [it.person.id for it in lists.every_line(desk, Selection(kind, period, search))]


@pytest.mark.parametrize("few", [2, 10_000])
def test_every_list_agrees_with_what_was_done_along_either_index(desk, keys, clock, monkeypatch, few):
    monkeypatch.setattr(timeline, "FEW", few)
    monkeypatch.setattr(lists, "_STREAMED_ROWS", 3)
    chance = random.Random(1)
    done = []
    for day in range(8, 13):
        for hour in ("00:00", "12:00", "23:59:59"):
            clock(f"2026-06-{day:02} {hour}")
            for subject_id in sorted(chance.sample(["007", "008", "009"], 2)):  # both in one millisecond
                rule = chance.choice([admit, refuse])
                done.append((date(2026, 6, day), subject_id, rule is admit))
                rule(desk, subject_id, "Said so")
    for period in (DAY, JUNE, DAY.stepped(5)):
        for search, found in (("", "007 008 009 010"), ("ÖZ ada", "007"), ("00", "007 008 009"), ("%", "")):
            within = [it for it in done if period.first <= it[0] <= period.last and it[1] in found.split()]
            arrivals = [subject_id for _, subject_id, is_arrival in within if is_arrival]
            expected = {
                "arrivals": arrivals,
                "refusals": [subject_id for _, subject_id, is_arrival in within if not is_arrival],
                "came": sorted(set(arrivals)),
                "absent": sorted(set(found.split()) - set(arrivals)),
                "unenrolled": found.split(),  # none has a sample
            }
            assert lists.overview(desk, period, search).counts == {k: len(it) for k, it in expected.items()}
            for kind, wanted in expected.items():
                selection = Selection(kind, period, search)
                streamed = list(lists.every_line(desk, selection))
                assert sorted(it.person.id for it in streamed) == sorted(wanted)
                paged = []
                while block := lists.lines(desk, selection, paged[-1] if paged else None, 2):
                    paged += block
                assert paged == (streamed if selection.lists_people else streamed[::-1])


def test_with_no_roster_those_enrolled_by_then_are_expected(desk, keys):
    admit(desk, "009", "Passport")
    with desk.database.writing() as connection:
        roster.clear(connection)
        connection.execute("UPDATE subjects SET created_at = '2026-06-09T22:00:00Z'")
    check_in(desk, keys["007"], "match")
    assert (ids(desk, "absent"), ids(desk, "absent", DAY.stepped(-1))) == (["008"], [])
    assert (ids(desk, "came"), ids(desk, "came", search="cy")) == (["007", "009"], ["009"])


def test_an_export_holds_the_list_and_is_logged_and_noted(desk, keys, clock, tmp_path):
    desk.operator = "@Kim"
    check_in(desk, keys["007"], "match")
    clock("2026-06-10 17:30")
    admit(desk, "007", "=HYPERLINK(1)")
    for name in ("day.csv", "day.xlsx"):
        assert export_list(desk, Selection("arrivals", DAY), tmp_path / name) == 2
    with (tmp_path / "day.csv").open(encoding="utf-8-sig") as file:
        assert list(csv.DictReader(file))[1] == {
            **{"subject": "007", "name": "Ada Öz", "time": "2026-06-10 17:30:00", "how": "admitted"},
            **{"reason": "'=HYPERLINK(1)", "operator": "'@Kim", "earlier": "2026-06-10 09:12:00"},
            "time_utc": "2026-06-10T15:30:00Z",
        }
    assert str(openpyxl.load_workbook(tmp_path / "day.xlsx").active["C3"].value) == "2026-06-10 17:30:00"
    assert [it.action for it in audit.entries(desk)][:2] == ["export", "export"]

    export_list(desk, Selection("absent", DAY), tmp_path / "absent.csv")
    with desk.database.writing() as connection:
        keys["009"] = subjects.ensure(connection, "009")
    held = {it: [copy.path.name for copy in copies_holding(desk, key)] for it, key in keys.items()}
    assert held["007"][:2] == ["day.csv", "day.xlsx"] and held["008"] == held["009"] == ["absent.csv"]


def test_a_cancelled_export_leaves_no_file_and_no_note(desk, keys, tmp_path):
    def cancel(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        export_list(desk, Selection("absent", DAY), tmp_path / "absent.xlsx", cancel)
    assert not list(tmp_path.glob("absent*")) and copies_holding(desk, keys["007"]) == []


def test_what_only_a_supervisor_may_do(desk, keys, tmp_path):
    desk.role = "operator"
    for deed in (
        lambda: export_list(desk, Selection("absent", DAY), tmp_path / "absent.csv"),
        lambda: retention.set_kept_days(desk, 1),
        lambda: erase_unenrolled(desk, "009"),
    ):
        with pytest.raises(NotAllowedError):
            deed()
    assert ids(desk, "absent") == ["007", "008", "009", "010"] and retention.kept_days(desk) == 365


def test_check_ins_are_kept_for_whole_days_and_then_deleted(desk, keys, clock, monkeypatch):
    monkeypatch.setattr(retention, "_DELETED_AT_ONCE", 1)
    admit(desk, "009", "Passport")
    check_in(desk, keys["007"], "match")
    clock("2027-06-10 23:59")
    assert (retention.delete_expired(desk), len(ids(desk, "arrivals"))) == (0, 2)
    clock("2027-06-11 00:00")
    assert ids(desk, "arrivals") == ids(desk, "absent") == []
    check_in(desk, keys["008"], "match")
    retention.set_kept_days(desk, None)
    assert ids(desk, "arrivals") == []
    with desk.database.reading() as connection:
        for table, count in (("attendees", 1), ("listed_attendees", 0), ("check_in_reasons", 0)):
            assert connection.execute(f"SELECT count(*) FROM {table}").fetchone() == (count,)
    clock("2060-01-01 00:00")
    assert retention.delete_expired(desk) == 0
    assert (retention.count_older(desk, 30), retention.set_kept_days(desk, 30)) == (1, 1)
