import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workstation.capture.drawn import draw_hand
from workstation.detection.picture import Picture
from workstation.detection.pipeline import detect
from workstation.matching.elastic import Probe
from workstation.matching.search.fusion import fuse
from workstation.matching.search.gallery import rank_one
from workstation.matching.template import make_template


def template_of(pixels):
    return make_template(detect(Picture(pixels)))


@pytest.fixture(scope="module")
def samples():
    return [template_of(draw_hand(1, it).pixels) for it in range(4)]


def score(probe, enrolled):
    return rank_one(Probe(probe), dict(enumerate(enrolled))).candidates[0].score


@given(st.lists(st.floats(0, 60), min_size=1, max_size=4))
def test_fusing_never_loses_the_best_sample_and_adds_little(samples, scores):
    best_first = sorted(scores, reverse=True)
    assert max(scores) <= fuse(best_first, samples[: len(scores)]) <= 1.3 * max(scores)


def test_samples_that_agree_say_more_than_one(samples):
    assert fuse([4.9, 4.9, 4.8], samples[:3]) > 5 > fuse([4.9, 1.0, 0.0], samples[:3])


def test_three_samples_beat_the_best_of_them(samples):
    probe, *enrolled = samples
    assert score(probe, enrolled) > 1.03 * max(score(probe, [it]) for it in enrolled)


def test_a_hand_left_lying_counts_once_even_mirrored(samples):
    pixels = draw_hand(1, 1).pixels
    noise = np.random.default_rng(0).normal(0, 2, pixels.shape)
    again = template_of((pixels + noise).clip(0, 255).astype(np.uint8))
    repeats = [samples[1], again, samples[1].mirrored()]
    assert score(samples[0], repeats) == pytest.approx(max(score(samples[0], [it]) for it in repeats))
