"""Visits of both hands, and samples that are retaken or deleted on the spot."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from tests.workflows.visits.test_reception import Driver
from workstation.capture.drawn import draw_hand
from workstation.capture.photos import encode_png
from workstation.detection.records import Parameters
from workstation.storage.hands import samples
from workstation.storage.people import erasure, record_ids, roster, subjects
from workstation.storage.records import NewSample
from workstation.workflows.check_ins.recording import admit
from workstation.workflows.errors import RefusedError
from workstation.workflows.recognition.enrollment import enroll
from workstation.workflows.samples.analysis import analyse
from workstation.workflows.samples.templates import findings_of
from workstation.workflows.samples.unassigned import store_unassigned
from workstation.workflows.subjects.detail_editing import set_alert_by_id
from workstation.workflows.subjects.erasure import erase
from workstation.workflows.visits import routine
from workstation.workflows.visits.deleting import AFTERTHOUGHT_S, delete_sample
from workstation.workflows.visits.hands import CountedSample
from workstation.workflows.visits.routine import Routine


@pytest.fixture(scope="module")
def left(hand_png):
    return cache(lambda person, sample=0: analyse(hand_png(person, sample, "left"), Parameters()))


def visiting(desk, hand_count, samples_per_hand, subject_id="new"):
    driver = Driver(desk)
    driver.reception.routine = Routine(hand_count, samples_per_hand)
    driver.reception.begin(subject_id, "Door access")
    return driver, driver.reception


def test_the_visit_vouches_for_the_second_hand_in_any_order(desk, hand, left):
    driver, reception = visiting(desk, 2, 2)
    for picture in (hand(1), left(1), hand(1, 1)):
        assert driver.offer(picture) == "counted" and not reception.end_if_complete()
    hands = reception.visit.hands
    assert hands.side_of(hands.due) == "left"
    driver.offer(left(1, 1))
    assert reception.end_if_complete()
    assert [it.names_subject for it in desk.samples("new")] == [True] * 4
    assert driver.logged("vouch") == [("new", "")] and driver.logged("decision") == []


def test_the_second_hand_is_neither_the_first_nor_its_mirror_image_nor_of_its_side(desk, hand):
    driver, reception = visiting(desk, 2, 1)
    driver.offer(hand(1))
    reception.end_if_complete()
    mirrored = analyse(encode_png(np.fliplr(draw_hand(1, 1).pixels).copy()), Parameters())
    assert mirrored.template.side == "left"
    assert [driver.offer(it) for it in (hand(1, 1), mirrored, hand(2))] == ["refused"] * 3
    assert reception.finish_early().sample_count == 1 and driver.stored() == {"new": 1}


def test_the_second_hand_is_screened_for_duplicates(desk, hand, left):
    enroll(desk, "first", left(1), "Door access")
    driver, _ = visiting(desk, 2, 1)
    assert [driver.offer(hand(1)), driver.offer(left(1, 1))] == ["counted", "also_enrolled"]


def test_a_first_hand_in_doubt_vouches_for_no_second(desk, hand, left):
    enroll(desk, "known", hand(1), "Door access")
    driver, _ = visiting(desk, 2, 1, "known")
    assert [driver.offer(hand(2)), driver.answer(True)] == ["mismatch", "counted"]
    assert driver.offer(left(2)) == "other_hand"


def test_with_one_hand_wanted_the_other_is_asked_about_and_counted_apart(desk, hand, left):
    driver, reception = visiting(desk, 1, 2)
    assert [driver.offer(hand(1)), driver.offer(left(1)), driver.answer(True)][1:] == [
        "other_hand",
        "counted",
    ]
    assert not reception.end_if_complete()
    driver.offer(hand(1, 1))
    assert reception.end_if_complete()


def test_a_retaken_sample_stays_until_another_takes_its_place(desk, hand):
    driver, reception = visiting(desk, 1, 1)
    driver.offer(hand(1))
    [old] = reception.end_if_complete().hands.samples
    reception.take_up(old).hands.retake(old)
    assert not reception.end_if_complete() and driver.stored() == {"new": 1}
    attempt = driver.take(hand(1, 1))
    assert driver.store(attempt) == "counted" and attempt.replaced is old
    assert reception.end_if_complete().sample_keys == [old.key + 1]


def test_a_deleted_sample_is_wiped_logged_and_free_for_another_id(desk, hand):
    driver, reception = visiting(desk, 1, 1)
    driver.offer(hand(1))
    [sample] = reception.end_if_complete().hands.samples
    with desk.database.reading() as connection:
        record_id = record_ids.of_sample(connection, sample.key)
    delete_sample(desk, reception.take_up(sample), sample)
    with desk.database.reading() as connection:
        assert samples.original(connection, sample.key) is None
        assert erasure.is_erased(connection, [record_id])
    assert len(driver.logged("delete_sample")) == 1 and driver.stored() == {}
    assert enroll(desk, "right id", hand(1), "Door access").is_new


@pytest.mark.parametrize("tie", ["roster", "alert", "check-in", "earlier visit"])
def test_a_record_that_holds_more_outlasts_its_only_sample(desk, hand, tie):
    if tie == "earlier visit":
        with desk.database.writing() as connection:
            subjects.ensure(connection, "new")
    driver, reception = visiting(desk, 1, 2)
    driver.offer(hand(1))
    if tie == "roster":
        with desk.database.writing() as connection:
            roster.add(connection, {"new": ""})
    elif tie == "alert":
        set_alert_by_id(desk, "new", "Do not admit")
    elif tie == "check-in":
        admit(desk, "new", "Passport")
    delete_sample(desk, reception.visit, reception.visit.hands.samples[0])
    assert driver.stored() == {"new": 0} and driver.logged("delete_sample") == [("new", "")]


def test_nothing_older_can_be_deleted(desk, hand):
    older = enroll(desk, "new", hand(1), "Door access")
    store_unassigned(desk, NewSample("", hand(1, 1).original, findings_of(hand(1, 1))), "Study")
    driver, reception = visiting(desk, 1, 2)
    for picture in (hand(1), hand(1, 1), hand(1, 2)):
        driver.offer(picture)
    visit = reception.end_if_complete()
    imported, own = visit.hands.samples
    visit.ended_s -= AFTERTHOUGHT_S + 1
    earlier = CountedSample(older.sample_key, hand(1).template)
    for sample, cause in ((earlier, "not of this visit"), (imported, "before the visit"), (own, "long ago")):
        with pytest.raises(RefusedError, match=cause):
            reception.take_up(sample)
    with pytest.raises(RefusedError, match="not of this visit"):
        delete_sample(desk, replace(visit, ended_s=None), earlier)
    assert driver.stored() == {"new": 3}


def test_a_listed_name_is_no_id_unless_the_operator_insists(desk, hand):
    enroll(desk, "AB7", hand(1), "Door access", name="Person One")
    for typed in ("ab7", "ONE, person"):
        assert visiting(desk, 1, 1, typed)[0].offer(hand(2)) == "refused"
    driver = Driver(desk)
    driver.reception.begin("ab7", "Door access", is_new_id=True)
    assert driver.offer(hand(2)) == "counted"


def test_the_routine_is_stored_within_its_limits(desk):
    assert routine.stored_routine(desk) == Routine(1, 3)
    routine.set_routine(desk, Routine(2, 5))
    for wrong in (Routine(3, 1), Routine(1, 0), Routine(1, 6)):
        with pytest.raises(RefusedError):
            routine.set_routine(desk, wrong)
    assert routine.stored_routine(desk) == Routine(2, 5)


def test_the_wording_goes_with_the_last_person_who_agreed_to_it(desk, hand):
    routine.remember_consent_wording(desk, "Signed by a guardian")
    keys = [enroll(desk, str(it), hand(it), "Signed by a guardian").subject.key for it in (1, 2)]
    for key, wording in zip(keys, ("Signed by a guardian", ""), strict=True):
        erase(desk, key)
        assert routine.consent_wording(desk) == wording
