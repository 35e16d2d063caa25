"""A video, wherever an image is taken."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import workstation
from tests.capture.camera.writing import write_video

pytestmark = pytest.mark.usefixtures("quick_keys")

CONSENT = ("--consent", "Signed")


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def counts(crease):
    return {it["subject"]: it["samples"] for it in records(crease("subjects", "--json"))}


@pytest.fixture
def bad_videos(crease, video):
    write_video(Path("empty.mp4"), [np.zeros((120, 160, 3), np.uint8)] * 3)
    Path("cut.mp4").write_bytes(Path(video(1)).read_bytes()[:200])
    return "empty.mp4", "cut.mp4"


def test_videos_and_images_are_answered_in_order_and_a_bad_one_stops_no_other(crease, video, bad_videos):
    crease("enroll", "a", "001_0.png", *CONSENT)
    names = [*bad_videos, video(1), "001_1.png", "missing.mp4", video(2)]
    found = records(crease("identify", *names, "--json", status=1))
    assert [it["file"] for it in found] == names
    decisions = [it["decision"] for it in found]
    assert decisions == ["unusable", "unusable", "match", "match", "unusable", "no_match"]
    assert found[2]["candidates"][0]["subject"] == "a" and found[2].keys() == found[3].keys()
    assert all(it["reason"] and "nexpected" not in it["reason"] for it in found)


def test_a_video_verifies_only_its_own_subject(crease, video):
    crease("enroll", "a", "001_0.png", *CONSENT)
    crease("enroll", "b", "002_0.png", *CONSENT)
    [own] = records(crease("verify", "a", video(1), "--json"))
    [other] = records(crease("verify", "b", video(1), "--json", status=3))
    assert (own["decision"], other["decision"]) == ("match", "no_match")
    crease("verify", "nobody", video(1), status=2)


def test_a_bad_video_makes_no_subject(crease, bad_videos):
    refused = crease("enroll", "a", *bad_videos, *CONSENT, status=1)
    assert refused.stderr.count("not enrolled") == 2 and "nexpected" not in refused.stderr
    assert counts(crease) == {}


@pytest.mark.slow
def test_a_video_enrolls_once_and_for_one_subject(crease, video, bad_videos):
    whole = video(1, is_whole=True)
    crease("enroll", "a", bad_videos[0], whole, "001_1.png", *CONSENT, status=1)
    assert counts(crease) == {"a": 4}
    assert crease("enroll", "a", whole, *CONSENT).stdout.count("already enrolled") == 3
    assert counts(crease) == {"a": 4}
    assert "match, a " in crease("identify", "001_0.png").stdout


@pytest.mark.slow
def test_a_video_of_two_people_or_of_an_enrolled_hand_stores_nothing(crease, video):
    crease("enroll", "a", "001_0.png", *CONSENT)
    assert "Likely duplicate" in crease("enroll", "b", video(1), *CONSENT, status=1).stderr
    crease("enroll", "c", video(2, 3), *CONSENT, status=1)
    assert counts(crease) == {"a": 1}


@pytest.mark.slow
def test_an_erased_persons_video_is_left_out_whichever_frames_are_taken(crease, video, monkeypatch):
    crease("enroll", "a", video(1), *CONSENT)
    crease("erase", "a", "--yes")
    other_frames = [workstation.analyse("001_1.png")._analysis]
    assert "erased" in crease("enroll", "a", video(1), *CONSENT, status=1).stderr
    monkeypatch.setattr("workstation.workflows.live.videos.video_samples", lambda *_: other_frames)
    assert "erased" in crease("enroll", "b", video(1), *CONSENT, "--force", status=1).stderr
    assert counts(crease) == {}


def test_the_api_takes_the_best_frame_of_a_video(crease, video, bad_videos):
    assert workstation.score(workstation.analyse(video(1)), workstation.analyse("001_0.png")) > 6
    with pytest.raises(workstation.RefusedError):
        workstation.analyse(bad_videos[0])
    with pytest.raises(workstation.PhotoError, match=r"cut\.mp4"):
        workstation.analyse(bad_videos[1])


@pytest.mark.slow
def test_the_commands_load_no_live_code_until_a_video_comes():
    script = "import sys; from workstation.cli.commands import enrolling, searching; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not [it for it in loaded if ".live" in it or it.endswith("camera.streams")]
