"""PNG, TIFF, BMP, WebP, HEIC and AVIF."""

import io
import struct
import warnings
from collections.abc import Callable
from functools import partial
from typing import TypeVar

import cv2
import numpy as np
from PIL import Image, TiffImagePlugin, UnidentifiedImageError

from workstation.capture.decoding.refusals import DAMAGED, UNKNOWN, PhotoError
from workstation.capture.decoding.shaping import assembled, bands
from workstation.capture.formats import format_of
from workstation.capture.metadata.orientation import orientation_in
from workstation.capture.metadata.photo_place import without_place
from workstation.detection.geometry import Array
from workstation.support.translation import tr

_Result = TypeVar("_Result")
PLUGINS = {"png": "PNG", "tif": "TIFF", "bmp": "BMP", "webp": "WEBP", "heic": "HEIF", "avif": "AVIF"}
_FAILURES = (
    *(OSError, EOFError, SyntaxError, ValueError, TypeError),
    *(RuntimeError, LookupError, ArithmeticError, AttributeError, struct.error),
)
_WHITE_IS_ZERO = 0
_WHITE_LEVELS = (1, 255, 1023, 4095, 65535)  # cameras put 10 or 12 bits in 16, and floats run to 1

Image.MAX_IMAGE_PIXELS = None  # Pillow's own limit is below an A4 scan at 1200 dpi; the loader checks ours
# Pillow knows white-is-zero at 16 bits in the other byte order only.
TiffImagePlugin.OPEN_INFO.setdefault((b"MM", _WHITE_IS_ZERO, (1,), 1, (16,), ()), ("I;16B", "I;16B"))
# These are about broken tags, which do the picture no harm.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.TiffImagePlugin")


def size(data: bytes) -> tuple[int, int]:
    return _read(data, lambda image: image.size)


def pixels(data: bytes, scale: int) -> Array:
    return _read(data, partial(_pixels, scale=scale, checked_size=size(data)))


def _read(data: bytes, take: Callable[[Image.Image], _Result]) -> _Result:
    """Pillow gives up on a sound picture over one broken caption, so it is asked again without them."""
    plugin = PLUGINS[format_of(data)]
    if plugin == "HEIF":
        from pillow_heif import register_heif_opener

        register_heif_opener()
    for prepared in (bytes, without_place):
        try:
            with Image.open(io.BytesIO(prepared(data)), formats=[plugin]) as image:
                return take(image)
        except _FAILURES as error:
            problem = tr(UNKNOWN) if isinstance(error, UnidentifiedImageError) else tr(DAMAGED)
    raise PhotoError(problem)


def _pixels(image: Image.Image, scale: int, checked_size: tuple[int, int]) -> Array:
    if sorted(image.size) != sorted(checked_size):
        raise PhotoError(tr(DAMAGED))
    image.load()
    if image.mode.startswith(("I", "F")):
        rgb_rows = partial(_deep_grey_rows, image, _white_level(image))
    else:
        rgb_rows = partial(_colour_rows, image)
    # Asked after decoding: the TIFF and HEIC readers turn the picture themselves and drop the tag.
    return assembled(rgb_rows, image.size, scale, orientation_in(image) or 1)


def _colour_rows(image: Image.Image, top: int, bottom: int) -> Array:
    band = image.crop((0, top, image.width, bottom))
    if band.has_transparency_data:  # laid on black, as under a scanner's open lid
        return cv2.cvtColor(np.asarray(band.convert("RGBA").convert("RGBa")), cv2.COLOR_RGBA2RGB)
    return np.asarray(band if band.mode == "RGB" else band.convert("RGB"))


def _deep_grey_rows(image: Image.Image, white: float, top: int, bottom: int) -> Array:
    grey = cv2.convertScaleAbs(_levels(image, top, bottom), alpha=255 / white)
    tags = getattr(image, "tag_v2", {})
    is_negative = tags.get(TiffImagePlugin.PHOTOMETRIC_INTERPRETATION) == _WHITE_IS_ZERO
    # Pillow inverts only up to 8 bits.
    return cv2.cvtColor(cv2.bitwise_not(grey) if is_negative else grey, cv2.COLOR_GRAY2RGB)


def _white_level(image: Image.Image) -> float:
    brightest = max(float(_levels(image, *band).max()) for band in bands(image.width, 0, image.height))
    return next((top for top in _WHITE_LEVELS if brightest <= top), brightest)


def _levels(image: Image.Image, top: int, bottom: int) -> Array:
    levels = np.asarray(image.crop((0, top, image.width, bottom))).astype(np.float32)
    return np.nan_to_num(levels, copy=False, posinf=0).clip(min=0)
