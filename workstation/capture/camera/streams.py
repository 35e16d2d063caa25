"""Opens a camera or a video as a stream of frames."""

import time
from pathlib import Path

import cv2

from workstation.capture.camera.records import CameraError, Stream, VideoFrame
from workstation.capture.camera.videos import is_video
from workstation.support.translation import tr


def open_stream(name: str, *, is_paced: bool = False) -> Stream:
    if not is_video(Path(name)):
        raise CameraError("absent", tr("There is no camera or video {name}.").format(name=name))
    return _VideoStream(cv2.VideoCapture(str(Path(name).absolute()), cv2.CAP_FFMPEG), is_paced)


class _VideoStream:
    def __init__(self, capture: cv2.VideoCapture, is_paced: bool) -> None:
        self._capture = capture
        self._is_paced = is_paced
        self._is_closed = False
        self._start_s = time.monotonic()

    def read(self) -> VideoFrame | None:
        while not self._is_closed and self._capture.grab():
            time_s = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            early_s = self._start_s + time_s - time.monotonic() if self._is_paced else 0
            if early_s > -0.05 or not time_s:
                time.sleep(max(early_s, 0))
                return VideoFrame(cv2.cvtColor(self._capture.retrieve()[1], cv2.COLOR_BGR2RGB), time_s)
        return None

    def close(self) -> None:
        self._is_closed = True
