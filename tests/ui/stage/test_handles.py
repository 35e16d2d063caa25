from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workstation.capture.photos import decode
from workstation.detection.corrections import Corrections
from workstation.detection.pipeline import detect
from workstation.ui.stage.handles import Handle, handles_of
from workstation.workflows.samples.analysis import redetect


def shifts(most_px):
    return st.tuples(*[st.floats(-most_px, most_px)] * 2).map(np.array)


@pytest.fixture(scope="module")
def detection(hand_png):
    return detect(decode(hand_png(1)))


@given(shift=shifts(20), corner=st.integers(0, 3))
def test_a_corner_follows_the_pointer_and_the_opposite_one_stays(detection, shift, corner):
    handle = Handle("corner", "middle", "distal", corner)
    before = handle.box_on(detection.finger("middle")).corners
    after = handle.box_on(redetect(detection, handle.moved(shift, detection)).finger("middle")).corners
    assert np.allclose(after[[corner, corner - 2]], [before[corner] + shift, before[corner - 2]])


@given(shift=shifts(20))
def test_the_knob_points_at_the_pointer(detection, shift):
    handle, finger = Handle("turn", "ring"), detection.finger("ring")
    turned = redetect(detection, handle.moved(shift, detection)).finger("ring")
    knob, pointer = (
        it - handle.box_on(finger).centre for it in (handle.on(turned), handle.on(finger) + shift)
    )
    assert np.allclose(knob / np.linalg.norm(knob), pointer / np.linalg.norm(pointer), atol=1e-3)


@given(shift=shifts(1e7), data=st.data())
def test_any_drag_gives_corrections_that_can_be_read_back_and_applied(detection, shift, data):
    corrections = data.draw(st.sampled_from(handles_of(detection))).moved(shift, detection)
    assert Corrections.from_json(corrections.to_json()) == corrections
    assert redetect(detection, corrections).corrections == corrections


@given(shift=shifts(40), corner=st.integers(0, 3), slant=st.floats(-0.5, 0.5))
def test_a_slanted_palm_follows_its_corners_and_its_knob(detection, shift, corner, slant):
    palm = replace(detection.palm, box=replace(detection.palm.box, slant=slant))
    detection = replace(detection, placed_palm=palm)
    resized = Handle("corner", corner=corner).moved(shift, detection).palm_box or palm.box
    before = palm.box.corners
    assert np.allclose(resized.corners[[corner, corner - 2]], [before[corner] + shift, before[corner - 2]])
    knob = Handle("turn")
    turned = knob.moved(shift, detection).palm_box or palm.box
    now, pointer = (
        it - palm.box.centre for it in (knob.on(replace(palm, box=turned)), knob.on(palm) + shift)
    )
    assert np.allclose(now / np.linalg.norm(now), pointer / np.linalg.norm(pointer))
    assert resized.slant == turned.slant == slant


def test_a_handle_that_ends_where_it_began_corrects_nothing(detection):
    assert not any(handle.moved(np.zeros(2), detection) for handle in handles_of(detection))
