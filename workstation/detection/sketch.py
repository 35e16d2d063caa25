"""A detection that is quick enough for every step of a drag. It is drawn, and never matched or stored."""

from dataclasses import replace
from itertools import chain

import numpy as np

from workstation.detection import anatomy
from workstation.detection.corrections import Corrections
from workstation.detection.fingers.assignment import corrected_places
from workstation.detection.fingers.measuring import measure_fingers
from workstation.detection.masks.segmentation import filled, regions
from workstation.detection.palm.placement import place_palm
from workstation.detection.pipeline import detect
from workstation.detection.records import Detection, Finger, Hand, Segmentation


def sketch(near: Detection, corrections: Corrections) -> Detection:
    """Only the mask, finger or palm whose correction differs from that of `near` is worked out anew."""
    if corrections == near.corrections:
        return near
    if corrections.threshold != near.corrections.threshold:
        if corrections.threshold is None:
            return detect(near.picture, near.parameters, corrections)
        _, level = corrections.threshold
        hand = replace(near.hand, segmentation=_masked_at(near.hand, level))
        return replace(near, corrections=corrections, hand=hand)
    if corrections.palm_box != near.corrections.palm_box:
        palm = place_palm(near.hand, corrected_places(near.hand, corrections), near.side, corrections)
        return replace(near, corrections=corrections, placed_palm=palm)
    return replace(near, corrections=corrections, fingers=_fingers(near, corrections))


def _masked_at(hand: Hand, level: int) -> Segmentation:
    """The region under the hand's palm, or else the largest. No fingers are sought in it."""
    stage = hand.segmentation
    above = (stage.values > level).view(np.uint8)
    palm = stage.frame.from_original(anatomy.palm_centre(hand.places)) if len(hand.places) > 1 else None
    outline = next(chain(regions(above, palm), regions(above)), None)
    return replace(stage, threshold=level, mask=filled(outline, above), decided=True)


def _fingers(near: Detection, corrections: Corrections) -> tuple[Finger, ...]:
    places = corrected_places(near.hand, corrections)
    touched = [it for it in places if corrections.of(it.name) != near.corrections.of(it.name)]
    measured = measure_fingers(near.picture, near.parameters, near.hand, touched, corrections, near.stripes)
    anew = {finger.name: finger for finger in measured}
    return tuple(anew.get(finger.name, finger) for finger in near.fingers)
