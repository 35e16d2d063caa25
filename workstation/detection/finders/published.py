"""What both published finders need and neither paper gives: fingers' names, and which region is the hand."""

from collections.abc import Iterable

from workstation.detection.finders import single_finger
from workstation.detection.fingers.axis import principal_axis
from workstation.detection.geometry import Array
from workstation.detection.masks import finger_naming
from workstation.detection.masks.silhouette import Palm
from workstation.detection.names import HAND_FINGERS, FinderName
from workstation.detection.records import Hand, Segmentation

_SURE_HAND = 0.6  # chosen: a confidence, from 0 to 1


def to_hand(
    finder: FinderName,
    stage: Segmentation,
    palm: Palm,
    reading: finger_naming.Reading | None,
    axis_of: single_finger.AxisOf = principal_axis,
) -> Hand:
    """The reading's fingers, or else the whole mask as one finger."""
    if reading is None or reading.score < finger_naming.LEAST_SCORE:
        return single_finger.find(finder, stage, axis_of)
    length, _ = finger_naming.hand_length(reading, palm)
    places = finger_naming.places(reading, length, stage.frame)
    return Hand(finder, stage, places=places, side=reading.side, confidence=finger_naming.confidence(reading))


def best(hands: Iterable[Hand]) -> Hand:
    """The first that is beyond doubt, or else the most complete."""
    tried = []
    for hand in hands:
        if len(hand.places) in (1, len(HAND_FINGERS)) and hand.confidence >= _SURE_HAND:
            return hand
        tried.append(hand)
    return max(tried, key=lambda hand: (len(hand.places), hand.confidence))


def border_count(mask: Array) -> int:
    """Of two regions, the one with less of the picture's border is more likely the hand."""
    return int(mask.sum()) - int(mask[1:-1, 1:-1].sum())
