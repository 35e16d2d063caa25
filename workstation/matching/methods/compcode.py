"""`compcode`, of Kong and Zhang (2004): the winner of six Gabor directions, and an angular distance."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from workstation.detection.geometry import Array
from workstation.detection.papers.steps import PictureStep, Step
from workstation.detection.records import Crease, Detection
from workstation.matching.methods import drawing
from workstation.matching.methods.explanation import Explanation, Sample, rows_by_roi
from workstation.matching.methods.fingerwise import (
    Description,
    best_products,
    describe_rois,
    fingerwise,
)
from workstation.matching.methods.gabor import gabor_response, lee_kernel
from workstation.matching.methods.interface import ALL_ROIS, Matcher, Selection, parameter
from workstation.matching.methods.xu_rois import RoiMethod
from workstation.support.translation import QT_TR_NOOP, tr

DIRECTIONS = 6
_STEP_DEG = 180 // DIRECTIONS
_SAMPLING_PX = 2
# Two directions differ in as many of these three bits as they lie steps apart.
_BITS = np.array([[0, 0, 0], [0, 0, 1], [0, 1, 1], [1, 1, 1], [1, 1, 0], [1, 0, 0]], np.float32) * 2 - 1
_COLOURS = ((70, 40, 120), (0, 114, 178), (86, 180, 233), (240, 240, 240), (240, 200, 66), (213, 94, 0))
_PICTURE_ZOOM = 8


@dataclass(frozen=True)
class CompCode(RoiMethod):
    name = "compcode"

    wavelength_px: float = parameter(6.0, 3.0, 24.0, QT_TR_NOOP("Gabor: wavelength (px)"))
    shift_along: int = parameter(3, 0, 8, QT_TR_NOOP("Shift along the finger (cells)"))
    shift_across: int = parameter(2, 0, 6, QT_TR_NOOP("Shift across the finger (cells)"))

    def code(self, detection: Detection, crease: Crease) -> Array:
        """For each cell, the direction that is most like a dark line, in steps of 30°."""
        roi = self.enhanced(detection, crease)
        kernels = [lee_kernel(self.wavelength_px, it * _STEP_DEG) for it in range(DIRECTIONS)]
        responses = [gabor_response(roi, it) for it in kernels]
        return np.array(responses)[:, ::_SAMPLING_PX, ::_SAMPLING_PX].argmin(axis=0).astype(np.uint8)

    def describe(self, detection: Detection, selection: Selection = ALL_ROIS) -> Description:
        return describe_rois(detection, selection, lambda crease: self.code(detection, crease))

    def fit(
        self, enrolled: Sequence[Description], hands: Sequence[Hashable] | None = None
    ) -> Matcher[Description]:
        return fingerwise(self._distance, lambda codes: _BITS[codes])

    def explain(self, probe: Sample, stored: Sample | None) -> Explanation:
        def draw(detection: Detection, crease: Crease) -> Array:
            return drawing.enlarged(self._coloured(detection, crease), _PICTURE_ZOOM)

        caption = tr("The winning direction in each cell. At 0° a line crosses the finger.")
        legend = [(colour, f"{direction * _STEP_DEG}°") for direction, colour in enumerate(_COLOURS)]
        return Explanation(rows_by_roi(probe, stored, draw), caption, legend)

    def feature_steps(self, detection: Detection, crease: Crease) -> list[Step]:
        caption = tr("The winning direction in each cell. At 0° a line crosses the finger.")
        return [PictureStep(tr("Code"), self._coloured(detection, crease), caption=caption)]

    def _coloured(self, detection: Detection, crease: Crease) -> Array:
        return np.array(_COLOURS, np.uint8).take(self.code(detection, crease), axis=0)

    def _distance(self, probes: Array, gallery: Array) -> Array:
        """The share of differing bits where the two overlap, at the best shift."""
        across = self.shift_across
        along = self.shift_along
        padded = np.pad(probes, ((0, 0), (across, across), (along, along), (0, 0)))
        windows = sliding_window_view(padded, probes.shape[1:], axis=(1, 2, 3))
        shifted = windows.reshape(len(probes), -1, probes[0].size)
        shifted = shifted / np.count_nonzero(shifted[0], axis=1).astype(np.float32)[:, None]
        return (1 - best_products(shifted, gallery.reshape(len(gallery), -1))) / 2
