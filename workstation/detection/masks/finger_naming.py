"""Names a silhouette's digits by the reading that looks most like a hand."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np

from workstation.detection import anatomy
from workstation.detection.geometry import Array, Axis, Frame, as_point, normal
from workstation.detection.masks.silhouette import Digit, Palm, find_digits
from workstation.detection.names import HAND_FINGERS, FingerName, Side
from workstation.detection.records import FingerPlace

# Thumb, index, middle, ring, little of a right hand, as means and spreads over the real sets.
# Reach (palm centre to tip) and width are logarithms in palm radii. Bearing is where the digit leaves
# the palm, heading is where it points, both in degrees from the middle finger's bearing.
_REACH = (0.76, 1.09, 1.15, 1.09, 0.95)
_WIDTH = (-0.8, -0.95, -0.93, -1.0, -1.1)
_BEARING = (76, 25, 0, -23, -47)
_HEADING = (28, 3, -3, -8, -18)
_THUMB_SPREAD = (0.11, 0.12, 13, 18)  # of a step to the next digit, in the four measures above
_FINGER_SPREAD = (0.028, 0.11, 4, 8)
_REWARD = (5.0, 8.0, 8.0, 8.0, 8.0)
_LENGTH_PER_REACH = 0.545
_LENGTH_PER_VALLEY = 0.955
OPEN_HAND_SPREAD = 0.04
_LEAST_GAP = 0.22
_HOPELESS = 0.0
_LEAST_PALM_RADIUS_PX = 8  # of the mask
_Measure = tuple[float, float, float, float]

SURE_SCORE = 25.0  # four well-formed fingers, or nearly so and a thumb
LEAST_SCORE = 14.0


@dataclass(frozen=True, eq=False)
class Reading:
    score: float
    side: Side
    fingers: dict[FingerName, Digit]
    lead: float  # over the best reading that names a finger otherwise


def misfit(deviation: float) -> float:
    """The cost of a deviation in spreads. Its tails are heavy, since real hands have odd fingers."""
    return 3 * math.log1p(deviation * deviation / 6)


def _turn(degrees: float) -> float:
    return (degrees + 180) % 360 - 180


def _measure(digit: Digit, palm: Palm, side: Side) -> _Measure:
    """Reach, width, bearing and heading, as on a right hand."""
    arm = digit.tip - palm.centre
    reach = math.hypot(*arm)
    along = float(arm @ digit.direction)
    back = along - math.sqrt(max(along**2 - reach**2 + (1.3 * palm.radius) ** 2, 0))
    root = arm - back * digit.direction
    sense = 1 if side == "right" else -1
    bearing, heading = (sense * math.degrees(math.atan2(y, x)) for x, y in (root, digit.direction))
    return math.log(reach / palm.radius), math.log(digit.width / palm.radius), bearing, heading


def _alone(rank: int, measure: _Measure, crookedness: float) -> float:
    """How well one digit suits a rank, whatever its neighbours."""
    reach, width, bearing, heading = measure
    lean = _turn(heading - bearing - _HEADING[rank] + _BEARING[rank])
    cost = misfit((reach - _REACH[rank]) / 0.2) + misfit((width - _WIDTH[rank]) / 0.22)
    return (
        _REWARD[rank] - cost - misfit(lean / (12 if rank else 20)) - misfit(max(crookedness - 0.03, 0) / 0.04)
    )


def _step_cost(low: int, first: _Measure, high: int, second: _Measure) -> float:
    """How badly two digits suit two ranks, by how they differ. Ranks skipped are missing fingers."""
    bearing = _turn(second[2] - first[2])
    if not _BEARING[high] - _BEARING[low] - (35 if low else 70) < bearing < -8:
        return math.inf
    spreads = _FINGER_SPREAD if low else _THUMB_SPREAD
    slack = math.sqrt(high - low)
    return (
        misfit((second[0] - first[0] - _REACH[high] + _REACH[low]) / spreads[0] / slack)
        + misfit((second[1] - first[1] - _WIDTH[high] + _WIDTH[low]) / spreads[1] / slack)
        + misfit((bearing - _BEARING[high] + _BEARING[low]) / spreads[2] / slack)
        + misfit((_turn(second[3] - first[3]) - _HEADING[high] + _HEADING[low]) / spreads[3] / slack)
    )


def _readings(digits: Sequence[Digit], palm: Palm, side: Side) -> list[tuple[float, dict[int, int]]]:
    """The best chain of (rank: digit) that ends in each rank and digit. Ranks run from thumb to little."""
    measures = [_measure(digit, palm, side) for digit in digits]
    chains: list[tuple[float, int, int, dict[int, int]]] = []
    for rank in range(5):
        earlier = sorted(chains, key=lambda chain: -chain[0])
        for which, measure in enumerate(measures):
            gain = _alone(rank, measure, digits[which].crookedness)
            if gain < _HOPELESS:
                continue
            best = 0.0
            best_chain = {}
            for score, low, last, chain in earlier:
                if score <= best:
                    break
                total = score - _step_cost(low, measures[last], rank, measure)
                if total > best and which not in chain.values():
                    best = total
                    best_chain = chain
            chains.append((best + gain, rank, which, best_chain | {rank: which}))
    return [(score, chain) for score, _, _, chain in chains]


def read_hand(digits: Sequence[Digit], palm: Palm) -> Reading | None:
    sides: tuple[Side, ...] = ("right", "left")
    readings = [
        (score, side, {which: rank for rank, which in chain.items() if rank})
        for side in sides
        for score, chain in (_readings(digits, palm, side) if len(digits) > 1 else ())
    ]
    if not readings:
        return None
    score, side, ranks = max(readings, key=lambda reading: reading[0])
    rivals = [it for it, _, other in readings if any(ranks.get(k, v) != v for k, v in other.items())]
    fingers = {HAND_FINGERS[rank - 1]: digits[which] for which, rank in ranks.items()}
    return Reading(score, side, fingers, score - max(rivals, default=0)) if len(fingers) > 1 else None


def read_outline(outline: Array, palm: Palm) -> Reading | None:
    return read_hand(find_digits(outline, palm), palm) if palm.radius > _LEAST_PALM_RADIUS_PX else None


def confidence(reading: Reading) -> float:
    """0.5 at the least score to be sure of."""
    by_shape = 0.5 * (reading.score - LEAST_SCORE) / (SURE_SCORE - LEAST_SCORE)
    return float(np.clip(min(by_shape, reading.lead / 5), 0.01, 1))


def hand_length(reading: Reading, palm: Palm, *, may_have_shadows: bool = False) -> tuple[float, float]:
    """The middle finger's length, and how far off it may be as a share."""
    reaches = []
    valleys = []
    widths = []
    for name, digit in reading.fingers.items():
        reaches.append(math.dist(digit.tip, palm.centre) / math.exp(_REACH[1 + HAND_FINGERS.index(name)]))
        valleys.append(_LENGTH_PER_VALLEY * digit.free_length / anatomy.LENGTH[name])
        widths.append(digit.width / anatomy.WIDTH[name])
    # Rings, pegs and touching fingers only ever shorten a valley, so the deepest tells most.
    *_, next_deepest, by_valley = sorted(valleys)
    by_reach = _LENGTH_PER_REACH * math.exp(_REACH[2]) * median(reaches)
    by_width = median(widths)
    digits = list(reading.fingers.values())
    is_open = next_deepest > 0.8 * by_valley and median(map(_gap, digits, digits[1:])) > _LEAST_GAP
    least = min(by_reach, by_width)
    middle = median([by_reach, by_valley, by_width])
    if may_have_shadows and by_valley < 0.97 * least:  # bent fingers, or valleys filled with shadow
        return math.sqrt(least * (by_valley if is_open else middle)), 0.1
    if is_open and 0.85 * least < by_valley < 1.2 * max(by_reach, by_width):
        return by_valley, 0.05 if may_have_shadows else OPEN_HAND_SPREAD
    if is_open and 0.62 * by_reach < by_valley < by_reach:  # bent fingers
        return by_valley, 0.05
    return middle, 0.08


def _gap(first: Digit, second: Digit) -> float:
    """The room between two fingers a little above their valley, in widths. Touching hides the valley."""
    low = first.tip - 0.75 * min(first.free_length, second.free_length) * first.direction
    return 2 * abs(float((low - second.tip) @ normal(second.direction))) / (first.width + second.width) - 1


def places(reading: Reading, length: float, frame: Frame) -> tuple[FingerPlace, ...]:
    return tuple(
        place(name, digit, length * anatomy.LENGTH[name], frame) for name, digit in reading.fingers.items()
    )


def place(name: FingerName, digit: Digit, length: float, frame: Frame) -> FingerPlace:
    base, tip = frame.to_original([digit.tip - length * digit.direction, digit.tip])
    return FingerPlace(name, Axis(as_point(base), as_point(tip)), digit.width * frame.step_px)
