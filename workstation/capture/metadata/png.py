"""PNG: the chunks that draw the picture."""

import zlib

from workstation.capture.metadata.orientation import bare_exif
from workstation.capture.metadata.spans import is_padding

_NEEDED = frozenset(
    b"IHDR PLTE IDAT IEND tRNS gAMA cHRM sRGB iCCP cICP mDCV cLLI sBIT bKGD hIST pHYs acTL fcTL fdAT".split()
)
_OWN_MARK = b"tEXtSoftware\0Crease"  # a scan stays the very file that was stored
_SIGNATURE_BYTES = 8
_FRAME_BYTES = 12  # length, kind and checksum


def stripped(data: bytes) -> bytes:
    chunks = []
    position = _SIGNATURE_BYTES
    kind = b""
    while position + 8 <= len(data) and kind != b"IEND":
        end = position + _FRAME_BYTES + int.from_bytes(data[position : position + 4])
        kind = data[position + 4 : position + 8]
        chunks.append(data[position:end])
        position = end
    kept = [it for it in chunks if it[4:8] in _NEEDED or it.startswith(_OWN_MARK, 4)]
    if len(kept) < len(chunks) and (exif := bare_exif(data)):
        first_pixels = next((at for at, it in enumerate(kept) if it[4:8] == b"IDAT"), len(kept))
        kept.insert(first_pixels, _chunk(b"eXIf", exif))
    padding = data[position:] if is_padding(data[position:]) else b""
    return b"".join([data[:_SIGNATURE_BYTES], *kept, padding])


def _chunk(kind: bytes, content: bytes) -> bytes:
    return len(content).to_bytes(4) + kind + content + zlib.crc32(kind + content).to_bytes(4)
