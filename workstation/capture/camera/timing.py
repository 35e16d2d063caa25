"""When a video's frames were taken, and when they are due."""

import time

_USUAL_FPS = 30.0
_PLAUSIBLE_FPS = (0.01, 500.0)  # without a rate, OpenCV gives that of the container's clock
_LONGEST_STEP_S = 10.0
_LONGEST_CATCH_UP_S = 0.25


class Timeline:
    """Times that start at 0 and always rise, from stamps that may be missing (0), repeat or jump."""

    def __init__(self, fps: float) -> None:
        slowest, fastest = _PLAUSIBLE_FPS
        self.period_s = min(1 / (fps if slowest <= fps <= fastest else _USUAL_FPS), _LONGEST_STEP_S)
        self.time_s = 0.0
        self.frame_count = 0
        self._offset_s = 0.0

    def advance(self, stamp_s: float) -> float:
        if self.frame_count:
            step_s = stamp_s - self._offset_s - self.time_s if stamp_s else 0.0
            self.time_s += min(step_s, _LONGEST_STEP_S) if step_s > 1e-6 else self.period_s
        if stamp_s:
            self._offset_s = stamp_s - self.time_s
        self.frame_count += 1
        return self.time_s


class Pace:
    """The clock of a video that plays as a camera would. It starts at the first frame."""

    def __init__(self, period_s: float) -> None:
        self._period_s = period_s
        self._start_s: float | None = None
        self._dropping_since_s: float | None = None

    def wait_s(self, time_s: float) -> float | None:
        """How long until the frame is due, or None to drop it, since the next is due already."""
        now_s = time.monotonic()
        if self._start_s is None:
            self._start_s = now_s - time_s
        if now_s > self._start_s + time_s + self._period_s:
            if self._dropping_since_s is None:
                self._dropping_since_s = now_s
            if now_s - self._dropping_since_s < _LONGEST_CATCH_UP_S:
                return None
            self._start_s = now_s - time_s  # decoding is slower than the clock, and would never catch up
        self._dropping_since_s = None
        return max(0.0, self._start_s + time_s - now_s)
