"""A small picture of a palm's lines. It costs next to nothing, and tells when a frame needs a closer look."""

from dataclasses import dataclass

import cv2
import numpy as np

from workstation.detection.geometry import Array, Box
from workstation.detection.masks.segmentation import LOGARITHM_OFFSET, log_brightness
from workstation.detection.picture import Picture

# Chosen, in steps of the patch.
_STEPS = 64
_RIM_STEPS = 5  # may lie beyond the skin
_REACH_STEPS = 5  # how far the joints' jitter may shift the lines
_FINE_SIGMA_STEPS = 0.7
_COARSE_SIGMA_STEPS = 1.8
_DEEPEST_LINE = 2  # in mean depths: one deep crease, which every hand has, must not outweigh the rest


@dataclass(frozen=True, eq=False)
class PalmPatch:
    lines: Array
    sharpness: float  # only to compare frames of one hand in one light
    colour: Array  # the logarithms of its mean red, green and blue

    @classmethod
    def cut(cls, picture: Picture, palm: Box) -> "PalmPatch":
        pixels = picture.cut(palm.frame(_STEPS, _STEPS), _STEPS, _STEPS)
        colour = np.log(np.add(cv2.mean(_within(pixels, _STEPS // 4))[:3], LOGARITHM_OFFSET))
        brightness = log_brightness(pixels)
        fine, coarse = (
            cv2.GaussianBlur(brightness, (0, 0), it) for it in (_FINE_SIGMA_STEPS, _COARSE_SIGMA_STEPS)
        )
        lines = _within(fine - coarse, _RIM_STEPS)
        depth = float(abs(lines).mean())
        return cls(lines.clip(-_DEEPEST_LINE * depth, _DEEPEST_LINE * depth), depth, colour)

    def likeness(self, other: "PalmPatch") -> float:
        """Near 1 for one palm in one pose. A low one may be another palm, or the same one turned."""
        fits = cv2.matchTemplate(self.lines, _within(other.lines, _REACH_STEPS), cv2.TM_CCOEFF_NORMED)
        return float(fits.max())

    def hue_step(self, other: "PalmPatch") -> float:
        """How much the ratios of the colours differ, as a share. Shade changes them little."""
        return float(np.ptp(self.colour - other.colour))

    def colour_step(self, other: "PalmPatch") -> float:
        return float(abs(self.colour - other.colour).max())


def _within(patch: Array, rim_steps: int) -> Array:
    return patch[rim_steps:-rim_steps, rim_steps:-rim_steps]
