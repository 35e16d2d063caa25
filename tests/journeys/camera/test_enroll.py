"""Visits before a camera."""

import pytest

from tests.capture.camera.writing import write_video
from tests.journeys.camera.room import instruction, performance, store, turn_on, wait_for_headline
from workstation.capture.drawn.acting import FPS
from workstation.capture.photos import decode
from workstation.workflows.subjects.erasure import erase
from workstation.workflows.visits.routine import Routine, set_routine


@pytest.fixture
def enrolling(room, operator):
    turn_on(operator)
    return operator


def come(operator, room, person):
    room.lower_hand()
    operator.wait_for(lambda: instruction(operator) == "Hold up your palm")
    room.let_pass(operator, 1.5)
    room.raise_hand(person, moves=False)


def test_the_camera_takes_each_visit_but_never_the_hand_that_is_still_up(enrolling, room):
    enrolling.keys_pressed = 0
    enrolling.admit("first")
    come(enrolling, room, 1)
    wait_for_headline(enrolling, "first is enrolled")
    assert enrolling.keys_pressed == 2

    enrolling.admit("second")
    enrolling.press("Space")
    room.let_pass(enrolling, 2)
    assert (enrolling.headline, instruction(enrolling)) == ("Ready for a sample", "Lower your hand")
    come(enrolling, room, 2)
    wait_for_headline(enrolling, "second is enrolled")
    assert enrolling.stored() == {"first": 3, "second": 3}
    desk = enrolling.page.context.desk
    assert all(decode(desk.load_sample(key).original).size_px[0] < 640 for key in range(1, 7))


def test_nothing_is_taken_before_the_consent_and_space_takes_a_hand_that_is_up(enrolling, room):
    room.raise_hand(1, moves=False)
    enrolling.enter("early")
    enrolling.wait_for(lambda: instruction(enrolling) == "Lower your hand")
    enrolling.enter("Door access")
    room.let_pass(enrolling, 1.5)
    assert enrolling.stored() == {}
    enrolling.press("Space")
    wait_for_headline(enrolling, "early is enrolled")


def test_the_camera_rests_during_a_question_and_the_next_hand_does_not_join_the_visit(
    enrolling, room, hand_file
):
    store(enrolling, "known", hand_file(1))
    enrolling.admit("new")
    come(enrolling, room, 1)
    wait_for_headline(enrolling, "Already enrolled as known?")
    room.let_pass(enrolling, 1.5)
    assert enrolling.page.pair.isVisible() and enrolling.stored() == {"known": 1}
    enrolling.press("S")
    assert enrolling.headline == "Good sample, 1 of 3"

    come(enrolling, room, 2)
    wait_for_headline(enrolling, "Not the hand of known?")
    enrolling.press("D")
    room.let_pass(enrolling, 1.5)
    assert enrolling.headline == "Not enrolled" and enrolling.stored() == {"known": 2}


def test_a_dropped_video_gives_the_visit_its_samples(operator, tmp_path):
    operator.admit("filmed")
    operator.drop(write_video(tmp_path / "empty.avi", performance(1)[-10:], FPS))
    assert operator.headline == "Not enrolled" and "empty.avi" in operator.detail
    operator.drop(write_video(tmp_path / "hand.avi", performance(1, moves=False), FPS))
    assert operator.headline == "filmed is enrolled"
    assert operator.stored() == {"filmed": 3}
    desk = operator.page.context.desk
    assert all("crease_video_sha256" in it.labels for it in desk.samples("filmed"))
    erase(desk, desk.subject("filmed").key)
    operator.wait_for(lambda: operator.headline == "Who is next?")
    operator.admit("again")
    operator.drop(tmp_path / "hand.avi")
    assert "was erased" in operator.detail and operator.stored() == {}


def test_the_camera_asks_for_the_second_hand(enrolling, room):
    set_routine(enrolling.page.context.desk, Routine(2, 2))
    enrolling.admit("both")
    come(enrolling, room, 1)
    wait_for_headline(enrolling, "Now the left hand")
    room.lower_hand()
    enrolling.wait_for(lambda: instruction(enrolling) == "Hold up your left palm")
    room.let_pass(enrolling, 1.5)
    room.raise_hand(1, moves=False, side="left")
    wait_for_headline(enrolling, "both is enrolled")
    stored = enrolling.page.context.desk.samples("both")
    assert [it.side for it in stored if it.names_subject] == ["right", "right", "left", "left"]
