"""Which keypoints somebody has moved, and the corrections that put the detection there."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from workstation.detection import edits
from workstation.detection.corrections import MIN_SIZE_PX, Corrections
from workstation.detection.geometry import Array, Axis, Box, as_point
from workstation.detection.names import CREASE_NAMES, FINGER_NAMES, FingerName
from workstation.detection.palm.placement import box_from_sides
from workstation.detection.records import Detection
from workstation.support.translation import tr
from workstation.workflows.errors import RefusedError
from workstation.workflows.exports.geometry_formats import COCO_OFFSET_PX, Json, Part, keypoints_of
from workstation.workflows.samples.analysis import redetect

_ROUNDING_PX = 1.01  # of the labelled image: tools round or cut coordinates to whole pixels
_RESIZED_ROUNDING_PX = 1.51  # and the size of a resized image is rounded too
_MOST_STRETCH = 0.02  # of an image that a tool has resized
_ENDS = [0, 3]  # of a finger's keypoints; the creases lie between
_CREASES = [1, 2]


@dataclass(frozen=True)
class Labels:
    points: dict[Part, Array]  # in pixels of the original, and NaN where unlabelled
    deletable: frozenset[Part]  # a part among these that has no points was deleted
    size_px: tuple[int, int]
    tolerance_px: float

    @classmethod
    def placed(
        cls, points: dict[Part, Array], parts: frozenset[Part], image: Json, size_px: tuple[int, int]
    ) -> "Labels":
        """From COCO's coordinates on an image that may have been resized. Raises RefusedError."""
        labelled_px = [
            _side(image.get(key), own) for key, own in zip(("width", "height"), size_px, strict=True)
        ]
        scales = np.divide(size_px, labelled_px)
        if abs(scales[0] / scales[1] - 1) > _MOST_STRETCH:
            text = tr(
                "It was labelled at {0:g} × {1:g} pixels, but has {2} × {3}. Label it uncut and unturned."
            )
            raise RefusedError(text.format(*labelled_px, *size_px))
        in_original = {part: it * scales - COCO_OFFSET_PX for part, it in points.items()}
        rounding_px = _ROUNDING_PX if (scales == 1).all() else _RESIZED_ROUNDING_PX
        return cls(in_original, parts, size_px, rounding_px * max(1.0, scales.max()))

    def moved(self, part: Part, known: Array | None) -> Array:
        """For each keypoint, whether it is labelled elsewhere. Tools pull outlying points onto the image."""
        points = self.points[part]
        is_labelled = ~np.isnan(points[:, 0])
        if known is None:
            return is_labelled
        is_whole_palm = part == "palm" and is_labelled.all()
        if is_whole_palm and abs(_palm_box(points).corners - known).max() <= self.tolerance_px:
            return np.zeros_like(is_labelled)  # the box already is as near to them as it can be
        pulled_in = known.clip(-COCO_OFFSET_PX, np.subtract(self.size_px, COCO_OFFSET_PX))
        apart_px = np.minimum(abs(points - known).max(axis=1), abs(points - pulled_in).max(axis=1))
        is_moved = is_labelled & (apart_px > self.tolerance_px)
        if part != "palm":  # a crease lies on the axis, so only its place along that counts
            along_px = abs((points - known) @ _axis(known).direction)
            is_moved[_CREASES] &= along_px[_CREASES] > self.tolerance_px
        return is_moved


def corrections_for(labels: Labels, current: Detection, automatic: Detection) -> Corrections:
    """The current corrections, and what the labels add. Raises RefusedError.

    A point where Crease has it now, or found it by itself, was moved by nobody, whichever export it is from.
    """
    now = keypoints_of(current)
    found = keypoints_of(automatic)
    wanted = dict(now)
    for part in labels.deletable - labels.points.keys():
        if part in now and part in found:
            del wanted[part]
    for part, points in labels.points.items():
        differs = labels.moved(part, now.get(part))
        if (differs & labels.moved(part, found.get(part))).any():
            wanted[part] = np.where(differs[:, None], points, now.get(part, points))
    detection = current
    for name in FINGER_NAMES:
        if name in now and name not in wanted:
            detection = redetect(detection, edits.leave_out(detection, name))
        elif name in wanted and wanted[name] is not now.get(name):
            detection = _with_axis(detection, name, wanted[name])
    if detection is not current:
        detection = _with_peaks(detection, replace(labels, points=wanted))
    if "palm" not in wanted:
        return edits.leave_out_palm(detection) if "palm" in now else detection.corrections
    if wanted["palm"] is now.get("palm"):
        return detection.corrections
    return _with_palm(detection, wanted["palm"])


def overwrites(new: Corrections, old: Corrections) -> bool:
    """Whether it changes anything that an operator has set."""

    def loses(after: Any, before: Any) -> bool:
        if isinstance(before, dict):
            return any(loses((after or {}).get(key), value) for key, value in before.items())
        return before is not None and before is not False and after != before

    moves_a_renamed_finger = any(it.at and new.of(name).axis != it.axis for name, it in old.fingers.items())
    return moves_a_renamed_finger or loses(new.to_json(), old.to_json())


def _side(given: Any, own_px: int) -> float:
    """Some tools write no size, or zero."""
    try:
        return float(given) if 1 <= float(given) < np.inf else own_px
    except (TypeError, ValueError, OverflowError):
        return own_px


def _axis(points: Array) -> Axis:
    base, tip = points[_ENDS]
    return Axis(as_point(base), as_point(tip))


def _with_axis(detection: Detection, name: FingerName, points: Array) -> Detection:
    axis = _axis(points)
    if not axis.length_px >= MIN_SIZE_PX:
        text = tr("The finger {name} needs a base and a tip, apart from each other. Label both.")
        raise RefusedError(text.format(name=name))
    proximal, distal = (axis.fraction_of(it) for it in points[_CREASES])
    if proximal >= distal or proximal <= 0 or distal >= 1:
        text = tr("The points of {name} are not in the order base, proximal, distal, tip. Move them.")
        raise RefusedError(text.format(name=name))
    finger = detection.finger(name)
    is_unmoved = finger is not None and finger.axis == axis
    return redetect(detection, detection.corrections if is_unmoved else edits.set_axis(detection, name, axis))


def _with_peaks(detection: Detection, wanted: Labels) -> Detection:
    """Fixes each crease that is not found at its label. Fixing one may move the finger's other."""
    for name in FINGER_NAMES:
        for _ in CREASE_NAMES if name in wanted.points else ():
            is_moved = wanted.moved(name, keypoints_of(detection).get(name))
            for crease, place in zip(CREASE_NAMES, _CREASES, strict=True):
                if is_moved[place]:
                    point = as_point(wanted.points[name][place])
                    detection = redetect(detection, edits.set_peak(detection, name, crease, point))
    return detection


def _with_palm(detection: Detection, corners: Array) -> Corrections:
    if np.isnan(corners).any():
        raise RefusedError(tr("The palm needs all four corners. Label them."))
    return edits.set_palm_box(detection, _palm_box(corners))


def _palm_box(corners: Array) -> Box:
    """It is a parallelogram, and so the nearest one to the four corners."""
    wrist_left, fingers_left, fingers_right, wrist_right = corners
    along = (fingers_left - wrist_left + fingers_right - wrist_right) / 2
    across = (wrist_right - wrist_left + fingers_right - fingers_left) / 2
    return box_from_sides(corners.mean(axis=0), along, across)
