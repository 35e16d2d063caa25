import math

import numpy as np
import pytest

from workstation.matching import features
from workstation.matching.search.frames import over_frames
from workstation.matching.search.gallery import Candidate, Ranking
from workstation.matching.template import Template


def frame(seed):
    shape = (4, features.CHANNELS, features.ROWS, features.COLUMNS)
    return Template(np.random.default_rng(seed).integers(-70, 70, shape, np.int8), "right")


def scores(by_frame, frames, tries):
    rankings = [Ranking(tuple(Candidate(key, key, score) for key, score in it.items()), 9) for it in by_frame]
    return {it.subject_key: it.score for it in over_frames(rankings, frames, tries).candidates}


def test_a_score_pays_for_every_try():
    assert scores([{1: 7.0}], [frame(0)], 1) == {1: 7.0}
    assert scores([{1: 7.0}], [frame(0)], 5)[1] == pytest.approx(7 - math.log10(5), abs=1e-3)


def test_only_frames_that_differ_add_evidence():
    once = scores([{1: 6.0}], [frame(0)], 5)[1]
    assert scores([{1: 6.0}] * 2, [frame(0), frame(0)], 5)[1] == once
    assert once < scores([{1: 6.0}] * 2, [frame(0), frame(1)], 5)[1] < 1.3 * once


def test_a_rival_of_any_frame_stays():
    assert list(scores([{1: 7.0}, {2: 8.0}], [frame(0), frame(1)], 2)) == [2, 1]
