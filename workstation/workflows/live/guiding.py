"""One instruction at a time, shown long enough to be read."""

import math

from workstation.detection.doubts import Doubt
from workstation.workflows.live.presentations import Moment
from workstation.workflows.live.records import Guide, Instruction

_REMEDIES = {
    Doubt.BACK_OF_HAND: Instruction.TURN_OVER,
    Doubt.TWO_HANDS: Instruction.ONE_HAND,
    Doubt.TOO_DARK: Instruction.MORE_LIGHT,
    Doubt.TOO_SMALL: Instruction.CLOSER,
    Doubt.OUT_OF_FRAME: Instruction.WHOLE_HAND,
    Doubt.THUMB: Instruction.WHOLE_HAND,
    Doubt.NOT_BARE: Instruction.BARE_HAND,
    Doubt.GLARE: Instruction.CHANGE_POSE,
    Doubt.BLURRED: Instruction.HOLD_STILL,
    Doubt.LITTLE_DETAIL: Instruction.CLOSER,
    Doubt.NO_CREASES: Instruction.CLOSER,
    Doubt.SPREAD_FINGERS: Instruction.SPREAD,
    Doubt.FEWER_FINGERS: Instruction.SPREAD,
    Doubt.UNSURE: Instruction.SPREAD,
}  # the one that helps most comes first
_BROKEN_BY_MOVING = {Instruction.HOLD_STILL, Instruction.SPREAD, Instruction.CHANGE_POSE}

# Chosen.
_LEAST_SHOWN_S = 0.8
_OUTDATED_S = 0.3  # for which an instruction must have been out of place before it goes


def remedy_for(doubts: tuple[Doubt, ...]) -> Instruction | None:
    return next((remedy for doubt, remedy in _REMEDIES.items() if doubt in doubts), None)


class Guiding:
    def __init__(self) -> None:
        self._shown = Instruction.SHOW_HAND
        self._shown_s = -math.inf
        self._apt_s = -math.inf
        self._remedy: Instruction | None = None  # for the latest look

    def guide(self, moment: Moment, wish: Instruction, *, is_news: bool) -> Guide:
        """`wish` is for a hand that nothing is wrong with. With `is_news`, a change is not delayed."""
        apt = self._apt(moment, wish)
        is_read = moment.time_s - self._shown_s >= _LEAST_SHOWN_S
        is_outdated = moment.time_s - self._apt_s >= _OUTDATED_S
        if apt is not self._shown and (is_news or (is_read and is_outdated)):
            self._shown, self._shown_s = apt, moment.time_s
        if apt is self._shown:
            self._apt_s = moment.time_s
        sighting = moment.sighting
        if sighting is None:
            return Guide(self._shown)
        has_creases = sighting.is_open and not sighting.shows_back
        return Guide(self._shown, sighting.axes, sighting.boxes if has_creases else ())

    def _apt(self, moment: Moment, wish: Instruction) -> Instruction:
        sighting = moment.sighting
        if moment.current is None:
            self._remedy = None
            return Instruction.SHOW_HAND
        if sighting is None:  # it may be back in a moment
            return wish if wish is Instruction.TAKE_AWAY else self._shown
        if wish is Instruction.TAKE_AWAY:
            return wish
        if sighting.shows_back:
            self._remedy = None
            return Instruction.TURN_OVER
        if moment.look and sighting.is_open:
            self._remedy = remedy_for(moment.look.detection.doubts)
        remedy = self._remedy if sighting.is_open else Instruction.SPREAD
        if wish is Instruction.CLOSE_AND_SPREAD and remedy in _BROKEN_BY_MOVING:
            return wish
        return remedy or wish
