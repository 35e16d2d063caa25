"""The Radon peaks of the `meanshift` finder."""

from workstation.detection.fingers.creases import Reading
from workstation.detection.papers.xu_constants import MeanShiftConstants
from workstation.detection.picture import Picture
from workstation.detection.records import FingerPlace, Strip


def read_finger(
    picture: Picture, place: FingerPlace, strip: Strip, constants: MeanShiftConstants, shared: Reading
) -> Reading:
    """The projection and its peaks, in columns of `strip`. `shared` is what the other finders read there."""
    return shared
