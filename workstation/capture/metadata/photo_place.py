"""Taking out of a picture file the place where it was taken.

A place can lie in any caption, maker note or attached file, so all metadata goes but the orientation and
the colour profile. The picture's data is copied, or at least never loses anything.
"""

from collections.abc import Callable

from workstation.capture.formats import PNM_FORMATS, format_of
from workstation.capture.metadata import heif, jpeg, pdf, png, pnm, tiff, webp

_STRIPPERS: dict[str, Callable[[bytes], bytes]] = {
    "jpg": jpeg.stripped,
    "png": png.stripped,
    "tif": tiff.stripped,
    "webp": webp.stripped,
    "heic": heif.stripped,
    "avif": heif.stripped,
    "pdf": pdf.stripped,
    **dict.fromkeys(PNM_FORMATS, pnm.stripped),
}


def without_place(original: bytes) -> bytes:
    """Deterministic and idempotent. A file without metadata, as every BMP is, comes back as it is.

    A PDF is written anew, and raises PhotoError if it cannot be read.
    """
    stripped = _STRIPPERS.get(format_of(original))
    return stripped(original) if stripped else original
