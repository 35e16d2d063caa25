"""PNG: the chunks that draw the picture."""

import re
import struct
import zlib

from workstation.capture.metadata.orientation import bare_exif, orientation_of
from workstation.capture.metadata.spans import is_padding

_NEEDED = frozenset(
    b"IHDR PLTE IDAT IEND tRNS gAMA cHRM sRGB iCCP cICP mDCV cLLI sBIT bKGD hIST pHYs acTL fcTL fdAT".split()
)
_OWN_MARK = b"tEXtSoftware\0Crease"  # a scan stays the very file that was stored
_TURNING = re.compile(rb"eXIf|(tEXt|zTXt|iTXt)(exif|Raw profile type exif|XML:com\.adobe\.xmp)\0")
_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_SIGNATURE_BYTES = len(_SIGNATURE)
_FRAME_BYTES = 12  # length, kind and checksum


def stripped(data: bytes) -> bytes:
    chunks: list[memoryview] = []
    position = _SIGNATURE_BYTES
    kind = b""
    while position + 8 <= len(data) and kind != b"IEND":
        end = position + _FRAME_BYTES + int.from_bytes(data[position : position + 4])
        kind = data[position + 4 : position + 8]
        chunks.append(memoryview(data)[position:end])
        position = end
    kept = [it for it in chunks if _is_needed(it)]
    if len(kept) < len(chunks) and (exif := bare_exif(_orientation(chunks))):
        first_pixels = next((at for at, it in enumerate(kept) if bytes(it[4:8]) == b"IDAT"), len(kept))
        kept.insert(first_pixels, memoryview(_chunk(b"eXIf", exif)))
    padding = data[position:] if is_padding(data[position:]) else b""
    return b"".join([data[:_SIGNATURE_BYTES], *kept, padding])


def _is_needed(chunk: memoryview) -> bool:
    kind = bytes(chunk[4:8])
    if kind not in _NEEDED:
        return chunk[4:][: len(_OWN_MARK)] == _OWN_MARK
    is_optional = kind[:1].islower()
    return not is_optional or _is_sound(chunk)


def _is_sound(chunk: memoryview) -> bool:
    return zlib.crc32(chunk[4:-4]) == int.from_bytes(chunk[-4:])


def _orientation(chunks: list[memoryview]) -> int | None:
    """Asked of a picture of one pixel, because Pillow decodes a PNG to reach its metadata."""
    header = _chunk(b"IHDR", struct.pack(">IIB4x", 1, 1, 8))
    turning = [it for it in chunks if _TURNING.match(it, 4) and _is_sound(it)]
    pixel = _chunk(b"IDAT", zlib.compress(bytes(2)))
    return orientation_of(b"".join([_SIGNATURE, header, *turning, pixel, _chunk(b"IEND", b"")]))


def _chunk(kind: bytes, content: bytes) -> bytes:
    return len(content).to_bytes(4) + kind + content + zlib.crc32(kind + content).to_bytes(4)
