"""PBM, PGM, PPM and PAM: the first picture, under a header without comments."""

import re
from dataclasses import dataclass

_COMMENT = rb"#[^\r\n]*+"
_NUMBER = rb"(?:\s|%b)++(\d{1,9}+)" % _COMMENT
_LAST_SPACE = rb"(?:%b)?\s" % _COMMENT
_BITMAP_HEADER = re.compile(rb"P[14]" + _NUMBER * 2 + _LAST_SPACE)
_LEVELS_HEADER = re.compile(rb"P[2356]" + _NUMBER * 3 + _LAST_SPACE)
_PAM_HEADER = re.compile(rb"P7\s.*?^ENDHDR\r?\n", re.S | re.M)
_PAM_FIELDS = (b"WIDTH", b"HEIGHT", b"MAXVAL", b"DEPTH")
_PAM_TYPES = {1: b"GRAYSCALE", 2: b"GRAYSCALE_ALPHA", 3: b"RGB", 4: b"RGB_ALPHA"}
_MOST_WHITE = 65535


@dataclass(frozen=True)
class Header:
    magic: bytes
    end: int
    width: int
    height: int
    white: int = 1
    channels: int = 1

    @property
    def is_text(self) -> bool:
        return self.magic in (b"P1", b"P2", b"P3")

    @property
    def is_bitmap(self) -> bool:
        return self.magic in (b"P1", b"P4")

    @property
    def row_bytes(self) -> int:
        """In a binary file."""
        if self.is_bitmap:
            return (self.width + 7) // 8
        return self.width * self.channels * (2 if self.white > 255 else 1)


def header_of(data: bytes) -> Header | None:
    """None if it is damaged."""
    magic = data[:2]
    if found := _BITMAP_HEADER.match(data) or _LEVELS_HEADER.match(data):
        numbers = [*map(int, found.groups()), *([3] if magic in (b"P3", b"P6") else [])]
    elif found := _PAM_HEADER.match(data):
        fields = dict(re.findall(rb"^[ \t]*(\w+)[ \t]+(\d{1,9})\s", found[0], re.M))
        numbers = [int(fields.get(name, 0)) for name in _PAM_FIELDS]
    else:
        return None
    header = Header(magic, found.end(), *numbers)
    return header if 0 < header.white <= _MOST_WHITE and header.channels in _PAM_TYPES else None


def raster_of(data: bytes, header: Header) -> bytes | memoryview:
    if header.is_text:
        text = re.sub(_COMMENT, b"", data[header.end :])
        return re.split(rb"[^\d\s]", text, maxsplit=1)[0]
    return memoryview(data)[header.end : header.end + header.height * header.row_bytes]


def stripped(data: bytes) -> bytes:
    if (header := header_of(data)) is None:
        return data[:2]
    size = (header.width, header.height)
    if header.magic == b"P7":
        layout = b"P7\nWIDTH %d\nHEIGHT %d\nDEPTH %d\nMAXVAL %d\nTUPLTYPE %b\nENDHDR\n"
        written = layout % (*size, header.channels, header.white, _PAM_TYPES[header.channels])
    else:
        written = b"%b\n%d %d\n" % (header.magic, *size)
        written += b"" if header.is_bitmap else b"%d\n" % header.white
    return b"".join([written, raster_of(data, header)])
