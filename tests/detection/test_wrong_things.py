"""What is not the palm side of one bare hand gets no template."""

import cv2
import numpy as np
import pytest

from tests.spoiled import painted, striped, two_hands
from workstation.capture.drawn import draw_hand
from workstation.detection import edits
from workstation.detection.doubts import Doubt
from workstation.detection.finders.model_files import default_folder, is_complete
from workstation.detection.picture import Picture
from workstation.detection.pipeline import detect
from workstation.detection.records import Parameters
from workstation.workflows.samples.analysis import default_parameters, detect_original

SKIN = np.array([225, 175, 150])


@pytest.fixture(scope="module")
def hand():
    return draw_hand(1, turn_deg=0)


@pytest.fixture(params=["with the model, if there", "no model"])
def parameters(request):
    return Parameters(model_folder=None if request.param == "no model" else default_folder())


def cartoon(hand):
    pixels = painted(hand.pixels, SKIN)
    for x, y in np.int32(list(hand.creases.values())).reshape(-1, 2).tolist():
        cv2.line(pixels, (x - 28, y), (x + 28, y), (120, 70, 60), 3)
    return pixels


def striped_shape(hand):
    return painted(hand.pixels, striped(np.ones_like(hand.pixels) * SKIN, "across", depth=0.1))


def blue_glove(hand):
    return painted(hand.pixels, hand.pixels[..., :1] * (0.3, 0.7, 1.0))


def knitted_glove(hand):
    stitches = np.random.default_rng(0).uniform(0.55, 1.1, (240, 180))
    return painted(hand.pixels, SKIN * cv2.resize(stitches, hand.pixels.shape[1::-1])[..., None])


@pytest.mark.parametrize("make", [cartoon, striped_shape, blue_glove, knitted_glove])
def test_what_is_not_bare_skin_fails(make, hand, parameters):
    detection = detect(Picture(make(hand)), parameters)
    assert detection.fingers
    assert detection.status == "failed"


def test_a_grey_picture_is_bare_skin_all_the_same(hand, parameters):
    grey = np.repeat(hand.pixels[..., 1:2], 3, axis=2)
    assert detect(Picture(grey), parameters).status == "ok"


def lone_digit(length_px, tip_width_px, crease_columns):
    """It enters from the left, 90 px wide."""
    rng = np.random.default_rng(0)
    shape = np.zeros((360, 640), np.uint8)
    half = tip_width_px // 2
    corners = [(0, 135), (length_px - half, 180 - half), (length_px - half, 180 + half), (0, 225)]
    cv2.fillConvexPoly(shape, np.int32(corners), 1)
    cv2.circle(shape, (length_px - half, 180), half, 1, cv2.FILLED)
    skin = 170 + 40 * cv2.GaussianBlur(rng.standard_normal(shape.shape), (0, 0), 3)
    for column in crease_columns:
        skin[:, column : column + 4] *= 0.7
    return Picture(np.repeat(np.where(shape, skin, 8).astype(np.uint8)[..., None], 3, axis=2))


def test_a_thumb_alone_fails_and_a_finger_does_not(parameters):
    assert Doubt.THUMB in detect(lone_digit(270, 72, [155]), parameters).doubts
    assert detect(lone_digit(400, 80, [155, 280]), parameters).status != "failed"


@pytest.mark.parametrize("half", [0, 1])
def test_two_hands_are_a_doubt_until_one_is_clicked(half, parameters):
    picture = Picture(two_hands(1, 2))
    both = detect(picture, parameters)
    assert both.status == "doubtful" and Doubt.TWO_HANDS in both.doubts
    assert not both.is_usable
    on_a_finger = np.add(draw_hand(1 + half, 1).creases["middle"][1], (900 * half, 0))
    chosen = detect(picture, parameters, edits.set_palm(both, tuple(on_a_finger)), previous=both)
    assert chosen.status == "ok"
    assert np.allclose(chosen.finger("middle").creases[1].point, on_a_finger, atol=15)


def test_a_much_smaller_hand_is_no_doubt(hand, parameters):
    small = cv2.resize(draw_hand(2).pixels, None, fx=0.35, fy=0.35, interpolation=cv2.INTER_AREA)
    beside = np.pad(small, ((0, 1200 - len(small)), (0, 0), (0, 0)), "edge")
    assert detect(Picture(np.hstack([hand.pixels, beside])), parameters).status == "ok"


def real_detections(shared_data, name):
    if not is_complete(default_folder()):
        pytest.skip("needs the hand model")
    paths = sorted((shared_data / name).glob("*.jpg"))
    return [detect_original(path.read_bytes(), default_parameters()) for path in paths]


def test_real_backs_are_told_to_turn_over(shared_data):
    backs = real_detections(shared_data, "backs")
    assert np.mean([it.status == "ok" for it in backs]) <= 0.02
    assert np.mean([Doubt.BACK_OF_HAND in it.doubts for it in backs]) >= 0.9


def test_real_gloves_fail(shared_data):
    assert np.mean([it.status == "failed" for it in real_detections(shared_data, "gloves")]) >= 0.96


def test_real_palms_are_not_taken_for_the_wrong_thing(shared_data):
    assert all(it.is_usable for it in real_detections(shared_data, "rooms"))
