"""Decides which found finger bears which name, once the operator has had a say."""

import math
from collections.abc import Sequence
from dataclasses import replace

from workstation.detection import anatomy
from workstation.detection.corrections import Corrections, FingerCorrection
from workstation.detection.geometry import Point, normal
from workstation.detection.names import FINGER_NAMES, HAND_FINGERS, FingerName, Side
from workstation.detection.records import FingerPlace, Hand

MIRRORED = dict(zip(FINGER_NAMES, (*HAND_FINGERS[::-1], FINGER_NAMES[-1]), strict=True))
# Chosen.
_DRAWN_AXIS_POINT = 0.6  # in lengths from its base: the point that picks the finger under it
_PICKING_REACH_WIDTHS = 0.6
_SIDE_TOLD_AT = 0.3  # in lengths from a finger's base


def _distance_px(place: FingerPlace, point: Point) -> float:
    return math.dist(point, place.axis.at(min(max(place.axis.fraction_of(point), 0), 1)))


def assign(hand: Hand, corrections: Corrections) -> dict[FingerName, FingerPlace]:
    """The found fingers by the names that they bear now. Each place keeps the name it was found under."""
    free = list(hand.places)
    named = {}
    for name, correction in corrections.fingers.items():
        # A drawn axis takes the finger under it too, or that finger would be matched under two names.
        point = correction.at or (correction.axis and tuple(correction.axis.at(_DRAWN_AXIS_POINT)))
        nearest = point and min(free, key=lambda place: _distance_px(place, point), default=None)
        if point and nearest and _distance_px(nearest, point) < _PICKING_REACH_WIDTHS * nearest.width_px:
            named[name] = nearest
            free.remove(nearest)
    flipped = hand.side is not None and corrections.side not in (None, hand.side)
    for place in free:
        named.setdefault(MIRRORED[place.name] if flipped else place.name, place)
    return named


def found_places(hand: Hand, corrections: Corrections) -> list[FingerPlace]:
    """On the axes that were found, under the names that the operator has given outright."""
    names_alone = {name: FingerCorrection(at=it.at) for name, it in corrections.fingers.items()}
    return corrected_places(hand, replace(corrections, fingers=names_alone))


def corrected_places(hand: Hand, corrections: Corrections) -> list[FingerPlace]:
    """An axis that the operator drew is trusted outright."""
    found = assign(hand, corrections)
    places = []
    for name in FINGER_NAMES:
        if axis := corrections.of(name).axis:
            usual_width_px = axis.length_px * anatomy.WIDTH[name] / anatomy.LENGTH[name]
            places.append(FingerPlace(name, axis, found[name].width_px if name in found else usual_width_px))
        elif name in found:
            places.append(replace(found[name], name=name))
    return places


def side_of(places: Sequence[FingerPlace]) -> Side | None:
    """Seen from the palm with the fingers up, a right hand's index lies right of its little finger."""
    named = [place for place in places if place.name != "single"]
    if len(named) < 2:
        return None
    across = named[0].axis.at(_SIDE_TOLD_AT) - named[-1].axis.at(_SIDE_TOLD_AT)
    return "right" if across @ normal(named[0].axis.direction + named[-1].axis.direction) > 0 else "left"
