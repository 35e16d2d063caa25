"""WebP: the chunks that draw the picture."""

from workstation.capture.metadata.orientation import bare_exif, orientation_of

_NEEDED = (b"VP8 ", b"VP8L", b"VP8X", b"ALPH", b"ANIM", b"ANMF", b"ICCP")
_EXIF_FLAG = 0x08
_XMP_FLAG = 0x04
_HEADER_BYTES = 8  # kind and length


def stripped(data: bytes) -> bytes:
    limit = min(len(data), _HEADER_BYTES + int.from_bytes(data[4:8], "little"))
    body = bytearray()
    position = _HEADER_BYTES + len(b"WEBP")
    while position + _HEADER_BYTES <= limit:
        length = int.from_bytes(data[position + 4 : position + 8], "little")
        end = position + _HEADER_BYTES + length + length % 2
        if data.startswith(_NEEDED, position):
            body += data[position : min(end, limit)]
        position = end
    if body.startswith(b"VP8X") and len(body) > _HEADER_BYTES:
        body[_HEADER_BYTES] &= ~(_EXIF_FLAG | _XMP_FLAG)
        if exif := bare_exif(orientation_of(data)):
            body[_HEADER_BYTES] |= _EXIF_FLAG
            body += _chunk(b"EXIF", exif)
    return _chunk(b"RIFF", b"WEBP" + body)


def _chunk(kind: bytes, content: bytes) -> bytes:
    return kind + len(content).to_bytes(4, "little") + content
