"""By whatever way in, only a supervisor overrules a strong duplicate."""

import pytest

from tests.workflows.visits.test_reception import Driver
from workstation.storage.people import duplicates
from workstation.workflows.access.roles import NotAllowedError
from workstation.workflows.imports.import_sources import list_source
from workstation.workflows.imports.importing import import_entries
from workstation.workflows.recognition.duplicates import flagged_duplicates, record_different
from workstation.workflows.recognition.enrollment import always_flag, enroll
from workstation.workflows.recognition.unattended import enroll_unattended
from workstation.workflows.samples import review


@pytest.fixture
def driver(desk, hand):
    enroll(desk, "first", hand(1), "Door access")
    desk.role = "operator"
    return Driver(desk)


def test_the_question_waits_for_a_supervisor(driver, desk, hand):
    driver.reception.begin("new", "Door access")
    assert driver.offer(hand(1, 1)) == "already_enrolled"
    with pytest.raises(NotAllowedError):
        driver.answer(False)
    driver.reception.leave_unattended()
    assert driver.logged("abandoned") == [("first", "")] and driver.reception.open_visit is None
    desk.role = "supervisor"
    assert driver.answer(False) == "counted"
    desk.role = "operator"
    assert driver.offer(hand(1, 2)) == "counted"


def test_a_word_on_a_moderate_likeness_does_not_cover_a_strong_one(driver, desk, hand):
    new = enroll(desk, "new", hand(2), "Door access").subject
    first = desk.subject("first")
    with desk.database.writing() as connection:
        duplicates.flag(connection, first.key, new.key, 6.0)
    record_different(desk, *flagged_duplicates(desk))
    driver.reception.begin("new", "Door access")
    assert [driver.offer(hand(1, 1)), driver.answer(True)] == ["mismatch", "already_enrolled"]
    assert driver.stored() == {"first": 1, "new": 1}


def test_force_and_import_store_nothing(driver, desk, hand, tmp_path):
    with pytest.raises(NotAllowedError, match="use their id"):
        enroll_unattended(desk, "new", hand(1, 1), None, "Door access", always_flag)
    assert driver.logged("abandoned") == [("first", "refused")]
    (tmp_path / "a.png").write_bytes(hand(1, 1).original)
    (labels := tmp_path / "labels.csv").write_text("file,subject\na.png,new\n")
    [(_, outcome)] = import_entries(desk, list_source(labels).entries, "Study")
    assert outcome.kind == "skipped" and "Only a supervisor" in outcome.reason
    assert driver.stored() == {"first": 1}


def test_review_and_the_list_leave_it_to_a_supervisor(driver, desk, hand):
    desk.role = "supervisor"
    key = enroll(desk, "new", hand(1, 1), "Door access", judge=always_flag).sample_key
    before, accepted = review.accept(desk, key)
    desk.role = "operator"
    review.take_back(desk, key, accepted, before)
    for overrule in (
        lambda: review.accept(desk, key),
        lambda: review.take_back(desk, key, before, accepted),
        lambda: record_different(desk, *flagged_duplicates(desk)),
        lambda: (review.reject(desk, key, "Blurred"), review.accept(desk, key)),
    ):
        with pytest.raises(NotAllowedError):
            overrule()
