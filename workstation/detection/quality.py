from collections.abc import Sequence
from dataclasses import replace

from workstation.detection.axis import Traced
from workstation.detection.doubts import Doubt
from workstation.detection.picture import Picture
from workstation.detection.records import Detection, Hand


def keep_real_fingers(picture: Picture, hand: Hand, traced: Sequence[Traced]) -> Hand:
    return replace(hand, places=tuple(it.place for it in traced))


def assess(detection: Detection) -> Detection:
    if not detection.fingers:
        return replace(detection, doubts=(Doubt.NO_FINGERS if detection.left_out else Doubt.NO_HAND,))
    doubts = () if detection.hand.confidence >= 0.5 else (Doubt.UNSURE,)
    return replace(detection, doubts=doubts, quality=detection.hand.confidence)
