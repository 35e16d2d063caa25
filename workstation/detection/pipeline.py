"""The whole of detection, from a picture to eight ROIs."""

from workstation.detection import creases
from workstation.detection.axis import trace
from workstation.detection.corrections import NO_CORRECTIONS, Corrections
from workstation.detection.doubts import Doubt
from workstation.detection.finders import find_hand
from workstation.detection.geometry import as_point
from workstation.detection.picture import Picture
from workstation.detection.placement import place_fingers
from workstation.detection.records import CREASE_NAMES, Crease, Detection, Finger, Hand, Parameters
from workstation.detection.rois import roi_box
from workstation.detection.strips import CENTRE_ROW, cut_strip


def detect(
    picture: Picture,
    parameters: Parameters = Parameters(),
    corrections: Corrections = NO_CORRECTIONS,
    *,
    hand: Hand | None = None,
) -> Detection:
    hand = hand or find_hand(picture, parameters, corrections)
    if not hand.places:
        return Detection(picture, hand, (), (), None, (Doubt.NO_HAND,), 0.0)
    places = [trace(picture, place).place for place in hand.places]
    strips = [cut_strip(picture, place.axis) for place in places]
    searches = [
        creases.Search(p.name, creases.project(s, p.width_px), {})
        for p, s in zip(places, strips, strict=True)
    ]
    peaks = creases.find_peaks(searches, hand.length_spread)
    fingers = []
    for place, strip, search, pair, frame in zip(
        places, strips, searches, peaks, place_fingers(places, strips, peaks), strict=True
    ):
        points = [as_point(strip.frame.to_original((peak.line, CENTRE_ROW))) for peak in pair]
        proximal, distal = (
            Crease(n, point, peak.line, roi_box(place, point))
            for n, point, peak in zip(CREASE_NAMES, points, pair, strict=True)
        )
        fingers.append(
            Finger(
                place.name, place.axis, place.width_px, strip, search.projection, (proximal, distal), frame
            )
        )
    doubts = () if hand.confidence >= 0.5 else (Doubt.UNSURE,)
    return Detection(picture, hand, tuple(fingers), (), hand.side, doubts, hand.confidence)


def wanted_scale(detection: Detection) -> float:
    """The coarsest `Picture.scale` that still resolves these fingers."""
    steps = [finger.placement.step_px for finger in detection.fingers]
    return max(1.0, 1.25 * min(steps, default=detection.picture.scale))
