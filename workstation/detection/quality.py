"""The last stage: whether a sample can be trusted, and if not, what the operator can do about it."""

from dataclasses import dataclass, replace
from itertools import pairwise

import cv2
import numpy as np

from workstation.detection import anatomy, bare_skin
from workstation.detection.doubts import Doubt
from workstation.detection.fingers.strips import BASE_COLUMN, CENTRE_ROW, TIP_COLUMN
from workstation.detection.geometry import Array, normal
from workstation.detection.masks.segmentation import LOGARITHM
from workstation.detection.records import Detection, Finger


@dataclass(frozen=True)
class _Check:
    """A measure, the value at which it raises its doubt, and the value from which all is well."""

    doubt: Doubt
    limit: float
    good: float

    def merit(self, value: float) -> float:
        """0.5 at the limit, 1 at the good value."""
        return float(np.clip(0.5 + 0.5 * (value - self.limit) / (self.good - self.limit), 0, 1))


# The limits lie just beyond the worst real pictures that still match well.
_CREASE_DEPTH = _Check(Doubt.NO_CREASES, 0.005, 0.03)  # as a share of the skin's brightness
_WIDTH_PX = _Check(Doubt.TOO_SMALL, 20, 40)
_BRIGHTNESS = _Check(Doubt.TOO_DARK, 32, 70)
_SHARPNESS = _Check(Doubt.BLURRED, 0.26, 0.38)
_WHITE_SHARE = _Check(Doubt.GLARE, 0.12, 0)
_CONFIDENCE = _Check(Doubt.UNSURE, 0.5, 0.8)
_BACKNESS = _Check(Doubt.MAYBE_BACK, 0.4, 0.2)
_MAY_MISLEAD = {Doubt.TWO_HANDS, Doubt.TOO_DARK, Doubt.GLARE}  # still worth saying of the wrong thing
_SURE_BACK = 0.75
_LEAST_WIDTH_PX = 10  # nothing of a crease is left below it
_MOST_DISAGREEMENT = 0.2  # between one finger's creases and its hand's


def assess(detection: Detection) -> Detection:
    fingers = detection.fingers
    if not fingers:
        return replace(detection, doubts=(Doubt.NO_FINGERS if detection.left_out else Doubt.NO_HAND,))
    checks = (_CREASE_DEPTH, _WIDTH_PX, _BRIGHTNESS, _SHARPNESS, _WHITE_SHARE)
    typical = np.median([_measure(finger) for finger in fingers], axis=0)
    merits = {check.doubt: check.merit(value) for check, value in zip(checks, typical, strict=True)}
    if not _is_placed_by_operator(detection):
        unsure = Doubt.SPREAD_FINGERS if _touch(fingers) else Doubt.UNSURE
        merits[unsure] = _CONFIDENCE.merit(detection.hand.confidence if _agree(fingers) else 0.4)
        merits[Doubt.MAYBE_BACK] = _BACKNESS.merit(detection.hand.backness)
    doubts = {doubt for doubt, merit in merits.items() if merit < 0.5}
    if typical[1] < _LEAST_WIDTH_PX:
        doubts.add(Doubt.NO_CREASES)
    if not all(detection.picture.contains(finger.axis.at(1.005)) for finger in fingers):
        doubts.add(Doubt.OUT_OF_FRAME)
    if fingers[0].name != "single" and len(fingers) + len(detection.left_out) < 4:
        doubts.add(Doubt.OUT_OF_FRAME if _cut_off(detection) else Doubt.FEWER_FINGERS)
    if detection.stripes:
        doubts.add(Doubt.STRIPES)
    if detection.hand.other and not _is_chosen(detection):
        doubts.add(Doubt.TWO_HANDS)
    wrong_thing = _wrong_thing(detection)
    if wrong_thing and not (wrong_thing is Doubt.NOT_BARE and Doubt.NO_CREASES in doubts):
        doubts = {wrong_thing} | (doubts & _MAY_MISLEAD)
    quality = min(*merits.values(), 0.49 if doubts else 1)
    return replace(detection, doubts=tuple(doubt for doubt in Doubt if doubt in doubts), quality=quality)


def _is_chosen(detection: Detection) -> bool:
    """Whether the operator has said which hand is meant, by a click or by placing every finger."""
    return detection.corrections.palm is not None or _is_placed_by_operator(detection)


def _is_placed_by_operator(detection: Detection) -> bool:
    return all(finger.axis_corrected for finger in detection.fingers)


def _wrong_thing(detection: Detection) -> Doubt | None:
    """What is shown in place of the palm side of bare fingers."""
    if not bare_skin.is_bare(detection):
        return Doubt.NOT_BARE
    if _is_placed_by_operator(detection):
        return None
    if detection.hand.backness > _SURE_BACK and not detection.stripes:  # the model takes those for tendons
        return Doubt.BACK_OF_HAND
    return Doubt.THUMB if bare_skin.is_thumb(detection) else None


def _measure(finger: Finger) -> tuple[float, float, float, float, float]:
    """Crease depth, width, brightness, sharpness and the share of white."""
    half = int(np.clip(0.28 * finger.width_px / finger.strip.frame.step_px, 4, 20))
    core = finger.strip.pixels[CENTRE_ROW - half : CENTRE_ROW + half + 1, BASE_COLUMN + 36 : TIP_COLUMN - 23]
    # The operator's word that a crease is there does not make it visible.
    depth = np.mean([finger.projection.take(round(it.column), mode="clip") for it in finger.creases])
    return float(depth), finger.width_px, float(core.mean()), _sharpness(core), float((core >= 250).mean())


def _sharpness(core: Array) -> float:
    """Fine detail along the finger, as a share of coarse detail."""
    lanes = cv2.resize(cv2.LUT(core, LOGARITHM), (core.shape[1], 4), interpolation=cv2.INTER_AREA)
    fine, coarse = (
        cv2.GaussianBlur(lanes, (0, 1), sigma) - cv2.GaussianBlur(lanes, (0, 1), 2 * sigma)
        for sigma in (1.2, 5)
    )
    # A line runs on into the next lane. A dim picture's noise does not, or it would pass for detail.
    shared = max((fine[1:] * fine[:-1]).mean(), 0)
    return float(np.sqrt(shared) / (coarse.mean(axis=0).std() + 1e-6))


def _touch(fingers: tuple[Finger, ...]) -> bool:
    return any(
        abs((second.axis.at(0.65) - first.axis.at(0.65)) @ normal(first.axis.direction))
        < 0.58 * (first.width_px + second.width_px)
        for first, second in pairwise(fingers)
    )


def _agree(fingers: tuple[Finger, ...]) -> bool:
    """Whether the automatic creases give each finger the length that its hand leads to expect."""
    lengths = np.log(
        [
            max(1 - finger.axis.fraction_of(finger.creases[0].point), 0.01)
            * finger.axis.length_px
            / anatomy.LENGTH[finger.name]
            for finger in fingers
        ]
    )
    by_hand = [finger.axis_corrected or finger.creases[0].peak_corrected for finger in fingers]
    return bool(((abs(lengths - np.median(lengths)) < _MOST_DISAGREEMENT) | by_hand).all())


def _cut_off(detection: Detection) -> bool:
    return not all(detection.picture.contains(point) for point in detection.hand.evidence.landmarks[8::4])
