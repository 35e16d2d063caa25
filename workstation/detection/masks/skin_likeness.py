"""Channels learnt from the picture itself: how much each pixel looks like the palm."""

import cv2
import numpy as np

from workstation.detection.geometry import Array
from workstation.detection.masks.segmentation import Scene, skin_tones
from workstation.detection.masks.silhouette import Palm

CHANNEL = "likeness to the palm"
# Chosen: the thresholds that are tried, in levels of 255.
LEVELS = (205, 185, 160, 130)
ODDS_LEVELS = (128, 170, 90)

# Chosen: how many of each fit into the picture's shorter side.
_CLICKED_RADII_A_SIDE = 12
_GUESSED_RADII_A_SIDE = 14
_PATCHES_A_SIDE = 10
_PALM_SPACINGS_A_SIDE = 7

# Chosen: each of these is worth one point of a likely palm's merit.
_FULL_REDNESS_LEVELS = 25
_ROUGHNESS_SCALE = 0.03  # skin tones a pixel
_OFF_CENTRE_SCALE = 0.22  # of the picture's sides

# Chosen, in palm radii: where colours are sampled.
_PALM_SAMPLE_RADII = 0.8
_HAND_SAMPLE_RADII = 3.3
_GROUND_SAMPLE_RADII = 4.5

# Chosen: likeness to the palm.
_MOST_ROUGHNESS = 0.15  # skin tones a pixel
_TONE_WEIGHTS = np.array([[0.35, 1.0, 1.0]])  # of the squares of brightness and two hues
_LEVELS_A_TONE = 160
_LEVELS_A_GRADIENT = 150

# Chosen: the histograms of hand and ground.
_BINS = (12, 20, 20, 4)  # brightness, two hues, texture
_BINS_A_TONE = np.array([4.5, 9, 9], np.float32)
_TEXTURE_BIN_SCALE = 9  # bins to the root of the gradient
_TEXTURE_WINDOW_PX = 5
_KEPT_SHARE = 0.7  # of a bin's count
_SPILT_SHARE = 0.15  # to each neighbour

_PALM_BINS = np.array(_BINS[:3], np.float32) / 2  # where the palm's own tone falls


def likely_palms(scene: Scene, seed: Array | None, most: int = 3) -> list[Palm]:
    """Wide smooth patches that are redder than their surroundings, or the one at the seed."""
    shortest = min(scene.gradient.shape)
    if seed is not None:
        return [Palm(seed, shortest / _CLICKED_RADII_A_SIDE)]
    patch = (shortest // _PATCHES_A_SIDE + 1,) * 2
    rough = cv2.blur(np.minimum(scene.gradient, _MOST_ROUGHNESS), patch)
    redness = cv2.blur(scene.channel("red over green").astype(np.float32), patch)
    y, x = np.indices(rough.shape, np.float32)
    off_centre = np.hypot(x / rough.shape[1] - 0.5, y / rough.shape[0] - 0.5)
    redder = np.minimum(redness - np.median(redness), _FULL_REDNESS_LEVELS) / _FULL_REDNESS_LEVELS
    merit = redder - rough / _ROUGHNESS_SCALE - (off_centre / _OFF_CENTRE_SCALE) ** 2
    palms = []
    for _ in range(most):
        centre = cv2.minMaxLoc(merit)[3]
        palms.append(Palm(np.array(centre, float), shortest / _GUESSED_RADII_A_SIDE))
        cv2.circle(merit, centre, shortest // _PALM_SPACINGS_A_SIDE, -1e9, cv2.FILLED)
    return palms


def _disc(palm: Palm, share: float, like: Array) -> Array:
    centre = tuple(int(it) for it in palm.centre)
    return cv2.circle(
        np.zeros(like.shape[:2], np.uint8), centre, max(2, round(share * palm.radius)), 1, cv2.FILLED
    )


def _tones_from_palm(scene: Scene, palm: Palm) -> Array:
    """Each pixel's skin tones less the palm's."""
    tones = skin_tones(scene.logarithm)
    of_palm = cv2.mean(tones, _disc(palm, _PALM_SAMPLE_RADII, tones))[:3]
    return tones - np.array(of_palm, np.float32)


def likeness(scene: Scene, palm: Palm) -> Array:
    """255 at the palm's own colour, less with distance from it and on sharp edges."""
    offset = _tones_from_palm(scene, palm)
    distance = cv2.sqrt(cv2.transform(offset * offset, _TONE_WEIGHTS))
    levels = 255 - _LEVELS_A_TONE * distance - _LEVELS_A_GRADIENT * scene.gradient
    return levels.clip(0, 255).astype(np.uint8)


def likeness_against_ground(scene: Scene, mask: Array, palm: Palm) -> Array:
    """The odds that a pixel's colour and texture belong to the hand rather than to what surrounds it."""
    tone_bins = _tones_from_palm(scene, palm) * _BINS_A_TONE + _PALM_BINS
    texture_bins = np.sqrt(cv2.medianBlur(scene.gradient, _TEXTURE_WINDOW_PX)) * _TEXTURE_BIN_SCALE
    bins = np.dstack([tone_bins, texture_bins]).astype(int)
    cell = np.ravel_multi_index(tuple(bins.transpose(2, 0, 1)), _BINS, mode="clip")
    # The pixels at the mask's edge are a blend of both, and teach nothing.
    hand = cv2.erode(mask, np.ones((3, 3), np.uint8)) & _disc(palm, _HAND_SAMPLE_RADII, mask)
    ground = (cv2.dilate(mask, np.ones((5, 5), np.uint8)) == 0) & _disc(palm, _GROUND_SAMPLE_RADII, mask)
    on_hand, on_ground = (_shares(cell[where > 0], _BINS) for where in (hand, ground))
    odds = (255 * on_hand / (on_hand + on_ground + 1e-5)).astype(np.uint8)
    return cv2.GaussianBlur(odds[cell], (3, 3), 0)


def _shares(cells: Array, bins: tuple[int, ...]) -> Array:
    """A histogram, spread a little so that the shaded side of a finger still counts."""
    counts = np.bincount(cells, minlength=int(np.prod(bins))).reshape(bins) / max(len(cells), 1)
    for axis in range(3):
        counts = _KEPT_SHARE * counts + _SPILT_SHARE * (np.roll(counts, 1, axis) + np.roll(counts, -1, axis))
    return counts.ravel()
