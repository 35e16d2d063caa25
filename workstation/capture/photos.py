"""The one loader: the bytes of a photo to an upright RGB picture, decoded no larger than needed."""

import io
import math
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError
from PIL.PngImagePlugin import PngInfo

from workstation.capture.cut_jpeg import is_cut_short
from workstation.detection.geometry import Array
from workstation.detection.picture import Picture

SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".jfi", ".jif", ".pjpeg", ".pjp", ".mpo"}
    | {".png", ".tif", ".tiff", ".bmp", ".dib", ".webp", ".heic", ".heif", ".hif", ".avif"}
    | {".pdf", ".pnm", ".ppm", ".pgm", ".pbm", ".pam"}
)
RAW_SUFFIXES = frozenset(
    {".dng", ".cr2", ".cr3", ".crw", ".nef", ".nrw", ".arw", ".sr2", ".srf", ".raf", ".orf", ".rw2", ".rwl"}
    | {".raw", ".pef", ".srw", ".x3f", ".3fr", ".fff", ".iiq", ".mrw", ".erf", ".kdc", ".dcr", ".mef", ".mos"}
)
MAX_MEGAPIXELS = 200
MAX_MEGABYTES = 900  # an original must fit in one database value
WORKING_SIDE_PX = 700

_FORMATS = ("JPEG", "PNG", "BMP", "TIFF", "WEBP")
_JPEG_REDUCTIONS = {
    1: 0,
    2: cv2.IMREAD_REDUCED_GRAYSCALE_2,  # these flags hold the reduction alone; colour is another bit
    4: cv2.IMREAD_REDUCED_GRAYSCALE_4,
    8: cv2.IMREAD_REDUCED_GRAYSCALE_8,
}
_DAMAGED = "The picture is cut short or damaged. Copy it again from where it came, or take a new one."

Image.MAX_IMAGE_PIXELS = None  # Pillow's own limit is below an A4 scan at 1200 dpi; ours is checked in _open


class PhotoError(Exception):
    """Why a photo cannot be used and what to do next. The caller adds the file's name."""


def read_photo(path: Path | str) -> bytes:
    """The bytes of a file whose size and header show a picture within the limits."""
    path = Path(path)
    try:
        size_bytes = path.stat().st_size
        if not path.is_file():
            raise PhotoError("This is a folder or a device, not a file. Choose a picture file.")
        if size_bytes > MAX_MEGABYTES * 10**6:
            raise PhotoError(
                f"The file has {size_bytes / 10**6:.0f} MB and the limit is {MAX_MEGABYTES} MB. "
                "Save it smaller or compressed."
            )
        with path.open("rb") as file, _open(file):
            file.seek(0)
            return file.read()
    except UnicodeEncodeError as error:
        raise PhotoError("This system's locale cannot spell the file's name. Set LC_ALL=C.UTF-8.") from error
    except OSError as error:
        raise PhotoError(
            f"The file cannot be read: {error.strerror}. Check its name and permissions."
        ) from error


def decode(data: bytes, *, max_scale: float | None = None) -> Picture:
    """The upright picture, reduced by the largest power of two that keeps `WORKING_SIDE_PX`.

    `max_scale` caps the reduction, so 1 gives the full original. Of several pages the first is used.
    """
    with _open(io.BytesIO(data)) as image:
        limit = min(max(image.size) / WORKING_SIDE_PX, min(image.size), max_scale or math.inf)
        scale = 1 << (max(1, int(limit)).bit_length() - 1)
        if image.format in ("JPEG", "MPO") and image.mode != "CMYK":
            return Picture(_decode_jpeg(data, image, scale), scale)
        pixels = _rgb_pixels(image)
        if image.format == "JPEG" and is_cut_short(data, image, np.asarray(image)):
            raise PhotoError(_DAMAGED)
        # Asked after decoding: the TIFF and HEIC readers turn the picture themselves and drop the tag.
        return Picture(_reduced(_upright(pixels, _orientation(image)), scale), scale)


def encode_png(pixels: Array, dpi: float | None = None, *, software: str = "") -> bytes:
    """RGB or grey uint8 pixels as a PNG file."""
    file = io.BytesIO()
    texts = PngInfo()
    if software:
        texts.add_text("Software", software)
    Image.fromarray(pixels).save(
        file, "PNG", compress_level=1, dpi=(dpi, dpi) if dpi else None, pnginfo=texts
    )
    return file.getvalue()


