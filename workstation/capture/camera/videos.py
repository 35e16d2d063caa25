"""Video files as streams of frames."""

import threading
from pathlib import Path

import cv2

from workstation.capture.camera import containers, opencv
from workstation.capture.camera.records import CameraError, VideoFrame
from workstation.capture.camera.timing import Pace, Timeline
from workstation.capture.formats import HEAD_BYTES, format_of
from workstation.support.translation import QT_TR_NOOP, tr

MAX_RECORDED_SIDE_PX = 4096

_NOT_A_VIDEO = QT_TR_NOOP("The file is not a video that can be read. Use MP4, MOV, MKV, WebM, AVI or MTS.")
_NO_PICTURES = QT_TR_NOOP(
    "The file has no pictures that can be read: it is only sound, is damaged, or has a rare codec. "
    "Record it again, or convert it to MP4 with H.264."
)
_DAMAGED = QT_TR_NOOP(
    "The video is cut short or damaged. Copy it again from where it came, or record a new one."
)
_MOST_BAD_PACKETS = 300  # in a row, that are looked past for more pictures
_DURATION_SLACK_S = 0.5


def is_video(path: Path) -> bool:
    """By its content, whatever its name."""
    try:
        if not path.is_file():  # opening a pipe would block
            return False
        with path.open("rb") as file:
            return format_of(file.read(HEAD_BYTES)) == "video"
    except (OSError, ValueError):
        return False


class VideoStream:
    """Its errors leave the file's name to the caller, as a photo's do."""

    def __init__(self, path: Path, *, is_paced: bool = False) -> None:
        self._capture, self._stated_duration_s = _opened(path)
        self._pixel_aspect = _pixel_aspect(self._capture)
        self._timeline = Timeline(self._capture.get(cv2.CAP_PROP_FPS))
        self._pace = Pace(self._timeline.period_s) if is_paced else None
        self._stamp_s = 0.0
        self._closed = threading.Event()
        self._decoding = threading.Lock()

    def read(self) -> VideoFrame | None:
        frame = None
        try:
            with self._decoding:
                frame = self._next_frame()
            return frame
        finally:
            if frame is None or self._closed.is_set():
                self.close()

    def close(self) -> None:
        self._closed.set()
        if self._decoding.acquire(blocking=False):  # or else `read` comes here when it is done
            self._capture.release()
            self._decoding.release()

    def _next_frame(self) -> VideoFrame | None:
        while not self._closed.is_set() and self._grab():
            self._stamp_s = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            time_s = self._timeline.advance(self._stamp_s)
            wait_s = self._pace.wait_s(time_s) if self._pace else 0.0
            if wait_s is None:
                continue
            if self._closed.wait(wait_s):
                break
            is_decoded, bgr = self._capture.retrieve()
            if not is_decoded:
                raise _unreadable(_DAMAGED)
            return VideoFrame(opencv.frame_pixels(bgr, self._pixel_aspect), time_s)
        return None

    def _grab(self) -> bool:
        """OpenCV fails alike at the end and at a spoiled packet, but can go on after the packet."""
        if self._capture.grab():
            return True
        goes_on = any(self._capture.grab() for _ in range(_MOST_BAD_PACKETS))
        if not self._timeline.frame_count:  # a recording may begin between two key frames
            if not goes_on:
                raise _unreadable(_NO_PICTURES)
        elif goes_on or self._has_ended_early():
            raise _unreadable(_DAMAGED)
        return goes_on

    def _has_ended_early(self) -> bool:
        """Either alone is innocent: trimming leaves frames unshown, and a last frame may stay for long."""
        lacks_frames = self._timeline.frame_count < self._capture.get(cv2.CAP_PROP_FRAME_COUNT)
        reached_s = max(self._stamp_s, self._timeline.time_s) + self._timeline.period_s
        return lacks_frames and reached_s + _DURATION_SLACK_S < self._stated_duration_s


def _opened(path: Path) -> tuple[cv2.VideoCapture, float]:
    """With the duration that the file states."""
    try:
        with path.open("rb") as file:
            if format_of(file.read(HEAD_BYTES)) != "video":
                raise _unreadable(_NOT_A_VIDEO)
            if containers.is_cut(file):
                raise _unreadable(_DAMAGED)
            duration_s = containers.stated_duration_s(file)
            capture = opencv.video_capture(file)
    except OSError as error:
        message = tr("The file cannot be read: {cause}. Check its name and permissions.")
        raise CameraError("unreadable", message.format(cause=error.strerror)) from error
    if not capture.isOpened():
        raise _unreadable(_NO_PICTURES)
    width, height = (int(capture.get(it)) for it in (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT))
    if max(width, height) > MAX_RECORDED_SIDE_PX:
        capture.release()
        message = tr(
            "The video has {width} × {height} pixels and the limit is {limit} a side. Record in 4K or less."
        )
        raise CameraError(
            "unreadable", message.format(width=width, height=height, limit=MAX_RECORDED_SIDE_PX)
        )
    return capture, duration_s


def _pixel_aspect(capture: cv2.VideoCapture) -> float:
    """Width over height of an upright frame's pixel. Camcorders store 16:9 in 1440 × 1080."""
    width, height = capture.get(cv2.CAP_PROP_SAR_NUM), capture.get(cv2.CAP_PROP_SAR_DEN)
    if min(width, height) <= 0:
        return 1.0
    is_turned = capture.get(cv2.CAP_PROP_ORIENTATION_META) % 180 == 90
    return height / width if is_turned else width / height


def _unreadable(message: str) -> CameraError:
    return CameraError("unreadable", tr(message))
