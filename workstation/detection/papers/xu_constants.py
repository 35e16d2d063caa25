"""The constants of the `meanshift` finder. docs/xu.md says which are the paper's and which are ours."""

from dataclasses import dataclass

from workstation.detection.constants import Constants, parameter
from workstation.support.translation import QT_TR_NOOP


@dataclass(frozen=True)
class MeanShiftConstants(Constants):
    name = "meanshift"

    # Hand extraction, in pixels of the mask.
    spatial_radius_px: int = parameter(5, 1, 20, QT_TR_NOOP("Mean shift: radius in space (px)"))
    colour_radius: int = parameter(16, 1, 80, QT_TR_NOOP("Mean shift: radius in colour (levels)"))
    # Shadows change lightness, not hue.
    lightness_weight: float = parameter(0.3, 0.0, 2.0, QT_TR_NOOP("K-means: weight of lightness"))
    kmeans_rounds: int = parameter(20, 2, 100, QT_TR_NOOP("K-means: most rounds"))
    canny_sigma_px: float = parameter(0.5, 0.0, 3.0, QT_TR_NOOP("Canny: σ (px)"))
    canny_low: float = parameter(0.1, 0.01, 3.0, QT_TR_NOOP("Canny: low threshold"))
    canny_high: float = parameter(0.2, 0.01, 3.0, QT_TR_NOOP("Canny: high threshold"))

    # Finger segmentation.
    sample_step_px: float = parameter(10.0, 4.0, 30.0, QT_TR_NOOP("Contour: step between samples (px)"))
    arm_samples: int = parameter(11, 1, 30, QT_TR_NOOP("Contour: arms of the angle (samples)"))
    tip_angle_deg: float = parameter(105.0, 10.0, 175.0, QT_TR_NOOP("Contour: widest tip (°)"))
    valley_angle_deg: float = parameter(115.0, 10.0, 175.0, QT_TR_NOOP("Contour: widest valley (°)"))
    outer_midpoint: float = parameter(1 / 3, 0.1, 0.45, QT_TR_NOOP("Axis: midpoint nearer the tip"))
    inner_midpoint: float = parameter(2 / 3, 0.55, 0.95, QT_TR_NOOP("Axis: midpoint nearer the palm"))

    # ROI location. The strip's ends are shares of the axis, from its base.
    strip_start: float = parameter(1 / 6, 0.0, 0.33, QT_TR_NOOP("Strip: start"))
    strip_end: float = parameter(5 / 6, 0.67, 1.0, QT_TR_NOOP("Strip: end"))
    strip_width_px: int = parameter(60, 20, 340, QT_TR_NOOP("Strip: the finger's width (px)"))
    clahe_clip: float = parameter(0.01, 0.001, 1.0, QT_TR_NOOP("CLAHE: clip limit"))
    clahe_tile_widths: float = parameter(0.5, 0.1, 2.0, QT_TR_NOOP("CLAHE: tile (finger widths)"))
    average_widths: float = parameter(0.1, 0.03, 2.0, QT_TR_NOOP("Peaks: σ of the average (finger widths)"))
    group_widths: float = parameter(0.1, 0.01, 0.5, QT_TR_NOOP("Peaks: σ of a knuckle (finger widths)"))
    place_spread: float = parameter(0.15, 0.02, 5.0, QT_TR_NOOP("Peaks: σ of their places (axis lengths)"))
    gap_spread: float = parameter(0.06, 0.02, 5.0, QT_TR_NOOP("Peaks: σ of their gap (axis lengths)"))
    centroid_widths: float = parameter(
        0.25, 0.02, 0.5, QT_TR_NOOP("Centroid: σ of the window (finger widths)")
    )
