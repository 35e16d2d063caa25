"""The whole of detection, from a picture to eight ROIs."""

from dataclasses import replace

from workstation.detection import anatomy, quality
from workstation.detection.axis import trace
from workstation.detection.corrections import NO_CORRECTIONS, Corrections
from workstation.detection.finders import find_hand
from workstation.detection.fingers import measure_fingers
from workstation.detection.identities import assign, side_of
from workstation.detection.picture import Picture
from workstation.detection.plausibility import keep_real_fingers
from workstation.detection.records import FINGER_NAMES, Detection, FingerPlace, Hand, Parameters

_WITHOUT_MODEL = Parameters()


def detect(
    picture: Picture,
    parameters: Parameters = _WITHOUT_MODEL,
    corrections: Corrections = NO_CORRECTIONS,
    *,
    previous: Detection | None = None,
) -> Detection:
    """Pure and thread-safe. A `previous` detection only saves time: the result is the same without it.

    Raises ModelError if the `landmarks` finder is asked for and its model is missing.
    """
    return _measure(picture, parameters, corrections, _hand(picture, parameters, corrections, previous))


def sharpen(detection: Detection, finer: Picture) -> Detection:
    """The same hand, measured on a finer decoding of the same image."""
    return _measure(finer, detection.parameters, detection.corrections, detection.hand)


def _measure(picture: Picture, parameters: Parameters, corrections: Corrections, hand: Hand) -> Detection:
    places = _corrected_places(hand, corrections)
    left_out = tuple(place for place in places if corrections.of(place.name).left_out)
    used = [place for place in places if place not in left_out]
    fingers = measure_fingers(picture, used, corrections, hand.length_spread)
    side = corrections.side or side_of(places)
    return quality.assess(Detection(picture, parameters, corrections, hand, fingers, left_out, side))


def wanted_scale(detection: Detection) -> float:
    """The coarsest `Picture.scale` that still resolves these fingers."""
    steps = [finger.placement.step_px for finger in detection.fingers]
    return max(1.0, 1.5 * min(steps, default=detection.picture.scale))


def _hand(
    picture: Picture, parameters: Parameters, corrections: Corrections, previous: Detection | None
) -> Hand:
    same = previous and (previous.picture, previous.parameters, previous.corrections.palm)
    if previous is None or same != (picture, parameters, corrections.palm):
        previous = None
    elif previous.corrections.threshold == corrections.threshold:
        return previous.hand
    hand = find_hand(picture, parameters, corrections, previous.hand.segmentation if previous else None)
    traced = [trace(picture, place, may_extend=hand.finder != "landmarks") for place in hand.places]
    return keep_real_fingers(picture, hand, traced)


def _corrected_places(hand: Hand, corrections: Corrections) -> list[FingerPlace]:
    """An axis that the operator drew is trusted outright."""
    found, places = assign(hand, corrections), []
    for name in FINGER_NAMES:
        if axis := corrections.of(name).axis:
            usual_width_px = axis.length_px * anatomy.WIDTH[name] / anatomy.LENGTH[name]
            places.append(FingerPlace(name, axis, found[name].width_px if name in found else usual_width_px))
        elif name in found:
            places.append(replace(found[name], name=name))
    return places
