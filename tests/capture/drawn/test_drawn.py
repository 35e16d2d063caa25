import math
from functools import cache

import cv2
import numpy as np
import pytest

from workstation.capture.drawn import draw_hand
from workstation.detection.geometry import Axis, Box
from workstation.detection.names import HAND_FINGERS

drawn = cache(draw_hand)


def skin(hand):
    return (hand.pixels[..., 0] > 50).astype(np.uint8)


def darkness_around(hand, finger, joint=0):
    """How much darker than its surroundings the skin is at a crease. Columns run along the finger."""
    axis = Axis(*hand.creases[finger])
    frame = Box(
        hand.creases[finger][joint], axis.length_px * 0.8, axis.length_px * 0.5, axis.angle_deg
    ).frame(81, 48)
    points = frame.to_original(np.dstack(np.meshgrid(range(81), range(48)))).astype(np.float32)
    patch = cv2.remap(hand.pixels[..., 1], points, None, cv2.INTER_LINEAR).astype(float)
    return cv2.GaussianBlur(patch, (0, 0), 5) - patch


def likeness(first, second):
    return np.corrcoef(first.ravel(), second.ravel())[0, 1]


def test_the_same_arguments_give_the_same_picture():
    hand = draw_hand(3, 1)
    assert (hand.pixels.shape, hand.pixels.dtype) == ((1200, 900, 3), np.uint8)
    assert np.array_equal(hand.pixels, draw_hand(3, 1).pixels)
    assert hand.creases != draw_hand(3, 2).creases


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("person", range(3))
def test_the_true_centres_lie_on_the_creases(person, side):
    hand = drawn(person, side=side)
    for finger in HAND_FINGERS:
        for joint in (0, 1):
            # A group's centre may fall between its lines, so weigh them all.
            weights = (darkness_around(hand, finger, joint).clip(0) ** 3).mean(axis=0)
            assert weights[20:61].sum() > 2 / 3 * weights.sum()  # plain skin gives a half
            assert abs(np.average(range(81), weights=weights) - 40) < 8


def test_creases_repeat_only_on_the_same_finger_of_the_same_hand():
    middle = darkness_around(drawn(0), "middle")
    assert likeness(middle, darkness_around(drawn(0, 1), "middle")) > 0.85
    others = [
        darkness_around(drawn(1), "middle"),
        darkness_around(drawn(0), "ring"),
        darkness_around(drawn(0, side="left"), "middle")[::-1],
    ]
    assert max(likeness(middle, other) for other in others) < 0.6


@pytest.mark.parametrize(("side", "sign"), [("right", 1), ("left", -1)])
def test_the_index_finger_is_on_the_side_that_names_the_hand(side, sign):
    creases = drawn(0, side=side).creases
    assert sign * (creases["index"][0][0] - creases["little"][0][0]) > 200


@pytest.mark.parametrize("turn_deg", [0, 45, 90, 180, -120])
def test_a_turned_hand_points_that_way_and_only_its_arm_leaves_the_picture(turn_deg):
    hand = draw_hand(1, turn_deg=turn_deg)
    assert abs(math.remainder(Axis(*hand.creases["middle"]).angle_deg + 90 - turn_deg, 360)) < 5
    rim = skin(hand)
    rim[1:-1, 1:-1] = 0
    assert cv2.connectedComponents(rim)[0] == 2


@pytest.mark.parametrize("person", range(3))
def test_fingers_do_not_touch(person):
    hand = drawn(person)
    path = np.array([hand.creases[finger][0] for finger in HAND_FINGERS])
    x, y = np.linspace(path[:-1], path[1:], 100).round().astype(int).T
    assert ((skin(hand)[y, x] == 0).sum(axis=1) >= 8).all()


def test_a_missing_finger_leaves_the_others_as_they_were():
    whole, maimed = drawn(0), draw_hand(0, without=["ring"])
    assert list(maimed.creases) == ["index", "middle", "little"]
    x, y = np.round(whole.creases["ring"][0]).astype(int)
    assert (skin(whole)[y, x], skin(maimed)[y, x]) == (1, 0)
    assert likeness(darkness_around(whole, "little"), darkness_around(maimed, "little")) > 0.85
