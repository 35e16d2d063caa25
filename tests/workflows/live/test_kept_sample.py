import itertools
from functools import cache

import cv2
import numpy as np
import pytest

from workstation.capture.drawn.acting import FPS, perform
from workstation.capture.photos import decode
from workstation.detection.doubts import Doubt
from workstation.detection.finders.choice import model_at_hand
from workstation.detection.live.hand_bounds import finger_width_px
from workstation.detection.live.hand_crop import BLANK
from workstation.detection.picture import Picture
from workstation.detection.pipeline import detect
from workstation.detection.records import Parameters
from workstation.matching.elastic import score_all_pairs
from workstation.workflows.live.kept_sample import kept_sample
from workstation.workflows.samples.analysis import analyse, default_parameters

# In finger widths: how far from the hand anything of the room may be kept.
RIM_BY_FINGERS = 0.4
RIM_BY_PALM = 0.6


@pytest.fixture(params=["model", "no model"])
def parameters(request):
    if request.param == "no model":
        return Parameters()
    if not model_at_hand(default_parameters()):
        pytest.skip("needs the hand model")
    return default_parameters()


@cache
def held(person=1, side="right"):
    return next(itertools.islice(perform(person, side=side), FPS, None))


def is_hand(frame):
    return frame[..., 0] > 40


def with_face(frame, centre, light):
    """A face of the hand's own colour, with eyes and a mouth, behind the hand."""
    room = frame.copy()
    tone = light * np.median(frame[is_hand(frame)], axis=0)
    x, y = centre
    cv2.ellipse(room, centre, (100, 135), 0, 0, 360, tone.tolist(), cv2.FILLED)
    for eye_x in (x - 40, x + 40):
        cv2.ellipse(room, (eye_x, y - 30), (20, 9), 0, 0, 360, (250, 250, 250), cv2.FILLED)
        cv2.circle(room, (eye_x, y - 30), 8, (40, 60, 90), cv2.FILLED)
    cv2.ellipse(room, (x, y + 65), (35, 10), 0, 0, 360, (150, 50, 60), cv2.FILLED)
    return np.where(is_hand(frame)[..., None], frame, room)


def stored_of(frame, original):
    """True for each pixel of the frame that has left any trace in the stored bytes."""
    crop = decode(original, max_scale=1).pixels
    rows, columns = crop.shape[:2]
    palm = crop[rows // 2 :, columns // 2 :][:24, :24]
    misfits = cv2.matchTemplate(frame, palm, cv2.TM_SQDIFF)
    top, left = np.subtract(np.unravel_index(misfits.argmin(), misfits.shape), (rows // 2, columns // 2))
    assert np.array_equal(frame[top + rows // 2 :, left + columns // 2 :][:24, :24], palm)
    stored = np.zeros(frame.shape[:2], bool)
    stored[top : top + rows, left : left + columns] = (crop != BLANK).any(axis=2)
    return stored


@pytest.mark.parametrize("side", ["right", "left"])
@pytest.mark.parametrize(
    ("centre", "light"),
    [((320, 130), 0.9), ((130, 330), 1.0), ((560, 300), 1.0)],
    ids=["behind the fingers", "touching the palm", "by the thumb"],
)
def test_of_a_face_only_a_thin_rim_is_stored(parameters, side, centre, light):
    alone = held(side=side)
    x, y = centre
    frame = with_face(alone, (x if side == "right" else 640 - x, y), light)
    detection = detect(Picture(frame), parameters)
    original = kept_sample(detection, parameters).original
    if not parameters.model_folder and not detection.is_usable:  # the face has spoilt the outline
        assert (decode(original).pixels == BLANK).all()
        return
    stored = stored_of(frame, original)
    from_hand_px = cv2.distanceTransform((~is_hand(alone)).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    beyond_widths = from_hand_px * stored / finger_width_px(detection)
    above_palm = round(min(finger.axis.at(0.3)[1] for finger in detection.fingers))
    assert beyond_widths.max() < RIM_BY_PALM
    assert beyond_widths[:above_palm].max() < RIM_BY_FINGERS
    assert stored[:400][is_hand(alone)[:400]].mean() > 0.95


def test_the_crop_matches_its_owner_and_no_other_crop(parameters, hand_png):
    own, other = (
        kept_sample(detect(Picture(held(person)), parameters), parameters, "door.mp4") for person in (1, 2)
    )
    scores = score_all_pairs([own.template, analyse(hand_png(1, 1), parameters).template, other.template])
    assert (own.detection.status, own.detection.side, own.file_name) == ("ok", "right", "door.mp4")
    assert scores[0, 1] > 10
    assert scores[0, 2] < 3


def test_a_frame_with_no_hand_leaves_nothing(parameters):
    room = np.random.default_rng(0).integers(90, 110, (240, 320, 3), np.uint8)
    kept = kept_sample(detect(Picture(room), parameters), parameters)
    assert (decode(kept.original).pixels == BLANK).all()
    assert kept.detection.doubts == (Doubt.NO_HAND,)


def test_a_fingertip_beyond_the_frame_is_beyond_the_crop(parameters):
    kept = kept_sample(detect(Picture(held()[50:]), parameters), parameters)
    assert is_hand(decode(kept.original).pixels[0] - np.int16(BLANK)).any()


def test_a_reduced_picture_is_cut_at_the_same_place(parameters):
    frame = held()
    stored = stored_of(frame, kept_sample(detect(Picture(frame, 2), parameters), parameters).original)
    assert stored[:400][is_hand(frame)[:400]].mean() > 0.95
    assert is_hand(frame)[stored].mean() > 0.75
