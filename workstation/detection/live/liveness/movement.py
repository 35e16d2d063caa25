"""Finds, in an unbroken track, a hand that was open, closed by degrees, and is open again."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import pairwise

import cv2
import numpy as np

from workstation.detection.geometry import Array, Frame
from workstation.detection.live.liveness.fading import is_fade
from workstation.detection.live.liveness.fist import is_fist
from workstation.detection.live.liveness.glimpse import PALM_PX, SIDE_PX, Glimpse, upright_frame
from workstation.detection.live.liveness.pose import Pose, pose_of
from workstation.detection.live.liveness.together import is_together
from workstation.detection.picture import Picture

# Chosen: what is remembered.
_MEMORY_S = 10
_MOST_MOMENTS = 600
_MOST_GLIMPSES = 100  # 31 MB
_GLIMPSE_EVERY_S = 0.2
_NEW_FAN = 0.05  # a pose that has changed by either is worth a glimpse at once
_NEW_REACH = 0.12
_THUMBNAIL_REDUCTION = 8

# Chosen: what counts as a movement.
_LEAST_FAN_RATIO = 1.25  # of spread fingers to closed ones
_CLOSED_FAN = 1.25  # fingers farther apart are not closed
_MIDWAY = (0.2, 0.8)  # of the way from closed to open
_HALF_OPEN = 0.5
_CUT_RATIO = 3  # a step so many times as fast as those around it is a cut to another picture
_AROUND_S = 0.11
_LEAST_CUT_LEVELS = 2  # less is noise, or a video's key frame
_END_CHOICE_S = 1  # the steadiest open frame is taken from so long a time
_RETRY_S = 0.3
_RETRIES_FOR_S = 2  # after the hand was last closed

# Fitted: the share of the fingers' surroundings that each way of closing changes.
_FIST_MOVES = 0.6
_TOGETHER_MOVES = 0.15


class Closing(Enum):
    TOGETHER = "together"  # straight fingers, side by side
    FIST = "fist"

    def openness(self, pose: Pose) -> float:
        return pose.fan if self is Closing.TOGETHER else pose.reach

    def leads_to(self, closed: Pose, opened: Pose) -> bool:
        """Whether the first is closed in this way, and the second open."""
        has_spread = opened.is_flat and closed.fan < min(_CLOSED_FAN, opened.fan / _LEAST_FAN_RATIO)
        return has_spread and (closed.is_fist if self is Closing.FIST else closed.is_flat)


@dataclass(eq=False)
class _Moment:
    time_s: float
    pose: Pose
    speed: float  # of the joints, in palm lengths a second
    change: float  # of the pixels since the frame before, in grey levels
    glimpse: Glimpse | None = None


@dataclass(frozen=True, eq=False)
class Movement:
    """What the joints tell. The landmark model also sees joints that are not there."""

    closing: Closing
    before: Glimpse
    midway: Glimpse
    closed: tuple[Glimpse, ...]  # a few to choose from
    after: Glimpse

    def confirmed_closed(self) -> list[Glimpse]:
        """Those of its closed frames whose pixels no flat picture of its ends could give."""
        return [it for it in self.closed if self._closes(self.before, it) and self._closes(self.after, it)]

    def _closes(self, opened: Glimpse, closed: Glimpse) -> bool:
        if self.closing is Closing.FIST:
            return is_fist(opened, closed) and not is_fade(opened, self.midway, closed, _FIST_MOVES)
        return is_together(opened, closed) and not is_fade(opened, self.midway, closed, _TOGETHER_MOVES)


class MovementFinder:
    def __init__(self) -> None:
        self._moments: deque[_Moment] = deque(maxlen=_MOST_MOMENTS)
        self._glimpsed: deque[_Moment] = deque()
        self._last: tuple[Array, Frame, Array] | None = None  # joints, and a thumbnail with its place
        self._proposed_s = -np.inf

    def forget(self) -> None:
        """The track has broken."""
        self._moments.clear()
        self._glimpsed.clear()
        self._last = None

    def follow(self, time_s: float, picture: Picture, points: Array) -> list[Movement]:
        """The movements that end in this frame. One is proposed a few times, as its end may be blurred."""
        pose = pose_of(points)
        if pose is None or (self._moments and time_s <= self._moments[-1].time_s):
            return []
        now = self._moment(time_s, pose, picture, points)
        self._moments.append(now)
        if not self._is_new(now):
            return []
        now.glimpse = Glimpse.of(picture, points)
        self._glimpsed.append(now)
        while len(self._glimpsed) > _MOST_GLIMPSES or self._glimpsed[0].time_s < time_s - _MEMORY_S:
            self._glimpsed.popleft().glimpse = None
        if not pose.is_flat or time_s < self._proposed_s + _RETRY_S:
            return []
        found = [movement for closing in Closing for movement in self._ending_at(now, closing)]
        if found:
            self._proposed_s = time_s
        return found

    def _moment(self, time_s: float, pose: Pose, picture: Picture, points: Array) -> _Moment:
        place = upright_frame(points, _THUMBNAIL_REDUCTION)
        speed = np.inf
        change = 0.0
        if self._last:
            last_points, last_place, last_thumbnail = self._last
            palm_px = PALM_PX * place.step_px / _THUMBNAIL_REDUCTION
            moved = np.hypot(*(points - last_points).T).mean() / palm_px
            speed = moved / (time_s - self._moments[-1].time_s)
            change = float(cv2.absdiff(_thumbnail(picture, last_place), last_thumbnail).mean())
        self._last = (points, place, _thumbnail(picture, place))
        return _Moment(time_s, pose, speed, change)

    def _is_new(self, now: _Moment) -> bool:
        if not self._glimpsed:
            return True
        last = self._glimpsed[-1]
        return (
            now.time_s - last.time_s >= _GLIMPSE_EVERY_S
            or abs(now.pose.fan - last.pose.fan) > _NEW_FAN
            or abs(now.pose.reach - last.pose.reach) > _NEW_REACH
        )

    def _ending_at(self, after: _Moment, closing: Closing) -> Iterator[Movement]:
        closed = [it for it in self._glimpsed if closing.leads_to(it.pose, after.pose)]
        if not closed or closed[-1].time_s < after.time_s - _RETRIES_FOR_S:
            return
        recent = [it for it in closed if it.time_s > closed[-1].time_s - _END_CHOICE_S]
        tightest = min(recent, key=lambda it: closing.openness(it.pose))
        earlier = [it for it in self._glimpsed if it.time_s < tightest.time_s]
        opened = [it for it in earlier if closing.leads_to(tightest.pose, it.pose)]
        if not opened:
            return
        choices = [it for it in opened if it.time_s > opened[-1].time_s - _END_CHOICE_S]
        usual = np.median([closing.openness(it.pose) for it in choices])
        before = min((it for it in choices if closing.openness(it.pose) >= usual), key=lambda it: it.speed)
        moments = list(self._moments)
        midway = _midway(moments, closing, tightest, after) or _midway(moments, closing, tightest, before)
        held = [it for it in closed if it.time_s > before.time_s and closing.leads_to(it.pose, before.pose)]
        steadiest = min(held, key=lambda it: it.speed)
        # The first and the last hide the least of the palm.
        tried = dict.fromkeys([tightest, steadiest, held[0], held[-1]])
        glimpses = tuple(it.glimpse for it in tried if it.glimpse)
        if midway and before.glimpse and after.glimpse:
            yield Movement(closing, before.glimpse, midway, glimpses, after.glimpse)


def _thumbnail(picture: Picture, place: Frame) -> Array:
    side_px = SIDE_PX // _THUMBNAIL_REDUCTION
    return picture.cut(place, side_px, side_px)


def _midway(moments: Sequence[_Moment], closing: Closing, closed: _Moment, opened: _Moment) -> Glimpse | None:
    """The hand half open between the two: moving, and joined to the closed one by no cut."""
    openness = np.array([closing.openness(it.pose) for it in moments])
    start, end = moments.index(closed), moments.index(opened)
    shares = (openness - openness[start]) / (openness[end] - openness[start])
    times_s = np.array([it.time_s for it in moments])
    pose_steps = abs(np.diff(shares, prepend=shares[0]))
    pixel_steps = np.array([it.change for it in moments])
    least, most = _MIDWAY

    passage: list[int] = []  # the frames since the hand was last open or closed
    has_glided = False  # into that passage, or out of it
    way = range(start, end + 1) if end > start else range(start, end - 1, -1)
    for previous, index in pairwise(way):
        step = max(previous, index)
        if pixel_steps[step] > _LEAST_CUT_LEVELS and _is_cut(pixel_steps, times_s, step):
            return None
        glides = pose_steps[step] < least or not _is_cut(pose_steps, times_s, step)
        if least < shares[index] < most:
            has_glided = has_glided if passage else glides
            passage.append(index)
            continue
        seen = [it for it in passage if moments[it].glimpse]
        has_crossed = bool(passage) and (shares[index] > most or max(shares[passage]) > _HALF_OPEN)
        if seen and has_crossed and (has_glided or glides):
            return moments[min(seen, key=lambda it: abs(shares[it] - _HALF_OPEN))].glimpse
        passage = []
    return None


def _is_cut(steps: Array, times_s: Array, index: int) -> bool:
    """By rates, since a camera drops frames. A camera that repeats frames has other steps nearby."""
    rates = steps / np.diff(times_s, prepend=-np.inf)
    is_around = abs(times_s - times_s[index]) < _AROUND_S
    is_around[index - 1 : index + 2] = True
    is_around[index] = False
    return bool(rates[index] > _CUT_RATIO * rates[is_around].max())
