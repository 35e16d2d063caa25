"""Video files: their times, turns, names and damage."""

import io
import os
import struct
import sys
import threading
from itertools import pairwise

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.capture.camera.writing import write_video
from workstation.capture.camera import containers, opencv, timing
from workstation.capture.camera.records import CameraError
from workstation.capture.camera.streams import open_stream
from workstation.capture.camera.timing import Pace, Timeline
from workstation.capture.camera.videos import is_video
from workstation.capture.photos import PhotoError, read_photo

NOISE = list(np.random.default_rng(1).integers(0, 256, (40, 48, 64, 3), np.uint8))


def frames_of(path):
    return list(iter(open_stream(str(path)).read, None))


@pytest.fixture
def clip(tmp_path):
    return write_video(tmp_path / "clip.mp4", NOISE, fps=10)


@pytest.mark.parametrize("suffix", [".mp4", ".MOV", ".avi", ".mkv", ".webm", ".m2ts"])
def test_every_frame_comes_with_its_time(tmp_path, suffix):
    path = write_video(tmp_path / f"a{suffix}", NOISE[:12], fps=25)
    assert is_video(path)
    assert [it.time_s for it in frames_of(path)] == pytest.approx(np.arange(12) / 25, abs=1e-3)


def test_a_video_of_one_still_is_rgb_and_never_frozen(tmp_path):
    frames = frames_of(write_video(tmp_path / "a.mkv", NOISE[:1] * 20, fps=1))
    assert len(frames) == 20 and all(np.array_equal(it.pixels, NOISE[0]) for it in frames)


@pytest.mark.parametrize(("cosine", "sine", "turns"), [(0, 1, -1), (-1, 0, 2), (0, -1, 1)])
def test_a_phones_video_is_turned_upright(clip, cosine, sine, turns):
    stored = frames_of(clip)[0].pixels
    data = bytearray(clip.read_bytes())
    matrix = [it << 16 for it in (cosine, sine, 0, -sine, cosine)]
    struct.pack_into(">5i", data, data.rindex(b"tkhd") + 44, *matrix)
    clip.write_bytes(data)
    assert np.array_equal(frames_of(clip)[0].pixels, np.rot90(stored, turns))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems forbid some of these names")
@pytest.mark.parametrize(
    "name", ["手 é.MP4", "\udcff.mp4", "concat:a|b", "pipe:0", "a%03d.png", "a ! appsink", "-", "a.m3u8"]
)
def test_a_name_is_only_a_name(clip, monkeypatch, name):
    monkeypatch.chdir(clip.parent)
    clip.rename(name)
    assert len(frames_of(name)) == len(NOISE)


@pytest.mark.parametrize(
    "name", ["file:clip.mp4", "concat:clip.mp4", "clip.mp%d", ".", "", "a\0", "a" * 5000]
)
def test_what_is_no_file_is_absent(clip, monkeypatch, name):
    monkeypatch.chdir(clip.parent)
    with pytest.raises(CameraError, match="no camera or video file") as caught:
        open_stream(name)
    assert caught.value.fault == "absent"


@pytest.mark.parametrize(
    "text",
    ["ffconcat version 1.0\nfile clip.mp4\n", "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\nclip.mp4\n", ""],
)
def test_a_playlist_is_not_followed(clip, text):
    playlist = clip.with_name("list.mp4")
    playlist.write_text(text)
    assert not is_video(playlist)
    with pytest.raises(CameraError, match="not a video"):
        open_stream(str(playlist))


def test_ffmpeg_itself_is_kept_from_playlists(clip):
    playlist = clip.with_name("list.ffconcat")
    playlist.write_text("ffconcat version 1.0\nfile clip.mp4\n")
    opencv.configure()
    assert not cv2.VideoCapture(str(playlist), cv2.CAP_FFMPEG).isOpened()


def test_stills_pipes_and_missing_files_are_not_videos(tmp_path):
    for brand in (b"heic", b"mif1", b"avif", b"crx "):
        (tmp_path / f"{brand.decode()}.mp4").write_bytes(b"\0\0\0\x18ftyp" + brand + bytes(12))
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe.mp4")
    assert not any(map(is_video, [*tmp_path.iterdir(), tmp_path, tmp_path / "missing.mp4"]))


