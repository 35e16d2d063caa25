"""The `landmarks` finder: places the fingers by MediaPipe's 21 joints."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from workstation.detection import anatomy
from workstation.detection.finders.landmark_model import (
    KNUCKLES,
    MIDDLE_KNUCKLE,
    MIDDLE_TIP,
    WRIST,
    Landmarks,
    Palms,
    crop_around,
    find_palms,
    read_landmarks,
    upright_crop,
)
from workstation.detection.geometry import Array, Axis, Box, Point, as_point
from workstation.detection.masks import mitten
from workstation.detection.masks.segmentation import Scene, segment
from workstation.detection.names import HAND_FINGERS
from workstation.detection.picture import Picture
from workstation.detection.records import Evidence, FingerPlace, Hand

# Chosen, in spans: lengths from the middle finger's knuckle to its last landmark.
_TIP_BEYOND_SPANS = 0.065  # beyond the last landmark
_CREASE_BEYOND_SPANS = 0.02  # beyond the middle joint
_HAND_LENGTH_SPANS = 0.89
_SETTLED_SPANS = 0.035  # how far the joints may move from one pass to the next
_SHORTEST_FINGER_SPANS = 0.3  # a curled finger shows no creases

# Chosen, in lengths of a finger.
_CROP_BEHIND_BASES = 0.22
_CROP_SIDE = 3
_CONFIRMING_DISTANCE = 0.08  # between the model's tip and the outline's
_LENGTH_SPREAD = 0.05

# Fitted, in radii of a mask's palm.
_CROP_AHEAD_RADII = 0.5
_CROP_SIDE_RADII = 5.7

# Chosen: beliefs, from 0 to 1.
LEAST_PRESENCE = 0.5
_SURE_PRESENCE = 0.9
HOPELESS_PRESENCE = 0.02
_CLEAR_PALM_BACKNESS = 0.15  # most palms lie below it, and backs far above
_UNKNOWN_BACKNESS = _CLEAR_PALM_BACKNESS  # one pass does not make a palm clear
_SURE_CONFIDENCE = 0.8  # no further crop is tried

# Chosen.
LEAST_HINT_FINGERS = 3  # for an outline to say where to look
_LEAST_SPAN_PALMS = 0.6  # in lengths from wrist to knuckle, for when the middle finger is bent
_CLICK_REACH_CROPS = 0.35  # from a crop's centre to the palm that the operator clicked
_MOST_EXTRA_PASSES = 3

_BACKNESS_ZOOM = 1.15  # fitted: the model tells back from palm best in a crop so much wider than usual


class _Settled(NamedTuple):
    found: Landmarks
    confidence: float
    backness: float  # the higher of the last two passes: either may miss a back


class _View(NamedTuple):
    turn_deg: float
    side: float  # as a share of the picture's longer side

    def box_in(self, picture: Picture, centre: Point | None = None) -> Box:
        width, height = picture.size_px
        side_px = max(width, height) * self.side
        return Box(centre or (width / 2, height / 2), side_px, side_px, self.turn_deg)


# Chosen. The last is for a palm that fills the picture.
VIEWS = (_View(0, 1), _View(180, 0.8), _View(90, 1), _View(270, 0.62), _View(45, 1.25), _View(0, 2.2))


class PalmDetector:
    """Looks at each view of one picture once, whoever asks: the search for a hand, or for a second one."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.picture = scene.picture
        self._seen: dict[Box, Palms] = {}

    def palms(self, folder: Path, view: _View = VIEWS[0], centre: Point | None = None) -> Palms:
        box = view.box_in(self.picture, centre)
        if box not in self._seen:
            self._seen[box] = find_palms(folder, self.picture, box)
        return self._seen[box]


def _span_px(points: Array) -> float:
    finger_px = math.dist(points[MIDDLE_KNUCKLE], points[MIDDLE_TIP])
    palm_px = math.dist(points[WRIST], points[MIDDLE_KNUCKLE])
    return max(finger_px, _LEAST_SPAN_PALMS * palm_px, 1)


def crop_of(hand: Hand) -> Box:
    length = anatomy.hand_length_px(hand.places)
    up = anatomy.pointing(hand.places)
    bases = np.mean([place.axis.base for place in hand.places], axis=0)
    return upright_crop(bases - _CROP_BEHIND_BASES * length * up, _CROP_SIDE * length, up)


def hinted_crops(hint: Hand) -> Iterator[Box]:
    """Where an outline's fingers say to look, if it has enough of them."""
    if len(hint.places) >= LEAST_HINT_FINGERS:
        yield crop_of(hint)


def _mitten_crops(scene: Scene, palm: Point | None) -> Iterator[Box]:
    """Where to look for a hand whose fingers the outline cannot part."""
    stage = segment(scene, "redness", palm=palm)
    if shape := mitten.find(stage):
        radius_px = shape.palm.radius * stage.frame.step_px
        centre = stage.frame.to_original(shape.palm.centre) + _CROP_AHEAD_RADII * radius_px * shape.pointing
        yield upright_crop(centre, _CROP_SIDE_RADII * radius_px, shape.pointing)


