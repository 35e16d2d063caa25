"""Watches a stream cheaply, and chooses the few frames that are worth a look."""

import math
from dataclasses import dataclass

from workstation.capture.camera.records import VideoFrame
from workstation.detection.live.palm_patch import PalmPatch
from workstation.detection.live.tracking import Sighting, Tracker
from workstation.detection.picture import Picture
from workstation.detection.records import Parameters
from workstation.workflows.live.looks import Look

# Fitted: likenesses of two frames' palm patches. Different hands of the real sets stay below 0.8, but for
# a few striped ones, and a hand that moves at 30 frames a second mostly stays above it.
_STILL = 0.95
_FOLLOWED = 0.8
_FOLLOWED_IN_CHANGE = 0.93
_STRANGE = 0.65
_PARTED = 0.45
_UNCHANGED = 0.985

# Fitted: shares of the picture that change from one frame to the next.
_MUCH_CHANGE = 0.2
_NEW_SCENE = 0.5  # no hand of the real clips moves so fast

# Fitted: how far a palm's colour steps, as a share.
_OTHER_HUE = 0.04
_COVERED_COLOUR = 0.2

# Chosen.
_LEAST_STILL_STEPS = 2  # one may be a frame that the camera gave twice
_EAGER_LOOK_S = 0.2
_SELDOM_LOOK_S = 0.5
_MOST_FUTILE_LOOKS = 2  # in a row at a hand that is rushing about, before it must come to rest
_SHARPER = 1.2
_FIRST_LOOKS = 6  # at a new hand need not wait for their turn: it may be shown for only a few frames


@dataclass(frozen=True, eq=False)
class Glimpse:
    """A sighting, and how it follows on the frame before."""

    sighting: Sighting
    patch: PalmPatch
    likeness: float  # 0 if the hand was found anew or jumped
    still_steps: int  # in a row, up to this frame
    is_other_skin: bool  # than the open palm before had, or the other side

    @property
    def is_still(self) -> bool:
        return self.still_steps >= _LEAST_STILL_STEPS

    @property
    def is_break(self) -> bool:
        """It may be another hand."""
        return self.likeness < (_FOLLOWED_IN_CHANGE if self.sighting.change > _MUCH_CHANGE else _FOLLOWED)

    @property
    def is_strange(self) -> bool:
        """It is no more like the frame before than other hands are."""
        return self.likeness < _STRANGE

    @property
    def is_parted(self) -> bool:
        """Nothing says that it is the same hand."""
        return self.likeness < _PARTED

    @property
    def is_new_scene(self) -> bool:
        return self.is_break and self.sighting.change > _NEW_SCENE

    @property
    def shows_open_palm(self) -> bool:
        return self.sighting.is_open and not self.sighting.shows_back


