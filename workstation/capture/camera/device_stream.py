"""A camera's newest frame. Only a thread of its own calls the driver, so one that hangs holds up nobody."""

import atexit
import threading
import time
from contextlib import suppress
from pathlib import Path

import cv2

from workstation.capture.camera import opencv, v4l2
from workstation.capture.camera.devices import Device
from workstation.capture.camera.faults import camera_error, unexplained_error
from workstation.capture.camera.records import CameraError, VideoFrame
from workstation.detection.geometry import Array

FROZEN_AFTER_S = 3.0
FIRST_FRAME_WITHIN_S = 12.0  # time for the last stream to let go, and for the camera to wake
_OPENING_WAIT_S = 2.0
_EXIT_WAIT_S = 1.0
_RETRY_PAUSE_S = 0.05
_BLACK_LEVEL = 24

_running: set["DeviceStream"] = set()


class DeviceStream:
    def __init__(self, device: Device) -> None:
        """Raises CameraError. If the driver is slow to answer, `read` raises it instead."""
        self._device = device
        self._changed = threading.Condition()
        self._newest: VideoFrame | None = None
        self._error: Exception | None = None
        self._start_s: float | None = None
        self._is_open = False
        self._is_closed = False
        self._has_read_failed = False
        self._thread = threading.Thread(target=self._run, name="camera", daemon=True)
        self._thread.start()
        with self._changed:
            self._changed.wait_for(lambda: self._is_open or self._error, _OPENING_WAIT_S)
            if self._error and not self._is_open:
                raise self._error

    def read(self) -> VideoFrame | None:
        with self._changed:
            limit_s = FIRST_FRAME_WITHIN_S if self._start_s is None else FROZEN_AFTER_S
            if not self._changed.wait_for(lambda: self._newest or self._is_closed, limit_s):
                self._end(self._silence_error())
            if self._error:
                raise self._error
            frame, self._newest = self._newest, None
            return frame

    def close(self) -> None:
        with self._changed:
            self._end(None)
            self._error = None

    def _end(self, error: Exception | None) -> None:
        with self._changed:
            if not self._is_closed:
                self._error = error
            self._is_closed = True
            self._newest = None
            self._changed.notify_all()

    def _run(self) -> None:
        _running.add(self)
        try:
            self._capture()
        except Exception as error:
            self._end(error)
        finally:
            _running.discard(self)

    def _capture(self) -> None:
        for stream in self._closing_streams():
            stream._thread.join(opencv.DRIVER_WAIT_S)
        if self._is_closed:
            return
        capture = opencv.camera_capture(self._device.address)
        try:
            if not capture.isOpened():
                raise self._opening_error()
            with self._changed:
                self._is_open = True
                self._changed.notify_all()
            self._follow(capture)
        finally:
            capture.release()

    def _follow(self, capture: cv2.VideoCapture) -> None:
        previous = None
        while not self._is_closed:
            bgr = None
            with suppress(cv2.error):  # one spoiled JPEG is common, and no reason to stop
                bgr = capture.read()[1]
            self._has_read_failed = bgr is None
            if bgr is None:
                if self._is_gone():
                    raise camera_error("unplugged", self._device.title)
                time.sleep(_RETRY_PAUSE_S)
            elif not _is_repeat(bgr, previous):
                previous = bgr
                self._offer(opencv.frame_pixels(bgr))

    def _offer(self, pixels: Array) -> None:
        now_s = time.perf_counter()
        with self._changed:
            if self._start_s is None:
                self._start_s = now_s
            if not self._is_closed:
                self._newest = VideoFrame(pixels, now_s - self._start_s)
                self._changed.notify_all()

    def _closing_streams(self) -> list["DeviceStream"]:
        """Earlier streams that still hold this camera."""
        others = _running - {self}
        return [it for it in others if it._is_closed and it._device.address == self._device.address]

    def _is_gone(self) -> bool:
        return isinstance(node := self._device.address, Path) and not node.exists()

    def _opening_error(self) -> CameraError:
        if isinstance(self._device.address, int):
            return unexplained_error(self._device.title)
        fault = v4l2.fault_of(self._device.address) or "unreadable"
        is_held_by_us = fault == "busy" and self._closing_streams()
        return camera_error("frozen" if is_held_by_us else fault, self._device.title)

    def _silence_error(self) -> CameraError:
        title = self._device.title
        if isinstance(self._device.address, int) and self._has_read_failed:
            return unexplained_error(title) if self._start_s is None else camera_error("unplugged", title)
        return camera_error("unplugged" if self._is_gone() else "frozen", title)


def _is_repeat(bgr: Array, previous: Array | None) -> bool:
    """A sensor's noise makes every frame differ, except in the dark, which may be clipped to black."""
    if previous is None or bgr.shape != previous.shape:
        return False
    return cv2.norm(bgr, previous, cv2.NORM_INF) == 0 and bgr.max() > _BLACK_LEVEL


@atexit.register
def _close_all() -> None:
    """A thread that comes back from OpenCV while Python shuts down aborts the process. A hung one is left."""
    streams = list(_running)
    for stream in streams:
        stream.close()
    for stream in streams:
        stream._thread.join(_EXIT_WAIT_S)
