import numpy as np
import pytest

from workstation.capture.photos import decode
from workstation.detection.pipeline import detect
from workstation.detection.sketch import sketch
from workstation.ui.stage.handles import PALM_BOX, Handle
from workstation.workflows.samples.analysis import redetect

SHIFT = np.array([7.0, 4.0])


@pytest.fixture(scope="module")
def found(hand_png):
    return detect(decode(hand_png(1)))


@pytest.mark.parametrize("kind", ["base", "tip", "peak", "box", "corner", "turn"])
def test_the_dragged_finger_is_sketched_as_it_is_detected(found, kind):
    corrections = Handle(kind, "middle").moved(SHIFT, found)
    sketched, whole = sketch(found, corrections), redetect(found, corrections)
    assert sketched.finger("middle").creases == whole.finger("middle").creases
    assert sketched.finger("middle").creases != found.finger("middle").creases
    assert sketched.finger("ring") is found.finger("ring")


def test_the_palm_is_sketched_as_it_is_detected(found):
    corrections = PALM_BOX.moved(SHIFT, found)
    assert sketch(found, corrections).palm == redetect(found, corrections).palm != found.palm


@pytest.mark.parametrize("levels", [-8, 8, 255])
def test_a_threshold_is_sketched_as_its_mask(found, levels):
    corrections = Handle("threshold").moved(np.array([levels, 0]), found)
    sketched = sketch(found, corrections).hand.segmentation
    whole = redetect(found, corrections).hand.segmentation
    assert sketched.threshold == whole.threshold
    assert np.array_equal(sketched.mask, whole.mask)


def test_a_detection_that_has_caught_up_is_shown_as_it_is(found):
    whole = redetect(found, Handle("threshold").moved(SHIFT, found))
    assert sketch(whole, whole.corrections) is whole
    assert sketch(whole, found.corrections).hand.places == found.hand.places
