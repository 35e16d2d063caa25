"""PBM, PGM, PPM and PAM. Pillow reads 48-bit colour a sample at a time, which takes minutes for a scan."""

import cv2
import numpy as np

from workstation.capture.decoding.refusals import DAMAGED, PhotoError
from workstation.capture.decoding.shaping import assembled
from workstation.capture.metadata.pnm import Header, header_of, raster_of
from workstation.detection.geometry import Array
from workstation.support.translation import tr


def size(data: bytes) -> tuple[int, int]:
    header = _header(data)
    return header.width, header.height


def pixels(data: bytes, scale: int) -> Array:
    header = _header(data)
    try:
        rows = _rows(raster_of(data, header), header)
    except ValueError as error:
        raise PhotoError(tr(DAMAGED)) from error
    return assembled(lambda top, bottom: _rgb(rows[top:bottom], header), (header.width, header.height), scale)


def _header(data: bytes) -> Header:
    if (header := header_of(data)) is None:
        raise PhotoError(tr(DAMAGED))
    return header


def _rows(raster: bytes | memoryview, header: Header) -> Array:
    """A binary file's samples are read where they lie. Raises ValueError if some are missing."""
    if not header.is_text:
        samples = np.frombuffer(raster, ">u2" if header.white > 255 else "u1")
        return samples.reshape(header.height, header.row_bytes // samples.itemsize)
    if header.is_bitmap:  # its digits need no space between them
        samples = np.frombuffer(b"".join(bytes(raster).split()), np.uint8) - ord("0")
    else:
        samples = np.fromstring(bytes(raster), np.uint16, sep=" ")
    row_samples = header.width * header.channels
    return samples[: header.height * row_samples].reshape(header.height, row_samples)


def _rgb(rows: Array, header: Header) -> Array:
    if header.is_bitmap:  # 1 is black
        rows = (rows if header.is_text else np.unpackbits(rows, axis=1, count=header.width)) == 0
    levels = cv2.convertScaleAbs(rows.astype(np.uint16), alpha=255 / header.white)
    levels = levels.reshape(len(rows), header.width, header.channels)
    if header.channels in (2, 4):  # transparency is laid on black
        levels = (levels[..., :-1] * (levels[..., -1:] / 255)).round().astype(np.uint8)
    return levels if levels.shape[2] == 3 else cv2.cvtColor(levels, cv2.COLOR_GRAY2RGB)
