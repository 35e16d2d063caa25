import math
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import cv2
import numpy as np
import pytest

from workstation.capture.drawn import draw_hand
from workstation.detection import edits
from workstation.detection.finders import model_files
from workstation.detection.fingers.rois import cut_roi
from workstation.detection.geometry import Frame
from workstation.detection.names import HAND_FINGERS
from workstation.detection.picture import Picture
from workstation.detection.pipeline import detect
from workstation.detection.records import Parameters

drawn = cache(draw_hand)
every_finder = pytest.mark.parametrize("finder", ["auto", "outline", "threshold", "meanshift"])
needs_model = pytest.mark.skipif(
    not model_files.is_complete(model_files.default_folder()), reason="needs the hand model"
)


def find(pixels, finder):
    return detect(
        Picture(pixels), Parameters(finder, model_files.default_folder() if finder == "landmarks" else None)
    )


def grey(pixels):
    return cv2.cvtColor(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)


def assert_creases(detection, creases):
    assert [finger.name for finger in detection.fingers] == list(creases)
    for finger in detection.fingers:
        truth = creases[finger.name]
        for crease, point in zip(finger.creases, truth, strict=True):
            assert math.dist(crease.point, point) < 0.25 * math.dist(*truth), (finger.name, crease.name)


@every_finder
@pytest.mark.parametrize("tone", [np.asarray, grey])
@pytest.mark.parametrize(
    ("person", "side", "turn_deg"),
    [
        (1, "right", 0),
        (2, "left", 47),
        (3, "right", 90),
        (4, "left", 180),
        (5, "right", 222),
        (6, "left", 305),
    ],
)
def test_a_hand_is_found_however_it_lies(finder, tone, person, side, turn_deg):
    hand = drawn(person, side=side, turn_deg=turn_deg)
    detection = find(tone(hand.pixels), finder)
    assert (detection.status, detection.side) == ("ok", side)
    assert_creases(detection, hand.creases)


@every_finder
def test_a_dark_hand_on_white_is_found(finder):
    hand = drawn(1)
    stage = find(hand.pixels, "outline").hand.segmentation
    on_hand = cv2.resize(stage.mask * 255, hand.pixels.shape[1::-1])[..., None] > 127
    assert_creases(find(np.where(on_hand, hand.pixels, 255).astype(np.uint8), finder), hand.creases)


@every_finder
@pytest.mark.parametrize("missing", HAND_FINGERS)
def test_the_other_fingers_keep_their_names_when_one_is_missing(finder, missing):
    hand = drawn(1, without=(missing,))
    assert_creases(find(hand.pixels, finder), hand.creases)


@every_finder
@pytest.mark.parametrize("turn_deg", [0, 90, 180, 270])
def test_one_finger_is_found_alone(finder, turn_deg):
    hand = drawn(1, without=("index", "ring"))
    proximal, distal = np.array(hand.creases["middle"])
    apart = math.dist(proximal, distal)
    frame = Frame.along((distal - proximal) / apart, apart / 120, proximal, (90, 80))
    pixels = np.rot90(Picture(hand.pixels).cut(frame, 400, 161), turn_deg // 90).copy()
    truth = {0: lambda x: (x, 80), 90: lambda x: (80, 399 - x), 180: lambda x: (399 - x, 80)}
    at = truth.get(turn_deg, lambda x: (80, x))
    detection = find(pixels, finder)
    assert detection.side is None
    assert_creases(detection, {"single": (at(90), at(210))})


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "finder", ["outline", "threshold", "meanshift", pytest.param("landmarks", marks=needs_model)]
)
@pytest.mark.parametrize("shape", [(1, 1), (2, 3), (9, 9), (1, 3000), (3000, 2), (12, 2000), (300, 400)])
@pytest.mark.parametrize("tones", [(0, 1), (255, 256), (0, 256)], ids=["black", "white", "noise"])
def test_a_picture_of_nothing_is_never_ok(finder, shape, tones):
    detection = find(np.random.default_rng(0).integers(*tones, (*shape, 3), np.uint8), finder)
    assert detection.status == "failed" or (tones == (0, 256) and detection.status == "doubtful")


@every_finder
def test_threads_agree(finder):
    pixels = drawn(1).pixels
    with ThreadPoolExecutor(3) as pool:
        assert len(set(pool.map(lambda _: find(pixels, finder).hand.places, range(3)))) == 1


@every_finder
def test_a_hand_gives_eight_rois(finder):
    detection = find(drawn(1).pixels, finder)
    rois = [cut_roi(detection, crease) for finger in detection.fingers for crease in finger.creases]
    assert [roi.shape for roi in rois] == [(96, 96)] * 8
    assert all(roi.std() > 2 for roi in rois)


def test_mean_shift_shows_its_own_evidence():
    hand = find(drawn(1).pixels, "meanshift").hand
    evidence = hand.evidence
    assert (hand.finder, hand.segmentation.decided) == ("meanshift", False)
    assert evidence.clusters.shape[:2] == hand.segmentation.mask.shape
    assert len(np.unique(evidence.clusters.reshape(-1, 3), axis=0)) == 2
    assert len(evidence.contour_samples) > 100
    for place in hand.places:
        assert np.hypot(*(evidence.tips - place.axis.tip).T).min() < 0.3 * place.width_px
        assert np.hypot(*(evidence.valleys - place.axis.base).T).min() < place.width_px


@pytest.mark.parametrize("invert", [False, True])
def test_a_corrected_level_goes_through_the_threshold_finder(invert):
    detection = find(255 - drawn(1).pixels if invert else drawn(1).pixels, "threshold")
    before = detection.hand.segmentation
    hand = detect(
        detection.picture, detection.parameters, edits.set_threshold(detection, before.threshold - 5)
    ).hand
    after = hand.segmentation
    assert (hand.finder, len(hand.places), after.decided) == ("threshold", 4, True)
    assert (after.channel, after.threshold) == (before.channel, before.threshold - 5)
    assert after.mask.sum() > before.mask.sum()


@every_finder
def test_a_click_on_a_palm_chooses_between_two_hands(finder):
    both = find(np.hstack([drawn(1).pixels, drawn(2, side="left").pixels]), finder)
    for x, side in ((450.0, "right"), (1350.0, "left")):
        assert detect(both.picture, both.parameters, edits.set_palm(both, (x, 750.0))).side == side


def test_landmarks_without_the_model_say_how_to_get_it(tmp_path):
    with pytest.raises(model_files.ModelError, match="crease model get"):
        detect(Picture(drawn(1).pixels), Parameters("landmarks", tmp_path))


@needs_model
@pytest.mark.parametrize("quarters", range(4))
@pytest.mark.parametrize("mirrored", [False, True])
def test_landmarks_and_outline_agree_on_a_real_hand(shared_data, quarters, mirrored):
    pixels = cv2.imread(str(shared_data / "desk" / "001_01.jpg"))[:, :: -1 if mirrored else 1, ::-1]
    plain, modelled = (find(np.rot90(pixels, quarters).copy(), it) for it in ("outline", "landmarks"))
    assert (modelled.side, modelled.hand.segmentation.decided) == (plain.side, False)
    assert_creases(modelled, {it.name: [crease.point for crease in it.creases] for it in plain.fingers})
