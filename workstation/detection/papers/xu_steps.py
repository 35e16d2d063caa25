"""What the `meanshift` finder computed for one picture, in the order of Xu et al."""

from collections.abc import Iterable
from typing import Literal

import numpy as np

from workstation.detection.geometry import Array
from workstation.detection.papers.steps import CurveStep, Line, PictureStep, Step
from workstation.detection.papers.xu_constants import MeanShiftConstants
from workstation.detection.papers.xu_knuckles import Knuckles, locate_knuckles
from workstation.detection.papers.xu_records import DatumPoints, Extraction
from workstation.detection.records import Detection, Finger, FingerPlace
from workstation.support.translation import tr

_GAP = np.full((1, 2), np.nan)  # parts one line from the next


def steps(detection: Detection, finger: Finger | None) -> list[Step]:
    """Without a finger, only the steps of the whole picture."""
    return _hand_steps(detection) + (_finger_steps(detection, finger) if finger else [])


def _hand_steps(detection: Detection) -> list[Step]:
    extraction = detection.hand.evidence
    if not isinstance(extraction, Extraction):
        caption = tr("Mean shift did not place this hand. This mask did.")
        return [PictureStep(tr("Mask"), detection.hand.segmentation.mask, caption=caption)]
    found: list[Step] = [
        PictureStep(tr("Mean shift"), extraction.shifted),
        PictureStep(tr("K-means clusters"), extraction.clusters, caption=tr("Each in its mean colour.")),
        PictureStep(tr("Canny edges"), extraction.edges.view(np.uint8)),
    ]
    if datum := extraction.datum:
        found += [
            PictureStep(
                tr("Contour samples"), extraction.shifted, _datum_lines(datum, datum.samples, "dots")
            ),
            _angles(datum, detection.parameters.meanshift),
            _midpoints(datum, extraction.shifted),
        ]
    return found


def _datum_lines(datum: DatumPoints, points: Array, style: Literal["line", "dots"]) -> list[Line]:
    """`points` has one row a sample."""
    return [
        Line(tr("Samples"), points, style),
        Line(tr("Tips"), points[datum.tips], "dots"),
        Line(tr("Valleys"), points[datum.valleys], "dots"),
    ]


def _angles(datum: DatumPoints, constants: MeanShiftConstants) -> CurveStep:
    last = len(datum.samples) - 1
    limits = {tr("Widest tip"): constants.tip_angle_deg, tr("Widest valley"): constants.valley_angle_deg}
    lines = _datum_lines(datum, np.c_[np.arange(last + 1), datum.angles_deg], "line")
    lines += [Line(name, np.array([(0, limit), (last, limit)])) for name, limit in limits.items()]
    caption = tr("An outer finger's second valley mirrors its first, so no sharp angle lies there.")
    return CurveStep(tr("Contour angles"), tr("Sample"), tr("Angle (°)"), lines, caption)


def _midpoints(datum: DatumPoints, pixels: Array) -> PictureStep:
    lines = [
        Line(tr("Cross-sections"), _parted(datum.midpoints.reshape(-1, 3, 2))),
        Line(tr("Midpoints"), datum.midpoints[:, :, 1].reshape(-1, 2), "dots"),
        Line(tr("Axes"), _parted(datum.axes)),
    ]
    caption = tr("Each axis is then refined on its finger's own edges.")
    return PictureStep(tr("Midpoints and axes"), pixels, lines, caption)


def _finger_steps(detection: Detection, finger: Finger) -> list[Step]:
    place = FingerPlace(finger.name, finger.axis, finger.width_px)
    knuckles = locate_knuckles(detection.picture, place, detection.parameters.meanshift)
    frame = knuckles.frame
    boxes = [frame.from_original(it.box.corners[[0, 1, 2, 3, 0]]) for it in finger.creases]
    columns = frame.from_original([it.point for it in finger.creases])[:, 0]
    return [
        PictureStep(tr("Strip"), knuckles.strip, [Line(tr("ROIs"), _parted(boxes))]),
        PictureStep(tr("Strip after CLAHE"), knuckles.equalised),
        _projection(knuckles),
        _peaks(knuckles, columns),
    ]


def _projection(knuckles: Knuckles) -> CurveStep:
    lines = [_curve(tr("Projection"), knuckles.projection), _curve(tr("Average"), knuckles.average)]
    return CurveStep(tr("Radon projection"), tr("Along the strip (px)"), tr("Mean darkness"), lines)


def _peaks(knuckles: Knuckles, columns: Array) -> CurveStep:
    ratio = _curve(tr("Peak to average"), 1 + knuckles.excess)
    groups = _curve(tr("Smoothed"), 1 + knuckles.groups)
    upright = [np.array([(column, 1), (column, 1 + knuckles.excess.max())]) for column in columns]
    centres = Line(tr("Centroid lines"), _parted(upright))
    return CurveStep(tr("Peak to average"), tr("Along the strip (px)"), tr("Ratio"), [ratio, groups, centres])


def _curve(name: str, values: Array) -> Line:
    return Line(name, np.c_[np.arange(len(values)), values])


def _parted(lines: Iterable[Array]) -> Array:
    """Several lines as one, with gaps between them."""
    return np.vstack([np.empty((0, 2)), *(part for line in lines for part in (line, _GAP))])[:-1]
