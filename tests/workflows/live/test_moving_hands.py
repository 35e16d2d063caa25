from contextlib import closing
from itertools import islice

import pytest

from tests.workflows.live.scenes import Player, still, story, verdicts
from workstation.capture.camera.streams import open_stream
from workstation.capture.drawn.acting import FPS, perform
from workstation.detection.finders.choice import model_at_hand
from workstation.matching.decision import Reason
from workstation.workflows.live.identifying import LiveIdentifier
from workstation.workflows.live.records import Instruction
from workstation.workflows.recognition.enrollment import enroll
from workstation.workflows.samples.analysis import default_parameters

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("quick_keys")]


@pytest.fixture
def modelled_desk(desk, hand):
    desk.parameters = default_parameters()
    if not model_at_hand(desk.parameters):
        pytest.skip("needs the hand model")
    enroll(desk, "ann", hand(1), "Signed")
    return desk


def frames_of(path, step):
    with closing(open_stream(str(path))) as stream:
        yield from (it.pixels for it in islice(iter(stream.read, None), 0, None, step))


def test_hands_free_answers_a_hand_that_moved_but_not_a_picture_after_it(modelled_desk):
    playing = Player(LiveIdentifier(modelled_desk, shows_probe=False), FPS)
    assert verdicts(playing.play(islice(perform(1, take=1), 4 * FPS))) == ["ann"]
    swapped_at = len(playing.steps)
    events = playing.play_out([still(2)] * FPS)
    assert verdicts(events) == ["unusable"]
    assert playing.steps[swapped_at + 1].guide.instruction is Instruction.CLOSE_AND_SPREAD


def test_nothing_is_searched_for_until_the_hand_has_moved(modelled_desk, monkeypatch):
    monkeypatch.delattr(type(modelled_desk), "search")
    _, answered, _ = Player(LiveIdentifier(modelled_desk)).play_out([still(1)] * 5)
    assert (answered.answer.ground, answered.answer.candidates) == (Reason.NOT_MOVED, ())


def test_a_fist_does_not_end_a_presentation_without_the_model(desk, hand):
    enroll(desk, "ann", hand(1), "Signed")
    playing = Player(LiveIdentifier(desk, is_attended=True, shows_probe=False))
    assert verdicts(playing.play_out(islice(perform(1, take=1, fps=10), 40))) == ["ann"]


def test_gestures_and_turns_are_one_presentation(modelled_desk, shared_data):
    playing = Player(LiveIdentifier(modelled_desk, is_attended=True, shows_probe=False), fps=5)
    events = playing.play_out(frames_of(shared_data / "clips" / "turning.mp4", 6))
    assert story(events) == ["Began 1", "Answered 1", "Left 1"]


def test_a_back_is_asked_to_turn_over(modelled_desk, shared_data):
    playing = Player(LiveIdentifier(modelled_desk), fps=2)
    _, answered, _ = playing.play_out(frames_of(shared_data / "clips" / "back-only.mp4", 15))
    assert {it.guide.instruction for it in playing.steps} == {Instruction.TURN_OVER}
    assert "Turn the hand over" in answered.answer.reason
