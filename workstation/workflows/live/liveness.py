"""Whether a template is of a hand that has closed and opened before the camera."""

from collections import deque
from dataclasses import replace

import numpy as np

from workstation.detection.live.liveness.confirming import confirmed_closed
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

# Scores: one stranger in 10 to this power does as well.
_SAME_HAND = 5.0
_SAME_CLOSED_PALM = 2.0
_MOST_MOVEMENTS = 3


class LifeCheck:
    """For one presentation, on one thread. It needs the landmark model, and cannot tell a replayed video."""

    def __init__(self, parameters: Parameters) -> None:
        self._parameters = replace(parameters, finder="landmarks")
        self._finder = MovementFinder()
        self._ends: deque[tuple[Template, Template]] = deque(maxlen=_MOST_MOVEMENTS)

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
            if ends := self._ends_of_one_hand(movement):
                self._ends.append(ends)
                self._finder.forget()

    def vouches_for(self, template: Template) -> bool:
        """Whether its creases are those that were seen both before and after one movement."""
        if not self._ends:
            return False
        probe = elastic.Probe(template)
        return any(probe.scores(ends).min() > _SAME_HAND for ends in self._ends)

    def _ends_of_one_hand(self, movement: Movement) -> tuple[Template, Template] | None:
        """None unless the pixels confirm the movement, and the creases are one hand's all through it."""
        closed = confirmed_closed(movement)
        if not closed:
            return None
        before, after = (open_palm(it, self._parameters) for it in (movement.before, movement.after))
        if before is None or after is None:
            return None
        ends = (make_template(before), make_template(after))
        if elastic.Probe(ends[0]).scores(ends[1:])[0] <= _SAME_HAND:
            return None
        if closed_palm_score(after, movement.after, closed) <= _SAME_CLOSED_PALM:
            return None
        return ends


def open_palm(glimpse: Glimpse, parameters: Parameters) -> Detection | None:
    """None unless the followed hand is found, and not one beside it."""
    found = detect(Picture(glimpse.pixels), parameters)
    middle = glimpse.points[PALM_JOINTS].mean(axis=0)
    return found if found.is_usable and found.palm and found.palm.box.contains(middle) else None


def closed_palm_score(found: Detection, opened: Glimpse, closed: list[Glimpse]) -> float:
    """How like the open palm is what the closed hand leaves bare of it, in the best of these frames."""
    probe = elastic.Probe(_bare_palm(found, opened))
    return float(probe.scores([_bare_palm(found, it.laid_on(opened)) for it in closed]).max())


def _bare_palm(found: Detection, glimpse: Glimpse) -> Template:
    assert found.palm is not None
    palm = features.extract_palm(found.palm, replace(found, picture=Picture(glimpse.pixels)))
    covered = glimpse.covered_by([*FINGER_JOINTS[:, 1:], np.array(THUMB_JOINTS[1:])], FINGER_WIDTH_PX)
    side = features.PALM_CELLS
    cells = Picture(covered.astype(np.uint8)).cut(found.palm.box.frame(side, side), side, side)
    no_fingers = np.zeros((len(HAND_FINGERS), features.CHANNELS, features.ROWS, features.COLUMNS), np.int8)
    return Template(no_fingers, found.side, palm=palm * (cells == 0))
