import itertools

import numpy as np
import pytest

from workstation.capture.drawn.acting import FPS, perform
from workstation.capture.drawn.camera import DrawnStream
from workstation.detection.finders.model_files import default_folder, is_complete
from workstation.detection.live.tracking import Tracker
from workstation.detection.picture import Picture
from workstation.detection.pipeline import detect
from workstation.matching.elastic import Probe
from workstation.matching.template import Template, make_template
from workstation.workflows.live.liveness import LifeCheck
from workstation.workflows.samples.analysis import analyse, default_parameters

SMALL = {"size_px": (160, 120), "fps": 5}
HOLDS_S = (1.0, 4.5, 5.7, 6.8)


def skin_share(frame):
    return (frame[..., 0] > 50).mean()


def test_the_room_is_empty_before_and_after_and_the_fist_is_smaller():
    shares = [skin_share(frame) for frame in perform(1, **SMALL)]
    assert shares[0] == 0
    assert shares[-4:] == [0] * 4
    held, fist = shares[5], shares[10]
    assert 0.5 * held < fist < 0.85 * held


def test_a_take_is_repeatable_and_unlike_the_next():
    first, again, second = (np.array(list(perform(1, take=take, **SMALL))) for take in (0, 0, 1))
    assert first.shape[1:] == (120, 160, 3)
    assert np.array_equal(first, again)
    assert not np.array_equal(first, second)


@pytest.mark.parametrize("side", ["right", "left"])
def test_each_hold_is_a_new_view_of_the_persons_own_hand(side, hand_png):
    parameters = default_parameters()
    frames = list(perform(1, side=side, fps=5))
    holds = [make_template(detect(Picture(frames[round(5 * it)]), parameters)) for it in HOLDS_S]
    own, other = (Probe(analyse(hand_png(person, 1, side), parameters).template) for person in (1, 2))
    assert {hold.side for hold in holds} == {side}
    assert own.scores(holds).min() > 8
    assert other.scores(holds).max() < 3
    assert not any(itertools.starmap(Template.repeats, itertools.combinations(holds, 2)))


@pytest.mark.slow
@pytest.mark.skipif(not is_complete(default_folder()), reason="needs the hand model")
@pytest.mark.parametrize("moves", [True, False])
def test_only_the_moving_hand_counts_as_alive(moves):
    tracker, check = Tracker(default_parameters()), LifeCheck(default_parameters())
    for index, frame in enumerate(itertools.islice(perform(2, moves=moves), 4 * FPS)):
        check.observe(tracker.follow(Picture(frame), index / FPS))
    assert check.has_moved == moves


def test_the_stream_counts_its_own_time_and_ends_when_closed():
    stream = DrawnStream(itertools.repeat(np.zeros((2, 2, 3), np.uint8)), fps=500)
    assert [stream.read().time_s for _ in range(3)] == [0, 0.002, 0.004]
    stream.close()
    stream.close()
    assert stream.read() is None
