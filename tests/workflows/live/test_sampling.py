from dataclasses import replace

import pytest

from tests.capture.camera.writing import write_video
from tests.workflows.live.scenes import EMPTY, Player, still, story, verdicts
from workstation.detection.doubts import Doubt
from workstation.detection.records import Parameters
from workstation.matching.decision import Reason
from workstation.workflows import audit
from workstation.workflows.errors import RefusedError
from workstation.workflows.live.enrolling import LiveSampler
from workstation.workflows.live.kept_sample import kept_sample
from workstation.workflows.live.records import Instruction, Taken
from workstation.workflows.live.videos import answer_video, video_samples
from workstation.workflows.recognition.enrollment import enroll

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("quick_keys")]


@pytest.mark.smoke
def test_every_sample_counts_for_enrollment(desk):
    playing = Player(LiveSampler(Parameters(), 2))
    events = playing.play([still(1, sample) for sample in (1, 2, 3) for _ in range(8)])
    enrolled = [enroll(desk, "ann", it.analysis, "Signed") for it in events if isinstance(it, Taken)]
    assert [(it.is_new, it.is_unmoved) for it in enrolled] == [(True, False)] * 2
    assert playing.instruction is Instruction.TAKE_AWAY


def test_a_steady_hand_gives_one_sample_and_is_asked_to_come_again():
    playing = Player(LiveSampler(Parameters(), 3), fps=2)
    assert story(playing.play([still(1)] * 16)) == ["Began 1", "Taken 1"]
    assert playing.instruction is Instruction.RAISE_AGAIN
    assert story(playing.play([EMPTY] * 2 + [still(1, 2)] * 4)) == ["Left 1", "Began 2", "Taken 2"]


def test_a_frame_whose_crop_is_doubtful_is_taken_only_when_no_better_one_comes(monkeypatch):
    def doubtful_crop(*given):
        sample = kept_sample(*given)
        return replace(sample, detection=replace(sample.detection, doubts=(Doubt.UNSURE,)))

    monkeypatch.setattr("workstation.workflows.live.enrolling.kept_sample", doubtful_crop)
    playing = Player(LiveSampler(Parameters(), 1), fps=1)
    assert story(playing.play([still(1)] * 4)) == ["Began 1"]
    assert story(playing.play([EMPTY] * 2)) == ["Left 1"]
    assert story(playing.play([still(1)] * 8)) == ["Began 2", "Taken 2"]


def test_another_hand_is_another_presentation():
    events = Player(LiveSampler(Parameters(), 3)).play_out([still(1), still(2)])
    assert story(events) == ["Began 1", "Taken 1", "Left 1", "Began 2", "Taken 2", "Left 2"]


def test_a_video_enrolls_its_different_frames_and_is_answered_once(desk, tmp_path):
    path = write_video(tmp_path / "ann.avi", [still(1), still(1), *[EMPTY] * 3, still(1, 2)], fps=2)
    samples = video_samples(path, desk.parameters, 3)
    assert [enroll(desk, "ann", it, "Signed").is_unmoved for it in samples] == [False, False]
    assert verdicts([answer_video(desk, path)]) == ["ann"]
    assert len(audit.entries(desk, action="search")) == 1


def test_a_video_of_two_hands_gives_no_name_and_no_sample(desk, hand, tmp_path):
    enroll(desk, "ann", hand(1), "Signed")
    path = write_video(tmp_path / "two.avi", [still(1), still(2)])
    answer = answer_video(desk, path).answer
    assert (answer.ground, answer.candidates) == (Reason.SEVERAL_HANDS, ())
    with pytest.raises(RefusedError, match="different hands"):
        video_samples(path, desk.parameters, 3)


def test_a_video_of_no_hand_says_so(desk, tmp_path):
    path = write_video(tmp_path / "room.avi", [EMPTY] * 3)
    assert "No hand found" in answer_video(desk, path).answer.reason
    with pytest.raises(RefusedError, match="No hand found"):
        video_samples(path, desk.parameters, 3)
