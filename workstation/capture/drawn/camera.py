"""The demo's camera, before which drawn hands perform."""

import threading
import time
from collections.abc import Iterator

from workstation.capture.camera.records import VideoFrame
from workstation.detection.geometry import Array


class DrawnStream:
    """Plays frames no faster than the clock. A slow reader slows the play, so that it misses no movement."""

    def __init__(self, frames: Iterator[Array], fps: float) -> None:
        self._frames = enumerate(frames)
        self._period_s = 1 / fps
        self._due_s = 0.0
        self._closed = threading.Event()

    def read(self) -> VideoFrame | None:
        if self._closed.is_set() or (numbered := next(self._frames, None)) is None:
            return None
        index, pixels = numbered
        now_s = time.monotonic()
        self._due_s = max(self._due_s + self._period_s, now_s)
        if self._closed.wait(self._due_s - now_s):
            return None
        return VideoFrame(pixels, index * self._period_s)

    def close(self) -> None:
        self._closed.set()
