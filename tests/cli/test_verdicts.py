"""`--check-in`, alerts and false claims on the command line."""

import json
import re
from contextlib import closing
from pathlib import Path

import pytest

from tests.checked_in import checked_in, give_seat
from workstation.workflows.desk import Desk
from workstation.workflows.subjects.detail_editing import set_alert_by_id

pytestmark = pytest.mark.usefixtures("quick_keys")
DB = ("--db", "desk.db")


@pytest.fixture
def desk(crease):
    crease("enroll", "a", "001_0.png", "--consent", "Signed", *DB)
    with closing(Desk.open(Path("desk.db"), "secret")) as desk:
        yield desk


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_only_the_option_records_a_check_in_and_the_answer_says_so(crease, desk):
    give_seat(desk, "a", "12")
    [plain] = records(crease("identify", "001_1.png", "--json", *DB))
    assert (plain["check_in"], plain["alert"], plain["fields"]) == (None, None, {"Seat": "12"})
    files = ("001_1.png", "003_0.png", "001_0.png")
    known, stranger, enrolled = records(crease("identify", *files, "--check-in", "--json", *DB))
    assert [known["check_in"][key] for key in ("subject", "how", "earlier")] == ["a", "match", None]
    assert (stranger["check_in"], enrolled["check_in"], enrolled["enrolled_picture"]) == (None, None, True)
    line = crease("verify", "a", "001_1.png", "--check-in", *DB).stdout
    assert re.search(r"Seat: 12\. Checked in at \d\d:\d\d; already checked in at \d\d:\d\d\.", line)
    assert checked_in(desk) == [("a", "match"), ("a", "verify")]


def test_no_door_opens_on_an_alert(crease, desk):
    set_alert_by_id(desk, "a", "Do not admit")
    [found] = records(crease("identify", "001_1.png", "--check-in", "--json", *DB))
    assert (found["decision"], found["alert"], found["check_in"]) == ("review", "Do not admit", None)
    line = crease("verify", "a", "001_1.png", "--check-in", *DB, status=3).stdout
    assert "ALERT: Do not admit." in line and "Not checked in." in line
    assert checked_in(desk) == []


@pytest.mark.slow
def test_videos_and_presentations_follow_the_same_rules(crease, desk, video):
    camera = ("identify", "--camera", video(2, 1), "--attended", "--json", *DB)
    assert [it["check_in"] for it in records(crease(*camera))] == [None, None]
    assert [bool(it["check_in"]) for it in records(crease(*camera, "--check-in"))] == [False, True]
    crease("verify", "a", video(1), "--check-in", *DB)
    crease("enroll", "b", "002_0.png", "--consent", "Signed", *DB)
    [claim] = records(crease("verify", "b", video(1), "--check-in", "--json", *DB, status=3))
    assert (claim["decision"], claim["owner"]) == ("no_match", "a")
    set_alert_by_id(desk, "a", "Do not admit")
    assert records(crease(*camera, "--check-in"))[1]["decision"] == "review"
    assert checked_in(desk) == [("a", "match"), ("a", "verify"), ("b", "match")]
