"""Cameras, behind a fake kernel and capture."""

import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np
import pytest

from tests.capture.camera.fake_device import fake_cameras
from tests.capture.camera.writing import write_video
from workstation.capture.camera import device_stream, devices, opencv, v4l2
from workstation.capture.camera.devices import list_cameras
from workstation.capture.camera.records import Camera, CameraError
from workstation.capture.camera.streams import open_stream
from workstation.workflows.maintenance.doctor import check_cameras

RED = [np.full((48, 64, 3), (200, 0, 0), np.uint8)]


@pytest.fixture
def cameras():
    with fake_cameras() as cameras:
        yield cameras


@pytest.fixture
def camera(cameras):
    return cameras.plug(RED, fps=200)


def until(condition):
    for _ in range(1000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("It never happened.")


def error_of(stream):
    with pytest.raises(CameraError) as caught, pytest.MonkeyPatch.context() as patch:
        patch.setattr(device_stream, "FROZEN_AFTER_S", 0.15)
        for _ in range(100):
            stream.read()
    return caught.value


def works(name):
    with closing(open_stream(name)) as stream:
        return tuple(stream.read().pixels[5, 5]) == (200, 0, 0)


def test_only_colour_cameras_are_listed_and_none_is_turned_on(cameras, camera):
    cameras.plug(RED, "Depth", formats=[b"GREY", b"Z16 "])
    cameras.plug(RED, "Integrated IR Camera")
    assert list_cameras() == [Camera(camera.name, "Desk Camera")]
    assert not any(it.times_opened for it in cameras.all)


def test_a_name_outlasts_replugging(camera):
    node = Path(camera.name).resolve()
    camera.fail("unplugged")
    assert list_cameras() == []
    camera.mend()
    assert Path(camera.name).resolve() != node
    assert [it.name for it in list_cameras()] == [camera.name] and works(camera.name)


def test_cameras_that_share_an_id_go_by_their_sockets(cameras):
    twins = [cameras.plug(RED, serial="same") for _ in range(2)]
    names = [str(it.link("by-path", 0)) for it in twins]
    assert list_cameras() == [Camera(names[0], "Desk Camera"), Camera(names[1], "Desk Camera (2)")]


def test_each_request_states_the_size_of_its_argument():
    layouts = {v4l2.QUERYCAP: v4l2.CAPABILITY, v4l2.ENUM_FMT: v4l2.FORMAT, v4l2.REQBUFS: v4l2.BUFFER_REQUEST}
    assert all(request >> 16 & 0x3FFF == layout.size for request, layout in layouts.items())


def test_a_camera_opens_by_number_node_or_name_at_720p(camera):
    assert all(works(name) for name in ("0", str(Path(camera.name).resolve()), camera.name))
    assert list(camera.settings.values()) == [cv2.VideoWriter.fourcc(*"MJPG"), 1280, 720, 30, 2]
    until(lambda: not camera.is_on)


def test_a_video_named_as_a_number_turns_no_camera_on(camera, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_video(tmp_path / "a.avi", RED).rename("0")
    assert len(list(iter(open_stream("0").read, None))) == 1 and not camera.times_opened


def test_a_slow_reader_gets_the_newest_frame(camera):
    with closing(open_stream(camera.name)) as stream:
        first = stream.read()
        sent = camera.frames_sent
        until(lambda: camera.frames_sent > sent + 12)
        assert stream.read().time_s - first.time_s >= 10 / camera.fps


@pytest.mark.parametrize(
    ("fault", "reported", "advice"),
    [("unplugged", "absent", "Plug it in"), ("busy", "busy", "Close"), ("denied", "denied", "group video")],
)
def test_a_camera_that_does_not_open_says_why_and_a_retry_works(camera, fault, reported, advice):
    camera.fail(fault)
    with pytest.raises(CameraError, match=advice) as caught:
        open_stream(camera.name)
    assert caught.value.fault == reported
    camera.mend()
    assert works(camera.name)


def test_a_node_without_pictures_is_unreadable(camera):
    with pytest.raises(CameraError, match="Choose another camera") as caught:
        open_stream("1")
    assert caught.value.fault == "unreadable"


@pytest.mark.parametrize(
    ("fault", "reported"), [("unplugged", "unplugged"), ("frozen", "frozen"), ("hung", "frozen")]
)
def test_a_camera_that_stops_says_why_and_a_retry_works(camera, fault, reported):
    stream = open_stream(camera.name)
    stream.read()
    camera.fail(fault)
    error = error_of(stream)
    assert error.fault == reported and "Desk Camera" in str(error)
    stream.close()
    assert stream.read() is None
    camera.mend()
    assert works(camera.name)


def test_closing_frees_a_reader_of_a_hung_driver_and_no_other_program_is_blamed(camera, monkeypatch):
    monkeypatch.setattr(opencv, "DRIVER_WAIT_S", 0.01)
    camera.fail("hung")
    stream = open_stream(camera.name)
    threading.Timer(0.05, stream.close).start()
    assert stream.read() is None and camera.is_on
    with pytest.raises(CameraError) as caught:
        open_stream(camera.name)
    assert caught.value.fault == "frozen"


def test_a_dark_room_is_not_a_frozen_camera():
    black = np.zeros_like(RED[0])
    assert device_stream._is_repeat(RED[0], RED[0].copy()) and not device_stream._is_repeat(black, black)


@pytest.mark.slow
@pytest.mark.parametrize("step", ["camera.fail('hung')", "pass"])
def test_the_program_ends_with_a_camera_left_on(step):
    script = f"""
import numpy as np
from tests.capture.camera.fake_device import fake_cameras
from workstation.capture.camera.streams import open_stream
faking = fake_cameras()
camera = faking.__enter__().plug([np.zeros((720, 1280, 3), np.uint8)], fps=1000)
open_stream(camera.name).read()
{step}
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[3], timeout=60)
    assert done.returncode == 0


def test_other_systems_go_by_number(camera, monkeypatch):
    monkeypatch.setattr(devices, "CAN_LIST", False)
    assert list_cameras()[0] == Camera("0", "Camera 0") and check_cameras().state == "note"
    with pytest.raises(CameraError, match="privacy settings"):
        open_stream("1")
    stream = open_stream("0")
    stream.read()
    camera.fail("unplugged")
    assert error_of(stream).fault == "unplugged"


def test_the_doctor_lists_cameras_without_turning_them_on(cameras):
    assert check_cameras().state == "note"
    camera = cameras.plug(RED)
    assert check_cameras().state == "ok" and f"Desk Camera ({camera.name})" in check_cameras().text
    camera.fail("denied")
    assert check_cameras().state == "problem" and check_cameras().text.count("usermod") == 1
    assert not camera.times_opened
