"""The `meanshift` finder of Xu et al. (2015): mean shift, K-means, Canny, then datum points."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from workstation.detection.finders import datum_points, published
from workstation.detection.geometry import Array, Frame, Point
from workstation.detection.masks import finger_naming, segmentation
from workstation.detection.masks.segmentation import Scene
from workstation.detection.masks.silhouette import find_palm
from workstation.detection.papers.xu_constants import MeanShiftConstants
from workstation.detection.papers.xu_records import Extraction
from workstation.detection.records import Hand, Segmentation

_SAMPLE_STEP_PX = 3  # between the pixels that K-means learns from
_EDGE_ZOOM = 3  # or the two sides of a narrow gap would merge
_EDGE_MARGIN_PX = 3  # closes the contour where the arm leaves the picture
_EDGE_FRAME = Frame.scaled(1 / _EDGE_ZOOM)


def find(scene: Scene, constants: MeanShiftConstants, palm: Point | None = None) -> Hand:
    return published.best(_attempts(scene, constants, palm))


def _attempts(scene: Scene, constants: MeanShiftConstants, palm: Point | None) -> Iterator[Hand]:
    """K-means does not say which cluster is the hand, so each is read in turn."""
    shifted = cv2.pyrMeanShiftFiltering(
        scene.small.pixels, constants.spatial_radius_px, constants.colour_radius, maxLevel=0
    )
    shown = replace(segmentation.segment(scene, "grey", palm=palm), decided=False)
    seed = None if palm is None else scene.frame.from_original(palm)
    for colours in _colour_spaces(shifted, constants):
        labels = _two_means(colours, constants)
        members = [1 - labels, labels]
        clusters = np.array([cv2.mean(shifted, member)[:3] for member in members], np.uint8)[labels]
        for member in sorted(members, key=published.border_count):
            mask = segmentation.filled(next(segmentation.regions(member, seed), None), member)
            yield _read(replace(shown, mask=mask), shifted, clusters, constants)


def _colour_spaces(pixels: Array, constants: MeanShiftConstants) -> Iterator[Array]:
    """Lab; then logarithms, in which a finger lifted into the shade keeps its colour."""
    yield cv2.cvtColor(pixels, cv2.COLOR_RGB2Lab) * np.array([constants.lightness_weight, 1, 1], np.float32)
    yield segmentation.skin_tones(cv2.LUT(pixels, segmentation.LOGARITHM))


def _two_means(colours: Array, constants: MeanShiftConstants) -> Array:
    """Each pixel's cluster. It starts from a cut across the colours' widest spread, and not at random."""
    some = colours[::_SAMPLE_STEP_PX, ::_SAMPLE_STEP_PX].reshape(-1, 3)
    offsets = some - some.mean(axis=0)
    widest = np.linalg.eigh(offsets.T @ offsets)[1][:, -1]
    start = (offsets @ widest > 0).astype(np.int32)
    if start.all() or not start.any():
        return np.zeros(colours.shape[:2], np.uint8)
    stop = cv2.TERM_CRITERIA_MAX_ITER, constants.kmeans_rounds, 0.0
    _, _, (first, second) = cv2.kmeans(some, 2, start, stop, 1, cv2.KMEANS_USE_INITIAL_LABELS)
    return ((colours - (first + second) / 2) @ (second - first) > 0).view(np.uint8)


def _edges(mask: Array, constants: MeanShiftConstants) -> Array:
    from skimage.feature import canny

    padded = np.pad(mask.astype(np.float32), _EDGE_MARGIN_PX)
    large = cv2.resize(padded, None, fx=_EDGE_ZOOM, fy=_EDGE_ZOOM)
    low, high = sorted((constants.canny_low, constants.canny_high))
    return canny(large, constants.canny_sigma_px * _EDGE_ZOOM, low, high, mode="nearest")


def _contour(edges: Array) -> Array | None:
    """The outer side of the longest edge, in pixels of the mask."""
    from skimage.measure import find_contours

    lines = find_contours(edges, 0.5, fully_connected="high", positive_orientation="high")
    return _EDGE_FRAME.to_original(max(lines, key=len)[:, ::-1]) - _EDGE_MARGIN_PX if lines else None


def _read(stage: Segmentation, shifted: Array, clusters: Array, constants: MeanShiftConstants) -> Hand:
    edges = _edges(stage.mask, constants)
    evidence = Extraction(clusters=clusters, shifted=shifted, edges=edges, datum=None)
    if (contour := _contour(edges)) is None:
        return Hand("meanshift", stage, evidence)
    palm = find_palm(stage.mask)
    datum, digits = datum_points.locate(contour, palm, constants)
    samples = stage.frame.to_original(datum.samples)
    tips = samples[datum.tips]
    valleys = samples[datum.valleys]
    evidence = replace(evidence, contour_samples=samples, tips=tips, valleys=valleys, datum=datum)
    hand = published.to_hand("meanshift", stage, palm, finger_naming.read_hand(digits, palm))
    return replace(hand, evidence=evidence)
