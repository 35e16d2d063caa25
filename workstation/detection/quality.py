"""The last stage: whether a sample can be trusted, and if not, what the operator can do about it."""

import math
import statistics
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

import cv2
import numpy as np

from workstation.detection import anatomy, bare_skin
from workstation.detection.doubts import Doubt
from workstation.detection.fingers.strips import BASE_COLUMN, TIP_COLUMN, core_rows
from workstation.detection.geometry import Array, normal
from workstation.detection.masks.segmentation import LOGARITHM
from workstation.detection.names import HAND_FINGERS
from workstation.detection.palm import detail
from workstation.detection.records import Detection, Finger
from workstation.detection.skin_lines import dye


@dataclass(frozen=True)
class _Check:
    """A measure, the value at which it raises its doubt, and the value from which all is well."""

    doubt: Doubt
    limit: float
    good: float

    def merit(self, value: float) -> float:
        """0.5 at the limit, 1 at the good value."""
        return min(max(0.5 + 0.5 * (value - self.limit) / (self.good - self.limit), 0.0), 1.0)


# Fitted: the limits lie just beyond the worst real pictures that still match well.
_CREASE_DEPTH = _Check(Doubt.NO_CREASES, 0.005, 0.03)  # as a share of the skin's brightness
_WIDTH_PX = _Check(Doubt.TOO_SMALL, 20, 40)
_BRIGHTNESS = _Check(Doubt.TOO_DARK, 32, 70)  # green levels of 255
_SHARPNESS = _Check(Doubt.BLURRED, 0.26, 0.38)  # fine detail over coarse detail
_WHITE_SHARE = _Check(Doubt.GLARE, 0.12, 0)
_CONFIDENCE = _Check(Doubt.UNSURE, 0.5, 0.8)
_BACKNESS = _Check(Doubt.MAYBE_BACK, 0.4, 0.2)
_FINGER_CHECKS = (_CREASE_DEPTH, _WIDTH_PX, _BRIGHTNESS, _SHARPNESS, _WHITE_SHARE)
_PALM_ODDS = _Check(Doubt.LITTLE_DETAIL, 1.0, 6.0)  # the log odds that the picture will match
_CLEAR_PALM_ODDS = 2.5
_HOPELESS_PALM_ODDS = -2.0
_LEAST_CONFIDENCE_IN_LONE_PALM = 0.7
_DYED_PALM_SHARE = 0.12
_DYED_FINGER_SHARE = 0.13
_MAY_MISLEAD = {Doubt.TWO_HANDS, Doubt.TOO_DARK, Doubt.GLARE, Doubt.DYED}  # worth saying of a wrong thing
SURE_BACKNESS = 0.75
_LEAST_WIDTH_PX = 10  # nothing of a crease is left below it
_MOST_DISAGREEMENT = 0.2  # between one finger's creases and its hand's, as a log ratio

_MERIT_AT_LIMIT = 0.5
# Chosen, from 0 to 1: both fall just short of their limits.
_BEST_DOUBTFUL_QUALITY = 0.49
_CONFIDENCE_IN_DISAGREEMENT = 0.4

# Chosen, in lengths of the finger from its base.
_JUST_BEYOND_TIP = 1.005
_TOUCH_TESTED_AT = 0.65
_LEAST_BEYOND_CREASE = 0.01  # keeps the logarithm finite for a peak that lies past the tip

# Chosen.
_TOUCHING_DISTANCE = 0.58  # between two axes, as a share of the sum of the fingers' widths
_CORE_COLUMNS = slice(BASE_COLUMN + 36, TIP_COLUMN - 23)  # clear of the palm and of the tip's rounding
_WHITE_LEVEL = 250  # of 255
_LANES = 4  # into which the core is split lengthwise
_FINE_SIGMA_STEPS = 1.2
_COARSE_SIGMA_STEPS = 5


