"""Names a silhouette's digits by the reading that looks most like a hand."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

import numpy as np

from workstation.detection import anatomy
from workstation.detection.geometry import Array, Axis, Frame, as_point, normal
from workstation.detection.masks.silhouette import Digit, Palm, find_digits
from workstation.detection.names import HAND_FINGERS, FingerName, Side
from workstation.detection.records import FingerPlace

SURE_SCORE = 25.0  # chosen: four well-formed fingers, or nearly so and a thumb
LEAST_SCORE = 14.0  # chosen
OPEN_HAND_SPREAD = 0.04  # chosen: how far off the length of spread fingers may be, as a share


class _Pose(NamedTuple):
    """How a digit lies, as on a right hand."""

    reach: float  # from the palm's centre to the tip: the logarithm, in palm radii
    width: float  # likewise
    bearing: float  # where it leaves the palm, in degrees
    heading: float  # where it points, in degrees


# Fitted: means over the real sets. A digit's rank is its place here. Angles are from the middle's bearing.
_USUAL = (
    _Pose(reach=0.76, width=-0.8, bearing=76, heading=28),  # thumb
    _Pose(reach=1.09, width=-0.95, bearing=25, heading=3),  # index
    _Pose(reach=1.15, width=-0.93, bearing=0, heading=-3),  # middle
    _Pose(reach=1.09, width=-1.0, bearing=-23, heading=-8),  # ring
    _Pose(reach=0.95, width=-1.1, bearing=-47, heading=-18),  # little
)
_THUMB = 0
_USUAL_REACH_RADII = {name: math.exp(pose.reach) for name, pose in zip(HAND_FINGERS, _USUAL[1:], strict=True)}
# Fitted: the spreads of a step to the next digit.
_THUMB_STEP_SPREAD = _Pose(reach=0.11, width=0.12, bearing=13, heading=18)
_FINGER_STEP_SPREAD = _Pose(reach=0.028, width=0.11, bearing=4, heading=8)

# Chosen: how far one digit may stray from the usual pose.
_REACH_SPREAD = 0.2  # of the logarithm
_WIDTH_SPREAD = 0.22  # of the logarithm
_THUMB_LEAN_SPREAD_DEG = 20  # lean is heading less bearing
_FINGER_LEAN_SPREAD_DEG = 12
_FREE_CROOKEDNESS = 0.03  # in widths
_CROOKEDNESS_SPREAD = 0.04  # in widths
_TAIL_ONSET = 6  # in squared spreads: beyond it, a cost grows only as a logarithm

# Chosen: limits on the turn in bearing to the next digit. Extra is beyond the usual turn.
_LEAST_TURN_DEG = 8
_MOST_EXTRA_TURN_DEG = 35
_MOST_EXTRA_THUMB_TURN_DEG = 70

# Chosen, in points of score.
_THUMB_REWARD = 5.0
_FINGER_REWARD = 8.0
_LEAST_MERIT = 0.0
_SURE_LEAD = 5

# Chosen: how the length that the valleys tell may compare with the other estimates, as ratios.
_LIKE_VALLEY = 0.8
_SHADED_VALLEY = 0.97
_SHORTEST_VALLEY = 0.85
_LONGEST_VALLEY = 1.2
_SHORTEST_BENT_VALLEY = 0.62

# Chosen: how far off the length may then be, as a share.
_UNSURE_VALLEY_SPREAD = 0.05
_CLOSED_HAND_SPREAD = 0.08
_SHADED_SPREAD = 0.1

# Chosen.
_SHRUNK_REACH_GAIN = 1.13  # fitted, as is the next
_SHRUNK_WIDTH_GAIN = 1.2
_LENGTH_PER_REACH = 0.545
_LENGTH_PER_VALLEY = 0.955
_ROOT_RADII = 1.3  # from the palm's centre to where a digit leaves it
_LEAST_GAP_WIDTHS = 0.22
_GAP_MEASURED_AT = 0.75  # of the way from a tip to its valley
_LEAST_PALM_RADIUS_PX = 8  # of the mask
_LEAST_CONFIDENCE = 0.01  # of 1


class _Chain(NamedTuple):
    """Digits that are given rising ranks."""

    score: float
    side: Side
    ranks: dict[int, int]  # by the digit's index
    last_rank: int
    last_pose: _Pose


@dataclass(frozen=True, eq=False)
class Reading:
    score: float
    side: Side
    fingers: dict[FingerName, Digit]
    lead: float  # over the best reading that names a finger otherwise


def misfit(deviation: float) -> float:
    """The cost of a deviation in spreads. Its tails are heavy, since real hands have odd fingers."""
    return _TAIL_ONSET / 2 * math.log1p(deviation * deviation / _TAIL_ONSET)


def _wrapped(degrees: float) -> float:
    return (degrees + 180) % 360 - 180


def _pose(digit: Digit, palm: Palm, side: Side) -> _Pose:
    to_tip = digit.tip - palm.centre
    reach = math.hypot(*to_tip)
    # The root is where the digit's axis crosses a circle around the palm.
    along = float(to_tip @ digit.direction)
    half_chord = math.sqrt(max(along**2 - reach**2 + (_ROOT_RADII * palm.radius) ** 2, 0))
    root = to_tip - (along - half_chord) * digit.direction
    sense = 1 if side == "right" else -1
    bearing, heading = (sense * math.degrees(math.atan2(y, x)) for x, y in (root, digit.direction))
    return _Pose(math.log(reach / palm.radius), math.log(digit.width / palm.radius), bearing, heading)


def _merit_alone(rank: int, pose: _Pose, crookedness: float) -> float:
    """How well one digit suits a rank, whatever its neighbours."""
    usual = _USUAL[rank]
    is_thumb = rank == _THUMB
    reach_cost = misfit((pose.reach - usual.reach) / _REACH_SPREAD)
    width_cost = misfit((pose.width - usual.width) / _WIDTH_SPREAD)
    size_cost = reach_cost + width_cost
    lean = _wrapped(pose.heading - pose.bearing - usual.heading + usual.bearing)
    lean_cost = misfit(lean / (_THUMB_LEAN_SPREAD_DEG if is_thumb else _FINGER_LEAN_SPREAD_DEG))
    crooked_cost = misfit(max(crookedness - _FREE_CROOKEDNESS, 0) / _CROOKEDNESS_SPREAD)
    reward = _THUMB_REWARD if is_thumb else _FINGER_REWARD
    return reward - size_cost - lean_cost - crooked_cost


def _step_cost(low: int, first: _Pose, high: int, second: _Pose) -> float:
    """How badly two digits suit two ranks, by how they differ. Ranks skipped are missing fingers."""
    start = _USUAL[low]
    end = _USUAL[high]
    bearing = _wrapped(second.bearing - first.bearing)
    most_extra = _MOST_EXTRA_THUMB_TURN_DEG if low == _THUMB else _MOST_EXTRA_TURN_DEG
    if not end.bearing - start.bearing - most_extra < bearing < -_LEAST_TURN_DEG:
        return math.inf
    heading = _wrapped(second.heading - first.heading)
    spread = _THUMB_STEP_SPREAD if low == _THUMB else _FINGER_STEP_SPREAD
    slack = math.sqrt(high - low)
    return (
        misfit((second.reach - first.reach - end.reach + start.reach) / spread.reach / slack)
        + misfit((second.width - first.width - end.width + start.width) / spread.width / slack)
        + misfit((bearing - end.bearing + start.bearing) / spread.bearing / slack)
        + misfit((heading - end.heading + start.heading) / spread.heading / slack)
    )


def _chains(digits: Sequence[Digit], palm: Palm, side: Side) -> list[_Chain]:
    """The best chain that ends in each rank and digit."""
    poses = [_pose(digit, palm, side) for digit in digits]
    chains: list[_Chain] = []
    for rank in range(len(_USUAL)):
        earlier = sorted(chains, key=lambda chain: -chain.score)
        for index, pose in enumerate(poses):
            merit = _merit_alone(rank, pose, digits[index].crookedness)
            if merit < _LEAST_MERIT:
                continue
            best_score = 0.0
            best_ranks = {}
            for chain in earlier:
                if chain.score <= best_score:
                    break
                score = chain.score - _step_cost(chain.last_rank, chain.last_pose, rank, pose)
                if score > best_score and index not in chain.ranks:
                    best_score = score
                    best_ranks = chain.ranks
            chains.append(_Chain(best_score + merit, side, best_ranks | {index: rank}, rank, pose))
    return chains


def _disagree(first: dict[int, int], second: dict[int, int]) -> bool:
    """Whether two chains' ranks take one digit for two different fingers."""
    return any(
        rank != _THUMB and first.get(index, rank) not in (rank, _THUMB) for index, rank in second.items()
    )


