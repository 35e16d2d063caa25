"""The `landmarks` finder: places the fingers by MediaPipe's 21 joints."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from workstation.detection import anatomy
from workstation.detection.finders.landmark_model import (
    Landmarks,
    crop_around,
    find_palms,
    read_landmarks,
    upright_crop,
)
from workstation.detection.geometry import Array, Axis, Box, Point, as_point
from workstation.detection.names import HAND_FINGERS
from workstation.detection.picture import Picture
from workstation.detection.records import Evidence, FingerPlace, Hand

_KNUCKLES = (5, 9, 13, 17)
# In lengths from the middle finger's knuckle to its last landmark.
_TIP_BEYOND = 0.065
_CREASE_BEYOND = 0.02
_HAND_LENGTH = 0.89
_SETTLED = 0.035  # how far the joints may move from one pass to the next
_CONFIRMED = 0.08  # of a finger's length
LEAST_PRESENCE = 0.5
_SURE_PRESENCE = 0.9
_FACE_ZOOM = 1.15  # fitted: the model tells back from palm best in a crop so much wider than its usual one


def _unit(points: Array) -> float:
    return max(math.dist(points[9], points[12]), 0.6 * math.dist(points[0], points[9]), 1)


def _crop_of(hand: Hand) -> Box:
    length = anatomy.hand_length_px(hand.places)
    up = anatomy.pointing(hand.places)
    bases = np.mean([place.axis.base for place in hand.places], axis=0)
    return upright_crop(bases - 0.22 * length * up, 3 * length, up)


def _crops(folder: Path, picture: Picture, hint: Hand, palm: Point | None) -> Iterator[Box]:
    """Where to look. The detector misses some hands as they lie and finds them turned or enlarged."""
    if len(hint.places) > 2:  # saves running the detector
        yield _crop_of(hint)
    width, height = picture.size_px
    centre = palm or (width / 2, height / 2)
    side = max(width, height)
    for turn, zoom in ((0, 1), (180, 0.8), (90, 1), (270, 0.62), (45, 1.25)):
        for crop in find_palms(folder, picture, Box(centre, side * zoom, side * zoom, turn)):
            if palm is None or math.dist(palm, crop.centre) < 0.35 * crop.length_px:
                yield crop


def _confirms(hint: Hand, found: Landmarks) -> bool:
    """Whether the outline shows all four fingers just where the model does."""
    places = tuple(_places(found.points))
    return len(hint.places) == len(places) == 4 and all(
        math.dist(ours.axis.tip, theirs.axis.tip) < _CONFIRMED * ours.axis.length_px
        for ours, theirs in zip(places, hint.places, strict=True)
    )


def _settle(folder: Path, picture: Picture, crop: Box, hint: Hand) -> tuple[Landmarks, float]:
    """Run the model on its own crop until it agrees with itself. Returns the joints and a confidence."""
    found = read_landmarks(folder, picture, crop)
    moved = math.inf
    if found.presence > _SURE_PRESENCE and _confirms(hint, found):
        return found, found.presence
    for _ in range(3):
        if found.presence < 0.02 or moved < _SETTLED:
            break
        before = found
        found = read_landmarks(folder, picture, crop_around(found.points))
        moved = float(np.hypot(*(found.points - before.points)[5:].T).mean()) / _unit(found.points)
    return found, found.presence * min(1.0, _SETTLED / (moved + 1e-9))


def _places(points: Array) -> Iterator[FingerPlace]:
    unit = _unit(points)
    for name, knuckle in zip(HAND_FINGERS, _KNUCKLES, strict=True):
        joint = points[knuckle + 1]
        last = points[knuckle + 3]
        direction = (last - joint) / (math.dist(last, joint) + 1e-9)
        tip = last + _TIP_BEYOND * unit * direction
        crease = joint + _CREASE_BEYOND * unit * direction
        base = tip - (tip - crease) / (1 - anatomy.CREASES[name][0])
        if math.dist(base, tip) > 0.3 * unit:  # a curled finger shows no creases
            yield FingerPlace(
                name, Axis(as_point(base), as_point(tip)), anatomy.WIDTH[name] * _HAND_LENGTH * unit
            )


def find(folder: Path, picture: Picture, hint: Hand, palm: Point | None = None) -> Hand:
    """`hint` is what the outline gave. It says where to look first, and lends its mask to the stage view."""
    return find_in(_crops(folder, picture, hint, palm), folder, picture, hint)


def glance(folder: Path, picture: Picture) -> list[Box]:
    """Crops that may hold a hand, from one look at the whole picture."""
    width, height = picture.size_px
    side = max(width, height)
    return find_palms(folder, picture, Box((width / 2, height / 2), side, side, 0))


def backness(folder: Path, picture: Picture, hand: Hand) -> float:
    """The model's belief that the hand shows its back."""
    joints = hand.evidence.landmarks
    crop = crop_around(joints) if len(joints) else _crop_of(hand)
    side_px = _FACE_ZOOM * crop.length_px
    found = read_landmarks(folder, picture, replace(crop, length_px=side_px, width_px=side_px))
    return found.backness if found.presence > LEAST_PRESENCE else 0.0


def find_in(crops: Iterable[Box], folder: Path, picture: Picture, hint: Hand) -> Hand:
    """The surest hand in these crops."""
    shown = replace(hint.segmentation, decided=False)
    best = None
    confidence = 0.0
    for crop in crops:
        found, belief = _settle(folder, picture, crop, hint)
        if belief > confidence and found.presence > LEAST_PRESENCE:
            best = found
            confidence = belief
        if confidence > 0.8:
            break
    if best is None:
        return Hand("landmarks", shown)
    places = tuple(_places(best.points))
    evidence = Evidence(landmarks=best.points)
    return Hand("landmarks", shown, evidence, places, best.side_if_palm, confidence, 0.05)
