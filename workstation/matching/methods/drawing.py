"""From numbers to the pictures of an explanation. All are RGB, uint8."""

import numpy as np

from workstation.detection.geometry import Array

# Blue and orange stay apart for eyes that confuse red and green.
BLUE = (30, 125, 235)
ORANGE = (245, 125, 20)
NEUTRAL = (200, 200, 200)
WHITE = 255
NEAR_ZERO = 1e-9  # added to a divisor, for a picture that is blank
_BLACK_AND_WHITE_PERCENTILES = (1, 99)
_TILE_PX = 32


def signed(values: Array, most: float | None = None) -> Array:
    """Orange at −`most`, neutral at 0 and blue at `most`, which by default is the largest magnitude."""
    shares = values / (most or abs(values).max() + NEAR_ZERO)
    channels = [np.interp(shares, (-1, 0, 1), it) for it in zip(ORANGE, NEUTRAL, BLUE, strict=True)]
    return np.dstack(channels).astype(np.uint8)


def grey(values: Array) -> Array:
    """At full contrast."""
    black_and_white = np.percentile(values.astype(float), _BLACK_AND_WHITE_PERCENTILES)
    levels = np.interp(values, black_and_white, (0, WHITE))
    return np.dstack([levels.astype(np.uint8)] * 3)


def enlarged(pixels: Array, times: int) -> Array:
    """With sharp edges, which the window's smooth scaling would blur."""
    return pixels.repeat(times, axis=0).repeat(times, axis=1)


def tiled(pixels: Array) -> Array:
    """A square for each pixel, with white lines between them."""
    large = enlarged(pixels, _TILE_PX)
    lines = np.s_[_TILE_PX - 1 : -1 : _TILE_PX]
    large[lines] = WHITE
    large[:, lines] = WHITE
    return large