@pytest.mark.parametrize("suffix", [".mp4", ".avi", ".mkv"])
def test_a_cut_video_is_refused_before_its_first_frame(tmp_path, suffix):
    path = write_video(tmp_path / f"a{suffix}", NOISE)
    os.truncate(path, path.stat().st_size * 2 // 3)
    with pytest.raises(CameraError, match="cut short"):
        open_stream(str(path))


@pytest.mark.parametrize("end_share", [0.7, 1.0])
def test_lost_frames_are_an_error(clip, end_share):
    data = bytearray(clip.read_bytes())
    size = data.rindex(b"moov") - 4
    start, end = size // 2, int(size * end_share)
    data[start:end] = bytes(end - start)
    clip.write_bytes(data)
    with pytest.raises(CameraError, match="damaged"):
        frames_of(clip)


def test_a_trimmed_video_with_a_phones_trailer_is_sound(clip):
    data = bytearray(clip.read_bytes())
    struct.pack_into(">I", data, data.rindex(b"tkhd") + 24, 2000)
    struct.pack_into(">I", data, data.rindex(b"elst") + 12, 2000)
    clip.write_bytes(data + b"a maker's own trailer")
    assert len(frames_of(clip)) == 20


def test_an_unfinished_recording_is_refused_without_ffmpegs_own_words(clip, capfd):
    data = clip.read_bytes()
    clip.write_bytes(data[: data.rindex(b"moov") - 4])
    with pytest.raises(CameraError, match="damaged"):
        frames_of(clip)
    assert capfd.readouterr() == ("", "")


def test_a_file_with_no_track_of_pictures_says_so(clip):
    clip.write_bytes(
        clip.read_bytes().replace(b"vide", b"soun").replace(b"mp4v", b"mp4a").replace(b"esds", b"free")
    )
    with pytest.raises(CameraError, match="only sound"):
        frames_of(clip)


def test_large_frames_are_reduced_and_too_large_ones_refused(tmp_path):
    wide = write_video(tmp_path / "a.avi", [np.zeros((64, 3840, 3), np.uint8)])
    assert frames_of(wide)[0].pixels.shape == (32, 1920, 3)
    with pytest.raises(CameraError, match="limit is 4096"):
        open_stream(str(write_video(tmp_path / "b.avi", [np.zeros((64, 7680, 3), np.uint8)])))


def test_closing_ends_the_wait_for_a_paced_frame(tmp_path):
    stream = open_stream(str(write_video(tmp_path / "a.mp4", NOISE[:3], fps=0.1)), is_paced=True)
    assert stream.read().time_s == 0
    threading.Timer(0.05, stream.close).start()
    assert stream.read() is None and stream.read() is None


def test_a_paced_video_drops_late_frames_but_never_all(monkeypatch):
    pace = Pace(0.1)

    def wait_s(time_s, now_s):
        with monkeypatch.context() as patch:
            patch.setattr(timing.time, "monotonic", lambda: now_s)
            return pace.wait_s(time_s)

    assert [wait_s(0, 5), wait_s(0.1, 5.02)] == pytest.approx([0, 0.08])
    assert [wait_s(0.2, 5.45), wait_s(0.3, 5.45), wait_s(0.4, 5.45)] == [None, None, 0]
    assert [wait_s(0.5, 6), wait_s(0.6, 6.2), wait_s(0.7, 6.4)] == [None, None, pytest.approx(0)]


@pytest.mark.parametrize(
    ("stamps_s", "times_s"),
    [
        ([7, 7.02, 7.5], [0, 0.02, 0.5]),
        ([0, 0, 0], [0, 0.1, 0.2]),
        ([0, 0.1, 0, 0.3], [0, 0.1, 0.2, 0.3]),
        ([5, 5.1, 1, 1.2], [0, 0.1, 0.2, 0.4]),
        ([0, 9000, 9000.1], [0, 10, 10.1]),
    ],
)
def test_uneven_stamps_are_kept_and_bad_ones_mended(stamps_s, times_s):
    assert list(map(Timeline(10).advance, stamps_s)) == pytest.approx(times_s)


@given(st.floats(), st.lists(st.floats(-1e9, 1e9)))
def test_time_always_rises(fps, stamps_s):
    assert all(a < b for a, b in pairwise(map(Timeline(fps).advance, stamps_s)))


@given(st.sampled_from([b"RIFF", b"\x1a\x45\xdf\xa3", b"\0\0\0\1moov", b"\0\0\0\x08ftyp"]), st.binary())
def test_any_header_can_be_judged(start, rest):
    file = io.BytesIO(start + rest)
    assert containers.is_cut(file) in (True, False) and containers.stated_duration_s(file) >= 0


def test_where_a_photo_is_needed_a_video_is_called_one(clip):
    with pytest.raises(PhotoError, match="This is a video"):
        read_photo(clip)


@pytest.mark.parametrize("name", ["turning", "back-only", "waving"])
def test_real_clips_play_to_their_stated_end(shared_data, name):
    path = shared_data / "clips" / f"{name}.mp4"
    times_s = [it.time_s for it in iter(open_stream(str(path)).read, None)]
    with path.open("rb") as file:
        assert times_s[-1] == pytest.approx(containers.stated_duration_s(file), abs=0.2)