def assess(detection: Detection) -> Detection:
    """A hand is as good as the evidence in it: a clear palm makes up for faults of the fingers."""
    core = _palm_core(detection)
    if core is None and not detection.fingers:
        is_emptied = detection.left_out or detection.corrections.palm_left_out
        return replace(detection, doubts=(Doubt.NO_FINGERS if is_emptied else Doubt.NO_HAND,))
    merits = _finder_merits(detection)
    doubts = _scene_doubts(detection) | _missing_fingers(detection)
    if detection.palm and core is not None:
        odds = detail.odds_of_matching(core, detection.palm.box)
        is_burnt_out = _white_share(core[..., 1]) > _WHITE_SHARE.limit
        merits |= _merits_with_palm(detection.fingers, odds, is_burnt_out=is_burnt_out)
        if odds > _CLEAR_PALM_ODDS and detection.palm.placed_by != "outline":  # the model names the fingers
            doubts -= {Doubt.OUT_OF_FRAME, Doubt.FEWER_FINGERS}
    else:
        merits |= _finger_merits(detection.fingers, _FINGER_CHECKS)
    doubts |= {doubt for doubt, merit in merits.items() if merit < _MERIT_AT_LIMIT}
    if _is_dyed(detection, core):
        doubts.add(Doubt.DYED)
    wrong_thing = _wrong_thing(detection, core)
    is_only_creaseless = wrong_thing is Doubt.NOT_BARE and Doubt.NO_CREASES in doubts
    if wrong_thing and not is_only_creaseless:
        doubts = {wrong_thing} | (doubts & _MAY_MISLEAD)
    quality = min([*merits.values(), _BEST_DOUBTFUL_QUALITY if doubts else 1])
    worst_first = tuple(doubt for doubt in Doubt if doubt in doubts)
    return replace(detection, doubts=worst_first, quality=quality)


def _palm_core(detection: Detection) -> Array | None:
    """None unless there is a palm to go by."""
    palm = detection.palm
    if palm is None or not detection.picture.contains(np.array(palm.box.centre)):
        return None
    is_vouched = detection.fingers or palm.placed_by == "operator"
    if not is_vouched and detection.hand.confidence < _LEAST_CONFIDENCE_IN_LONE_PALM:
        return None
    return detail.core_of(detection.picture, palm.box)


def _merits_with_palm(fingers: tuple[Finger, ...], odds: float, *, is_burnt_out: bool) -> dict[Doubt, float]:
    """The fingers' faults then only say what to do about a poor palm."""
    checks = set(_FINGER_CHECKS)
    if odds > _CLEAR_PALM_ODDS and not is_burnt_out:
        checks.clear()
    elif odds > _HOPELESS_PALM_ODDS:
        checks.remove(_CREASE_DEPTH)
    is_creaseless = not fingers or _typical(fingers, _CREASE_DEPTH) < _CREASE_DEPTH.limit
    needed = replace(_PALM_ODDS, limit=_CLEAR_PALM_ODDS) if is_creaseless else _PALM_ODDS
    return _finger_merits(fingers, checks) | {Doubt.LITTLE_DETAIL: needed.merit(odds)}


def _is_dyed(detection: Detection, core: Array | None) -> bool:
    on_fingers = [_share(dye(_core(finger))) for finger in detection.fingers]
    if on_fingers and statistics.median(on_fingers) > _DYED_FINGER_SHARE:
        return True
    return core is not None and _share(dye(cv2.extractChannel(core, 1))) > _DYED_PALM_SHARE


def _finger_merits(fingers: tuple[Finger, ...], checks: Iterable[_Check]) -> dict[Doubt, float]:
    return {check.doubt: check.merit(_typical(fingers, check)) for check in checks} if fingers else {}


def _typical(fingers: tuple[Finger, ...], check: _Check) -> float:
    """What the check measures, on the median finger."""
    if check is _CREASE_DEPTH and _typical(fingers, _WIDTH_PX) < _LEAST_WIDTH_PX:
        return 0
    measures: dict[_Check, Callable[[Finger], float]] = {
        _CREASE_DEPTH: _crease_depth,
        _WIDTH_PX: lambda finger: finger.width_px,
        _BRIGHTNESS: lambda finger: float(_core(finger).mean()),
        _SHARPNESS: lambda finger: _sharpness(_core(finger)),
        _WHITE_SHARE: lambda finger: _white_share(_core(finger)),
    }
    return statistics.median(map(measures[check], fingers))


def _finder_merits(detection: Detection) -> dict[Doubt, float]:
    if _is_placed_by_operator(detection):
        return {}
    hand = detection.hand
    if not detection.fingers:
        return {Doubt.MAYBE_BACK: _BACKNESS.merit(hand.backness)}
    unsure = Doubt.SPREAD_FINGERS if _fingers_touch(detection.fingers) else Doubt.UNSURE
    confidence = hand.confidence if _lengths_agree(detection.fingers) else _CONFIDENCE_IN_DISAGREEMENT
    return {unsure: _CONFIDENCE.merit(confidence), Doubt.MAYBE_BACK: _BACKNESS.merit(hand.backness)}


