"""Pictures of what each method computes. All are RGB, uint8."""

from typing import Any

import cv2
import numpy as np

from workstation.detection.geometry import Array, Frame
from workstation.detection.names import HAND_FINGERS, FingerName
from workstation.detection.picture import Picture
from workstation.detection.records import Detection, Finger
from workstation.matching import elastic, features
from workstation.matching.methods import Method
from workstation.matching.methods.blpoc import Blpoc
from workstation.matching.methods.centroids import centred_creases
from workstation.matching.methods.compcode import CompCode
from workstation.matching.methods.gabor_hog import BINS, GaborHog, cell_histograms
from workstation.matching.methods.legendre import Legendre, moments
from workstation.matching.methods.pca import Pca
from workstation.workflows.samples.analysis import Analysis

# Blue and orange stay apart for eyes that confuse red and green.
BLUE = (30, 125, 235)
ORANGE = (245, 125, 20)
NEUTRAL = (200, 200, 200)
DIRECTION_COLOURS = (
    (70, 40, 120),
    (0, 114, 178),
    (86, 180, 233),
    (240, 240, 240),
    (240, 200, 66),
    (213, 94, 0),
)
_ZOOM = 6  # picture pixels to a cell of an elastic map
_AGREEMENT_SIGMA = 2.5  # in cells
_AGREEMENT_LEVELS = (0.15, 0.45)  # local correlations: chance, and what the same skin reaches
_HOG_CELL_PX = 32


def steps_of(method: Method[Any], detection: Detection, finger: Finger) -> list[Array]:
    """For `legendre` the rectangle and its moments. For the others each crease's steps, proximal first."""
    creases = centred_creases(finger)
    match method:
        case Legendre():
            rectangle = method.rectangle(detection, finger)
            matrix = moments(rectangle)[: method.moment_order]
            return [_grey(rectangle), _tiled(_signed(np.sign(matrix) * abs(matrix) ** 0.6))]
        case GaborHog():
            responses = [method.response(detection, crease) for crease in creases]
            return [
                step for it in responses for step in (_grey(it), _stars(cell_histograms(it, method.cell_px)))
            ]
        case CompCode():
            codes = [method.code(detection, crease) for crease in creases]
            return [_enlarged(np.array(DIRECTION_COLOURS, np.uint8)[code], 8) for code in codes]
        case Pca():
            return [_enlarged(_grey(method.pixels(detection, crease)), 12) for crease in creases]
        case Blpoc():
            return [_enlarged(_grey(method.phase_image(detection, crease)), 12) for crease in creases]
    return []


def agreement(probe: Analysis, stored: Analysis) -> dict[FingerName, Array]:
    """The probe's fingers, blue where `elastic` finds the stored sample's lines and orange where not."""
    if probe.template is None or stored.template is None:
        return {}
    aligned = elastic.align(probe.template, stored.template)
    pictures = {}
    for name, own, other in zip(HAND_FINGERS, probe.template.maps, aligned, strict=True):
        if finger := probe.detection.finger(name) or probe.detection.finger("single"):
            shown = "single" if probe.template.is_single and stored.template.is_single else name
            pictures[shown] = _tinted(_skin(probe.detection.picture, finger), own, other)
    return pictures


def _skin(picture: Picture, finger: Finger) -> Array:
    cells = features.cell_frame(finger)
    frame = Frame.along(finger.axis.direction, cells.step_px / _ZOOM, cells.origin, ((_ZOOM - 1) / 2,) * 2)
    green = picture.cut(frame, features.COLUMNS * _ZOOM, features.ROWS * _ZOOM)[..., 1].astype(np.float32) + 8
    return np.clip(200 + 420 * np.log(green / cv2.GaussianBlur(green, (0, 0), 3 * _ZOOM)), 20, 255)


def _tinted(skin: Array, own: Array, other: Array) -> Array:
    both = np.asarray(own.any(axis=0) & other.any(axis=0), np.float32)

    def nearby(values: Array, sigma: float = _AGREEMENT_SIGMA) -> Array:
        return cv2.resize(cv2.GaussianBlur(values, (0, 0), sigma), skin.shape[::-1])

    def product(first: Array, second: Array) -> Array:
        return nearby((first.astype(np.float32) * second).sum(axis=0) * both)

    correlation = product(own, other) / np.sqrt(product(own, own) * product(other, other) + 1)
    colours = _signed(np.interp(correlation, _AGREEMENT_LEVELS, (-1, 1)), 1)
    strength = 0.8 * (nearby(both, 1) > 0.4)[..., None]
    return (skin[..., None] * (1 - strength + strength * colours / 245)).clip(0, 255).astype(np.uint8)


def _signed(values: Array, most: float | None = None) -> Array:
    shares = values / (most or abs(values).max() + 1e-9)
    channels = [np.interp(shares, (-1, 0, 1), it) for it in zip(ORANGE, NEUTRAL, BLUE, strict=True)]
    return np.dstack(channels).astype(np.uint8)


def _grey(values: Array) -> Array:
    levels = np.interp(values, np.percentile(values.astype(float), (1, 99)), (0, 255))
    return np.dstack([levels.astype(np.uint8)] * 3)


def _enlarged(pixels: Array, times: int) -> Array:
    return pixels.repeat(times, axis=0).repeat(times, axis=1)


def _tiled(pixels: Array, tile_px: int = 32) -> Array:
    large = _enlarged(pixels, tile_px)
    large[tile_px - 1 : -1 : tile_px] = large[:, tile_px - 1 : -1 : tile_px] = 255
    return large


def _stars(cells: Array) -> Array:
    """In each cell a stroke for each bin: along its lines, and as bright as they are strong."""
    strokes = np.zeros((BINS, _HOG_CELL_PX, _HOG_CELL_PX), np.uint8)
    for stroke, angle in zip(strokes, (np.arange(BINS) + 0.5) * np.pi / BINS, strict=True):
        reach = 0.44 * _HOG_CELL_PX * np.array([-np.sin(angle), np.cos(angle)])
        start, end = (np.round(_HOG_CELL_PX / 2 + side * reach).astype(int).tolist() for side in (-1, 1))
        cv2.line(stroke, start, end, 255, 2, cv2.LINE_AA)
    shares = (cells / (cells.max() + 1e-9)) ** 0.7
    drawn = (shares[..., None, None] * strokes).max(axis=2).transpose(0, 2, 1, 3)
    return _grey(drawn.reshape(len(cells) * _HOG_CELL_PX, -1))
