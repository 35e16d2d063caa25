import math
import subprocess
import sys
from dataclasses import fields, replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workstation.capture.drawn import draw_hand
from workstation.detection import edits
from workstation.detection.geometry import Axis
from workstation.detection.papers import xu_steps
from workstation.detection.papers.steps import PictureStep
from workstation.detection.papers.xu_constants import MeanShiftConstants
from workstation.detection.papers.xu_knuckles import locate_knuckles
from workstation.detection.picture import Picture
from workstation.detection.pipeline import detect
from workstation.detection.records import FingerPlace, Parameters
from workstation.matching.methods import method_named

USUAL = MeanShiftConstants()
ROI_METHODS = ["gabor-hog", "compcode", "pca", "blpoc"]
LEVEL_FINGER = FingerPlace("middle", Axis((0, 50), (300, 50)), 70)


@cache
def found(person=1, sample=0, finder="meanshift", constants=USUAL):
    return detect(Picture(draw_hand(person, sample).pixels), Parameters(finder, meanshift=constants))


def lined(*columns):
    pixels = np.full((100, 320, 3), 180, np.uint8)
    for column in columns:
        pixels[:, column - 1 : column + 2] = 140
    return Picture(pixels)


def knuckle_places(picture):
    knuckles = locate_knuckles(picture, LEVEL_FINGER, USUAL)
    return knuckles.on_axis(knuckles.columns)[:, 0]


def numbers(steps):
    arrays = []
    for step in steps:
        arrays += [step.pixels] if isinstance(step, PictureStep) else []
        arrays += [line.points for line in step.lines]
    return [np.nan_to_num(it).tobytes() for it in arrays]


def at_their_limits(kind):
    def values(field):
        return st.sampled_from(field.metadata.get("choices") or (field.default, *field.metadata["range"]))

    return st.builds(kind, **{it.name: values(it) for it in fields(kind)})


def farthest(field):
    if choices := field.metadata.get("choices"):
        return choices[-1]
    return max(field.metadata["range"], key=lambda it: abs(it - field.default))


def test_the_strip_covers_the_middle_two_thirds_at_the_chosen_width():
    knuckles = locate_knuckles(lined(), LEVEL_FINGER, replace(USUAL, strip_width_px=340))
    rows, columns = knuckles.strip.shape
    corners = knuckles.frame.to_original([(-0.5, -0.5), (columns - 0.5, rows - 0.5)])
    assert corners == pytest.approx(np.array([(50, 15), (250, 85)]))
    assert (rows, columns) == (340, round(340 * 200 / 70))


@pytest.mark.parametrize("width_px", [59, 60, 61, 62])
def test_the_projection_is_each_columns_darkness_after_clahe(width_px):
    knuckles = locate_knuckles(lined(100, 200), LEVEL_FINGER, replace(USUAL, strip_width_px=width_px))
    assert knuckles.projection == pytest.approx(1 - knuckles.equalised.mean(axis=0), abs=1e-4)


@given(st.integers(85, 120), st.integers(185, 220), st.integers(3, 6))
def test_a_knuckle_lies_between_its_two_lines(proximal, distal, half_gap):
    picture = lined(proximal - half_gap, proximal + half_gap, distal)
    assert knuckle_places(picture) == pytest.approx([proximal, distal], abs=1.5)


def test_a_blank_finger_has_its_knuckles_at_the_usual_places():
    assert knuckle_places(lined()) == pytest.approx([100, 200], abs=3)


def test_the_boxes_and_the_curve_on_screen_are_the_papers():
    detection = found()
    for finger in detection.fingers:
        place = FingerPlace(finger.name, finger.axis, finger.width_px)
        knuckles = locate_knuckles(detection.picture, place, USUAL)
        centres = np.array([crease.box.centre for crease in finger.creases])
        assert centres == pytest.approx(knuckles.on_axis(knuckles.columns))
        shown = finger.strip.frame.to_original((finger.projection.argmax(), 0))
        assert 1 / 6 < finger.axis.fraction_of(shown) < 5 / 6
        assert not finger.projection[:50].any()


def test_the_axis_runs_through_the_midpoints():
    datum = found().hand.evidence.datum
    assert len(datum.axes) == 5
    for (base, tip), sections in zip(datum.axes, datum.midpoints, strict=True):
        for one, middle, other in sections:
            assert middle == pytest.approx((one + other) / 2)
            assert math.dist(base, middle) + math.dist(middle, tip) == pytest.approx(math.dist(base, tip))


def test_every_step_is_shown():
    detection = found()
    finger = detection.fingers[0]
    whole = ["Mean shift", "K-means clusters", "Canny edges", "Contour samples", "Contour angles"]
    whole += ["Midpoints and axes"]
    own = ["Strip", "Strip after CLAHE", "Radon projection", "Peak to average"]
    assert [it.title for it in xu_steps.steps(detection, None)] == whole
    assert [it.title for it in xu_steps.steps(detection, finger)] == whole + own
    titles = {it.title for it in method_named("gabor-hog").steps(detection, finger)}
    assert {"Proximal: Enhanced ROI", "Distal: Gabor response", "Distal: HOG"} < titles


