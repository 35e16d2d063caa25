"""The whole of detection, from a picture to nine ROIs."""

from dataclasses import replace

from workstation.detection import quality
from workstation.detection.corrections import NO_CORRECTIONS, Corrections
from workstation.detection.finders import landmarks, second_hand
from workstation.detection.finders.choice import find_hand, model_at_hand
from workstation.detection.fingers.assignment import corrected_places, side_of
from workstation.detection.fingers.axis import trace
from workstation.detection.fingers.measuring import measure_fingers
from workstation.detection.fingers.plausibility import keep_real_fingers
from workstation.detection.fingers.stripes import find_waves
from workstation.detection.geometry import Point
from workstation.detection.masks.segmentation import Scene
from workstation.detection.palm.placement import PALM_STEPS, place_palm
from workstation.detection.picture import Picture
from workstation.detection.records import Detection, Hand, Parameters, Segmentation

_WITHOUT_MODEL = Parameters()
_STEPS_A_PIXEL = 1.5  # chosen: the most, of a strip, that a decoded pixel may span
_LEAST_TRACED_PX = 70  # fitted: a finger's length in decoded pixels, for its edges and tip to be traced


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
    is_same_view = previous is not None and _view_of(previous) == (picture, parameters, corrections.palm)
    earlier = previous if is_same_view else None
    if earlier and earlier.corrections.threshold == corrections.threshold:
        hand = earlier.hand
    else:
        hand = _locate(picture, parameters, corrections, earlier.hand.segmentation if earlier else None)
    return _measure(picture, parameters, corrections, hand)


def _locate(
    picture: Picture, parameters: Parameters, corrections: Corrections, shown: Segmentation | None
) -> Hand:
    """Where the fingers are: roughly by a threshold or by landmarks, then exactly by their own edges."""
    model_folder = model_at_hand(parameters)
    detector = landmarks.PalmDetector(Scene(picture))
    rough = find_hand(detector, parameters, corrections, shown)
    hand = _traced(picture, rough)
    outlined = hand if len(hand.places) > 1 else rough  # a palm may be matched though its fingers are not
    other = second_hand.find(detector, outlined, model_folder)
    if other and corrections.palm:
        clicked = corrections.palm
        if second_hand.distance_px(other, clicked) < second_hand.distance_px(outlined, clicked):
            hand = _traced(picture, other)
            other = outlined
    if model_folder and (len(hand.places) > 1 or len(hand.evidence.landmarks)):
        hand = landmarks.look_again(model_folder, picture, hand)
    return replace(hand, other=other)


def _traced(picture: Picture, rough: Hand) -> Hand:
    traced = [trace(picture, place, may_extend=rough.finder != "landmarks") for place in rough.places]
    return keep_real_fingers(picture, rough, traced)


def _measure(picture: Picture, parameters: Parameters, corrections: Corrections, hand: Hand) -> Detection:
    """What is on them: the operator's names and axes, the palm, strips, peaks and ROIs, then doubts."""
    places = corrected_places(hand, corrections)
    left_out = tuple(place for place in places if corrections.of(place.name).left_out)
    used = [place for place in places if place not in left_out]
    side = corrections.side or side_of(places) or (hand.side if len(hand.joints) else None)
    palm = place_palm(hand, places, side, corrections)
    stripes = find_waves(picture, places, palm)
    fingers = measure_fingers(picture, parameters, hand, used, corrections, stripes)
    found = Detection(picture, parameters, corrections, hand, fingers, left_out, side, stripes, palm)
    return quality.assess(found)


def _view_of(detection: Detection) -> tuple[Picture, Parameters, Point | None]:
    return detection.picture, detection.parameters, detection.corrections.palm


def wanted_scale(detection: Detection) -> float:
    """The coarsest `Picture.scale` that still resolves these fingers."""
    steps = [finger.placement.step_px for finger in detection.fingers]
    if detection.palm:
        steps.append(detection.palm.box.length_px / PALM_STEPS)
    return max(1.0, _STEPS_A_PIXEL * min(steps, default=detection.picture.scale))


def sharpen(detection: Detection, finer: Picture) -> Detection:
    """The same hand, measured on a finer decoding of the same image."""
    if any(it.axis.length_px < _LEAST_TRACED_PX * detection.picture.scale for it in detection.hand.places):
        return detect(finer, detection.parameters, detection.corrections)  # too coarse to have placed them
    return _measure(finer, detection.parameters, detection.corrections, detection.hand)
