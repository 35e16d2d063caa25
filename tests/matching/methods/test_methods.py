import pickle
import tomllib
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from workstation.detection.records import Parameters
from workstation.matching.methods import (
    METHOD_NAMES,
    MethodError,
    Selection,
    fingerwise,
    method_named,
)
from workstation.matching.methods.gabor import gabor_response, lee_kernel
from workstation.workflows.samples.analysis import detect_original

every_method = pytest.mark.parametrize("method", [*map(method_named, METHOD_NAMES)], ids=METHOD_NAMES)
PEOPLE = (1, 2, 3)


@pytest.fixture(scope="module")
def hand(hand_png):
    return cache(lambda person, sample=0: detect_original(hand_png(person, sample), Parameters()))


def only(detection, *names):
    return replace(detection, fingers=tuple(map(detection.finger, names)), placed_palm=None)


def single(detection, name):
    finger = replace(detection.finger(name), name="single")
    return replace(detection, fingers=(finger,), side=None, placed_palm=None)


def scores(method, probes, gallery, *selection):
    probes, gallery = (
        [method.describe(it, Selection(*selection)) for it in side] for side in (probes, gallery)
    )
    return method.fit(gallery).score(probes, gallery)


@every_method
@pytest.mark.parametrize("selection", [(), ("ring",), ("middle", "proximal"), ("index", "distal")])
def test_a_sample_is_most_like_itself(method, selection, hand):
    hands = [hand(person) for person in PEOPLE]
    table = scores(method, hands, hands, *selection)
    assert table.argmax(axis=1).tolist() == [0, 1, 2]
    assert table.dtype == np.float32 and np.isfinite(table).all()


@pytest.mark.parametrize("name", ["gabor-hog", "compcode", "blpoc"])
def test_another_sample_finds_its_hand(name, hand):
    table = scores(method_named(name), [hand(it, 1) for it in PEOPLE], [hand(it) for it in PEOPLE])
    assert table.argmax(axis=1).tolist() == [0, 1, 2]


@every_method
def test_missing_and_unnamed_fingers(method, hand):
    gallery = [hand(1), only(hand(2), "index", "ring"), single(hand(3), "middle")]
    probes = [single(hand(1), "ring"), only(hand(2), "ring", "little"), hand(3), only(hand(2), "middle")]
    table = scores(method, probes, gallery)
    assert table[:3].argmax(axis=1).tolist() == [0, 1, 2]
    assert table[3, 1] == 0


@every_method
@pytest.mark.parametrize("enrolled", [0, 1, 2])
def test_a_gallery_too_small_to_learn_from(method, enrolled, hand):
    finger = single(hand(1), "index")
    table = scores(method, [finger, hand(2)], [finger] * enrolled)
    assert table.shape == (2, enrolled)
    assert (table[0] > table[1]).all()


@every_method
def test_descriptions_are_small(method, hand):
    most_bytes = 29_000 if method.uses_stored_templates else 21_000  # a template is unpacked in memory
    assert len(pickle.dumps(method.describe(hand(1)))) < most_bytes


@pytest.mark.parametrize("name", [it for it in METHOD_NAMES if it != "elastic"])
def test_only_the_default_method_looks_at_the_palm(name, hand):
    method = method_named(name)
    gallery = [hand(person) for person in PEOPLE]
    probes = [hand(1, 1), replace(hand(1, 1), placed_palm=None), replace(hand(1, 1), fingers=())]
    whole, fingers, palm = scores(method, probes, gallery)
    assert whole == pytest.approx(fingers, rel=1e-4)
    assert not palm.any()


@pytest.mark.parametrize("name", [it for it in METHOD_NAMES if not method_named(it).is_calibrated])
def test_all_pairs_are_the_same_in_blocks(name, hand, monkeypatch):
    method = method_named(name)
    described = [method.describe(hand(person, sample)) for person in PEOPLE for sample in (0, 1)]
    matcher = method.fit(described, [1, 1, 2, 2, 3, 3])
    whole = matcher.score(described, described)
    monkeypatch.setattr(fingerwise, "_PROBE_BLOCK", 2)
    monkeypatch.setattr(fingerwise, "_GALLERY_BLOCK", 3)
    pairs = matcher.score_all_pairs(described)
    assert (pairs == pairs.T).all()
    assert np.triu(pairs, 1) == pytest.approx(np.triu(whole, 1), abs=1e-4)


def test_legendre_is_refitted_without_describing_again(hand):
    usual, short = method_named("legendre"), method_named("legendre", tomllib.loads("feature_length = 2"))
    low = method_named("legendre", {"moment_order": 3})
    described = [usual.describe(hand(person)) for person in PEOPLE]
    assert len({it.fit(described).score_all_pairs(described)[0, 1] for it in (usual, short, low)}) == 3


@pytest.mark.parametrize(
    ("name", "table", "words"),
    [
        ("sift", {}, "Choose from elastic"),
        ("pca", {"length": 3}, "It has .*feature_length"),
        *(("legendre", {"moment_order": it}, "whole number from 1 to 30") for it in (0, 2.5, "11", True)),
        ("gabor-hog", {"blur_px": float("nan")}, "blur_px must be a number"),
    ],
)
def test_wrong_parameters_are_named(name, table, words):
    with pytest.raises(MethodError, match=words):
        method_named(name, table)


def test_gabor_answers_to_lines_of_its_direction_and_not_to_light():
    roi = np.full((60, 72), 200, np.uint8)
    assert abs(gabor_response(roi, lee_kernel(8, 0))).max() < 1e-3
    roi[:, 35:38] = 100
    assert np.argmin([gabor_response(roi, lee_kernel(8, it))[30, 36] for it in range(0, 180, 30)]) == 0


@pytest.mark.parametrize(
    ("first", "second", "steps"), [(0, 0, 0), (0, 1, 1), (0, 5, 1), (1, 5, 2), (2, 5, 3)]
)
def test_compcode_measures_the_angle_between_directions(first, second, steps):
    one, other = ({"single": np.full((1, 30, 36), it, np.uint8)} for it in (first, second))
    assert method_named("compcode").fit([]).score([one], [other]) == pytest.approx(
        1 / (1 + steps / 3), abs=1e-4
    )


def test_blpoc_is_the_peak_of_the_cross_phase_spectrum(hand):
    method = method_named("blpoc")
    one, other = (method.describe(hand(1, it), Selection("ring", "distal")) for it in (0, 1))
    cross = np.fft.fft2(one["ring"][0].astype(float)) * np.fft.fft2(other["ring"][0].astype(float)).conj()
    peak = np.fft.ifft2(cross / abs(cross)).real.max()
    assert method.fit([]).score([one], [other]) == pytest.approx(1 / (2 - peak), abs=0.01)