def _missing_fingers(detection: Detection) -> set[Doubt]:
    fingers = detection.fingers
    doubts = set()
    if not all(detection.picture.contains(finger.axis.at(_JUST_BEYOND_TIP)) for finger in fingers):
        doubts.add(Doubt.OUT_OF_FRAME)
    found_count = len(fingers) + len(detection.left_out)
    if found_count < len(HAND_FINGERS) and not detection.finger("single"):
        doubts.add(Doubt.OUT_OF_FRAME if detection.has_tip_outside else Doubt.FEWER_FINGERS)
    return doubts


def _scene_doubts(detection: Detection) -> set[Doubt]:
    """What is in the picture besides the hand."""
    doubts = set()
    if detection.stripes:
        doubts.add(Doubt.STRIPES)
    if detection.hand.other and not _is_chosen(detection):
        doubts.add(Doubt.TWO_HANDS)
    return doubts


def _is_chosen(detection: Detection) -> bool:
    """Whether the operator has said which hand is meant, by a click or by placing every finger."""
    return detection.corrections.palm is not None or _is_placed_by_operator(detection)


def _is_placed_by_operator(detection: Detection) -> bool:
    if not detection.fingers:
        return detection.corrections.palm_box is not None
    return all(finger.axis_corrected for finger in detection.fingers)


def _wrong_thing(detection: Detection, palm_core: Array | None) -> Doubt | None:
    """What is shown in place of the palm side of bare fingers."""
    if not bare_skin.is_bare(detection, palm_core):
        return Doubt.NOT_BARE
    if _is_placed_by_operator(detection):
        return None
    # The model takes stripes for tendons.
    if detection.hand.backness > SURE_BACKNESS and not detection.stripes:
        return Doubt.BACK_OF_HAND
    return Doubt.THUMB if bare_skin.is_thumb(detection) else None


def _core(finger: Finger) -> Array:
    return finger.strip.pixels[core_rows(finger.strip, finger.width_px), _CORE_COLUMNS]


def _crease_depth(finger: Finger) -> float:
    # The operator's word that a crease is there does not make it visible.
    return statistics.fmean(finger.projection[round(crease.line_column)] for crease in finger.creases)


def _white_share(green: Array) -> float:
    return _share(green >= _WHITE_LEVEL)


def _share(mask: Array) -> float:
    return int(np.count_nonzero(mask)) / mask.size


def _sharpness(core: Array) -> float:
    """Fine detail along the finger, as a share of coarse detail."""
    lanes = cv2.resize(cv2.LUT(core, LOGARITHM), (core.shape[1], _LANES), interpolation=cv2.INTER_AREA)
    fine = _octave(lanes, _FINE_SIGMA_STEPS)
    coarse = _octave(lanes, _COARSE_SIGMA_STEPS)
    # A line runs on into the next lane. A dim picture's noise does not, or it would pass for detail.
    shared = max((fine[1:] * fine[:-1]).mean(), 0)
    return float(np.sqrt(shared) / (coarse.mean(axis=0).std() + 1e-6))


def _octave(lanes: Array, sigma_steps: float) -> Array:
    """The detail along each lane between this scale and twice this scale."""
    return cv2.GaussianBlur(lanes, (0, 1), sigma_steps) - cv2.GaussianBlur(lanes, (0, 1), 2 * sigma_steps)


def _fingers_touch(fingers: tuple[Finger, ...]) -> bool:
    for first, second in pairwise(fingers):
        between = second.axis.at(_TOUCH_TESTED_AT) - first.axis.at(_TOUCH_TESTED_AT)
        apart_px = abs(between @ normal(first.axis.direction))
        if apart_px < _TOUCHING_DISTANCE * (first.width_px + second.width_px):
            return True
    return False


def _lengths_agree(fingers: tuple[Finger, ...]) -> bool:
    """Whether the automatic creases give each finger the length that its hand leads to expect."""
    lengths = [math.log(_crease_to_tip_px(finger) / anatomy.LENGTH[finger.name]) for finger in fingers]
    usual = statistics.median(lengths)
    return all(
        abs(length - usual) < _MOST_DISAGREEMENT or finger.axis_corrected or finger.creases[0].peak_corrected
        for finger, length in zip(fingers, lengths, strict=True)
    )


def _crease_to_tip_px(finger: Finger) -> float:
    proximal, _ = finger.creases
    share = max(1 - finger.axis.fraction_of(proximal.point), _LEAST_BEYOND_CREASE)
    return share * finger.axis.length_px
