"""`gabor-hog`, of Xu et al. (2015): one Gabor filter, then histograms of oriented gradients."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from workstation.detection.fingers.rois import cut_roi
from workstation.detection.geometry import Array
from workstation.detection.records import Crease, Detection
from workstation.matching.methods.fingerwise import Description, describe_rois, distances, fingerwise
from workstation.matching.methods.gabor import gabor_response
from workstation.matching.methods.interface import ALL_ROIS, Matcher, Method, Selection, parameter

ROWS = 60
COLUMNS = 72
BINS = 9
# Dalal and Triggs's
_BLOCK_CELLS = 2
_CLIP = 0.2


def cell_histograms(image: Array, cell_px: int) -> Array:
    """Cell rows x cell columns x bins: the gradients' mean strength by direction, 0° to 180°."""
    dx, dy = (cv2.Sobel(image, cv2.CV_32F, *order, ksize=1) for order in ((1, 0), (0, 1)))
    rows, columns = (side // cell_px for side in image.shape)
    whole = np.s_[: rows * cell_px, : columns * cell_px]
    y, x = np.indices(image[whole].shape) // cell_px
    bins = np.floor(np.arctan2(dy, dx)[whole] / np.pi * BINS).astype(int) % BINS
    places = ((y * columns + x) * BINS + bins).ravel()
    sums = np.bincount(places, np.hypot(dx, dy)[whole].ravel(), rows * columns * BINS)
    return sums.reshape(rows, columns, BINS) / cell_px**2


def normalised_blocks(cells: Array) -> Array:
    """Overlapping blocks, each scaled to length 1, clipped and scaled again."""
    blocks = sliding_window_view(cells, (_BLOCK_CELLS, _BLOCK_CELLS, BINS)).reshape(
        -1, _BLOCK_CELLS**2 * BINS
    )
    clipped = np.minimum(blocks / (np.linalg.norm(blocks, axis=1, keepdims=True) + 1e-5), _CLIP)
    return clipped / (np.linalg.norm(clipped, axis=1, keepdims=True) + 1e-5)


@dataclass(frozen=True)
class GaborHog(Method[Description]):
    name = "gabor-hog"

    blur_px: float = parameter(1.0, 0.1, 5.0)
    wavelength_px: float = parameter(10.0, 3.0, 24.0)
    angle_deg: float = parameter(0.0, 0.0, 180.0)
    cell_px: int = parameter(10, 8, 30)

    def response(self, detection: Detection, crease: Crease) -> Array:
        roi = cv2.createCLAHE(2.0, (2, 2)).apply(cut_roi(detection, crease, COLUMNS, ROWS))
        blurred = cv2.GaussianBlur(roi.astype(np.float32), (0, 0), self.blur_px)
        return gabor_response(blurred, self.wavelength_px, self.angle_deg)

    def describe(self, detection: Detection, selection: Selection = ALL_ROIS) -> Description:
        def extract(crease: Crease) -> Array:
            blocks = normalised_blocks(cell_histograms(self.response(detection, crease), self.cell_px))
            return (blocks * 255).round().astype(np.uint8)

        return describe_rois(detection, selection, extract)

    def fit(
        self, enrolled: Sequence[Description], hands: Sequence[Hashable] | None = None
    ) -> Matcher[Description]:
        return fingerwise(distances, _unit_vectors)


def _unit_vectors(blocks: Array) -> Array:
    return blocks.reshape(len(blocks), -1) / np.float32(255 * blocks.shape[1] ** 0.5)
