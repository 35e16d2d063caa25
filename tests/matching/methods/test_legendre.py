import subprocess
import sys
from dataclasses import fields, replace
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.polynomial.legendre import legvander

from workstation.detection.picture import Picture
from workstation.detection.records import Parameters
from workstation.matching.methods import MethodError, Selection, method_named
from workstation.matching.methods.legendre import Legendre
from workstation.matching.methods.legendre.features import fit_feature_space
from workstation.matching.methods.legendre.moments import legendre_moments, project
from workstation.matching.methods.legendre.rectangle import place_rectangle
from workstation.workflows.samples.analysis import detect_original

USUAL = Legendre()


@pytest.fixture(scope="module")
def hand(hand_png):
    return cache(lambda person, sample=0: detect_original(hand_png(person, sample), Parameters()))


@pytest.fixture(scope="module")
def enrolled(hand):
    return [USUAL.describe(hand(person)) for person in range(1, 6)]


def by_title(steps):
    return {it.title: it for it in steps}


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.integers(0, 1000), st.integers(40, 81), st.integers(100, 161))
def test_moments_are_equation_4_put_into_equation_5(seed, rows, columns):
    y, x = np.indices((rows, columns)) - np.reshape([(rows - 1) / 2, (columns - 1) / 2], (2, 1, 1))
    spot_x, spot_y = np.random.default_rng(seed).uniform(-0.2, 0.2, 2) * (columns, rows)
    image = np.exp(-((x - spot_x) ** 2 + (y - spot_y) ** 2) / 30) * x.size / 100
    expected = []
    for angle in np.radians(USUAL.angles_deg):
        cos, sin = np.cos(angle), np.sin(angle)
        t = (x * cos - y * sin) / (abs(cos) * columns + abs(sin) * rows) * 2
        expected.append(image.ravel() @ legvander(t.ravel(), 10) * np.sqrt(np.arange(11) + 0.5) / x.size)
    found = legendre_moments(project(image, USUAL.angles_deg), 11)
    assert found == pytest.approx(np.transpose(expected), abs=0.01)


@pytest.mark.parametrize("crease_share", [0.0, 0.5, 1.0])
def test_the_rectangle_is_measured_from_the_tip_and_holds_both_creases(hand, crease_share):
    for finger in hand(1).fingers:
        box = place_rectangle(finger, Legendre(near=0.0, crease_share=crease_share))
        assert box.corners[1:3].mean(axis=0) == pytest.approx(finger.axis.tip)
        assert box.contains([it.point for it in finger.creases]).all()


def test_even_light_takes_out_a_lamp_at_one_side(hand):
    lit = hand(1)
    pixels = lit.picture.pixels
    lamp = np.linspace(0.2, 1, len(pixels))[:, None, None] * np.linspace(1, 0.5, pixels.shape[1])[:, None]
    shaded = replace(lit, picture=Picture((pixels * lamp).astype(np.uint8), lit.picture.scale))

    def change(light):
        before, after = (Legendre(light=light, finger="ring").describe(it)["ring"] for it in (lit, shaded))
        return np.linalg.norm(after - before) / np.linalg.norm(before)

    assert change("even") < change("standard") / 2


def test_only_the_chosen_finger_is_matched_and_shown(hand):
    method = method_named("legendre", {"finger": "ring"})
    assert list(method.describe(hand(1))) == ["ring"]
    assert list(method.describe(hand(1), Selection("index"))) == ["index"]
    assert list(method.explain(SimpleNamespace(detection=hand(1)), None).rows) == ["ring"]
    assert "not matched" in method.steps(hand(1), hand(1).finger("index"))[0].caption


def test_a_hand_without_the_chosen_finger_is_refused_and_a_lone_finger_is_not(hand):
    method, index = Legendre(finger="ring"), hand(1).finger("index")
    assert '"ring", which does not show' in method.refusal(replace(hand(1), fingers=(index,)))
    lone = replace(hand(1), fingers=(replace(index, name="single"),))
    assert not method.refusal(lone) and list(method.describe(lone)) == ["single"]


def test_older_settings_measure_the_rectangle_from_the_base():
    assert method_named("legendre", {"start": 0.35, "end": 0.95}) == Legendre(far=0.65, near=0.05)
    with pytest.raises(MethodError, match="Keep one"):
        method_named("legendre", {"start": 0.1, "far": 0.9})
    with pytest.raises(MethodError, match="must be a number"):
        method_named("legendre", {"start": "low"})


def test_the_steps_show_what_is_matched(hand, enrolled):
    finger = hand(6).finger("middle")
    steps = by_title(USUAL.steps(hand(6), finger, enrolled))
    described = USUAL.describe(hand(6))["middle"]
    assert steps["Rectangle, 80 × 320"].pixels.shape == (80, 320)
    assert [it.name for it in steps["Radon projections"].lines] == [f"{it}°" for it in range(0, 181, 30)]
    assert (steps["Legendre moments, 11 × 7"].values == described[0, :11]).all()
    features = steps["Feature vector"].lines[0].points[:, 1]
    assert features == pytest.approx(fit_feature_space(USUAL, enrolled).features(described)[0])
    vectors = np.array([it[0, :11].ravel() for hand in enrolled for it in hand.values()], float)
    eigenvalues = np.linalg.eigvalsh(np.cov(vectors.T, bias=True))[::-1]
    assert steps["Eigenvalues"].lines[1].points[:, 1] == pytest.approx(eigenvalues[:15], rel=1e-3)


def test_eigenvalues_need_others_described_alike(hand, enrolled):
    for method, others in ((USUAL, []), (Legendre(angle_step_deg=45), enrolled)):
        last = method.steps(hand(1), hand(1).fingers[0], others)[-1]
        assert not last.lines and "Enroll more" in last.caption


@pytest.mark.slow
@pytest.mark.parametrize("constant", fields(Legendre), ids=lambda it: it.name)
def test_every_constant_has_an_effect_up_to_its_limits(constant, hand):
    two_fingers = [
        replace(it, fingers=it.fingers[:2]) for it in (hand(1), hand(1, 1), hand(2), hand(2, 1), hand(3))
    ]

    def scores(method):
        described = [method.describe(it) for it in two_fingers]
        return method.fit(described, [1, 1, 2, 2, 3]).score(described[:1], described[1:])

    values = constant.metadata.get("range") or constant.metadata["choices"][:3]
    tables = [scores(Legendre(**{constant.name: it})) for it in values]
    assert np.isfinite(tables).all()
    assert len({it.tobytes() for it in tables}) == len(values)


@pytest.mark.slow
def test_the_default_path_does_not_load_scikit_image():
    script = """
import sys
from workstation.capture.drawn import draw_hand
from workstation.capture.photos import encode_png
from workstation.detection.records import Parameters
from workstation.matching.methods import method_named
from workstation.workflows.samples.analysis import analyse
method_named("legendre")
assert analyse(encode_png(draw_hand(1, 0).pixels), Parameters()).template
assert "skimage" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