@contextmanager
def _open(file: BinaryIO) -> Iterator[Image.Image]:
    """The image with only its header read. Whatever fails while it is open becomes a `PhotoError`."""
    signature = file.read(8)
    if not signature:
        raise PhotoError("The file is empty. Copy it again from where it came, or take a new picture.")
    formats: tuple[str, ...] = _FORMATS
    if signature[4:] == b"ftyp":
        from pillow_heif import register_heif_opener

        register_heif_opener()
        formats = ("HEIF",)
    try:
        with Image.open(file, formats=formats) as image:
            if image.width * image.height > MAX_MEGAPIXELS * 10**6:
                raise PhotoError(
                    f"The picture has {image.width} × {image.height} pixels and the limit is "
                    f"{MAX_MEGAPIXELS} megapixels. Scan or save it at a lower resolution."
                )
            yield image
    except UnidentifiedImageError as error:
        raise PhotoError(
            "The file is not a picture that can be read, or its header is damaged. "
            "Use JPEG, PNG, TIFF, BMP, WebP or HEIC."
        ) from error
    except (OSError, EOFError, SyntaxError, ValueError, TypeError, RuntimeError, struct.error) as error:
        raise PhotoError(_DAMAGED) from error


def _decode_jpeg(data: bytes, header: Image.Image, scale: int) -> Array:
    """Reduced inside the decoder, which skips most of its work that way."""
    step = min(scale, max(_JPEG_REDUCTIONS))
    flags = _JPEG_REDUCTIONS[step] | cv2.IMREAD_COLOR_RGB | cv2.IMREAD_IGNORE_ORIENTATION
    try:
        stored = cv2.imdecode(np.frombuffer(data, np.uint8), flags)
    except cv2.error as error:
        raise PhotoError(_DAMAGED) from error
    if stored is None or is_cut_short(data, header, stored):
        raise PhotoError(_DAMAGED)
    orientation = _orientation(header)
    pixels = _upright(stored, orientation)
    width, height = header.size[::-1] if orientation >= 5 else header.size
    # The decoder rounds the size up. Where a flip brings that padding to the front, shift it out again.
    shift_x = (-width % step) / step if orientation in (2, 3, 6, 7) else 0
    shift_y = (-height % step) / step if orientation in (3, 4, 7, 8) else 0
    if shift_x or shift_y:
        shift = np.array([[1, 0, -shift_x], [0, 1, -shift_y]])
        pixels = cv2.warpAffine(pixels, shift, pixels.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    return _reduced(pixels[: height // step, : width // step], scale // step)


def _rgb_pixels(image: Image.Image) -> Array:
    if image.mode.startswith(("I", "F")):
        return cv2.cvtColor(_eight_bits(np.asarray(image)), cv2.COLOR_GRAY2RGB)
    if image.has_transparency_data:  # laid on black, as under a scanner's open lid
        return cv2.cvtColor(np.asarray(image.convert("RGBA").convert("RGBa")), cv2.COLOR_RGBA2RGB)
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))


def _eight_bits(grey: Array) -> Array:
    """Deep grey scaled by the bits in use: cameras put 10 or 12 bits in 16, and floats run to 1."""
    levels = np.nan_to_num(grey.astype(np.float32), copy=False, posinf=0).clip(min=0)
    brightest = float(levels.max())
    white = next((top for top in (1, 255, 1023, 4095, 65535) if brightest <= top), brightest)
    return cv2.convertScaleAbs(levels, alpha=255 / white)


def _orientation(image: Image.Image) -> int:
    tag = image.getexif().get(ExifTags.Base.Orientation)
    return tag if isinstance(tag, int) and 1 <= tag <= 8 else 1


def _upright(pixels: Array, orientation: int) -> Array:
    if orientation >= 5:
        pixels = cv2.transpose(pixels)
    flip = {2: 1, 6: 1, 3: -1, 7: -1, 4: 0, 8: 0}.get(orientation)
    return pixels if flip is None else cv2.flip(pixels, flip)


def _reduced(pixels: Array, factor: int) -> Array:
    """Means of whole blocks from the top left corner, which is what `Picture.frame` assumes."""
    if factor == 1:
        return np.ascontiguousarray(pixels)
    rows, columns = pixels.shape[0] // factor, pixels.shape[1] // factor
    whole_blocks = pixels[: rows * factor, : columns * factor]
    return cv2.resize(whole_blocks, (columns, rows), interpolation=cv2.INTER_AREA)
