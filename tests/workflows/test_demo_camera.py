from contextlib import closing

import pytest

from workstation.capture.camera.records import VideoFrame
from workstation.capture.drawn.camera import DrawnStream
from workstation.detection.finders.model_files import default_folder, is_complete
from workstation.workflows.demo import Demo
from workstation.workflows.live.enrolling import LiveSampler
from workstation.workflows.live.identifying import LiveIdentifier
from workstation.workflows.live.records import Answered, Left, Taken
from workstation.workflows.recognition.identification import identify
from workstation.workflows.samples.analysis import analyse
from workstation.workflows.visits.routine import Routine, set_routine

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("quick_keys")]

FPS = 10
LONGEST_PRESENTATION_S = 9


@pytest.fixture(params=["model", "no model"])
def demo(request, monkeypatch, tmp_path):
    """Its camera does not wait for the clock."""
    if request.param == "no model":
        monkeypatch.setenv("CREASE_MODELS", str(tmp_path))
    elif not is_complete(default_folder()):
        pytest.skip("needs the hand model")
    monkeypatch.setattr("workstation.workflows.demo.CAMERA_FPS", FPS)
    monkeypatch.setattr("workstation.workflows.demo.DrawnStream", lambda frames, _: DrawnStream(frames, 1e6))
    with closing(Demo()) as demo:
        yield demo


def events(stream, follower, kind, presentations):
    for index in range(presentations * LONGEST_PRESENTATION_S * FPS):
        for event in follower.feed(VideoFrame(stream.read().pixels, index / FPS)).events:
            if event == Left(presentations):
                return
            if isinstance(event, kind):
                yield event


def named(answer):
    return answer.candidates[0].subject_id if answer.decision == "match" else answer.decision


def test_two_subjects_and_a_stranger_walk_up_hands_free_where_the_model_allows(demo):
    identifier = LiveIdentifier(demo.desk, is_attended=not is_complete(default_folder()))
    answers = [named(it.answer) for it in events(demo.open_stream(), identifier, Answered, 3)]
    assert answers == ["0001", "0002", "no_match"]


def test_one_presentation_gives_three_samples_of_the_subject(demo):
    taken = events(demo.open_stream("0004"), LiveSampler(demo.desk.parameters, 3), Taken, 1)
    assert [named(identify(demo.desk, it.analysis)) for it in taken] == ["0004"] * 3


def test_the_drawn_person_gives_the_second_hand_when_it_is_due():
    with closing(Demo()) as demo:
        set_routine(demo.desk, Routine(2, 1))
        assert analyse(demo.hand_of("0001").original, demo.desk.parameters).template.side == "left"
