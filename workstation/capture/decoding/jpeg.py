"""JPEG, reduced inside the decoder, which skips most of its work that way."""

import cv2
import numpy as np

from workstation.capture.decoding.refusals import DAMAGED, PhotoError
from workstation.capture.decoding.shaping import reduced, upright
from workstation.capture.metadata.jpeg import Header, header_of
from workstation.detection.geometry import Array
from workstation.support.translation import tr

_REDUCTIONS = {
    1: 0,
    2: cv2.IMREAD_REDUCED_GRAYSCALE_2,  # these flags hold the reduction alone; colour is another bit
    4: cv2.IMREAD_REDUCED_GRAYSCALE_4,
    8: cv2.IMREAD_REDUCED_GRAYSCALE_8,
}
_END_MARKER = b"\xff\xd9"
_READ_AHEAD_BYTES = 16  # the decoder fills a buffer of 64 bits before it needs them


def size(data: bytes) -> tuple[int, int]:
    return header_of(data).size


def pixels(data: bytes, scale: int) -> Array:
    header = header_of(data)
    step = min(scale, max(_REDUCTIONS))
    flags = _REDUCTIONS[step] | cv2.IMREAD_COLOR_RGB | cv2.IMREAD_IGNORE_ORIENTATION
    try:
        stored = cv2.imdecode(np.frombuffer(_open_ended(data, header), np.uint8), flags)
    except cv2.error as error:
        raise PhotoError(tr(DAMAGED)) from error
    if stored is None:
        raise PhotoError(tr(DAMAGED))
    orientation = header.orientation or 1
    picture = upright(stored, orientation)
    width, height = header.size[::-1] if orientation >= 5 else header.size
    # The decoder rounds the size up. Where a flip brings that padding to the front, shift it out again.
    shift_x = (-width % step) / step if orientation in (2, 3, 6, 7) else 0
    shift_y = (-height % step) / step if orientation in (3, 4, 7, 8) else 0
    if shift_x or shift_y:
        shift = np.array([[1, 0, -shift_x], [0, 1, -shift_y]])
        picture = cv2.warpAffine(picture, shift, picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    return reduced(picture[: height // step, : width // step], scale // step)


def _open_ended(data: bytes, header: Header) -> bytes:
    """At an early end marker the decoder paints the rest grey. Without one, it fails if data runs out."""
    if not header.is_self_ending:
        return data
    end = data.rfind(_END_MARKER, header.coded_start)
    return b"".join([memoryview(data)[: end if end >= 0 else None], bytes(_READ_AHEAD_BYTES)])
