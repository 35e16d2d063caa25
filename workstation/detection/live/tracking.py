"""Follows a hand from frame to frame: one pass of the landmark model, and a search only when it is lost."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle
from pathlib import Path

import cv2
import numpy as np

from workstation.detection import anatomy
from workstation.detection.corrections import NO_CORRECTIONS
from workstation.detection.finders import landmarks, outline
from workstation.detection.finders.choice import SURE_OUTLINE, model_at_hand
from workstation.detection.finders.landmark_model import (
    Landmarks,
    crop_around,
    find_palms,
    read_landmarks,
)
from workstation.detection.fingers.rois import roi_box
from workstation.detection.geometry import Array, Axis, Box, as_point
from workstation.detection.live import posture
from workstation.detection.masks.segmentation import Scene
from workstation.detection.names import HAND_FINGERS
from workstation.detection.palm.placement import box_from_joints, place_palm
from workstation.detection.picture import Picture
from workstation.detection.quality import SURE_BACKNESS
from workstation.detection.records import FingerPlace, Hand, Parameters

# Chosen: a frame's change is the share of its thumbnail that differs by so many levels.
_THUMBNAIL_PX = 64
_CHANGED_LEVELS = 12
_LEAST_CHANGE = 0.004  # less is noise
_LARGE_CHANGE = 0.04
_ABRUPT_FACTOR = 3  # times the change of the frame before

# Chosen: how often a room with no hand in it is searched.
_STIRRING_SEARCH_S = 0.12
_QUIET_SEARCH_S = 0.5
_OUTLINE_SEARCH_S = 0.5  # the thorough one, which takes as long as several frames

# Chosen, in sides of the model's crop or of the palm.
_SETTLED_CROPS = 0.06  # a crop that is further off is read again
_JUMP_PALMS = 0.6
_MOST_PASSES = 3

# Chosen: beliefs, from 0 to 1.
_PRESENCE_TO_FIND = 0.8
_LEAST_OUTLINE = 0.1


@dataclass(frozen=True, eq=False)
class Sighting:
    """A hand in one frame, placed well enough to draw. `detect` places it well enough to match."""

    time_s: float
    picture: Picture
    landmarks: Landmarks | None  # None where the outline found it
    is_continuous: bool  # False if it was found anew, or jumped
    places: tuple[FingerPlace, ...]  # curled fingers have none
    palm: Box
    change: float = 0.0  # the share of the picture that differs from the frame before

    @property
    def shows_back(self) -> bool:
        return self.landmarks is not None and self.landmarks.backness > SURE_BACKNESS

    @property
    def is_open(self) -> bool:
        return (
            posture.is_open(self.landmarks.points)
            if self.landmarks
            else len(self.places) == len(HAND_FINGERS)
        )

    @property
    def axes(self) -> tuple[Axis, ...]:
        return tuple(place.axis for place in self.places)

    @property
    def boxes(self) -> tuple[Box, ...]:
        """Where an average hand has its creases, and the palm."""
        creases = [
            roi_box(place, as_point(place.axis.at(share)))
            for place in self.places
            for share in anatomy.CREASES[place.name]
        ]
        return (*creases, self.palm)


@dataclass(frozen=True, eq=False)
class _Found:
    landmarks: Landmarks | None
    places: tuple[FingerPlace, ...]
    palm: Box


class Tracker:
    """For the frames of one stream, in order, on one thread."""

    def __init__(self, parameters: Parameters) -> None:
        self._parameters = parameters
        self._last: _Found | None = None
        self._thumbnail: Array | None = None
        self._searched_thumbnail: Array | None = None
        self._change = 0.0
        self._time_s = -math.inf
        self._searched_s = -math.inf
        self._other_views = cycle(landmarks.VIEWS[1:])

    @cached_property
    def _model_folder(self) -> Path | None:
        """Checking the files takes time, so it waits for the first frame."""
        return model_at_hand(self._parameters)

    @property
    def has_model(self) -> bool:
        return self._model_folder is not None

    def follow(self, picture: Picture, time_s: float) -> Sighting | None:
        thumbnail = picture.reduced(_THUMBNAIL_PX).pixels
        change = _change(self._thumbnail, thumbnail)
        is_slow = time_s - self._time_s > _STIRRING_SEARCH_S
        is_abrupt = change > _LARGE_CHANGE and (
            is_slow or self._last is not None or change > _ABRUPT_FACTOR * self._change
        )
        self._thumbnail, self._change, self._time_s = thumbnail, change, time_s

        last = self._last
        found = self._followed(picture, last) if last else None
        is_continuous = bool(last and found and not _has_jumped(last.palm, found.palm))
        if found is None and (last or is_abrupt or self._is_search_due(thumbnail)):
            found = self._search(picture, is_thorough=is_abrupt or (last is not None and not self.has_model))
            self._searched_s, self._searched_thumbnail = time_s, thumbnail
        self._last = found
        if found is None:
            return None
        return Sighting(time_s, picture, found.landmarks, is_continuous, found.places, found.palm, change)

    def _is_search_due(self, thumbnail: Array) -> bool:
        is_stirring = _change(self._searched_thumbnail, thumbnail) > _LEAST_CHANGE
        wait_s = _STIRRING_SEARCH_S if self.has_model else _OUTLINE_SEARCH_S
        return self._time_s - self._searched_s >= (wait_s if is_stirring else _QUIET_SEARCH_S)

    def _followed(self, picture: Picture, last: _Found) -> _Found | None:
        if last.landmarks:
            return self._first_in([crop_around(last.landmarks.points)], picture, landmarks.LEAST_PRESENCE)
        if _change(self._searched_thumbnail, self._thumbnail) <= _LEAST_CHANGE:
            return last
        self._searched_thumbnail = self._thumbnail
        hand = outline.find(Scene(picture), quick=True)
        return self._hinted(hand, picture) or _outlined(hand, SURE_OUTLINE)

    def _search(self, picture: Picture, *, is_thorough: bool) -> _Found | None:
        folder = self._model_folder
        if folder is None:
            is_stirring = _change(self._searched_thumbnail, self._thumbnail) > _LEAST_CHANGE
            hand = outline.find(Scene(picture), quick=not (is_thorough or is_stirring))
            return _outlined(hand, _LEAST_OUTLINE)
        plain = outline.find(Scene(picture), quick=True)
        views = landmarks.VIEWS if is_thorough else (landmarks.VIEWS[0], next(self._other_views))
        crops = (crop for view in views for crop in find_palms(folder, picture, view.box_in(picture)).crops())
        return (
            self._hinted(plain, picture)
            or self._first_in(crops, picture, _PRESENCE_TO_FIND)
            or _outlined(plain, SURE_OUTLINE)
        )

    def _hinted(self, plain: Hand, picture: Picture) -> _Found | None:
        """An outline saves running the palm detector."""
        if not self.has_model or len(plain.places) < landmarks.LEAST_HINT_FINGERS:
            return None
        return self._first_in([landmarks.crop_of(plain)], picture, _PRESENCE_TO_FIND)

    def _first_in(self, crops: Iterable[Box], picture: Picture, least_presence: float) -> _Found | None:
        for crop in crops:
            joints = self._settled(picture, crop)
            if joints.presence > least_presence:
                places = tuple(landmarks.places_of(joints.points))
                return _Found(joints, places, box_from_joints(joints.points))
        return None

    def _settled(self, picture: Picture, crop: Box) -> Landmarks:
        assert self._model_folder is not None
        for _ in range(_MOST_PASSES):
            joints = read_landmarks(self._model_folder, picture, crop)
            before, crop = crop, crop_around(joints.points)
            off_px = np.linalg.norm(crop.corners - before.corners, axis=1).mean()
            if joints.presence < landmarks.HOPELESS_PRESENCE or off_px < _SETTLED_CROPS * crop.length_px:
                break
        return joints


def _outlined(hand: Hand, least_confidence: float) -> _Found | None:
    if len(hand.places) < landmarks.LEAST_HINT_FINGERS or hand.confidence < least_confidence:
        return None
    palm = place_palm(hand, hand.places, hand.side, NO_CORRECTIONS)
    return _Found(None, hand.places, palm.box) if palm else None


def _change(before: Array | None, after: Array | None) -> float:
    if before is None or after is None or before.shape != after.shape:
        return 1.0
    return float((cv2.absdiff(before, after).max(axis=2) > _CHANGED_LEVELS).mean())


def _has_jumped(before: Box, after: Box) -> bool:
    return math.dist(before.centre, after.centre) > _JUMP_PALMS * max(before.length_px, before.width_px)
