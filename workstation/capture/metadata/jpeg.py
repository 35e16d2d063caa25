"""JPEG: the first picture, up to its end marker. Further pictures and a motion photo's video lie beyond."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from PIL import Image

from workstation.capture.metadata.orientation import EXIF_PREFIX, bare_exif, orientation_in
from workstation.capture.metadata.spans import Span, is_padding

_SOI = 0xD8
_EOI = 0xD9
_SOS = 0xDA
_APP0 = 0xE0
_APP1 = 0xE1
_APP2 = 0xE2
_APP14 = 0xEE
_MARKER = re.compile(rb"\xff[\xc0-\xcf\xd8-\xfe]")  # restart markers belong to the coded data
_VIDEO = re.compile(rb"\0\0\0.ftyp", re.S)
_JFIF_BYTES = 12  # without the thumbnail and its size
_ADOBE_BYTES = 12
_FRAMES = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_SEQUENTIAL_HUFFMAN_FRAMES = (0xC0, 0xC1)
_XMP_PREFIX = b"http://ns.adobe.com/xap/1.0/\0"


@dataclass(frozen=True)
class Header:
    size: tuple[int, int]  # zeros if the file does not say
    channels: int
    orientation: int | None
    coded_start: int
    is_self_ending: bool  # one Huffman scan holds the picture, so the decoder needs no end marker


def header_of(data: bytes) -> Header:
    """Read here because Pillow refuses a sound picture over one broken segment."""
    frame = exif = xmp = b""
    is_sequential = False
    for marker, start, end in _segments(data):
        content = data[start + 4 : end]
        if marker in _FRAMES:
            frame = content
            is_sequential = marker in _SEQUENTIAL_HUFFMAN_FRAMES
        elif marker == _APP1 and content.startswith(EXIF_PREFIX):
            exif += content.removeprefix(EXIF_PREFIX)
        elif marker == _APP1 and content.startswith(_XMP_PREFIX):
            xmp = content
        elif marker == _SOS:
            break
    described = Image.Image()
    described.info.update(exif=exif, xmp=xmp)
    size = (int.from_bytes(frame[3:5]), int.from_bytes(frame[1:3]))
    channels = int.from_bytes(frame[5:6])
    has_one_scan = int.from_bytes(content[:1]) == channels
    return Header(size, channels, orientation_in(described), end, is_sequential and has_one_scan)


def stripped(data: bytes) -> bytes:
    parts = [data[:2]]
    exif = bare_exif(header_of(data).orientation)
    reached = 2
    is_coded = False
    for marker, start, end in _segments(data):
        gap = data[reached:start]
        if is_coded and (video := _VIDEO.search(gap)):  # the end marker is missing
            return b"".join([*parts, gap[: video.start()]])
        if is_coded or not gap.strip(b"\0\xff"):
            parts.append(gap)
        if exif and marker != _APP0:
            parts.append(_segment(_APP1, EXIF_PREFIX + exif))
            exif = b""
        parts.append(data[start:end] if marker < _APP0 else _needed_of(marker, data[start + 4 : end]))
        is_coded = marker == _SOS
        reached = end
    if is_padding(data[reached:]):
        parts.append(data[reached:])
    return b"".join(parts)


def blank_embedded(file: bytearray, span: Span) -> None:
    """Zeroes the metadata of a JPEG stream that lies inside another file."""
    offset, limit = span
    if file[offset : offset + 2] != b"\xff\xd8":
        return
    data = bytes(file[offset:limit])
    for marker, start, end in _segments(data):
        content = data[start + 4 : end]
        if marker >= _APP0 and not _needed_of(marker, content):
            file[offset + start + 4 : offset + start + 4 + len(content)] = bytes(len(content))


def _segments(data: bytes) -> Iterator[tuple[int, int, int]]:
    """Marker, start and end. The last is the end marker, and empty if the file lacks one."""
    position = 2
    while (found := _MARKER.search(data, position)) and (marker := found[0][1]) != _SOI:
        if marker == _EOI:
            yield marker, *found.span()
            return
        length = int.from_bytes(data[found.end() : found.end() + 2])
        position = found.end() + max(length, 2)
        yield marker, found.start(), position
    end = found.start() if found else len(data)
    yield _EOI, end, end


def _needed_of(marker: int, content: bytes) -> bytes:
    """Of an application segment or a comment: what decides the colours or the size."""
    if marker == _APP0 and content.startswith(b"JFIF\0"):
        return _segment(marker, content[:_JFIF_BYTES] + bytes(len(content[_JFIF_BYTES:][:2])))
    if marker == _APP2 and content.startswith(b"ICC_PROFILE\0"):
        return _segment(marker, content)
    if marker == _APP14 and content.startswith(b"Adobe"):
        return _segment(marker, content[:_ADOBE_BYTES])
    return b""


def _segment(marker: int, content: bytes) -> bytes:
    return bytes([0xFF, marker]) + (len(content) + 2).to_bytes(2) + content