def test_k_means_needs_its_rounds_on_an_uneven_ground():
    ramp = (255 * np.linspace(0, 1, 120) ** 4).astype(np.uint8)
    picture = Picture(np.tile(ramp[None, :, None], (30, 1, 3)))
    few, many = (
        detect(picture, Parameters("meanshift", meanshift=replace(USUAL, kmeans_rounds=it))) for it in (2, 20)
    )
    assert not np.array_equal(few.hand.evidence.clusters, many.hand.evidence.clusters)


def test_a_corrected_threshold_shows_no_mean_shift():
    before = found()
    level = edits.set_threshold(before, before.hand.segmentation.threshold)
    assert [it.title for it in xu_steps.steps(detect(before.picture, before.parameters, level), None)] == [
        "Mask"
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    "field",
    [it for it in fields(USUAL) if it.name != "kmeans_rounds"],  # a drawn hand's clusters settle at once
    ids=lambda it: it.name,
)
def test_every_constant_of_the_finder_changes_a_step(field):
    def shown(detection):
        return numbers(xu_steps.steps(detection, next(iter(detection.fingers), None)))

    value = {"place_spread": 0.02, "gap_spread": 0.02}.get(field.name, farthest(field))
    assert shown(found(constants=replace(USUAL, **{field.name: value}))) != shown(found())


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
@settings(max_examples=12)
@given(at_their_limits(MeanShiftConstants))
def test_the_finder_bears_its_constants_limits(constants):
    usual = found()
    detection = detect(usual.picture, Parameters("meanshift", meanshift=constants))
    assert xu_steps.steps(detection, None)[0].title == "Mean shift"
    proximal, distal = locate_knuckles(lined(100, 200), LEVEL_FINGER, constants).columns
    assert 0 <= proximal <= distal


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ROI_METHODS)
@settings(max_examples=10)
@given(data=st.data())
def test_a_method_bears_its_constants_limits(name, data):
    method = data.draw(at_their_limits(type(method_named(name))))
    detection = replace(found(), fingers=found().fingers[:1])
    described = [method.describe(detection)]
    assert method.fit(described).score(described, described) > 0.9
    assert method.steps(detection, detection.fingers[0])


@pytest.mark.parametrize("field", fields(method_named("gabor-hog")), ids=lambda it: it.name)
def test_every_constant_of_gabor_hog_changes_a_step(field):
    usual = method_named("gabor-hog")
    changed = replace(usual, **{field.name: 45.0 if field.name == "angle_deg" else farthest(field)})
    one, other = (numbers(it.steps(found(), found().fingers[0])) for it in (usual, changed))
    assert one != other


@pytest.mark.parametrize("name", ROI_METHODS)
def test_a_moved_box_is_matched_and_no_other(name):
    before = found()
    box = before.finger("ring").creases[1].box
    moved = edits.set_box(before, "ring", "distal", replace(box, centre=(box.centre[0], box.centre[1] + 9)))
    after = detect(before.picture, before.parameters, moved, previous=before)
    one, other = map(method_named(name).describe, (before, after))
    changed = [(it, roi) for it in one for roi in (0, 1) if not np.array_equal(one[it][roi], other[it][roi])]
    assert changed == [("ring", 1)]


@pytest.mark.parametrize("name", ["gabor-hog", "elastic-fingers"])
def test_a_hand_enrolled_by_another_finder_is_found(name):
    method = method_named(name)
    gallery = [method.describe(found(person, 0, "outline")) for person in (1, 2, 3)]
    probes = [method.describe(found(person, 1)) for person in (1, 2, 3)]
    assert method.fit(gallery).score(probes, gallery).argmax(axis=1).tolist() == [0, 1, 2]


@pytest.mark.slow
def test_scikit_image_is_loaded_only_when_needed_and_by_any_thread():
    script = """
import sys
from concurrent.futures import ThreadPoolExecutor
from workstation.capture.drawn import draw_hand
from workstation.detection.picture import Picture
from workstation.detection.pipeline import detect
from workstation.detection.records import Parameters
from workstation.matching.methods import method_named

picture = Picture(draw_hand(1, 0).pixels)
usual = detect(picture)
method = method_named("gabor-hog")
assert "skimage" not in sys.modules
jobs = [lambda: detect(picture, Parameters("meanshift")), lambda: method.describe(usual)] * 3
with ThreadPoolExecutor(len(jobs)) as pool:
    list(pool.map(lambda job: job(), jobs))
"""
    subprocess.run([sys.executable, "-c", script], check=True)
