"""How long work tells how far it is."""

import time
from collections import deque
from collections.abc import Callable

Progress = Callable[[int, int], object]  # done, total. It cancels by raising.

_LEAST_S = 1.0
_RECENT_S = 10.0


class Pace:
    """Tells the time left from the latest seconds alone: a resumed import flies past the files it knows."""

    def __init__(self) -> None:
        self._total = 0
        self._marks: deque[tuple[float, int]] = deque()

    def seconds_left(self, done: int, total: int) -> float | None:
        now_s = time.monotonic()
        marks = self._marks
        if total != self._total or (marks and done < marks[-1][1]):  # another step has begun
            self._total = total
            marks.clear()
        marks.append((now_s, done))
        while len(marks) > 2 and now_s - marks[1][0] > _RECENT_S:
            marks.popleft()
        then_s, done_then = marks[0]
        if now_s - then_s < _LEAST_S or done == done_then:
            return None
        return (now_s - then_s) / (done - done_then) * (total - done)
