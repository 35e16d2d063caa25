"""The threshold stage: a channel in which the hand is bright, a level, and the region above it."""

from collections.abc import Callable, Iterator
from functools import cached_property

import cv2
import numpy as np

from workstation.detection.geometry import Array, Point
from workstation.detection.picture import Picture
from workstation.detection.records import Segmentation

# Chosen.
WORKING_PX = 400  # the longer side of a mask
MIN_AREA_SHARE = 0.012  # of the picture
_SHORTEST_OUTLINE_PX = 80
LOGARITHM_OFFSET = 8  # levels: keeps noise in the dark from growing
_LIGHT_GROUND_SHARE = 0.6  # of the hand's red level
_BRIGHT_BORDER_SHARE = 0.6  # of its pixels
_LIGHT_PART_SPREADS = 2  # above the ground's mean
_LENIENT_MARGIN_LEVELS = 2
_HUE_WEIGHT = 3  # against brightness

LOGARITHM = np.log(np.arange(256, dtype=np.float32) + LOGARITHM_OFFSET)
_TO_SKIN_TONES = np.array(
    [[0.33, 0.34, 0.33], [_HUE_WEIGHT, -_HUE_WEIGHT, 0], [0, _HUE_WEIGHT, -_HUE_WEIGHT]]
)
_BRIGHTNESS_WEIGHTS = np.array([[0.25, 0.6, 0.15]])  # fitted, of red, green and blue


class Scene:
    """A small copy of the picture, and the channels in which a hand may stand out."""

    def __init__(self, picture: Picture) -> None:
        self.picture = picture
        self.small = picture.reduced(WORKING_PX)
        self.frame = self.small.frame
        self._channels: dict[str, Array] = {}

    @cached_property
    def smooth(self) -> Array:
        return cv2.GaussianBlur(self.small.pixels, (3, 3), 0)

    @cached_property
    def logarithm(self) -> Array:
        """Differences between its colours do not change with the strength of the light."""
        return cv2.LUT(self.smooth, LOGARITHM)

    @cached_property
    def gradient(self) -> Array:
        """How fast brightness and hue change at each pixel."""
        tones = skin_tones(self.logarithm)
        dx, dy = (cv2.Sobel(tones, cv2.CV_32F, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
        return cv2.sqrt(cv2.transform(dx * dx + dy * dy, np.ones((1, 3))))

    @property
    def has_bright_border(self) -> bool:
        """Then a threshold of grey keeps the ground, and not the hand."""
        grey = self.channel("grey")
        border = np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])
        return bool((border > otsu_level(grey)).mean() > _BRIGHT_BORDER_SHARE)

    def has_light_ground(self, mask: Array) -> bool:
        """Whether any fair part of what surrounds the hand is light enough to show its shadow."""
        red = cv2.extractChannel(self.smooth, 0)
        mean, spread = cv2.meanStdDev(red, mask=1 - mask)
        light_part = mean[0, 0] + _LIGHT_PART_SPREADS * spread[0, 0]
        return bool(light_part > _LIGHT_GROUND_SHARE * cv2.mean(red, mask)[0])

    def channel(self, name: str) -> Array:
        if name not in self._channels:
            self._channels[name] = CHANNELS[name](self)
        return self._channels[name]


def log_brightness(pixels: Array) -> Array:
    """Mostly green, which shows creases best; red and blue average its noise."""
    return cv2.transform(cv2.LUT(pixels, LOGARITHM), _BRIGHTNESS_WEIGHTS)


def skin_tones(logarithm: Array) -> Array:
    """Log RGB as brightness and two hues, weighted so that skin varies about equally in each."""
    return cv2.transform(logarithm, _TO_SKIN_TONES)


def _mix(pixels: Array, red: float, green: float, blue: float, offset: float = 0) -> Array:
    mixed = cv2.transform(pixels, np.array([[red, green, blue, offset]]))
    return mixed if mixed.dtype == np.uint8 else mixed.clip(0, 255).astype(np.uint8)


# Chosen: the weights of red, green and blue, and an offset in levels. Grey is the usual luma.
CHANNELS: dict[str, Callable[[Scene], Array]] = {
    "redness": lambda scene: _mix(scene.smooth, 1, -0.84, -0.16, 96),
    "grey": lambda scene: _mix(scene.smooth, 0.299, 0.587, 0.114),
    "darkness": lambda scene: _mix(scene.smooth, 0, -0.3, -0.7, 255),
    "red over green": lambda scene: _mix(scene.logarithm, 140, -140, 0, 96),
    "red over blue": lambda scene: _mix(scene.logarithm, 90, 0, -90, 96),
    "red": lambda scene: _mix(scene.smooth, 1, 0, 0),
}


def otsu_level(channel: Array) -> int:
    return int(cv2.threshold(channel, 0, 1, cv2.THRESH_OTSU)[0])


def lenient_level(channel: Array) -> int:
    """Nearer the ground than Otsu's level, for fingers that are pale against white or dim against black."""
    level = otsu_level(channel)
    ground = cv2.mean(channel, (channel <= level).view(np.uint8))[0]
    two_thirds_to_ground = (level + 2 * ground) / 3
    return round(two_thirds_to_ground) + _LENIENT_MARGIN_LEVELS


def regions(above: Array, palm: Array | None = None, most: int = 2) -> Iterator[Array]:
    """The outlines of the largest regions, or of the one at `palm` (pixels of the mask)."""
    outlines, _ = cv2.findContours(above, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    least_area = MIN_AREA_SHARE * above.size
    large = [it for it in outlines if len(it) > _SHORTEST_OUTLINE_PX and cv2.contourArea(it) > least_area]
    if palm is not None:
        point = (float(palm[0]), float(palm[1]))
        yield from (it for it in large if cv2.pointPolygonTest(it, point, False) >= 0)
    else:
        yield from sorted(large, key=cv2.contourArea, reverse=True)[:most]


def filled(outline: Array | None, like: Array) -> Array:
    mask = np.zeros(like.shape[:2], np.uint8)
    return mask if outline is None else cv2.drawContours(mask, [outline], 0, 1, cv2.FILLED)


def segment(
    scene: Scene, name: str, level: int | None = None, palm: Point | None = None, values: Array | None = None
) -> Segmentation:
    """Threshold one channel, at Otsu's level unless one is given, and keep one region."""
    channel = scene.channel(name) if values is None else values
    level = otsu_level(channel) if level is None else level
    seed = None if palm is None else scene.frame.from_original(palm)
    outline = next(regions((channel > level).view(np.uint8), seed), None)
    return Segmentation(name, channel, level, filled(outline, channel), scene.frame)
