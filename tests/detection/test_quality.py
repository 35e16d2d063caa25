"""Each fault of a picture gets the reason that an operator can act on."""

import cv2
import numpy as np
import pytest
import skimage.data

from workstation.capture.drawn import draw_hand
from workstation.detection import edits
from workstation.detection.doubts import Doubt
from workstation.detection.finders.model_files import default_folder
from workstation.detection.picture import Picture
from workstation.detection.pipeline import detect
from workstation.detection.records import Parameters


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
        (lambda pixels: cv2.GaussianBlur(pixels, (0, 0), 6), Doubt.BLURRED),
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
    assert Doubt.OUT_OF_FRAME in detection.doubts
    assert detection.status == "doubtful"


def test_a_bandaged_finger_is_left_out(judge, hand):
    proximal, distal = np.array(hand.creases["ring"])
    ends = [
        tuple(int(it) for it in point)
        for point in (1.5 * proximal - 0.5 * distal, 1.8 * distal - 0.8 * proximal)
    ]
    detection = judge(cv2.line(hand.pixels.copy(), *ends, (235, 238, 240), 86))
    assert [finger.name for finger in detection.fingers] == ["index", "middle", "little"]
    assert detection.doubts == (Doubt.FEWER_FINGERS,)


@pytest.mark.parametrize("name", ["page", "text", "astronaut", "coffee", "chelsea"])
def test_what_is_no_hand_fails(judge, name):
    pixels = np.atleast_3d(getattr(skimage.data, name)())
    assert judge(np.broadcast_to(pixels, (*pixels.shape[:2], 3))).status == "failed"


def test_a_hand_without_creases_fails(judge, hand):
    glove = np.where(cv2.medianBlur(hand.pixels, 15)[..., :1] > 50, (200, 140, 120), (20, 20, 20))
    assert judge(glove).status == "failed"


def test_leaving_every_finger_out_fails(judge, hand):
    detection = judge(hand.pixels)
    for finger in detection.fingers:
        detection = detect(detection.picture, detection.parameters, edits.leave_out(detection, finger.name))
    assert detection.doubts == (Doubt.NO_FINGERS,)
