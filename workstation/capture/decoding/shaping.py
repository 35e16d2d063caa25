"""Turning and reducing decoded pixels without a second copy at full size."""

from collections.abc import Callable, Iterator

import cv2
import numpy as np

from workstation.detection.geometry import Array

_BAND_PIXELS = 2**21


def bands(width: int, top: int, bottom: int, multiple: int = 1) -> Iterator[tuple[int, int]]:
    """First and past-the-last row of each."""
    height = max(1, _BAND_PIXELS // (width * multiple)) * multiple
    return ((start, min(start + height, bottom)) for start in range(top, bottom, height))


def assembled(
    rgb_rows: Callable[[int, int], Array], size: tuple[int, int], scale: int, orientation: int = 1
) -> Array:
    """The upright, reduced picture, of which only a band at a time is converted."""
    width, height = size
    # What does not fill a block is left out at the sides that end up right and below.
    left = width % scale if orientation in (2, 3, 7, 8) else 0
    top = height % scale if orientation in (3, 4, 6, 7) else 0
    rows = height // scale
    columns = width // scale
    picture = np.empty((columns, rows, 3) if orientation >= 5 else (rows, columns, 3), np.uint8)
    as_stored = picture.swapaxes(0, 1) if orientation >= 5 else picture
    as_stored = as_stored[:, ::-1] if orientation in (2, 3, 7, 8) else as_stored
    as_stored = as_stored[::-1] if orientation in (3, 4, 6, 7) else as_stored
    for start, end in bands(width, top, top + rows * scale, scale):
        as_stored[start // scale : end // scale] = reduced(rgb_rows(start, end)[:, left:], scale)
    return picture


def upright(pixels: Array, orientation: int) -> Array:
    if orientation >= 5:
        pixels = cv2.transpose(pixels)
    flip = {2: 1, 6: 1, 3: -1, 7: -1, 4: 0, 8: 0}.get(orientation)
    return pixels if flip is None else cv2.flip(pixels, flip, dst=pixels)


def reduced(pixels: Array, factor: int) -> Array:
    """Means of whole blocks from the top left corner, which is what `Picture.frame` assumes."""
    if factor == 1:
        return np.ascontiguousarray(pixels)
    rows = pixels.shape[0] // factor
    columns = pixels.shape[1] // factor
    whole_blocks = pixels[: rows * factor, : columns * factor]
    return cv2.resize(whole_blocks, (columns, rows), interpolation=cv2.INTER_AREA)
