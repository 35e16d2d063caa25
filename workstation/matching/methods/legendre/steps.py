"""What `legendre` computes for one finger, to study."""

from collections.abc import Sequence

import numpy as np

from workstation.detection.geometry import Array, Box, as_point
from workstation.detection.papers.steps import CurveStep, Line, MatrixStep, PictureStep, Step
from workstation.detection.picture import Picture
from workstation.detection.records import Finger
from workstation.matching.methods.fingerwise import Description
from workstation.matching.methods.legendre.constants import MOST_ORDERS, LegendreConstants
from workstation.matching.methods.legendre.features import fit_feature_space
from workstation.matching.methods.legendre.moments import Projection, legendre_moments, project
from workstation.matching.methods.legendre.rectangle import (
    cut_rectangle,
    levelled,
    normalise_light,
    place_rectangle,
)
from workstation.support.translation import tr

# Of the view around the finger.
_VIEW_LENGTHS = 1.25
_VIEW_WIDTHS = 1.8


def finger_steps(
    constants: LegendreConstants, picture: Picture, finger: Finger, others: Sequence[Description]
) -> list[Step]:
    box = place_rectangle(finger, constants)
    rectangle = cut_rectangle(picture, box, constants)
    normalised = normalise_light(rectangle, constants)
    projections = project(normalised, constants.angles_deg)
    matrix = legendre_moments(projections, MOST_ORDERS)
    size = tr("Rectangle, {rows} × {columns}").format(rows=constants.rows, columns=constants.columns)
    return [
        _coordinates(constants, picture, finger, box),
        PictureStep(size, rectangle),
        PictureStep(tr("Normalised light"), normalised, caption=_light_caption(constants)),
        _projections(projections),
        _moments(constants, matrix),
        *_fitted(constants, matrix, others),
    ]


def _coordinates(constants: LegendreConstants, picture: Picture, finger: Finger, box: Box) -> PictureStep:
    """The paper's figure 2(c)."""
    axis = finger.axis
    middle = as_point(axis.at(0.5))
    view = Box(middle, _VIEW_LENGTHS * axis.length_px, _VIEW_WIDTHS * finger.width_px, axis.angle_deg)
    pixels = levelled(picture, view)
    frame = view.frame(*pixels.shape[::-1])
    base, origin = frame.from_original([axis.base, axis.tip])
    lines = [
        Line(tr("Rectangle"), frame.from_original(box.corners[[0, 1, 2, 3, 0]])),
        Line(tr("x axis"), np.array([origin, base])),
        Line(tr("y axis"), np.array([(origin[0], 0), (origin[0], len(pixels) - 1)])),
        Line(tr("Origin"), origin[None], "dots"),
    ]
    caption = tr("The finger turned level. The rectangle is measured from the fingertip.")
    if not constants.is_chosen(finger.name):
        caption = tr("Another finger is chosen, so this one is not matched.")
    return PictureStep(tr("Coordinate system"), pixels, lines, caption)


def _light_caption(constants: LegendreConstants) -> str:
    if constants.light == "even":
        return tr("Divided by its own blur, then brought to one mean and contrast.")
    if constants.light == "standard":
        return tr("Brought to one mean and contrast.")
    return tr("Left as it is, as in the paper.")


def _projections(projections: Sequence[Projection]) -> CurveStep:
    lines = [Line(f"{it.angle_deg}°", np.c_[it.t, it.values]) for it in projections]
    caption = tr("At 0° the sums run across the finger, so creases are dips. 180° mirrors 0°.")
    return CurveStep(tr("Radon projections"), tr("Position t"), tr("Projection R(t)"), lines, caption)


def _moments(constants: LegendreConstants, matrix: Array) -> MatrixStep:
    angles = [f"{it}°" for it in constants.angles_deg]
    title = tr("Legendre moments, {orders} × {angles}").format(
        orders=constants.moment_order, angles=len(angles)
    )
    return MatrixStep(title, tr("Radon angle"), tr("Order"), matrix[: constants.moment_order], angles)


def _fitted(constants: LegendreConstants, matrix: Array, others: Sequence[Description]) -> list[Step]:
    """Descriptions that were made at other angles cannot be fitted with this one."""
    alike = [it for it in others if all(finger[0].shape == matrix.shape for finger in it.values())]
    space = fit_feature_space(constants, alike)
    eigenvalues = space.subspace.variances
    axis_titles = tr("Component"), tr("Eigenvalue")
    if not len(eigenvalues):
        caption = tr("PCA is fitted on the enrolled fingers, and needs two or more. Enroll more samples.")
        return [CurveStep(tr("Eigenvalues"), *axis_titles, [], caption)]
    features = space.features(matrix)[0]
    kept = len(features)
    points = np.c_[np.arange(len(eigenvalues)) + 1, eigenvalues]
    lines = [Line(tr("All"), points), Line(tr("Kept"), points[:kept], "dots")]
    caption = tr("Fingers fitted on: {count}. Components kept: {kept}, with {share:.1%} of the variance.")
    share = eigenvalues[:kept].sum() / eigenvalues.sum()
    caption = caption.format(count=sum(map(len, alike)), kept=kept, share=share)
    bars = [Line(tr("Feature vector"), np.c_[points[:kept, 0], features], "bars")]
    return [
        CurveStep(tr("Eigenvalues"), *axis_titles, lines, caption, is_logarithmic=True),
        CurveStep(tr("Feature vector"), tr("Component"), tr("Standard deviations from the mean"), bars),
    ]
