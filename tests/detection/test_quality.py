"""Each fault of a picture gets the reason that an operator can act on."""

import cv2
import numpy as np
import pytest
import skimage.data

from tests.spoiled import shape_of
from workstation.capture.drawn import draw_hand
from workstation.detection import edits
from workstation.detection.doubts import Doubt
from workstation.detection.finders.model_files import default_folder
from workstation.detection.picture import Picture
from workstation.detection.pipeline import detect
from workstation.detection.records import Parameters
from workstation.matching.template import make_template


@pytest.fixture(scope="module")
def hand():
    return draw_hand(1, turn_deg=0)


@pytest.fixture(params=["with the model, if there", "no model"])
def judge(request):
    parameters = Parameters(model_folder=None if request.param == "no model" else default_folder())
    return lambda pixels: detect(Picture(np.ascontiguousarray(pixels, np.uint8)), parameters)


def test_a_good_hand_is_ok(judge, hand):
    detection = judge(hand.pixels)
    assert (detection.status, detection.doubts) == ("ok", ())
    assert detection.quality > 0.5


def blurred_in_dim_light(pixels):
    noise = np.random.default_rng(0).normal(0, 6, (*pixels.shape[:2], 1))
    return (0.4 * cv2.GaussianBlur(pixels, (0, 0), 7) + noise).clip(0, 255).astype(np.uint8)


@pytest.mark.parametrize(
    ("spoil", "doubt"),
    [
        (lambda pixels: pixels * 0.17, Doubt.TOO_DARK),
        (lambda pixels: cv2.GaussianBlur(pixels, (0, 0), 11), Doubt.BLURRED),
        (blurred_in_dim_light, Doubt.BLURRED),
        (
            lambda pixels: cv2.resize(pixels, None, fx=0.2, fy=0.2, interpolation=cv2.INTER_AREA),
            Doubt.TOO_SMALL,
        ),
        (lambda pixels: (pixels * (255 / np.percentile(pixels[..., 1], 84))).clip(0, 255), Doubt.GLARE),
    ],
)
def test_a_spoilt_picture_names_its_fault(judge, hand, spoil, doubt):
    detection = judge(spoil(hand.pixels))
    assert doubt in detection.doubts
    assert detection.quality < 0.5


def test_a_cut_off_fingertip_is_named_and_the_rest_is_used(judge, hand):
    top = round(hand.creases["middle"][1][1]) - 55
    detection = judge(hand.pixels[top:])
    without_palm = detect(detection.picture, detection.parameters, edits.leave_out_palm(detection))
    assert Doubt.OUT_OF_FRAME in without_palm.doubts
    assert without_palm.status == "doubtful"
    assert detection.status == ("ok" if detection.palm.placed_by == "joints" else "doubtful")


def test_a_bandaged_finger_is_left_out(judge, hand):
    proximal, distal = np.array(hand.creases["ring"])
    ends = [
        tuple(int(it) for it in point)
        for point in (1.5 * proximal - 0.5 * distal, 1.8 * distal - 0.8 * proximal)
    ]
    detection = judge(cv2.line(hand.pixels.copy(), *ends, (235, 238, 240), 86))
    assert [finger.name for finger in detection.fingers] == ["index", "middle", "little"]
    without_palm = detect(detection.picture, detection.parameters, edits.leave_out_palm(detection))
    assert without_palm.doubts == (Doubt.FEWER_FINGERS,)


@pytest.mark.parametrize("name", ["page", "text", "astronaut", "coffee", "chelsea"])
def test_what_is_no_hand_fails(judge, name):
    pixels = np.atleast_3d(getattr(skimage.data, name)())
    assert judge(np.broadcast_to(pixels, (*pixels.shape[:2], 3))).status == "failed"


def test_a_hand_without_creases_fails(judge, hand):
    glove = np.where(cv2.medianBlur(hand.pixels, 15)[..., :1] > 50, (200, 140, 120), (20, 20, 20))
    assert judge(glove).status == "failed"


def test_the_palm_is_enough_until_it_is_left_out_too(judge, hand):
    detection = judge(hand.pixels)
    for finger in detection.fingers:
        detection = detect(detection.picture, detection.parameters, edits.leave_out(detection, finger.name))
    assert detection.status == "ok"
    detection = detect(detection.picture, detection.parameters, edits.leave_out_palm(detection))
    assert detection.doubts == (Doubt.NO_FINGERS,)


def test_a_backlit_hand_stays_poor_when_its_fingers_are_placed(judge, hand):
    clear = judge(hand.pixels)
    noise = np.random.default_rng(0).normal(0, 2, (*hand.pixels.shape[:2], 1))
    shape = shape_of(hand.pixels)
    detection = judge((shape * (0.02 * hand.pixels + 45) + (1 - shape) * 240 + noise).clip(0, 255))
    for finger in clear.fingers:
        placed = edits.set_axis(detection, finger.name, finger.axis)
        detection = detect(detection.picture, detection.parameters, placed)
    assert len(detection.fingers) == 4
    assert detection.is_poor


def test_henna_is_named_and_left_out_of_the_template(judge, hand):
    clean = judge(hand.pixels)
    strokes = np.zeros(hand.pixels.shape[:2], np.uint8)
    for radius in range(20, 160, 34):
        cv2.circle(strokes, np.int32(clean.palm.box.centre).tolist(), radius, 1, 9)
    dyed = judge(np.where(strokes[..., None], hand.pixels * (0.6, 0.35, 0.3), hand.pixels))
    assert dyed.doubts[0] is Doubt.DYED
    assert np.count_nonzero(make_template(dyed).palm) < 0.7 * np.count_nonzero(make_template(clean).palm)
