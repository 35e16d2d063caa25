"""`gabor-hog`, of Xu et al. (2015): one Gabor filter, then histograms of oriented gradients."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from workstation.detection.geometry import Array
from workstation.detection.papers.steps import CurveStep, Line, PictureStep, Step
from workstation.detection.papers.xu_knuckles import blurred
from workstation.detection.records import Crease, Detection, Finger
from workstation.matching.methods import drawing
from workstation.matching.methods.explanation import Explanation, Heading, Sample, Steps, rows_by_finger
from workstation.matching.methods.fingerwise import Description, describe_rois, distances, fingerwise
from workstation.matching.methods.gabor import BANDWIDTH_OCTAVES, ELONGATION, gabor_response, lee_kernel
from workstation.matching.methods.interface import ALL_ROIS, Matcher, Selection, choice, parameter
from workstation.matching.methods.xu_rois import ROWS, RoiMethod
from workstation.support.translation import QT_TR_NOOP, tr

_BLOCK_NORMS = ("L2-Hys", "L2", "L1-sqrt")  # scikit-image's that give a block the length 1
_STORED_ONE = 255  # a block's values are stored as bytes
_GREY_LEVELS = 255  # scikit-image takes gradients far under one level for a blank block
_STAR_GAMMA = 0.5  # lifts the weak directions
_PICTURE_ZOOM = 4


@dataclass(frozen=True)
class GaborHog(RoiMethod):
    name = "gabor-hog"

    blur_px: float = parameter(1.0, 0.1, 5.0, QT_TR_NOOP("Gaussian blur: σ (px)"))
    wavelength_px: float = parameter(10.0, 3.0, 24.0, QT_TR_NOOP("Gabor: wavelength (px)"))
    angle_deg: float = parameter(0.0, 0.0, 180.0, QT_TR_NOOP("Gabor: direction (°)"))
    bandwidth_octaves: float = parameter(
        BANDWIDTH_OCTAVES, 0.5, 3.0, QT_TR_NOOP("Gabor: bandwidth (octaves)")
    )
    elongation: float = parameter(ELONGATION, 0.5, 3.0, QT_TR_NOOP("Gabor: length over width"))
    cell_px: int = parameter(10, 8, 30, QT_TR_NOOP("HOG: cell (px)"))
    block_cells: int = parameter(2, 1, 3, QT_TR_NOOP("HOG: block (cells)"))
    bins: int = parameter(9, 2, 18, QT_TR_NOOP("HOG: directions"))
    block_norm: str = choice("L2-Hys", _BLOCK_NORMS, QT_TR_NOOP("HOG: normalisation"))

    @property
    def kernel(self) -> Array:
        return lee_kernel(self.wavelength_px, self.angle_deg, self.bandwidth_octaves, self.elongation)

    def smooth(self, detection: Detection, crease: Crease) -> Array:
        return blurred(self.enhanced(detection, crease), self.blur_px)

    def response(self, detection: Detection, crease: Crease) -> Array:
        return gabor_response(_GREY_LEVELS * self.smooth(detection, crease), self.kernel)

    def blocks(self, response: Array) -> Array:
        """Blocks x values, from left to right and then downwards."""
        blocks = self._hog(response, visualize=False)
        return np.reshape(blocks, (blocks.shape[0] * blocks.shape[1], -1))

    def describe(self, detection: Detection, selection: Selection = ALL_ROIS) -> Description:
        def extract(crease: Crease) -> Array:
            return (self.blocks(self.response(detection, crease)) * _STORED_ONE).round().astype(np.uint8)

        return describe_rois(detection, selection, extract)

    def fit(
        self, enrolled: Sequence[Description], hands: Sequence[Hashable] | None = None
    ) -> Matcher[Description]:
        return fingerwise(distances, _unit_vectors)

    def explain(self, probe: Sample, stored: Sample | None) -> Explanation:
        def draw(detection: Detection, finger: Finger) -> Steps:
            steps = {}
            for crease in finger.creases:
                response = self.response(detection, crease)
                stars = drawing.enlarged(self._stars(response), _PICTURE_ZOOM)
                steps[Heading(crease.name, tr("Gabor"))] = drawing.grey(response)
                steps[Heading(crease.name, tr("HOG"))] = drawing.grey(stars)
            return steps

        caption = tr("The Gabor response, and the directions of its lines in each cell.")
        return Explanation(rows_by_finger(probe, stored, draw), caption)

    def steps(self, detection: Detection, finger: Finger, others: Sequence[Description] = ()) -> list[Step]:
        return [*super().steps(detection, finger, others), PictureStep(tr("Gabor filter"), self.kernel)]

    def feature_steps(self, detection: Detection, crease: Crease) -> list[Step]:
        response = self.response(detection, crease)
        vector = self.blocks(response).ravel()
        line = Line(tr("HOG"), np.c_[np.arange(len(vector)), vector])
        strokes = tr("In each cell a stroke for each direction, as bright as its lines are strong.")
        return [
            PictureStep(tr("Gaussian blur"), self.smooth(detection, crease)),
            PictureStep(tr("Gabor response"), response),
            PictureStep(tr("HOG"), self._stars(response), caption=strokes),
            CurveStep(tr("HOG vector"), tr("Bin, block after block"), tr("Normalised strength"), [line]),
        ]

    def _hog(self, response: Array, *, visualize: bool) -> Any:
        from skimage.feature import hog

        block_cells = min(self.block_cells, ROWS // self.cell_px)
        cell, block = (self.cell_px,) * 2, (block_cells,) * 2
        return hog(response, self.bins, cell, block, self.block_norm, visualize, feature_vector=False)

    def _stars(self, response: Array) -> Array:
        _, stars = self._hog(response, visualize=True)
        return np.power(stars, _STAR_GAMMA)


def _unit_vectors(blocks: Array) -> Array:
    return blocks.reshape(len(blocks), -1) / np.float32(_STORED_ONE * blocks.shape[1] ** 0.5)
