"""The hands-free check, on drawn hands: those that move pass, and pictures of them do not."""

from functools import cache
from itertools import islice

import cv2
import numpy as np
import pytest

from workstation.capture.drawn.acting import FPS, perform
from workstation.detection.finders.choice import model_at_hand
from workstation.detection.live.liveness.movement import Closing, MovementFinder
from workstation.detection.live.liveness.pose import pose_of
from workstation.detection.live.tracking import Tracker
from workstation.detection.picture import Picture
from workstation.detection.pipeline import detect
from workstation.matching.template import Template, make_template
from workstation.workflows.live.liveness import LifeCheck
from workstation.workflows.samples.analysis import default_parameters

PARAMETERS = default_parameters()
pytestmark = pytest.mark.skipif(model_at_hand(PARAMETERS) is None, reason="needs the hand model")

SIDE_PX = 400
KNUCKLE_ROW = 200


@cache
def acted(person):
    """From the open hand at rest, through fingers together and a fist, to the open hand at rest."""
    return list(islice(perform(person, size_px=(SIDE_PX, SIDE_PX)), int(0.9 * FPS), int(3.5 * FPS)))


def sightings(frames):
    tracker = Tracker(PARAMETERS)
    return [tracker.follow(Picture(pixels), index / FPS) for index, pixels in enumerate(frames)]


@cache
def followed(person):
    return sightings(acted(person))


def frames_where(person, is_wanted):
    return [it.picture.pixels for it in followed(person) if is_wanted(pose_of(it.landmarks.points))]


def checked(seen):
    life = LifeCheck(PARAMETERS)
    for sighting in seen:
        life.observe(sighting)
    return life


def proposed(seen):
    finder = MovementFinder()
    return [found for it in seen for found in finder.follow(it.time_s, it.picture, it.landmarks.points)]


@cache
def template(person):
    return make_template(detect(Picture(acted(person)[-1]), PARAMETERS))


@pytest.fixture(scope="module")
def moved():
    return checked(followed(1))


def test_a_hand_that_closes_and_spreads_is_vouched_for_and_no_other(moved):
    assert moved.has_moved
    assert moved.vouches_for(template(1))
    assert not moved.vouches_for(template(2))


def test_both_ways_of_closing_are_confirmed():
    assert {it.closing for it in proposed(followed(1)) if it.confirmed_closed()} == set(Closing)


def test_another_palm_under_the_fingers_that_moved_is_not_vouched_for(moved):
    own, other = template(1), template(2)
    assert not moved.vouches_for(Template(own.maps, own.side, palm=other.palm))
    assert not moved.vouches_for(Template(other.maps, own.side, palm=own.palm))


def test_closing_alone_is_not_enough():
    life = checked(followed(1)[: len(followed(1)) // 2])
    assert not life.has_moved
    assert not life.vouches_for(template(1))


def test_a_track_that_breaks_in_the_middle_is_not_one_movement():
    seen = list(followed(1))
    seen[len(seen) // 2 - 2] = None
    assert not checked(seen).has_moved


def test_a_picture_narrowed_at_the_fingers_fools_the_joints_but_not_the_pixels():
    rows, columns = np.indices((SIDE_PX, SIDE_PX), np.float32)
    up_fingers = np.clip((KNUCKLE_ROW - rows) / (0.5 * KNUCKLE_ROW), 0, 1)
    middle = SIDE_PX / 2
    frames = [
        cv2.remap(
            acted(1)[0], middle + (columns - middle) / (1 - float(pinch) * up_fingers), rows, cv2.INTER_LINEAR
        )
        for pinch in np.r_[0, 0, 0.45 * np.sin(np.linspace(0, np.pi, 14)), np.zeros(6)]
    ]
    seen = sightings(frames)
    assert proposed(seen)
    assert not checked(seen).has_moved


def test_cuts_between_stills_of_one_hand_do_not_pass():
    slides = [acted(1)[it] for it in (0, 7, 9, 17, 9, 7, 0)]
    assert not checked(sightings([it for it in slides for _ in range(4)])).has_moved


@pytest.mark.parametrize("closed", [9, 17], ids=["together", "fist"])
def test_stills_that_fade_into_each_other_do_not_pass(closed):
    shares = np.r_[0, 0, np.sin(np.linspace(0, np.pi, 14)) ** 2, np.zeros(6)]
    frames = [cv2.addWeighted(acted(1)[0], 1 - it, acted(1)[closed], it, 0) for it in shares]
    assert not checked(sightings(frames)).has_moved


def test_a_picture_shown_around_another_hands_fist_does_not_pass():
    picture = [acted(2)[0]] * 5
    closing = frames_where(1, lambda pose: pose.fan < 1.12)
    seen = sightings(picture + closing + picture)
    assert proposed(seen)
    assert not checked(seen).has_moved


def test_a_picture_swapped_in_after_a_movement_is_not_vouched_for():
    life = checked(sightings(acted(1)[:-4] + [acted(2)[0]] * 8))
    assert life.vouches_for(template(1))
    assert not life.vouches_for(template(2))
