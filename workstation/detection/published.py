"""What both published finders need and neither paper gives: fingers' names, and which region is the hand."""

from collections.abc import Iterable

from workstation.detection import naming, single
from workstation.detection.geometry import Array
from workstation.detection.records import FinderName, Hand, Segmentation
from workstation.detection.silhouette import Palm

_SURE_HAND = 0.6


def to_hand(finder: FinderName, stage: Segmentation, palm: Palm, reading: naming.Reading | None) -> Hand:
    """The reading's fingers, or else the whole mask as one finger."""
    if reading is None or reading.score < naming.LEAST_SCORE:
        return single.find(finder, stage)
    places = naming.places(reading, naming.hand_length(reading, palm)[0], stage.frame)
    return Hand(finder, stage, places=places, side=reading.side, confidence=naming.confidence(reading))


def best(hands: Iterable[Hand]) -> Hand:
    """The first that is beyond doubt, or else the most complete."""
    tried = []
    for hand in hands:
        if len(hand.places) in (1, 4) and hand.confidence >= _SURE_HAND:
            return hand
        tried.append(hand)
    return max(tried, key=lambda hand: (len(hand.places), hand.confidence))


def border_count(mask: Array) -> int:
    """Of two regions, the one with less of the picture's border is more likely the hand."""
    return int(mask.sum()) - int(mask[1:-1, 1:-1].sum())
