"""What is surely hand and what may be hand, from its fingers, joints and palm. Colour has no say."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from workstation.detection import anatomy
from workstation.detection.finders.landmark_model import KNUCKLES, WRIST
from workstation.detection.geometry import Array, Box, Frame
from workstation.detection.masks.hand_mask import FINGER_WIDTH_PALMS
from workstation.detection.names import HAND_FINGERS
from workstation.detection.records import Detection, FingerPlace

# Chosen, in finger widths from a bone: how far it is surely hand, and how far it may be.
_TRACED_FINGER = (0.36, 0.72)
_MODELLED_FINGER = (0.15, 0.7)
_THUMB = (0.15, 0.85)
_PALM = (0.1, 0.95)
_PADS = (0.1, 0.3)  # between the palm's box and the fingers
_TIP_ROUNDING_WIDTHS = 0.5
_FINGER_ROOT = -0.1  # in its lengths from its base

# Chosen, in sides of the palm's box from its centre: towards the fingers, and towards the little finger.
_INNER_PALM = ((0.4, -0.32), (0.3, 0.34), (-0.1, 0.38), (-0.4, 0.33), (-0.62, 0.15), (-0.62, -0.15))
_THUMB_ROOT = ((-0.42, -0.3), (-0.15, -0.48))

# In MediaPipe's numbering.
_THUMB_JOINTS = slice(1, 5)
_PALM_JOINTS = [WRIST, 1, 2, *KNUCKLES]
_JOINTS_A_FINGER = 4

_FRACTION_BITS = 4


@dataclass(frozen=True, eq=False)
class Part:
    """All that lies within some reach of the hull of some points, in pixels of the original."""

    points: Array
    sure_px: float
    possible_px: float


def finger_width_px(detection: Detection) -> float:
    if detection.hand.places:
        return anatomy.WIDTH["middle"] * anatomy.hand_length_px(detection.hand.places)
    return FINGER_WIDTH_PALMS * detection.placed_palm.box.width_px if detection.placed_palm else 0.0


def has_joints(detection: Detection) -> bool:
    """Whether the model saw this very hand."""
    return detection.placed_palm is not None and detection.placed_palm.placed_by == "joints"


def hand_parts(detection: Detection) -> list[Part]:
    """Empty where no hand was found. Without joints, the thumb's place is not known."""
    width_px = finger_width_px(detection)
    places = detection.hand.places
    parts = [_traced_finger(place) for place in places]
    if detection.placed_palm is None:
        return parts
    palm = [_on_palm(detection, detection.placed_palm.box, _INNER_PALM)]
    if has_joints(detection):
        joints = detection.hand.joints
        palm.append(joints[_PALM_JOINTS])
        parts += _bones(joints[_THUMB_JOINTS], _THUMB, width_px)
        for name, knuckle in zip(HAND_FINGERS, KNUCKLES, strict=True):
            if all(place.name != name for place in places):
                parts += _bones(joints[knuckle : knuckle + _JOINTS_A_FINGER], _MODELLED_FINGER, width_px)
    else:
        palm.append(_on_palm(detection, detection.placed_palm.box, _THUMB_ROOT))
    up_to_fingers = np.vstack([palm[0], *(place.axis.at(_FINGER_ROOT) for place in places)])
    return [*parts, _part(np.vstack(palm), _PALM, width_px), _part(up_to_fingers, _PADS, width_px)]


def thumb_root(detection: Detection, palm: Box) -> Array:
    return _on_palm(detection, palm, _THUMB_ROOT)[-1]


def draw_bounds(parts: list[Part], frame: Frame, columns: int, rows: int) -> tuple[Array, Array]:
    """The sure and the possible region under a frame: 1 inside."""
    sure, possible = np.zeros((2, rows, columns), np.uint8)
    for part in parts:
        hull = cv2.convexHull((frame.from_original(part.points) * 2**_FRACTION_BITS).astype(np.int32))
        for region, reach_px in ((sure, part.sure_px), (possible, part.possible_px)):
            thickness = max(1, round(2 * reach_px / frame.step_px))
            cv2.fillConvexPoly(region, hull, 1, shift=_FRACTION_BITS)
            cv2.polylines(region, [hull], True, 1, thickness, shift=_FRACTION_BITS)
    return sure, possible


def _part(points: Array, reach_widths: tuple[float, float], width_px: float) -> Part:
    sure, possible = reach_widths
    return Part(points, sure * width_px, possible * width_px)


def _traced_finger(place: FingerPlace) -> Part:
    end = place.axis.tip - place.axis.direction * _TIP_ROUNDING_WIDTHS * place.width_px
    return _part(np.array([place.axis.at(_FINGER_ROOT), end]), _TRACED_FINGER, place.width_px)


def _bones(joints: Array, reach_widths: tuple[float, float], width_px: float) -> Iterator[Part]:
    for first in range(len(joints) - 1):
        yield _part(joints[first : first + 2], reach_widths, width_px)


def _on_palm(detection: Detection, palm: Box, places: tuple[tuple[float, float], ...]) -> Array:
    towards_little = 1 if detection.side == "left" else -1
    return palm.frame(1, 1).to_original(np.multiply(places, (1, towards_little)))
