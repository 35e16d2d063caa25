"""The ways in which finding a hand saves passes of the model, and when it must not."""

from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
import pytest

from workstation.capture.drawn import draw_hand
from workstation.detection.finders import landmark_model, landmarks
from workstation.detection.finders.model_files import LANDMARK_FILE, PALM_FILE, default_folder, is_complete
from workstation.detection.masks import mitten
from workstation.detection.masks.segmentation import Scene, segment
from workstation.detection.picture import Picture
from workstation.detection.pipeline import detect
from workstation.detection.records import Parameters

SKIN = (225, 165, 140)


def closed_hand(ground):
    """Its fingers point to the right."""
    pixels = np.full((400, 400, 3), ground, np.uint8)
    cv2.circle(pixels, (150, 200), 60, SKIN, cv2.FILLED)
    return cv2.line(pixels, (150, 200), (285, 200), SKIN, 90)


def mitten_in(pixels):
    return mitten.find(segment(Scene(Picture(pixels)), "redness"))


@pytest.mark.parametrize("ground", [0, 255])
def test_a_closed_hand_on_a_plain_ground_is_a_mitten(ground):
    shape = mitten_in(closed_hand(ground))
    assert np.allclose(shape.palm.centre, (150, 200), atol=5)
    assert shape.pointing[0] > 0.98


def test_a_disc_a_blank_and_a_hand_among_clutter_are_no_mittens():
    blank = np.zeros((400, 400, 3), np.uint8)
    cluttered = closed_hand(0)
    cluttered[:60, :250] = SKIN
    assert mitten_in(blank) is None
    assert mitten_in(cv2.circle(blank, (200, 200), 90, SKIN, cv2.FILLED)) is None
    assert mitten_in(cluttered) is None


@pytest.fixture
def passes(monkeypatch):
    """How often each model has run."""
    if not is_complete(default_folder()):
        pytest.skip("needs the hand model")
    counts = Counter()
    run = landmark_model._run

    def counted(folder, name, *rest):
        counts[name] += 1
        return run(folder, name, *rest)

    monkeypatch.setattr(landmark_model, "_run", counted)
    return counts


def test_the_detector_looks_at_a_view_once(passes):
    detector = landmarks.PalmDetector(Scene(Picture(closed_hand(0))))
    for view in landmarks.VIEWS[:2] * 2:
        detector.palms(default_folder(), view)
    assert passes == {PALM_FILE: 2}


@pytest.mark.parametrize(("backness", "confidence", "looks"), [(0.05, 1, 0), (0.3, 1, 1), (0.05, 0.6, 1)])
def test_only_a_clear_palm_is_spared_the_look_for_a_back(passes, backness, confidence, looks):
    picture = Picture(draw_hand(1).pixels)
    found = detect(picture, Parameters()).hand
    hand = replace(found, joints=np.ones((21, 2)), backness=backness, confidence=confidence)
    landmarks.look_again(default_folder(), picture, hand)
    assert passes[LANDMARK_FILE] == looks
