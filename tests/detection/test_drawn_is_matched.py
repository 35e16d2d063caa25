from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workstation.capture.drawn import draw_hand
from workstation.detection import edits
from workstation.detection.corrections import Corrections, FingerCorrection
from workstation.detection.fingers.creases import Jury
from workstation.detection.fingers.strips import COLUMNS
from workstation.detection.geometry import Axis, as_point
from workstation.detection.names import HAND_FINGERS
from workstation.detection.picture import Picture
from workstation.detection.pipeline import detect
from workstation.detection.records import Parameters
from workstation.matching.template import make_template


@cache
def automatic():
    return detect(Picture(draw_hand(1).pixels), Parameters("outline"))


def corrected(corrections):
    return detect(automatic().picture, automatic().parameters, corrections, previous=automatic())


def nudge_peak(detection, shift):
    finger = detection.finger("ring")
    point = as_point(finger.creases[0].point + shift * finger.axis.direction)
    return edits.set_peak(detection, "ring", "proximal", point)


def nudge_box(detection, shift):
    box = detection.finger("ring").creases[1].box
    return edits.set_box(
        detection, "ring", "distal", replace(box, centre=as_point(np.add(box.centre, shift)))
    )


def nudge_tip(detection, shift):
    axis = detection.finger("ring").axis
    return edits.set_axis(detection, "ring", replace(axis, tip=as_point(np.add(axis.tip, shift))))


@pytest.mark.parametrize("nudge", [nudge_peak, nudge_box, nudge_tip])
def test_a_handle_nudged_there_and_back_is_no_correction(nudge):
    there = nudge(automatic(), 2)
    assert there
    assert not nudge(corrected(there), -2)


def test_corrections_that_repeat_what_was_found_give_the_same_template():
    fingers = {
        it.name: FingerCorrection(axis=it.axis, peaks={crease.name: crease.point for crease in it.creases})
        for it in automatic().fingers
    }
    assert make_template(corrected(Corrections(fingers=fingers))).sameness(make_template(automatic())) > 0.999


@given(st.sampled_from(HAND_FINGERS), st.floats(-0.2, 0.3), st.floats(0.7, 1.2), st.floats(0.2, 0.6))
def test_placing_one_finger_moves_no_other_box(name, base, tip, peak):
    found = automatic().finger(name).axis
    axis = Axis(as_point(found.at(base)), as_point(found.at(tip)))
    correction = FingerCorrection(axis=axis, peaks={"proximal": as_point(axis.at(peak))})
    detection = corrected(Corrections(fingers={name: correction}))
    for other in set(HAND_FINGERS) - {name}:
        assert detection.finger(other).creases == automatic().finger(other).creases
    assert detection.palm == automatic().palm


@pytest.mark.parametrize("depths", [(1, 0.8), (0.8, 1)])
def test_a_peak_lies_between_two_lines_whichever_is_darker(depths):
    projection = np.full(COLUMNS, 0.001, np.float32)
    projection[[84, 94, 148]] = *depths, 1
    reading = Jury({"middle": projection}, 0.08).read("middle", projection, {}, is_as_found=True)
    assert reading.peaks[0] == pytest.approx(89, abs=1)
