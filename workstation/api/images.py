"""From what a caller gives as an image to the bytes of an original."""

import os
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from workstation.capture.decoding.refusals import PhotoError, check_size
from workstation.capture.photos import encode_png, read_photo

Pixels: TypeAlias = NDArray[np.uint8]
Image: TypeAlias = str | os.PathLike[str] | Pixels


def original_of(image: Image) -> tuple[bytes, Path | None]:
    """With its path. An array becomes a PNG, so that it is analysed and stored just as that file would be."""
    if isinstance(image, np.ndarray):
        _check_pixels(image)
        return encode_png(image), None
    if not isinstance(image, str | os.PathLike):
        raise TypeError(f"Give a path or an RGB array of uint8, not {type(image).__name__}.")
    path = Path(image).expanduser()
    path.stat()  # a missing file raises what Python programs expect
    return read_photo(path), path


def _check_pixels(pixels: Pixels) -> None:
    if pixels.dtype != np.uint8:
        raise ValueError(
            f"The array holds {pixels.dtype}, not uint8. Scale it to 0–255 and convert it, "
            "for example with skimage.util.img_as_ubyte."
        )
    is_grey = pixels.ndim == 2
    if not (is_grey or pixels.shape[2:] == (3,)):
        has_alpha = pixels.shape[2:] == (4,)
        advice = "Drop the alpha channel with image[..., :3]." if has_alpha else "Give one RGB image."
        raise ValueError(f"The array has the shape {pixels.shape}, not height × width × 3. {advice}")
    if not pixels.size:
        raise ValueError(f"The array is empty: its shape is {pixels.shape}. Check how it was read or cut.")
    try:
        check_size(pixels.shape[1], pixels.shape[0])
    except PhotoError as error:
        raise ValueError(str(error)) from None
