import json
from contextlib import closing
from pathlib import Path

import cv2
import pytest

from workstation.workflows import audit
from workstation.workflows.desk import Desk

pytestmark = pytest.mark.usefixtures("quick_keys")

CONSENT = ("--consent", "Study")


def test_a_duplicate_or_mismatch_is_refused_unless_forced(crease):
    crease("enroll", "a", "001_0.png", *CONSENT)
    assert "looks like that of subject a" in crease("enroll", "b", "001_1.png", *CONSENT, status=1).stderr
    assert "Mismatch" in crease("enroll", "a", "002_0.png", *CONSENT, status=1).stderr
    assert crease("subjects").stdout == "a\t1\n" and not crease("duplicates", "--json").stdout
    crease("enroll", "b", "001_1.png", *CONSENT, "--force")
    pair = json.loads(crease("duplicates", "--json").stdout)
    assert (pair["first"], pair["second"]) == ("a", "b") and pair["score"] > 5
    assert (pair["likeness"], pair["judged_different"]) == ("strong", False)


def test_the_other_hand_is_flagged_only_for_a_subject_who_was_there_before(crease, hand_file):
    both = crease("enroll", "a", "001_0.png", str(hand_file(1, 0, "left")), *CONSENT)
    assert "Flagged" not in both.stdout
    crease("enroll", "b", "002_0.png", *CONSENT)
    assert "other hand of subject b" in crease("enroll", "b", str(hand_file(3, 0, "left")), *CONSENT).stdout
    assert "other hand of subject b" in crease("enroll", "b", str(hand_file(3, 1, "left")), *CONSENT).stdout


def test_only_other_hand_vouches_for_a_later_second_hand(crease, hand_file):
    second, probe = (str(hand_file(3, it, "left")) for it in (0, 1))
    crease("enroll", "a", "001_0.png", *CONSENT)
    assert "--other-hand" in crease("enroll", "a", second, *CONSENT, "--force").stdout
    assert ": review" in crease("verify", "a", probe, status=3).stdout
    assert "now vouched for" in crease("enroll", "a", second, *CONSENT, "--other-hand").stdout
    crease("verify", "a", probe)
    assert "Mismatch" in crease("enroll", "a", "002_0.png", *CONSENT, "--other-hand", status=1).stderr


def test_a_refused_duplicate_is_logged(crease):
    crease("enroll", "a", "001_0.png", *CONSENT, "--db", "desk.db")
    assert (
        "strong likeness" in crease("enroll", "b", "001_1.png", *CONSENT, "--db", "desk.db", status=1).stderr
    )
    with closing(Desk.open(Path("desk.db"), "secret")) as desk:
        [entry] = audit.entries(desk, action="abandoned")
    assert (entry.subject.subject_id, entry.outcome) == ("a", "refused")


def test_a_refusal_says_whose_hands_were_compared_and_what_is_wrong_with_the_picture(crease):
    crease("enroll", "a", "001_0.png", *CONSENT)
    assert "not an enrolled hand of that id" in crease("verify", "a", "002_0.png", status=3).stdout
    cv2.imwrite("dark.png", cv2.imread("002_0.png") // 6)
    answer = json.loads(crease("identify", "dark.png", "--json", status=1).stdout)
    assert answer["decision"] == "unusable"
    assert "Take another" in answer["reason"] and "Too dark" in answer["reason"]


def test_an_import_flags_and_never_refuses(crease):
    Path("labels.csv").write_text("file,subject\n001_0.png,a\n001_1.png,b\n002_0.png,a\n")
    result = crease("import", "labels.csv", *CONSENT)
    assert "Stored 3 of 3" in result.stdout and "Flagged for review: 2" in result.stdout
    assert "Likely duplicate" in result.stderr and "Mismatch" in result.stderr


def test_a_roster_with_a_bad_row_is_stored_and_exits_1(crease):
    Path("roster.csv").write_text("No.,Name\n007,Person One\n,Person Two\n")
    crease("roster", "roster.csv", status=2)
    result = crease("roster", "roster.csv", "--id-column", "no.", status=1)
    assert "Row 3" in result.stderr and "The roster lists 1." in result.stdout


def test_enroll_warns_of_an_id_that_may_mean_a_listed_person(crease):
    crease("enroll", "AB7", "001_0.png", "--consent", "x", "--name", "Person One")
    assert "may mean AB7" in crease("enroll", "person one", "002_0.png", "--consent", "x").stderr
    assert "may mean" not in crease("enroll", "ab7", "003_0.png", "--consent", "x", "--new-id").stderr
    assert len(crease("subjects", "--json").stdout.splitlines()) == 3
