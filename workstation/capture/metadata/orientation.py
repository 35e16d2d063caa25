"""The one piece of EXIF that a picture needs."""

import io
import struct

from PIL import ExifTags, Image

EXIF_PREFIX = b"Exif\0\0"
_SHORT = 3


def orientation_of(data: bytes) -> int | None:
    """As the loader finds it, in EXIF or XMP."""
    try:
        with Image.open(io.BytesIO(data), formats=("PNG", "TIFF", "WEBP")) as image:
            return orientation_in(image)
    except Exception:  # a damaged file raises errors of many kinds
        return None


def orientation_in(image: Image.Image) -> int | None:
    try:
        tag = image.getexif().get(ExifTags.Base.Orientation)
    except Exception:  # broken metadata raises errors of many kinds, and turns no picture
        return None
    return tag if isinstance(tag, int) and 1 <= tag <= 8 else None


def bare_exif(orientation: int | None) -> bytes:
    """A TIFF structure that holds the orientation alone. Empty if there is none."""
    if orientation is None:
        return b""
    entry = struct.pack(">HHIHxx", ExifTags.Base.Orientation, _SHORT, 1, orientation)
    return b"MM\0*" + struct.pack(">IH", 8, 1) + entry + bytes(4)
