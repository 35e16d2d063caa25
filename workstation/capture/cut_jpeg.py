"""Notices a JPEG that was cut short and then given an end marker, which decoders take for whole."""

import io
import re
from typing import Any

import numpy as np
from PIL import Image

from workstation.detection.geometry import Array

_END_MARKER = b"\xff\xd9"
_FILL_LEVELS = (127, 128)  # of blocks that had no data; CMYK is stored inverted
# Stands in for lost data, with every restart marker that a decoder may be waiting for.
_MORE_DATA = b"".join(bytes([*range(255), 0xFF, 0xD0 + number % 8]) for number in range(9))
# The header of a progressive scan that brings one component's finest detail down to its last bit.
_LAST_SCAN = rb"\xff\xda\x00\x08\x01%b.[\x01-\x3f]\x3f[\x00\x10]"


def is_cut_short(data: bytes, header: Any, decoded: Array) -> bool:
    """`decoded` is not yet turned upright. A whole file costs next to nothing."""
    if header.info.get("progressive"):
        brightness = re.escape(bytes([header.layer[0][0]]))
        return not re.search(_LAST_SCAN % brightness, data, re.DOTALL)
    if not np.isin(decoded[-1, -1], _FILL_LEVELS).all():
        return False
    # The corner may really be grey. Then the decoder has had enough, and more data changes nothing.
    body, marker, rest = data.rpartition(_END_MARKER)
    return _preview(data) != _preview(body + _MORE_DATA + marker + rest)


def _preview(data: bytes) -> bytes:
    with Image.open(io.BytesIO(data), formats=["JPEG"]) as image:
        image.draft(None, (1, 1))
        return image.tobytes()