def read_hand(digits: Sequence[Digit], palm: Palm) -> Reading | None:
    if len(digits) < 2:
        return None
    chains = _chains(digits, palm, "right") + _chains(digits, palm, "left")
    if not chains:
        return None
    best = max(chains, key=lambda chain: chain.score)
    fingers = {HAND_FINGERS[rank - 1]: digits[index] for index, rank in best.ranks.items() if rank != _THUMB}
    if len(fingers) < 2:
        return None
    rival_score = max((chain.score for chain in chains if _disagree(best.ranks, chain.ranks)), default=0)
    return Reading(best.score, best.side, fingers, best.score - rival_score)


def read_outline(outline: Array, palm: Palm) -> Reading | None:
    return read_hand(find_digits(outline, palm), palm) if palm.radius > _LEAST_PALM_RADIUS_PX else None


def confidence(reading: Reading) -> float:
    """0.5 at the least score to be sure of."""
    by_shape = 0.5 * (reading.score - LEAST_SCORE) / (SURE_SCORE - LEAST_SCORE)
    return float(np.clip(min(by_shape, reading.lead / _SURE_LEAD), _LEAST_CONFIDENCE, 1))


def hand_length(
    reading: Reading, palm: Palm, *, may_have_shadows: bool = False, is_shrunk: bool = False
) -> tuple[float, float]:
    """The middle finger's length, and how far off it may be as a share.

    A mask `is_shrunk` if it ends where the skin's colour does, short of the shaded edges.
    """
    reaches = []
    valleys = []
    widths = []
    for name, digit in reading.fingers.items():
        reaches.append(math.dist(digit.tip, palm.centre) / _USUAL_REACH_RADII[name])
        valleys.append(_LENGTH_PER_VALLEY * digit.free_length / anatomy.LENGTH[name])
        widths.append(digit.width / anatomy.WIDTH[name])
    # Rings, pegs and touching fingers only ever shorten a valley, so the deepest tells most.
    *_, next_deepest, by_valley = sorted(valleys)
    by_reach = _LENGTH_PER_REACH * _USUAL_REACH_RADII["middle"] * median(reaches)
    by_width = median(widths)
    if is_shrunk:
        by_reach *= _SHRUNK_REACH_GAIN
        by_width *= _SHRUNK_WIDTH_GAIN
    digits = list(reading.fingers.values())
    has_two_valleys = next_deepest > _LIKE_VALLEY * by_valley
    is_open = has_two_valleys and median(map(_gap, digits, digits[1:])) > _LEAST_GAP_WIDTHS
    least = min(by_reach, by_width)
    most = max(by_reach, by_width)
    middle = median([by_reach, by_valley, by_width])
    if may_have_shadows and by_valley < _SHADED_VALLEY * least:  # bent fingers, or valleys filled with shadow
        return (
            math.sqrt(least * by_valley) if is_open and by_valley > _SHORTEST_VALLEY * least else least
        ), _SHADED_SPREAD
    if is_open and _SHORTEST_VALLEY * least < by_valley < _LONGEST_VALLEY * most:
        return by_valley, _UNSURE_VALLEY_SPREAD if may_have_shadows else OPEN_HAND_SPREAD
    if is_open and _SHORTEST_BENT_VALLEY * by_reach < by_valley < by_reach:  # bent fingers
        return by_valley, _UNSURE_VALLEY_SPREAD
    return middle, _CLOSED_HAND_SPREAD


def _gap(first: Digit, second: Digit) -> float:
    """The room between two fingers a little above their valley, in widths. Touching hides the valley."""
    low = first.tip - _GAP_MEASURED_AT * min(first.free_length, second.free_length) * first.direction
    apart = abs(float((low - second.tip) @ normal(second.direction)))
    return 2 * apart / (first.width + second.width) - 1


def places(reading: Reading, length: float, frame: Frame) -> tuple[FingerPlace, ...]:
    return tuple(
        place(name, digit, length * anatomy.LENGTH[name], frame) for name, digit in reading.fingers.items()
    )


def place(name: FingerName, digit: Digit, length: float, frame: Frame) -> FingerPlace:
    base, tip = frame.to_original([digit.tip - length * digit.direction, digit.tip])
    return FingerPlace(name, Axis(as_point(base), as_point(tip)), digit.width * frame.step_px)
