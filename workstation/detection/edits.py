"""Each thing an operator can do to a detection, as a function to the corrections that follow from it."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from workstation.detection.corrections import (
    MAX_COORDINATE_PX,
    MIN_SIZE_PX,
    NO_CORRECTIONS,
    Corrections,
    FingerCorrection,
)
from workstation.detection.fingers.assignment import MIRRORED, assign, found_places
from workstation.detection.fingers.rois import roi_box
from workstation.detection.fingers.strips import CENTRE_ROW
from workstation.detection.geometry import Axis, Box, Point, as_point
from workstation.detection.names import CREASE_NAMES, CreaseName, FingerName, Side
from workstation.detection.records import Detection, FingerPlace

Stage = Literal["threshold", "fingers", "axes", "peaks", "boxes", "palm", "all"]
_SAME_PX = 0.01


def set_threshold(detection: Detection, level: float) -> Corrections:
    channel = detection.hand.segmentation.channel
    return replace(detection.corrections, threshold=(channel, min(max(round(level), 0), 255)))


def set_palm(detection: Detection, point: Point) -> Corrections:
    return replace(detection.corrections, palm=_storable(point))


def set_axis(detection: Detection, name: FingerName, axis: Axis) -> Corrections:
    """Also places a finger that was not found. An axis too short to have a direction changes nothing."""
    axis = Axis(_storable(axis.base), _storable(axis.tip))
    if axis.length_px < MIN_SIZE_PX:
        return detection.corrections
    found = {it.name: it.axis for it in found_places(detection.hand, detection.corrections)}.get(name)
    is_back = found is not None and _are_same([axis.base, axis.tip], [found.base, found.tip])
    return _change(detection.corrections, name, axis=None if is_back else axis, left_out=False)


def set_peak(detection: Detection, name: FingerName, crease: CreaseName, point: Point) -> Corrections:
    corrections = detection.corrections
    peaks = {**corrections.of(name).peaks, crease: _storable(point)}
    if finger := detection.finger(name):
        found_column = finger.creases[CREASE_NAMES.index(crease)].found_column
        found_point = finger.strip.frame.to_original((found_column, CENTRE_ROW))
        if len(peaks) == 1 and _are_same(point, found_point):
            peaks = {}
    return _change(corrections, name, peaks=peaks)


def set_box(detection: Detection, name: FingerName, crease: CreaseName, box: Box) -> Corrections:
    corrections = detection.corrections
    box = _storable_box(box)
    boxes = {**corrections.of(name).boxes, crease: box}
    if finger := detection.finger(name):
        place = FingerPlace(name, finger.axis, finger.width_px)
        if _are_same(box.corners, roi_box(place, finger.creases[CREASE_NAMES.index(crease)].point).corners):
            del boxes[crease]
    return _change(corrections, name, boxes=boxes)


def set_palm_box(detection: Detection, box: Box) -> Corrections:
    return replace(detection.corrections, palm_box=_storable_box(box), palm_left_out=False)


def leave_out_palm(detection: Detection, left_out: bool = True) -> Corrections:
    return replace(detection.corrections, palm_left_out=left_out)


def leave_out(detection: Detection, name: FingerName, left_out: bool = True) -> Corrections:
    return _change(detection.corrections, name, left_out=left_out)


def rename(detection: Detection, old: FingerName, new: FingerName) -> Corrections:
    """The finger takes its corrections along. A finger that bore the new name gets the old one."""
    corrections = detection.corrections
    found = assign(detection.hand, detection.corrections)
    fingers = dict(corrections.fingers)
    for source, target in ((old, new), (new, old)):
        at = as_point(found[source].axis.at(0.6)) if source in found else None
        fingers[target] = replace(corrections.of(source), at=at)
    return _with_fingers(corrections, fingers)


def set_side(detection: Detection, side: Side) -> Corrections:
    """A hand taken for the other one has its fingers' names reversed, so a new side reverses them back."""
    corrections = detection.corrections
    if detection.side not in (None, side):
        found = assign(detection.hand, corrections)
        fingers = {MIRRORED[name]: correction for name, correction in corrections.fingers.items()}
        for name, place in found.items():
            fingers[MIRRORED[name]] = replace(corrections.of(name), at=as_point(place.axis.at(0.6)))
        corrections = _with_fingers(corrections, fingers)
    return replace(corrections, side=side)


def reset(detection: Detection, stage: Stage = "all", only: FingerName | None = None) -> Corrections:
    """Back to the automatic result. `only` limits axes, peaks or boxes to one finger."""
    corrections = detection.corrections
    if stage == "all":
        return NO_CORRECTIONS
    if stage == "threshold":
        return replace(corrections, threshold=None, palm=None)
    if stage == "palm":
        return replace(corrections, palm_box=None, palm_left_out=False)
    if stage == "fingers":
        found = assign(detection.hand, corrections)
        fingers = {name: it for name, it in corrections.fingers.items() if name not in found}
        fingers |= {place.name: corrections.of(name) for name, place in found.items()}
        plain = {name: replace(it, at=None, left_out=False) for name, it in fingers.items()}
        return _with_fingers(replace(corrections, side=None), plain)
    cleared: dict[str, Any] = {"axis": None} if stage == "axes" else {stage: {}}
    for name in corrections.fingers if only is None else [only]:
        corrections = _change(corrections, name, **cleared)
    return corrections


def _are_same(points: ArrayLike, others: ArrayLike) -> bool:
    """A handle that is back where it was found is no correction."""
    return np.allclose(points, others, rtol=0, atol=_SAME_PX)


def _storable(point: Point) -> Point:
    """However far a handle is dragged, `Corrections.from_json` must accept it, and an axis's length too."""
    reach_px = MAX_COORDINATE_PX / 4
    x, y = (float(min(max(it, -reach_px), reach_px)) for it in point)
    return x, y


def _storable_box(box: Box) -> Box:
    length_px, width_px = (max(side, MIN_SIZE_PX) for side in _storable((box.length_px, box.width_px)))
    return replace(box, centre=_storable(box.centre), length_px=length_px, width_px=width_px)


def _change(corrections: Corrections, name: FingerName, **changes: Any) -> Corrections:
    return _with_fingers(corrections, {**corrections.fingers, name: replace(corrections.of(name), **changes)})


def _with_fingers(corrections: Corrections, fingers: dict[FingerName, FingerCorrection]) -> Corrections:
    return replace(
        corrections, fingers={name: it for name, it in fingers.items() if it != FingerCorrection()}
    )
