"""A pattern that lies over both pictures is not identity."""

from dataclasses import replace

import numpy as np
import pytest

from tests.spoiled import PATTERNS, striped
from workstation.capture.drawn import draw_hand
from workstation.detection.doubts import Doubt
from workstation.detection.picture import Picture
from workstation.detection.pipeline import detect
from workstation.matching import elastic
from workstation.matching.template import make_template

pytestmark = pytest.mark.slow

PEOPLE = 5


@pytest.fixture(scope="module")
def hands():
    """The last is the first person again. All lie alike, as between pegs."""
    poses = [*((person, 0) for person in range(PEOPLE)), (0, 1)]
    return [draw_hand(person, sample, turn_deg=0).pixels for person, sample in poses]


def detections(hands, pattern):
    return [detect(Picture(striped(pixels, pattern, phase))) for phase, pixels in enumerate(hands)]


def best_stranger(scores):
    return scores[:PEOPLE, :PEOPLE][np.triu_indices(PEOPLE, 1)].max()


@pytest.mark.parametrize("pattern", PATTERNS)
def test_stripes_are_reported_and_only_the_owner_matches(pattern, hands):
    found = detections(hands, pattern)
    assert all(it.status == "doubtful" and Doubt.STRIPES in it.doubts for it in found)
    templates = [make_template(it) for it in found]
    scores = elastic.score_all_pairs(templates)
    assert best_stranger(scores) < 4
    assert scores[0, -1] > 7
    assert elastic.score([templates[-1]], [make_template(detect(Picture(hands[0])))])[0, 0] > 7


@pytest.mark.parametrize("pattern", ["across", "along", "moire"])
def test_stripes_that_went_unnoticed_make_no_stranger_match(pattern, hands):
    templates = [make_template(replace(it, stripes=())) for it in detections(hands, pattern)]
    assert best_stranger(elastic.score_all_pairs(templates)) < 4


def test_a_search_scores_stripes_as_a_table_does(hands):
    probe, *others = [make_template(replace(it, stripes=())) for it in detections(hands, "along")]
    assert np.allclose(elastic.Probe(probe).scores(others), elastic.score([probe], others)[0], atol=1e-3)
