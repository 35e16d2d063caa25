"""Drops what a finder took for a finger but is none: a stump, a bandage, a look-alike, or out of frame."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workstation.detection import anatomy
from workstation.detection.fingers.axis import Traced
from workstation.detection.medians import row_medians
from workstation.detection.picture import Picture
from workstation.detection.records import Hand

# Chosen: edge strengths, as the axis stage gives them.
_LEAST_EDGE = 0.035
_CLEAR_EDGE = 0.12
_LEAST_SINGLE_EDGE = 0.21  # with no hand to vouch for it, a finger must stand out clearly

# Chosen, in skin tones.
_OTHER_TONE = 0.5  # a distance that shading does not reach
_TONE_WEIGHTS = np.array([0.5, 1, 1])  # brightness and two hues
_LEAST_REDNESS = 0.15  # in colour, all skin is this much redder than green
_MOST_HUE_SPREAD = 0.25  # along a single finger

# Chosen: shares.
_LEAST_LENGTH = 0.68  # of what the other fingers lead to expect
_MOST_UNLIKE_WITH_CLEAR_EDGE = 0.7  # of a finger's slices
_MOST_UNLIKE_WITH_FAINT_EDGE = 0.3
_BEYOND_TIP = 1.1  # of a finger's length
_LEAST_STOUTNESS = 0.8  # of a single finger's usual width to length
_MOST_STOUTNESS = 1.2

# Chosen.
_CONFIDENCE_WITHOUT_TIPS = 0.45  # of 1
_THUMBNAIL_PX = 32
_LEAST_COLOUR_LEVELS = 4  # between a pixel's channels, on average


def keep_real_fingers(picture: Picture, hand: Hand, traced: Sequence[Traced]) -> Hand:
    if not traced:
        return hand
    skin = row_medians(np.vstack([finger.tones for finger in traced]).T)
    hand_length_px = anatomy.hand_length_px(finger.place for finger in traced)

    def is_real(finger: Traced) -> bool:
        place = finger.place
        unlike_skin = np.linalg.norm((finger.tones - skin) * _TONE_WEIGHTS, axis=1) > _OTHER_TONE
        # Glare changes a finger's colour and a like ground hides its edges, but rarely both at once.
        has_clear_edge = finger.edge_strength > _CLEAR_EDGE
        allowed_share = _MOST_UNLIKE_WITH_CLEAR_EDGE if has_clear_edge else _MOST_UNLIKE_WITH_FAINT_EDGE
        return bool(
            finger.edge_strength > _LEAST_EDGE
            and unlike_skin.mean() < allowed_share
            and place.axis.length_px > _LEAST_LENGTH * hand_length_px * anatomy.LENGTH[place.name]
            and picture.contains(place.axis.at(sum(anatomy.CREASES[place.name]) / 2))
        )

    real = [finger for finger in traced if is_real(finger)]
    if len(real) == 1 and not (len(traced) == 1 and _looks_like_a_finger(picture, real[0])):
        real = []
    endless = sum(
        not finger.has_tip and picture.contains(finger.place.axis.at(_BEYOND_TIP)) for finger in real
    )
    confidence = min(hand.confidence, _CONFIDENCE_WITHOUT_TIPS) if endless > 1 else hand.confidence
    return replace(hand, places=tuple(finger.place for finger in real), confidence=confidence)


def _looks_like_a_finger(picture: Picture, finger: Traced) -> bool:
    in_colour = np.ptp(picture.reduced(_THUMBNAIL_PX).pixels, axis=2).mean() > _LEAST_COLOUR_LEVELS
    stoutness = finger.place.width_px / finger.place.axis.length_px / anatomy.WIDTH["single"]
    return bool(
        finger.edge_strength > _LEAST_SINGLE_EDGE
        and _LEAST_STOUTNESS < stoutness < _MOST_STOUTNESS
        and finger.tones[:, 1:].std(axis=0).max() < _MOST_HUE_SPREAD
        and (not in_colour or np.median(finger.tones[:, 1]) > _LEAST_REDNESS)
    )
