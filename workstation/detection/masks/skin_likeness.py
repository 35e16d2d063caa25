"""Channels learnt from the picture itself: how much each pixel looks like the palm."""

import cv2
import numpy as np

from workstation.detection.geometry import Array
from workstation.detection.masks.segmentation import Scene, skin_tones
from workstation.detection.masks.silhouette import Palm

CHANNEL = "likeness to the palm"
LEVELS = (205, 185, 160, 130)
ODDS_LEVELS = (128, 170, 90)


def likely_palms(scene: Scene, seed: Array | None, most: int = 3) -> list[Palm]:
    """Wide smooth patches that are redder than their surroundings, or the one at the seed."""
    shortest = min(scene.gradient.shape)
    if seed is not None:
        return [Palm(seed, shortest / 12)]
    rough = cv2.blur(np.minimum(scene.gradient, 0.15), (shortest // 10 + 1,) * 2)
    redness = cv2.blur(scene.channel("red over green").astype(np.float32), (shortest // 10 + 1,) * 2)
    y, x = np.indices(rough.shape, np.float32)
    off_centre = np.hypot(x / rough.shape[1] - 0.5, y / rough.shape[0] - 0.5)
    merit = np.minimum(redness - np.median(redness), 25) / 25 - rough / 0.03 - (off_centre / 0.22) ** 2
    palms = []
    for _ in range(most):
        centre = cv2.minMaxLoc(merit)[3]
        palms.append(Palm(np.array(centre, float), shortest / 14))
        cv2.circle(merit, centre, shortest // 7, -1e9, cv2.FILLED)
    return palms


def _disc(palm: Palm, share: float, like: Array) -> Array:
    centre = tuple(int(it) for it in palm.centre)
    return cv2.circle(
        np.zeros(like.shape[:2], np.uint8), centre, max(2, round(share * palm.radius)), 1, cv2.FILLED
    )


def likeness(scene: Scene, palm: Palm) -> Array:
    """255 at the palm's own colour, less with distance from it and on sharp edges."""
    tones = skin_tones(scene.logarithm)
    offset = tones - np.array(cv2.mean(tones, _disc(palm, 0.8, tones))[:3], np.float32)
    distance = cv2.sqrt(cv2.transform(offset * offset, np.array([[0.35, 1.0, 1.0]])))
    return (255 - 160 * distance - 150 * scene.gradient).clip(0, 255).astype(np.uint8)


def likeness_against_ground(scene: Scene, mask: Array, palm: Palm) -> Array:
    """The odds that a pixel's colour and texture belong to the hand rather than to what surrounds it."""
    bins = (12, 20, 20, 4)
    tones = skin_tones(scene.logarithm)
    offset = tones - np.array(cv2.mean(tones, _disc(palm, 0.8, tones))[:3], np.float32)
    texture = np.sqrt(cv2.medianBlur(scene.gradient, 5)) * 9
    cells = np.dstack(
        [offset * np.array([4.5, 9, 9], np.float32) + np.array(bins[:3], np.float32) / 2, texture]
    )
    cell = np.ravel_multi_index(tuple(cells.astype(int).transpose(2, 0, 1)), bins, mode="clip")
    hand = cv2.erode(mask, np.ones((3, 3), np.uint8)) & _disc(palm, 3.3, mask)
    ground = (cv2.dilate(mask, np.ones((5, 5), np.uint8)) == 0) & _disc(palm, 4.5, mask)
    on_hand, on_ground = (_shares(cell[where > 0], bins) for where in (hand, ground))
    odds = (255 * on_hand / (on_hand + on_ground + 1e-5)).astype(np.uint8)
    return cv2.GaussianBlur(odds[cell], (3, 3), 0)


def _shares(cells: Array, bins: tuple[int, ...]) -> Array:
    """A histogram, spread a little so that the shaded side of a finger still counts."""
    counts = np.bincount(cells, minlength=int(np.prod(bins))).reshape(bins) / max(len(cells), 1)
    for axis in range(3):
        counts = 0.7 * counts + 0.15 * (np.roll(counts, 1, axis) + np.roll(counts, -1, axis))
    return counts.ravel()
