import json
import math
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workstation.capture.drawn import draw_hand
from workstation.detection import edits
from workstation.detection.corrections import Corrections
from workstation.detection.geometry import Axis, Box, as_point
from workstation.detection.names import CREASE_NAMES, FINGER_NAMES, HAND_FINGERS
from workstation.detection.picture import Picture
from workstation.detection.pipeline import detect
from workstation.detection.records import Parameters


@cache
def automatic(finder="outline"):
    return detect(Picture(draw_hand(1).pixels), Parameters(finder))


def edited(detection, edit, *arguments):
    return detect(detection.picture, detection.parameters, edit(detection, *arguments), previous=detection)


def axes(detection):
    return {finger.name: finger.axis for finger in detection.fingers}


def result(detection):
    fingers = [(it.name, it.axis, it.width_px, it.creases, it.placement) for it in detection.fingers]
    return fingers, detection.left_out, detection.side, detection.doubts, detection.quality


coordinates = st.floats(0, 1000) | st.floats(-1e7, 1e7)
points = st.tuples(coordinates, coordinates)
names, creases = st.sampled_from(FINGER_NAMES), st.sampled_from(CREASE_NAMES)
boxes = st.builds(Box, points, coordinates, coordinates, st.floats(-720, 720))
stages = st.sampled_from(["threshold", "fingers", "axes", "peaks", "boxes", "all"])
actions = st.one_of(
    st.tuples(st.just(edit), *arguments)
    for edit, *arguments in [
        (edits.set_threshold, st.floats(-50, 300)),
        (edits.set_palm, points),
        (edits.set_axis, names, st.builds(Axis, points, points)),
        (edits.set_peak, names, creases, points),
        (edits.set_box, names, creases, boxes),
        (edits.leave_out, names, st.booleans()),
        (edits.rename, names, names),
        (edits.set_side, st.sampled_from(["left", "right"])),
        (edits.reset, stages, st.none() | names),
    ]
)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("finder", ["outline", "threshold"])
@settings(max_examples=40)
@given(st.lists(actions, min_size=2, max_size=8))
@pytest.mark.slow
def test_any_edits_give_what_their_stored_form_gives_afresh(finder, sequence):
    detection = automatic(finder)
    for action in sequence:
        detection = edited(detection, *action)
        assert all(np.isfinite(it.point).all() for finger in detection.fingers for it in finger.creases)
    stored = Corrections.from_json(json.loads(json.dumps(detection.corrections.to_json())))
    assert result(detect(detection.picture, detection.parameters, stored)) == result(detection)
    assert result(edited(detection, edits.reset)) == result(automatic(finder))


@pytest.mark.parametrize(
    ("stage", "action"),
    [
        ("threshold", (edits.set_threshold, 255)),
        ("threshold", (edits.set_palm, (1.0, 1.0))),
        ("fingers", (edits.rename, "index", "ring")),
        ("fingers", (edits.set_side, "left")),
        ("fingers", (edits.leave_out, "ring")),
        ("axes", (edits.set_axis, "ring", Axis((300.0, 500.0), (280.0, 200.0)))),
        ("peaks", (edits.set_peak, "ring", "distal", (300.0, 300.0))),
        ("boxes", (edits.set_box, "ring", "distal", Box((300.0, 300.0), 50, 40, 10))),
    ],
)
def test_resetting_a_stage_undoes_its_edit(stage, action):
    changed = edited(automatic("threshold"), *action)
    restored = edited(changed, edits.reset, stage)
    assert result(changed) != result(restored) == result(automatic("threshold"))
    assert not restored.corrections


def test_one_finger_is_reset_alone():
    detection = automatic()
    for name in ("index", "ring"):
        detection = edited(detection, edits.set_peak, name, "distal", (300.0, 300.0))
    assert list(edits.reset(detection, "peaks", "ring").fingers) == ["index"]


def test_what_the_operator_places_is_trusted():
    found = automatic().finger("middle").axis
    axis = replace(found, tip=(found.tip[0] + 9, found.tip[1]))
    peak, box = as_point(axis.at(0.45)), Box((300.0, 300.0), 50, 40, 10)
    detection = edited(automatic(), edits.set_axis, "middle", axis)
    detection = edited(detection, edits.set_peak, "middle", "proximal", peak)
    finger = edited(detection, edits.set_box, "middle", "distal", box).finger("middle")
    assert (finger.axis, finger.creases[1].box) == (axis, box)
    assert math.dist(finger.creases[0].point, peak) < 1e-6


def test_an_axis_without_a_length_changes_nothing():
    assert not edits.set_axis(automatic(), "ring", Axis((5, 5), (5, 6)))


def test_an_axis_drawn_over_another_finger_takes_it():
    detection = edited(automatic(), edits.set_axis, "ring", axes(automatic())["middle"])
    assert list(axes(detection)) == ["index", "ring", "little"]


def test_a_finger_can_be_placed_where_none_was_found():
    blank = detect(Picture(np.full((300, 300, 3), 90, np.uint8)))
    axis = Axis((150.0, 250.0), (150.0, 50.0))
    assert axes(edited(blank, edits.set_axis, "index", axis)) == {"index": axis}


def test_leaving_out_every_part_fails_the_sample():
    detection = edited(automatic(), edits.leave_out_palm)
    for name in HAND_FINGERS:
        detection = edited(detection, edits.leave_out, name)
    assert (detection.status, len(detection.left_out)) == ("failed", 4)
    assert list(axes(edited(detection, edits.leave_out, "ring", False))) == ["ring"]


@given(st.lists(st.tuples(*[st.sampled_from(HAND_FINGERS)] * 2), max_size=4))
def test_renaming_swaps_names_and_loses_no_finger(swaps):
    detection, expected = automatic(), axes(automatic())
    for old, new in swaps:
        detection = edited(detection, edits.rename, old, new)
        expected[old], expected[new] = expected[new], expected[old]
    assert axes(detection) == expected


def test_a_renamed_finger_keeps_its_corrections():
    detection = edited(edited(automatic(), edits.leave_out, "index"), edits.rename, "index", "little")
    assert [(it.name, it.axis) for it in detection.left_out] == [("little", axes(automatic())["index"])]


def test_the_other_side_reverses_the_names_and_back():
    found = axes(automatic())
    assert axes(edited(automatic(), edits.set_side, "right")) == found
    left = edited(automatic(), edits.set_side, "left")
    assert (left.side, list(axes(left).values())) == ("left", list(found.values())[::-1])
    assert axes(edited(left, edits.set_side, "right")) == found
