import json
from datetime import timedelta
from pathlib import Path

import pytest

from workstation.workflows.check_ins import days

pytestmark = pytest.mark.usefixtures("quick_keys")


@pytest.fixture
def checkins(crease):
    Path("roster.csv").write_text("id,name,Seat\n007,Ada,A1\n008,Bo,B2\n009,Cy,B3\n")
    crease("roster", "roster.csv")
    crease("checkins", "--admit", "007", "--reason", "Passport")
    crease("checkins", "--refuse", "008", "--reason", "No ticket")
    return lambda *words, **named: crease("checkins", *words, **named)


def listed(result):
    return [json.loads(it) for it in result.stdout.splitlines()]


def test_each_list(checkins):
    [it] = listed(checkins("--json"))
    assert {"subject", "time", "operator", "how"} <= set(it)
    assert (it["subject"], it["how"], it["reason"], it["fields"]) == (
        "007",
        "admitted",
        "Passport",
        {"Seat": "A1"},
    )
    for words, ids in [
        ("--came", ["007"]),
        ("--absent", ["008", "009"]),
        ("--absent --search b3", ["009"]),
        ("--not-enrolled", ["007", "008", "009"]),
        ("--refused", ["008"]),
        ("--day yesterday", []),
        ("--from yesterday", ["007"]),
        ("--to today", ["007"]),
    ]:
        assert [it["subject"] for it in listed(checkins(*words.split(), "--json"))] == ids, words
    plain = checkins()
    assert "\t007\tAda\tadmitted\t" in plain.stdout and "Came: 1. Not come: 2." in plain.stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--day 03/04/2026", "2026-03-04 or 2026-04-03"),
        ("--from today --to yesterday", "is after the last"),
        ("--day today --from today", "not both"),
        ("--absent --refused", "Choose one"),
        ("--admit 009", "need --reason"),
        ("--admit 009 --reason x --day yesterday", "goes alone"),
        ("--admit 9 --reason x", "Nobody with the id 9"),
        ("--keep-days -1", "from 1 to"),
        ("--export list.txt", ".csv or .xlsx"),
        ("--export roster.csv", "is not a list of check-ins"),
        ("--export nowhere/list.csv", "Cannot write"),
        ("--erase 007", "--yes"),
    ],
)
def test_a_wrong_call_says_why(checkins, words, cause):
    assert cause in checkins(*words.split(), status=2).stderr


@pytest.mark.parametrize("name", ["list.csv", "list.xlsx"])
def test_an_export_replaces_an_earlier_one_and_an_erasure_lists_it(checkins, name):
    assert "Rows: 1" in checkins("--export", name).stderr
    assert "Rows: 2" in checkins("--absent", "--export", name).stderr
    assert name in checkins("--erase", "007", "--yes").stdout
    assert checkins().stdout == ""


def test_a_shorter_period_asks_before_it_deletes(checkins, monkeypatch):
    later = days.now() + timedelta(days=10)
    monkeypatch.setattr(days, "now", lambda: later)
    assert "deletes 2 older" in checkins("--keep-days", "5", status=2).stderr
    assert "deleted: 0" in checkins("--keep-days", "0").stdout
    assert "deleted: 2" in checkins("--keep-days", "5", "--yes").stdout
    assert "nothing is known" in checkins("--day", "10 days ago", "--absent").stderr
