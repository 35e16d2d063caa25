"""Taking out of a picture file the place where it was taken.

A place can lie in any caption, maker note or attached file, so all metadata goes but the orientation and
the colour profile. The picture's data is copied, never encoded again.
"""

import re
from collections.abc import Callable

from workstation.capture.metadata import heif, jpeg, png, tiff, webp

_STRIPPERS: dict[bytes, Callable[[bytes], bytes]] = {
    b"\xff\xd8": jpeg.stripped,
    b"\x89PNG": png.stripped,
    b"II|MM": tiff.stripped,
    b"RIFF....WEBP": webp.stripped,
    b"....ftyp": heif.stripped,
}


def without_place(original: bytes) -> bytes:
    """Deterministic and idempotent. A file without metadata, as every BMP is, comes back as it is."""
    for signature, stripped in _STRIPPERS.items():
        if re.match(signature, original, re.S):
            return stripped(original)
    return original
