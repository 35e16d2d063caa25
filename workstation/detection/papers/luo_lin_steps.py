"""What the `threshold` finder computes for one picture: figures 1 and 2 of Luo and Lin."""

import math

import numpy as np

from workstation.detection.finders import luo_lin
from workstation.detection.geometry import Array
from workstation.detection.papers.steps import CurveStep, Line, PictureStep, Step
from workstation.detection.records import Detection, Finger, Segmentation
from workstation.support.translation import tr

_MIDDLE_OF_REGION = 0.6  # in finger lengths from the base: only to tell which region is a finger's


def steps(detection: Detection, finger: Finger | None) -> list[Step]:
    """Without a finger, only the steps of the whole picture."""
    stage = detection.hand.segmentation
    whole: list[Step] = [
        PictureStep(tr("Grey image"), stage.values, caption=_channel_caption(stage)),
        _histogram(stage, is_corrected=detection.corrections.threshold is not None),
        PictureStep(tr("Mask"), stage.mask, caption=tr("The region above the level, with its holes filled.")),
    ]
    if finger is None or detection.hand.finder != "threshold":
        return whole
    return [*whole, _principal_axis(detection, finger)]


def _channel_caption(stage: Segmentation) -> str:
    if stage.channel == "inverted grey":
        return tr("Inverted, since the ground is lighter than the hand.")
    if stage.channel == "grey":
        return ""
    return tr("A corrected threshold has put another channel in place of grey.")


def _histogram(stage: Segmentation, *, is_corrected: bool) -> CurveStep:
    """Logarithmic, or an even ground would dwarf the hand."""
    counts = stage.histogram
    present = np.flatnonzero(counts)
    level = np.array([[stage.threshold, 1], [stage.threshold, counts.max()]])
    lines = [Line(tr("Pixels"), np.c_[present, counts[present]], "dots"), Line(tr("Threshold"), level)]
    text = tr("Level {level}, as corrected.") if is_corrected else tr("Level {level}.")
    caption = text.format(level=stage.threshold)
    return CurveStep(tr("Histogram"), tr("Grey level"), tr("Pixels"), lines, caption, is_logarithmic=True)


def _principal_axis(detection: Detection, finger: Finger) -> PictureStep:
    stage = detection.hand.segmentation
    in_use = stage.frame.from_original([finger.axis.base, finger.axis.tip])
    lines = [Line(tr("Axis in use"), in_use), Line(tr("Origin"), in_use[1:], "dots")]
    column, row = stage.frame.from_original(finger.axis.at(_MIDDLE_OF_REGION)).round().astype(int)
    regions = luo_lin.measured_regions(stage, detection.parameters.threshold)
    region = next((it for it in regions if it[row : row + 1, column : column + 1].any()), None)
    if region is None:
        caption = tr("No region's moments gave this finger's axis.")
        return PictureStep(tr("Principal axis"), stage.mask, lines, caption)
    centroid, direction = luo_lin.axis_by_moments(region)
    lines += [
        Line(tr("Principal axis"), _through(region, centroid, direction)),
        Line(tr("Centroid"), centroid[None], "dots"),
    ]
    x, y = stage.frame.to_original(centroid)
    caption = tr(
        "The bright region's moments give {angle:.1f}°, clockwise, through ({x:.0f}, {y:.0f}). "
        "The axis in use follows the finger's edges in the full picture, or a correction."
    ).format(angle=math.degrees(math.atan2(direction[1], direction[0])), x=x, y=y)
    return PictureStep(tr("Principal axis"), stage.mask + region, lines, caption)


def _through(region: Array, centroid: Array, direction: Array) -> Array:
    """The axis from one end of the region to the other."""
    along = (np.argwhere(region)[:, ::-1] - centroid) @ direction
    return centroid + np.outer([along.min(), along.max()], direction)
