"""`identify --camera` and `cameras`."""

import json
import signal
import subprocess
import sys
from contextlib import closing, contextmanager
from datetime import UTC, datetime

import pytest

from workstation.capture.camera.records import Camera, CameraError
from workstation.capture.camera.streams import open_stream

CONSENT = ("--consent", "Signed")

# The video, and then its last frame for good: a camera in an empty room.
ENDLESS_CAMERA = """
import sys, time
from workstation.cli import following, main
class Endless:
    def __init__(self, name, open_stream=following.open_stream):
        self.video = open_stream(name)
    def read(self):
        time.sleep(0.01)
        self.last = self.video.read() or self.last
        return self.last
    def close(self):
        print("released", file=sys.stderr, flush=True)
following.open_stream = Endless
main.main()
"""


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.fixture
def desk(crease):
    crease("enroll", "a", "001_0.png", *CONSENT)


def test_each_presentation_gets_one_line(crease, desk, video):
    result = crease("identify", "--camera", video(2, 1), "--attended", "--json")
    stranger, known = records(result)
    assert (stranger["decision"], known["decision"]) == ("no_match", "match")
    assert known["candidates"][0]["subject"] == "a" and known["file"] == video(2, 1)
    assert (stranger["presentation"], known["presentation"], known["movement_checked"]) == (1, 2, False)
    assert 0 < stranger["time_s"] < known["time_s"]
    assert datetime.fromisoformat(known["time"]) <= datetime.now(UTC)
    assert "Hold up your palm" in result.stderr


@pytest.mark.slow
def test_hands_free_names_a_hand_that_moves_and_not_a_flat_one(crease, with_model, video):
    crease("enroll", "Zebedee", "001_0.png", *CONSENT)
    [live] = records(crease("identify", "--camera", video(1, moves=True), "--json"))
    assert (live["decision"], live["movement_checked"]) == ("match", True)
    result = crease("identify", "--camera", video(1, is_whole=True), "--json")
    [flat] = records(result)
    assert (flat["decision"], flat["candidates"]) == ("unusable", []) and "Zebedee" not in result.output


def test_hands_free_names_nobody_without_the_model(crease, desk, video):
    [answer] = records(crease("identify", "--camera", video(1), "--json"))
    assert (answer["decision"], answer["candidates"]) == ("unusable", []) and "model" in answer["reason"]


@pytest.mark.parametrize(
    "words", [[], ["--attended"], ["001_0.png", "--attended"], ["001_0.png", "--camera", "0"], ["--camera="]]
)
def test_a_wrong_call_is_refused_before_the_database_is_opened(crease, words):
    assert "--camera" in crease("identify", *words, status=2).stderr


def test_a_camera_that_is_not_there_is_a_fault(crease, desk):
    result = crease("identify", "--camera", "missing.mp4", "--json", status=1)
    assert "missing.mp4" in result.stderr and not result.stdout


def test_an_unplugged_camera_ends_with_the_cause_and_keeps_earlier_answers(crease, desk, video, monkeypatch):
    class Unplugged:
        is_closed = False

        def read(self):
            if frame := played.read():
                return frame
            raise CameraError("unplugged", "The camera was unplugged.")

        def close(self):
            self.is_closed = True

    camera = Unplugged()
    monkeypatch.setattr("workstation.cli.following.open_stream", lambda _: camera)
    with closing(open_stream(video(1))) as played:
        result = crease("identify", "--camera", "0", "--attended", status=1)
    assert result.stdout.startswith("0, presentation 1 at ") and "match, a " in result.stdout
    assert "The camera was unplugged." in result.stderr and camera.is_closed


@contextmanager
def after_first_answer(path):
    words = [sys.executable, "-c", ENDLESS_CAMERA, "identify", "--camera", path, "--attended", "--json"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as program:
        try:
            assert json.loads(program.stdout.readline())["decision"] == "match"
            yield program
        finally:
            program.kill()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sent", "status"), [(signal.SIGINT, 1), (signal.SIGTERM, -signal.SIGTERM), (None, 1)]
)
def test_a_signal_or_a_closed_pipe_releases_the_camera(desk, video, sent, status):
    with after_first_answer(video(1)) as program:
        if sent:
            program.send_signal(sent)
        else:
            program.stdout.close()
        assert program.wait(30) == status
        said = program.stderr.read()
    assert "released" in said and "Traceback" not in said and "Error" not in said


def test_cameras_are_listed_by_the_names_that_identify_takes(crease, monkeypatch):
    cameras = [Camera("/dev/video2", "Desk camera")]
    monkeypatch.setattr("workstation.cli.commands.cameras.list_cameras", lambda: cameras)
    assert crease("cameras").stdout == "/dev/video2\tDesk camera\n"
    assert records(crease("cameras", "--json")) == [{"name": "/dev/video2", "title": "Desk camera"}]
    cameras.clear()
    none = crease("cameras", "--json")
    assert not none.stdout and "No camera was found" in none.stderr
