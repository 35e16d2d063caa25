"""What a video's container promises. FFmpeg plays a cut file as far as it goes, and OpenCV says nothing."""

import os
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

_MOST_PARTS = 100_000
_MATROSKA = b"\x1a\x45\xdf\xa3"
_MATROSKA_ID_BYTES = 4
_NEEDED_BOXES = (b"moov", b"mdat", b"moof")  # phones append other data, which may look like a box too long
_RIFF_UNFINISHED = 0xFFFFFFFF
# From the version to the time scale in mvhd, and to the duration in tkhd. By version.
_TIME_SCALE = (struct.Struct(">12xI"), struct.Struct(">20xI"))
_TRACK_DURATION = (struct.Struct(">20xI"), struct.Struct(">28xQ"))
_AVI_HEADER = struct.Struct("<24x4s4xI12xI")  # its name, microseconds a frame, frames


@dataclass(frozen=True)
class _Box:
    kind: bytes
    content: int
    end: int


def is_cut(file: BinaryIO) -> bool:
    """A transport stream, or a recording that was never finished, states no length, and so passes."""
    size = file.seek(0, os.SEEK_END)
    start = _bytes_at(file, 0, 4)
    if start == b"RIFF":
        return _riff_end(file) > size
    if start == _MATROSKA:
        return _matroska_end(file) > size
    return any(box.kind in _NEEDED_BOXES and box.end > size for box in _boxes(file, 0, size))


def stated_duration_s(file: BinaryIO) -> float:
    """Of the pictures alone, after any trimming. 0 unless it is stated, as in MP4, QuickTime and AVI."""
    name, frame_us, frames = _AVI_HEADER.unpack(_bytes_at(file, 0, _AVI_HEADER.size))
    if name == b"avih":
        return frames * frame_us / 1e6
    whole = _Box(b"", 0, file.seek(0, os.SEEK_END))
    for track in _inside(file, whole, b"moov", b"trak"):
        handlers = _inside(file, track, b"mdia", b"hdlr")
        if any(_bytes_at(file, it.content + 8, 4) == b"vide" for it in handlers):
            ticks = _field(file, _inside(file, track, b"tkhd"), _TRACK_DURATION)
            ticks_per_s = _field(file, _inside(file, whole, b"moov", b"mvhd"), _TIME_SCALE)
            return ticks / ticks_per_s if ticks_per_s else 0.0
    return 0.0


def _bytes_at(file: BinaryIO, position: int, count: int) -> bytes:
    """Zeros past the end."""
    file.seek(min(position, file.seek(0, os.SEEK_END)))
    return file.read(count).ljust(count, b"\0")


def _boxes(file: BinaryIO, position: int, end: int) -> Iterator[_Box]:
    for _ in range(_MOST_PARTS):
        size, kind, long_size = struct.unpack(">I4sQ", _bytes_at(file, position, 16))
        header_size = 16 if size == 1 else 8
        size = long_size if size == 1 else size
        if position >= end or size < header_size:
            return
        yield _Box(kind, position + header_size, position + size)
        position += size


def _inside(file: BinaryIO, box: _Box, kind: bytes, *deeper_kinds: bytes) -> Iterator[_Box]:
    for child in _boxes(file, box.content, box.end):
        if child.kind == kind:
            yield from _inside(file, child, *deeper_kinds) if deeper_kinds else [child]


def _field(file: BinaryIO, boxes: Iterator[_Box], layouts: tuple[struct.Struct, struct.Struct]) -> int:
    if not (box := next(boxes, None)):
        return 0
    layout = layouts[_bytes_at(file, box.content, 1) == b"\1"]
    return layout.unpack(_bytes_at(file, box.content, layout.size))[0]


def _riff_end(file: BinaryIO) -> int:
    """An AVI file over a gigabyte is several RIFF chunks."""
    end = 0
    for _ in range(_MOST_PARTS):
        kind, size = struct.unpack("<4sI", _bytes_at(file, end, 8))
        if kind != b"RIFF" or size == _RIFF_UNFINISHED:
            break
        end += 8 + size
    return end


def _matroska_end(file: BinaryIO) -> int:
    return _element_end(file, _element_end(file, 0))  # the header, then the segment


def _element_end(file: BinaryIO, position: int) -> int:
    """The first set bit tells how long the size is. A size of all ones is unknown, and counts as none."""
    position += _MATROSKA_ID_BYTES
    length = 9 - _bytes_at(file, position, 1)[0].bit_length()
    all_ones = (1 << 7 * length) - 1
    size = int.from_bytes(_bytes_at(file, position, length)) & all_ones
    return position + length + (0 if size == all_ones else size)
