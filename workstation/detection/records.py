"""What each stage of detection returns: its answer and the evidence to plot."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from workstation.detection.constants import Constants
from workstation.detection.corrections import Corrections
from workstation.detection.doubts import Doubt
from workstation.detection.geometry import Array, Axis, Box, Frame, Point
from workstation.detection.names import (
    CreaseName,
    FinderName,
    FingerName,
    Side,
    Status,
)
from workstation.detection.papers.luo_lin_constants import ThresholdConstants
from workstation.detection.papers.xu_constants import MeanShiftConstants
from workstation.detection.picture import Picture

FINGERTIP_LANDMARKS = slice(8, None, 4)  # in MediaPipe's numbering
Waves = tuple[Point, ...]  # of stripes: each one's frequency, in cycles a pixel of the original


FINDER_CONSTANTS: dict[str, type[Constants]] = {
    "threshold": ThresholdConstants,
    "meanshift": MeanShiftConstants,
}


@dataclass(frozen=True)
class Parameters:
    finder: FinderName = "auto"
    model_folder: Path | None = None  # None: work without the landmark model
    # Named as their finders. Whatever is stored is detected with the defaults.
    threshold: ThresholdConstants = field(default_factory=ThresholdConstants)
    meanshift: MeanShiftConstants = field(default_factory=MeanShiftConstants)


@dataclass(frozen=True, eq=False)
class Segmentation:
    """The threshold stage."""

    channel: str  # what the histogram counts, such as "grey" or "redness"
    values: Array  # that channel, uint8; the hand lies above the threshold
    threshold: int
    mask: Array  # uint8, 1 on the hand
    frame: Frame  # of the mask
    decided: bool = True  # False where something else placed the fingers

    @property
    def histogram(self) -> Array:
        return cv2.calcHist([self.values], [0], None, [256], [0, 256]).ravel()


def _no_points() -> Array:
    return np.empty((0, 2))


@dataclass(frozen=True, eq=False)
class Evidence:
    """What a finder looked at. Points are n x 2, and empty where the finder has none."""

    clusters: Array | None = None  # RGB, in the mask's frame
    contour_samples: Array = field(default_factory=_no_points)
    tips: Array = field(default_factory=_no_points)
    valleys: Array = field(default_factory=_no_points)
    landmarks: Array = field(default_factory=_no_points)


@dataclass(frozen=True)
class FingerPlace:
    """The geometry that every finder yields."""

    name: FingerName
    axis: Axis
    width_px: float


@dataclass(frozen=True, eq=False)
class Hand:
    """A finder's answer, before any finger is corrected. No places means no hand."""

    finder: FinderName
    segmentation: Segmentation
    evidence: Evidence = field(default_factory=Evidence)
    places: tuple[FingerPlace, ...] = ()
    side: Side | None = None
    confidence: float = 0.0  # 0 to 1
    length_spread: float = 0.08  # how far off the fingers' lengths may be, as a share
    backness: float = 0.0  # the belief that it shows its back, which only the landmark model can tell
    joints: Array = field(default_factory=_no_points)  # the model's 21, under any finder, to place the palm
    other: "Hand | None" = None  # a second one of like size in the picture


@dataclass(frozen=True, eq=False)
class Strip:
    """A straightened finger, base on the left."""

    pixels: Array  # rows x columns, grey, uint8
    frame: Frame


@dataclass(frozen=True)
class Crease:
    name: CreaseName
    point: Point  # the Radon peak: the middle of the group of lines, on the finger's axis
    column: float  # the same peak in the strip and its projection
    box: Box  # the ROI
    line_column: float  # the group's darkest line
    found_column: float  # where the peak lies without a correction
    peak_corrected: bool = False
    box_corrected: bool = False


@dataclass(frozen=True, eq=False)
class Finger:
    name: FingerName
    axis: Axis
    width_px: float
    strip: Strip  # placed by the axis alone, so that it holds still while a peak is dragged
    projection: Array  # Radon projection of the dark lines, one value a strip column
    creases: tuple[Crease, Crease]  # proximal, distal
    placement: Frame  # for matching: (0, 0) lies at the proximal crease, on the scale of the whole hand
    axis_corrected: bool = False


@dataclass(frozen=True)
class Palm:
    box: Box  # the ninth ROI
    placed_by: Literal["joints", "outline", "operator"]


@dataclass(frozen=True, eq=False)
class Detection:
    picture: Picture
    parameters: Parameters
    corrections: Corrections
    hand: Hand
    fingers: tuple[Finger, ...]  # those in use, in the order of FINGER_NAMES
    left_out: tuple[FingerPlace, ...]  # by the operator
    side: Side | None
    stripes: Waves = ()  # taken out of the strips and of the template
    placed_palm: Palm | None = None  # also if the operator has left it out
    doubts: tuple[Doubt, ...] = ()  # worst first
    quality: float = 0.0  # 0 to 1, to order a review queue

    @property
    def palm(self) -> Palm | None:
        """If it is in use."""
        return None if self.corrections.palm_left_out else self.placed_palm

    @property
    def has_tip_outside(self) -> bool:
        """By the model's landmarks, which it gives beyond the picture too."""
        return not all(map(self.picture.contains, self.hand.evidence.landmarks[FINGERTIP_LANDMARKS]))

    @property
    def is_poor(self) -> bool:
        """Whether its owner might be missed. Stripes have been taken out."""
        return any(doubt is not Doubt.STRIPES for doubt in self.doubts)

    @property
    def is_dyed(self) -> bool:
        return Doubt.DYED in self.doubts

    @property
    def status(self) -> Status:
        if any(doubt.is_fatal for doubt in self.doubts):
            return "failed"
        return "doubtful" if self.doubts else "ok"

    @property
    def is_usable(self) -> bool:
        """Whether it may be matched. One of two hands may not, until someone says which is meant."""
        return self.status != "failed" and Doubt.TWO_HANDS not in self.doubts

    def finger(self, name: FingerName) -> Finger | None:
        return next((finger for finger in self.fingers if finger.name == name), None)