class Watcher:
    def __init__(self, parameters: Parameters) -> None:
        self._parameters = parameters
        self._tracker = Tracker(parameters)
        self._last: Glimpse | None = None  # of the frame before
        self._latest: Glimpse | None = None  # of any frame
        self._sharpest: Glimpse | None = None  # of the open palms since the last look or break
        self._looked_at: Glimpse | None = None
        self._looked_s = -math.inf
        self._futile_looks = 0
        self._first_looks = _FIRST_LOOKS

    @property
    def has_model(self) -> bool:
        return self._tracker.has_model

    def glimpse(self, frame: VideoFrame) -> Glimpse | None:
        """Of every frame, in order."""
        sighting = self._tracker.follow(Picture(frame.pixels), frame.time_s)
        before, self._last = self._last, None
        if sighting is None:
            self._sharpest = None
            return None
        patch = PalmPatch.cut(sighting.picture, sighting.palm)
        likeness = patch.likeness(before.patch) if before and sighting.is_continuous else 0.0
        still_steps = before.still_steps + 1 if before and likeness > _STILL else 0
        is_other_skin = self._latest is not None and _is_other_skin(self._latest, sighting, patch)
        self._last = self._latest = glimpse = Glimpse(sighting, patch, likeness, still_steps, is_other_skin)
        if glimpse.is_break or not glimpse.shows_open_palm:
            self._sharpest = None
        is_sharpest = self._sharpest is None or patch.sharpness >= self._sharpest.patch.sharpness
        if is_sharpest and glimpse.shows_open_palm and self._likeness_to_look(glimpse) < _UNCHANGED:
            self._sharpest = glimpse
        return glimpse

    def lingers(self, frame: VideoFrame) -> bool:
        """Of a frame with no sighting: whether skin is still where the palm was, as that of a fist is."""
        if self._latest is None:
            return False
        patch = PalmPatch.cut(Picture(frame.pixels), self._latest.sighting.palm)
        return (
            patch.colour_step(self._latest.patch) < _COVERED_COLOUR
            and patch.hue_step(self._latest.patch) < 2 * _OTHER_HUE
        )

    def note_new_hand(self) -> None:
        self._first_looks = _FIRST_LOOKS
        self._futile_looks = 0

    def look(self, glimpse: Glimpse, *, is_eager: bool, is_in_doubt: bool) -> Look | None:
        """At the sharpest of the latest frames, if one is due.

        `is_eager` if samples or evidence are wanted; `is_in_doubt` if it may not be the same hand.
        """
        if not self._is_due(glimpse, is_eager, is_in_doubt):
            return None
        has_come_to_rest = glimpse.still_steps == _LEAST_STILL_STEPS
        chosen = glimpse if has_come_to_rest else self._sharpest or glimpse
        look = Look.at(chosen.sighting, self._parameters, is_still=chosen.is_still)
        self._futile_looks = 0 if look.is_telling else self._futile_looks + 1
        self._first_looks -= look.is_telling
        self._sharpest = None
        self._looked_at, self._looked_s = glimpse, glimpse.sighting.time_s
        return look

    def _is_due(self, glimpse: Glimpse, is_eager: bool, is_in_doubt: bool) -> bool:
        before = self._looked_at
        waited_s = glimpse.sighting.time_s - self._looked_s
        if before is None or glimpse.is_new_scene:
            return True
        if not glimpse.shows_open_palm:  # a look may still give the cause, or overrule the joints
            is_new = not glimpse.sighting.is_continuous and waited_s >= _EAGER_LOOK_S
            return is_new or (is_eager and waited_s >= _SELDOM_LOOK_S)
        if glimpse.is_break:
            is_sharper = glimpse.patch.sharpness > _SHARPER * before.patch.sharpness
            is_hopeful = self._futile_looks < _MOST_FUTILE_LOOKS or not glimpse.sighting.is_continuous
            return is_hopeful or is_sharper or waited_s >= _EAGER_LOOK_S
        has_come_to_rest = glimpse.is_still and not before.is_still
        if is_in_doubt and (has_come_to_rest or not before.shows_open_palm):
            return True
        if is_eager or is_in_doubt:
            is_in_a_hurry = self._first_looks > 0 and self._futile_looks <= _MOST_FUTILE_LOOKS
            is_time = is_in_a_hurry or waited_s >= _EAGER_LOOK_S
            return (is_time and self._sharpest is not None) or waited_s >= _SELDOM_LOOK_S
        return waited_s >= _SELDOM_LOOK_S and self._likeness_to_look(glimpse) < _FOLLOWED_IN_CHANGE

    def _likeness_to_look(self, glimpse: Glimpse) -> float:
        return glimpse.patch.likeness(self._looked_at.patch) if self._looked_at else 0.0


def _is_other_skin(before: Glimpse, sighting: Sighting, patch: PalmPatch) -> bool:
    if not before.shows_open_palm:
        return False
    sides = {it.landmarks.side_if_palm for it in (before.sighting, sighting) if it.landmarks}
    return len(sides) > 1 or patch.hue_step(before.patch) > _OTHER_HUE
