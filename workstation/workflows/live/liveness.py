"""Whether a template is of a hand that has closed and opened before the camera."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workstation.detection.geometry import Array
from workstation.detection.live.liveness.glimpse import FINGER_WIDTH_PX, Glimpse
from workstation.detection.live.liveness.movement import Movement, MovementFinder
from workstation.detection.live.liveness.pose import FINGER_JOINTS, PALM_JOINTS, THUMB_JOINTS
from workstation.detection.live.tracking import Sighting
from workstation.detection.names import HAND_FINGERS
from workstation.detection.picture import Picture
from workstation.detection.pipeline import detect
from workstation.detection.records import Detection, Parameters
from workstation.matching import elastic, features
from workstation.matching.template import Template, make_template

# Chosen scores: one stranger in 10 to this power does as well.
_SAME_HAND = 5.0
_SAME_CLOSED_PALM = 3.0  # a fist leaves only the heel of the palm to go by
_SAME_PART = 2.0
_MOST_MOVEMENTS = 6  # that are remembered; one closing is proposed up to about so often

_NO_FINGERS = np.zeros((len(HAND_FINGERS), features.CHANNELS, features.ROWS, features.COLUMNS), np.int8)
_Ends = tuple[Template, Template]  # the open hand before a movement, and after it


class LifeCheck:
    """For one presentation, on one thread. It needs the landmark model, and cannot tell a replayed video."""

    def __init__(self, parameters: Parameters) -> None:
        self._parameters = replace(parameters, finder="landmarks")
        self._finder = MovementFinder()
        self._ends: deque[_Ends] = deque(maxlen=_MOST_MOVEMENTS)
        self._unexamined: deque[Movement] = deque(maxlen=_MOST_MOVEMENTS)

    @property
    def has_moved(self) -> bool:
        """Whether some hand has moved as no flat picture can."""
        return bool(self._ends)

    def observe(self, sighting: Sighting | None) -> None:
        """Takes every frame, and None where the hand is lost. Only the end of a movement costs time."""
        if sighting is None or not sighting.is_continuous:
            self._finder.forget()
        if sighting is None or sighting.landmarks is None:
            return
        for movement in self._finder.follow(sighting.time_s, sighting.picture, sighting.landmarks.points):
            if self.has_moved:  # it may have sharper ends, or be another hand's
                self._unexamined.append(movement)
            else:
                self._examine(movement)

    def vouches_for(self, template: Template) -> bool:
        """Whether its creases are those that were seen both before and after one movement."""
        if any(_is_same_hand(template, ends) for ends in self._ends):
            return True
        while self._unexamined:
            ends = self._examine(self._unexamined.pop())
            if ends and _is_same_hand(template, ends):
                return True
        return False

    def _examine(self, movement: Movement) -> _Ends | None:
        ends = self._ends_of_one_hand(movement)
        if ends:
            self._ends.append(ends)
        return ends

    def _ends_of_one_hand(self, movement: Movement) -> _Ends | None:
        """None unless the pixels confirm the movement, and the creases are one hand's all through it."""
        closed = movement.confirmed_closed()
        if not closed:
            return None
        before, after = (_open_hand(it, self._parameters) for it in (movement.before, movement.after))
        if before is None or after is None:
            return None
        ends = (make_template(before), make_template(after))
        is_one_hand = _scores(ends[0], ends[1:])[0] > _SAME_HAND and (
            _is_same_palm(after, movement.after, closed) or _is_same_palm(before, movement.before, closed)
        )
        return ends if is_one_hand else None


def _scores(probe: Template, others: Sequence[Template]) -> Array:
    return elastic.Probe(probe).scores(others)


def _is_same_hand(template: Template, ends: _Ends) -> bool:
    """Palm or fingers alone can earn a name, so each must agree: one of them may be a print."""
    parts = [template.without_palm(), replace(template, maps=_NO_FINGERS)]
    shown = [part for part in parts if part.maps.any() or part.palm.any()]
    return bool(
        _scores(template, ends).min() > _SAME_HAND
        and all(_scores(part, ends).max() > _SAME_PART for part in shown)
    )


def _open_hand(glimpse: Glimpse, parameters: Parameters) -> Detection | None:
    """None unless the followed hand is found, and not one beside it."""
    found = detect(Picture(glimpse.pixels), parameters)
    middle = glimpse.points[PALM_JOINTS].mean(axis=0)
    is_whole = found.is_usable and found.fingers
    return found if is_whole and found.palm and found.palm.box.contains(middle) else None


def _is_same_palm(found: Detection, opened: Glimpse, closed: list[Glimpse]) -> bool:
    """Whether, in any of these frames, what the closed hand leaves bare is of the open one's palm."""
    palms = [_bare_palm(found, it.laid_on(opened)) for it in closed]
    return bool(_scores(_bare_palm(found, opened), palms).max() > _SAME_CLOSED_PALM)


def _bare_palm(found: Detection, glimpse: Glimpse) -> Template:
    """What lies under the found palm's box in this glimpse, less what its fingers and thumb hide."""
    assert found.palm is not None
    palm = features.extract_palm(found.palm, replace(found, picture=Picture(glimpse.pixels)))
    hidden = glimpse.covered_by([*FINGER_JOINTS[:, 1:], THUMB_JOINTS], FINGER_WIDTH_PX)
    side = features.PALM_CELLS
    hidden_cells = Picture(hidden.view(np.uint8)).cut(found.palm.box.frame(side, side), side, side)
    return Template(_NO_FINGERS, found.side, palm=palm * (hidden_cells == 0))
