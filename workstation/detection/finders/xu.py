"""The `meanshift` finder of Xu et al. (2015): mean shift, K-means, Canny, then datum points."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from workstation.detection.finders import datum_points, published
from workstation.detection.geometry import Array, Point
from workstation.detection.masks import finger_naming, segmentation
from workstation.detection.masks.segmentation import Scene
from workstation.detection.masks.silhouette import find_palm
from workstation.detection.records import Evidence, Hand, Segmentation

# Chosen: the paper gives none of these.
_SPATIAL_RADIUS_PX = 5
_COLOUR_RADIUS_LEVELS = 16
_LAB_WEIGHTS = np.array([0.3, 1, 1], np.float32)  # shadows change lightness, not hue
_MOST_ROUNDS = 20
_SAMPLE_STEP_PX = 3  # between the pixels that K-means learns from
_CANNY_LEVELS = (100, 200)
_CANNY_ZOOM = 3
_CANNY_MARGIN_PX = 2


def find(scene: Scene, palm: Point | None = None) -> Hand:
    return published.best(_attempts(scene, palm))


def _attempts(scene: Scene, palm: Point | None) -> Iterator[Hand]:
    """K-means does not say which cluster is the hand, so each is read in turn."""
    shifted = cv2.pyrMeanShiftFiltering(
        scene.small.pixels, _SPATIAL_RADIUS_PX, _COLOUR_RADIUS_LEVELS, maxLevel=0
    )
    shown = replace(segmentation.segment(scene, "grey", palm=palm), decided=False)
    seed = None if palm is None else scene.frame.from_original(palm)
    for colours in _colour_spaces(shifted):
        labels = _two_means(colours)
        members = [1 - labels, labels]
        clusters = np.array([cv2.mean(shifted, member)[:3] for member in members], np.uint8)[labels]
        for member in sorted(members, key=published.border_count):
            mask = segmentation.filled(next(segmentation.regions(member, seed), None), member)
            yield _read(replace(shown, mask=mask), Evidence(clusters))


def _colour_spaces(pixels: Array) -> Iterator[Array]:
    """Lab; then logarithms, in which a finger lifted into the shade keeps its colour."""
    yield cv2.cvtColor(pixels, cv2.COLOR_RGB2Lab) * _LAB_WEIGHTS
    yield segmentation.skin_tones(cv2.LUT(pixels, segmentation.LOGARITHM))


def _two_means(colours: Array) -> Array:
    """Each pixel's cluster. `cv2.kmeans` starts at random; this starts from the colours' widest spread."""
    some = colours[::_SAMPLE_STEP_PX, ::_SAMPLE_STEP_PX].reshape(-1, 3)
    middle = some.mean(axis=0)
    apart = np.linalg.eigh((some - middle).T @ (some - middle))[1][:, -1]
    for _ in range(_MOST_ROUNDS):
        beyond = (some - middle) @ apart > 0
        if beyond.all() or not beyond.any():
            break
        first = some[~beyond].mean(axis=0)
        second = some[beyond].mean(axis=0)
        middle = (first + second) / 2
        apart = second - first
    return ((colours - middle) @ apart > 0).view(np.uint8)


def _contour(mask: Array) -> Array | None:
    """Canny's edge as one closed line. Enlarged first, or the two sides of a narrow gap would merge."""
    padded = np.pad(mask * 255, _CANNY_MARGIN_PX)
    large = cv2.resize(padded, None, fx=_CANNY_ZOOM, fy=_CANNY_ZOOM, interpolation=cv2.INTER_NEAREST)
    lines, _ = cv2.findContours(cv2.Canny(large, *_CANNY_LEVELS), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    return (max(lines, key=len)[:, 0] - 0.5) / _CANNY_ZOOM - _CANNY_MARGIN_PX if lines else None


def _read(stage: Segmentation, evidence: Evidence) -> Hand:
    if (contour := _contour(stage.mask)) is None:
        return Hand("meanshift", stage, evidence)
    palm = find_palm(stage.mask)
    datum = datum_points.locate(contour, palm)
    samples, tips, valleys = map(stage.frame.to_original, (datum.samples, datum.tips, datum.valleys))
    hand = published.to_hand("meanshift", stage, palm, finger_naming.read_hand(datum.digits, palm))
    return replace(hand, evidence=replace(evidence, contour_samples=samples, tips=tips, valleys=valleys))
