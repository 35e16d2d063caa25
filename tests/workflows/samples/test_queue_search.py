from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from workstation.detection.doubts import Doubt
from workstation.storage.hands import review as stored_review
from workstation.storage.hands import samples
from workstation.storage.people import subjects
from workstation.storage.records import Findings, NewSample
from workstation.workflows.samples import review

GOOD = Findings(0, "ok", (), 1.0, None, None, None)


@pytest.fixture
def filled(desk):
    two_hands = replace(GOOD, status="failed", doubts=(Doubt.TWO_HANDS,))
    listed = [("p1", "Ärmel.png", GOOD), ("p2", "50%_[a].png", GOOD), ("", "x.png", two_hands)]
    with desk.database.writing() as connection:
        for subject_id, file_name, findings in listed:
            samples.add(connection, NewSample(subject_id, None, findings, file_name), None)
        subjects.set_details(connection, 1, "p1", "Ed Straße", "")
        stored_review.set_flags(connection, 2, {"duplicate"}, is_vouched=True)
    return desk


@pytest.mark.parametrize(
    ("typed", "keys"),
    [
        (" ", [3, 1, 2]),
        (".PNG", [3, 1, 2]),
        ("P2", [2]),
        ("strasse ed", [1]),
        ("ed", [1]),
        ("äRMEL", [1]),
        ("%_[A]", [2]),
        ("*", []),
        ("' OR 1", []),
        ("duplicate", [2]),
        ("looks like another", [2]),
        (Doubt.TWO_HANDS.cause, [3]),
        ("failed no subject", [3]),
        ("p1 failed", []),
    ],
)
def test_every_word_must_be_in_the_id_name_file_or_reason(filled, typed, keys):
    assert review.queue(filled, "all", typed) == keys


def test_the_search_keeps_to_the_list(filled):
    assert review.queue(filled, "waiting", "png") == [3, 2]


@settings(max_examples=60, derandomize=True, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(*[st.text("*?[]^-%_'\\жЖ1", min_size=1, max_size=size) for size in (12, 2)])
def test_a_file_name_is_found_exactly_when_it_holds_the_text(desk, file_name, typed):
    with desk.database.writing() as connection:
        key = samples.add(connection, NewSample("", None, GOOD, file_name), None)
    assert (key in review.queue(desk, "all", typed)) == (typed.lower() in file_name.lower())
    assert key in review.queue(desk, "all", file_name.upper())