def _crops(folder: Path, detector: PalmDetector, hint: Hand, palm: Point | None) -> Iterator[Box]:
    """Where to look. The detector misses some hands as they lie and finds them turned or enlarged."""
    yield from hinted_crops(hint)
    for view in VIEWS:
        for crop in detector.palms(folder, view, palm).crops():
            if palm is None or math.dist(palm, crop.centre) < _CLICK_REACH_CROPS * crop.length_px:
                yield crop


def _confirms(hint: Hand, found: Landmarks) -> bool:
    """Whether the outline shows all four fingers just where the model does."""
    places = tuple(places_of(found.points))
    return len(hint.places) == len(places) == len(HAND_FINGERS) and all(
        math.dist(ours.axis.tip, theirs.axis.tip) < _CONFIRMING_DISTANCE * ours.axis.length_px
        for ours, theirs in zip(places, hint.places, strict=True)
    )


def _settle(folder: Path, picture: Picture, crop: Box, hint: Hand) -> _Settled:
    """Run the model on its own crop until it agrees with itself, or with the outline."""
    found = before = read_landmarks(folder, picture, crop)
    if found.presence > _SURE_PRESENCE and _confirms(hint, found):
        return _Settled(found, found.presence, _UNKNOWN_BACKNESS)
    moved = math.inf
    for _ in range(_MOST_EXTRA_PASSES):
        if found.presence < HOPELESS_PRESENCE or moved < _SETTLED_SPANS:
            break
        before = found
        found = read_landmarks(folder, picture, crop_around(found.points))
        finger_shifts = (found.points - before.points)[KNUCKLES[0] :]
        moved = float(np.hypot(*finger_shifts.T).mean()) / _span_px(found.points)
    agreement = min(1.0, _SETTLED_SPANS / (moved + 1e-9))
    return _Settled(found, found.presence * agreement, max(before.backness, found.backness))


def places_of(points: Array) -> Iterator[FingerPlace]:
    span_px = _span_px(points)
    for name, knuckle in zip(HAND_FINGERS, KNUCKLES, strict=True):
        middle_joint = points[knuckle + 1]
        last = points[knuckle + 3]
        direction = (last - middle_joint) / (math.dist(last, middle_joint) + 1e-9)
        tip = last + _TIP_BEYOND_SPANS * span_px * direction
        crease = middle_joint + _CREASE_BEYOND_SPANS * span_px * direction
        crease_share, _ = anatomy.CREASES[name]
        base = tip - (tip - crease) / (1 - crease_share)
        if math.dist(base, tip) > _SHORTEST_FINGER_SPANS * span_px:
            width_px = anatomy.WIDTH[name] * _HAND_LENGTH_SPANS * span_px
            yield FingerPlace(name, Axis(as_point(base), as_point(tip)), width_px)


def find(folder: Path, detector: PalmDetector, hint: Hand, palm: Point | None = None) -> Hand:
    """`hint` is what the outline gave. It says where to look first, and lends its mask to the stage view."""
    if len(hint.places) < LEAST_HINT_FINGERS:  # saves running the detector
        guessed = find_in(_mitten_crops(detector.scene, palm), folder, detector.picture, hint)
        if _is_clear_palm(guessed):
            return guessed
    return find_in(_crops(folder, detector, hint, palm), folder, detector.picture, hint)


def _is_clear_palm(hand: Hand) -> bool:
    """Shortcuts are for these alone. Whatever may be a back, or no hand, takes every step."""
    return hand.confidence > _SURE_CONFIDENCE and hand.backness < _CLEAR_PALM_BACKNESS


def look_again(folder: Path, picture: Picture, hand: Hand) -> Hand:
    """Adds which face a placed hand shows, and joints for its palm. The mean of two looks is steadier."""
    if len(hand.joints) and _is_clear_palm(hand):  # the model found it, and has settled both
        return hand
    first = hand.evidence.landmarks
    crop = crop_around(first) if len(first) else crop_of(hand)
    side_px = _BACKNESS_ZOOM * crop.length_px
    found = read_landmarks(folder, picture, replace(crop, length_px=side_px, width_px=side_px))
    if found.presence <= LEAST_PRESENCE:
        return replace(hand, backness=0.0)  # the passes that found it are too rough to accuse it
    joints = (first + found.points) / 2 if len(first) else found.points
    return replace(hand, backness=found.backness, joints=joints)


def find_in(crops: Iterable[Box], folder: Path, picture: Picture, hint: Hand) -> Hand:
    """The surest hand in these crops."""
    best = Hand("landmarks", replace(hint.segmentation, decided=False))
    for crop in crops:
        found, confidence, backness = _settle(folder, picture, crop, hint)
        if confidence > best.confidence and found.presence > LEAST_PRESENCE:
            best = replace(
                best,
                evidence=Evidence(landmarks=found.points),
                places=tuple(places_of(found.points)),
                side=found.side_if_palm,
                confidence=confidence,
                length_spread=_LENGTH_SPREAD,
                backness=backness,
                joints=found.points,
            )
        if best.confidence > _SURE_CONFIDENCE:
            break
    return best
