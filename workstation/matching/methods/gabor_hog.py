"""`gabor-hog`, of Xu et al. (2015): one Gabor filter, then histograms of oriented gradients."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from workstation.detection.fingers.rois import cut_roi
from workstation.detection.geometry import Array
from workstation.detection.records import Crease, Detection, Finger
from workstation.matching.methods import drawing
from workstation.matching.methods.explanation import Explanation, Heading, Sample, Steps, rows_by_finger
from workstation.matching.methods.fingerwise import Description, describe_rois, distances, fingerwise
from workstation.matching.methods.gabor import gabor_response
from workstation.matching.methods.interface import ALL_ROIS, Matcher, Method, Selection, parameter
from workstation.support.translation import tr

ROWS = 60
COLUMNS = 72
BINS = 9
_CLAHE_CLIP_LIMIT = 2.0  # in mean counts of a histogram's bin
_CLAHE_TILES = (2, 2)
_BLOCK_CELLS = 2  # a side, as in Dalal and Triggs
_CLIP = 0.2  # of a block's length, as in Dalal and Triggs
_LEAST_LENGTH = 1e-5  # a blank block stays blank
_STORED_ONE = 255  # a block's values are stored as bytes

_STAR_PX = 32  # a cell, in the picture
_STROKE_REACH = 0.44  # in cells, from the middle
_STROKE_WIDTH_PX = 2
_STROKE_GAMMA = 0.7  # lifts the weak directions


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
    clipped = np.minimum(blocks / (np.linalg.norm(blocks, axis=1, keepdims=True) + _LEAST_LENGTH), _CLIP)
    return clipped / (np.linalg.norm(clipped, axis=1, keepdims=True) + _LEAST_LENGTH)


@dataclass(frozen=True)
class GaborHog(Method[Description]):
    name = "gabor-hog"

    blur_px: float = parameter(1.0, 0.1, 5.0)
    wavelength_px: float = parameter(10.0, 3.0, 24.0)
    angle_deg: float = parameter(0.0, 0.0, 180.0)
    cell_px: int = parameter(10, 8, 30)

    def response(self, detection: Detection, crease: Crease) -> Array:
        equaliser = cv2.createCLAHE(_CLAHE_CLIP_LIMIT, _CLAHE_TILES)
        roi = equaliser.apply(cut_roi(detection, crease, COLUMNS, ROWS))
        blurred = cv2.GaussianBlur(roi.astype(np.float32), (0, 0), self.blur_px)
        return gabor_response(blurred, self.wavelength_px, self.angle_deg)

    def describe(self, detection: Detection, selection: Selection = ALL_ROIS) -> Description:
        def extract(crease: Crease) -> Array:
            blocks = normalised_blocks(cell_histograms(self.response(detection, crease), self.cell_px))
            return (blocks * _STORED_ONE).round().astype(np.uint8)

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
                steps[Heading(crease.name, tr("Gabor"))] = drawing.grey(response)
                steps[Heading(crease.name, tr("HOG"))] = _stars(cell_histograms(response, self.cell_px))
            return steps

        caption = tr("The Gabor response, and the directions of its lines in each cell.")
        return Explanation(rows_by_finger(probe, stored, draw), caption)


def _unit_vectors(blocks: Array) -> Array:
    return blocks.reshape(len(blocks), -1) / np.float32(_STORED_ONE * blocks.shape[1] ** 0.5)


def _stars(cells: Array) -> Array:
    """In each cell a stroke for each bin: along its lines, and as bright as they are strong."""
    strokes = np.zeros((BINS, _STAR_PX, _STAR_PX), np.uint8)
    angles = (np.arange(BINS) + 0.5) * np.pi / BINS
    for stroke, angle in zip(strokes, angles, strict=True):
        reach = _STROKE_REACH * _STAR_PX * np.array([-np.sin(angle), np.cos(angle)])
        start, end = (np.round(_STAR_PX / 2 + side * reach).astype(int).tolist() for side in (-1, 1))
        cv2.line(stroke, start, end, drawing.WHITE, _STROKE_WIDTH_PX, cv2.LINE_AA)
    shares = (cells / (cells.max() + drawing.NEAR_ZERO)) ** _STROKE_GAMMA
    drawn = (shares[..., None, None] * strokes).max(axis=2).transpose(0, 2, 1, 3)
    return drawing.grey(drawn.reshape(len(cells) * _STAR_PX, -1))
