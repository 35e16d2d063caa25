import json
import zipfile
from pathlib import Path

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("quick_keys")]

IMPORT = ("import", "in", "--consent", "Study")


@pytest.fixture
def put(crease, hand_png):
    def write(hands):
        Path("in").mkdir(exist_ok=True)
        for name, hand in hands.items():
            Path("in", f"{name}.png").write_bytes(hand_png(*hand))

    return write


def stored(crease):
    records = map(json.loads, crease("subjects", "--json").stdout.splitlines())
    return {it["subject"]: it["samples"] for it in records}


@pytest.mark.parametrize("side", ["right", "left"])
def test_badge_numbers_join_nobody_and_the_choice_is_named(crease, put, side):
    put({"EMP-001": (1, 0), "EMP-002": (2, 0, side)})
    assert crease(*IMPORT, status=1).stderr.count("--subject-from name") == 2
    assert stored(crease) == {}
    crease(*IMPORT, "--subject-from", "name")
    assert stored(crease) == {"EMP-001": 1, "EMP-002": 1}


def test_pictures_past_the_compared_ones_follow_the_verdict(crease, put, monkeypatch):
    monkeypatch.setattr("workstation.workflows.imports.import_guesses.MOST_COMPARED", 2)
    put({"EMP-1": (1, 0), "EMP-2": (2, 0), "EMP-3": (1, 1), "a_1": (3, 0), "a_2": (3, 1), "a_3": (2, 1)})
    assert "4 skipped" in crease(*IMPORT, status=1).stdout
    assert stored(crease) == {"a": 2}


def test_a_hand_that_recurs_keeps_the_id_and_no_other_joins_it_later(crease, put):
    put({"0412_01": (2, 0), "0412_02": (1, 0), "0412_03": (1, 1)})
    assert "0412_01.png: skipped" in crease(*IMPORT, status=1).stderr
    put({"0412_04": (3, 0, "left"), "0412_05": (1, 2)})
    assert "2 were stored before, 2 skipped" in crease(*IMPORT, status=1).stdout
    assert stored(crease) == {"0412": 3}


def test_the_users_word_stores_both_hands(crease, put):
    put({"0412_01": (1, 0), "0412_02": (1, 0, "left")})
    assert "Flagged for review: 1" in crease(*IMPORT, "--subject-from", "prefix").stdout
    assert stored(crease) == {"0412": 2}


def test_an_evaluation_refuses_a_wrong_guess(crease, put):
    put({f"EMP-00{person}": (person, 0) for person in (1, 2, 3)})
    assert "--subject-from name" in crease("evaluate", "in", "--out", "out", status=2).stderr


def test_a_folder_of_many_people_is_no_subject(crease, put):
    Path("in/spring").mkdir(parents=True)
    put({f"spring/p{person}": (person, 0) for person in (1, 2, 3)})
    assert crease(*IMPORT, status=1).stderr.count("several people") == 3
    assert stored(crease) == {}
    assert "several people" in crease("evaluate", "in", "--out", "out", status=2).stderr


def test_only_a_lost_picture_fails_the_import(crease, put):
    put({"0412_01": (1, 0), "0412_02": (1, 1)})
    Path("in/README.txt").write_text("Spring visit")
    assert "README.txt: skipped" in crease(*IMPORT).stderr
    Path("in/0413.xyz").write_text("unknown")
    assert "0413.xyz: skipped" in crease(*IMPORT, status=1).stderr


@pytest.mark.parametrize(
    "call", [("import", "--consent", "Study"), ("roster",), ("evaluate", "--out", "out")]
)
def test_an_archive_is_to_be_unpacked(crease, call):
    with zipfile.ZipFile("photos.zip", "w") as archive:
        archive.write("001_0.png")
    assert "Unpack it" in crease(*call, "photos.zip", status=2).stderr
