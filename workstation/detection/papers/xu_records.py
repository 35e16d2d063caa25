"""What the `meanshift` finder computed on its way to a hand. What is added here is in pixels of the mask."""

from dataclasses import dataclass

from workstation.detection.geometry import Array
from workstation.detection.records import Evidence


@dataclass(frozen=True, eq=False)
class DatumPoints:
    samples: Array  # n x 2, along the contour
    angles_deg: Array  # at each sample: 180 where the contour is straight
    tips: list[int]  # indices of samples
    valleys: list[int]  # the two ends of each tip's sides
    midpoints: Array  # digits x 2 x 3 x 2: on each cross-section one side, its midpoint and the other side
    axes: Array  # digits x 2 x 2: base and tip


@dataclass(frozen=True, eq=False, kw_only=True)
class Extraction(Evidence):
    clusters: Array  # RGB
    shifted: Array  # RGB, after mean shift
    edges: Array  # Canny's, finer than the mask
    datum: DatumPoints | None  # None without a contour
