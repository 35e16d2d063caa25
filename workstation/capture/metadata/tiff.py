"""TIFF and BigTIFF: each page's pixels and the tags that describe them stay where they lie."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Literal

from PIL.ExifTags import Base as Tag

from workstation.capture.metadata.jpeg import blank_embedded
from workstation.capture.metadata.orientation import orientation_of
from workstation.capture.metadata.spans import Span, only

_ASCII = 2
_SHORT = 3
_UNDEFINED = 7
_BYTES_BY_TYPE = dict(enumerate((1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8), 1))
_BIG_TIFF = 43
_UNCOMPRESSED = 1
_SEPARATE_PLANES = 2
_OPAQUE_TAGS = (Tag.JPEGTables, Tag.InterColorProfile, Tag.CFAPattern)
_NUMBER_TAGS = frozenset(
    {*range(Tag.NewSubfileType, Tag.ReferenceBlackWhite + 1), Tag.CFARepeatPatternDim}
    | {*range(Tag.DNGVersion, Tag.DNGPrivateData), Tag.CalibrationIlluminant1, Tag.CalibrationIlluminant2}
    | {Tag.ActiveArea}
)
_PIXEL_TAGS = {
    Tag.StripOffsets: Tag.StripByteCounts,
    Tag.TileOffsets: Tag.TileByteCounts,
    Tag.JpegIFOffset: Tag.JpegIFByteCount,
}
_RAW_MARKS = (b"CR\x02\0", b"IIIICwaR", b"MMMMRawC")  # Canon's and Phase One's, right after the header
_RAW_PHOTOMETRICS = (32803, 34892)  # a colour filter array, and linear raw
_RAW_COMPRESSIONS = (32767, 32769, 32770, 34713, 65000, 65535)  # Sony, Epson, Samsung, Nikon, Kodak, Pentax
_QUANTIZATION_BYTES = 64
_CODE_LENGTHS = 16  # a Huffman table counts its codes of each length, then lists them


@dataclass(frozen=True)
class _Entry:
    tag: int
    type: int
    raw: bytes
    value: Span

    @property
    def is_needed(self) -> bool:
        return self.tag in _OPAQUE_TAGS or (
            self.tag in _NUMBER_TAGS and self.type not in (_ASCII, _UNDEFINED)
        )


@dataclass(frozen=True)
class _Directory:
    offset: int
    entries: list[_Entry]
    following: int


def stripped(data: bytes) -> bytes:
    tiff = _Tiff(data)
    file = bytearray(data)
    kept = [(0, 2 * tiff.word_bytes)]
    for number, directory in enumerate(tiff.directories()):
        needed = [entry for entry in directory.entries if entry.is_needed]
        kept += [it.value for it in needed if it.value[1] - it.value[0] > tiff.word_bytes]
        kept += tiff.jpeg_tables(directory)
        for span in tiff.pixels(directory):
            kept.append(span)
            if tiff.number(directory, Tag.Compression, _UNCOMPRESSED) != _UNCOMPRESSED:
                blank_embedded(file, span)
        tags = {entry.tag for entry in directory.entries}
        is_turned_by_xmp = number == 0 and Tag.XMLPacket in tags and Tag.Orientation not in tags
        if is_turned_by_xmp and (orientation := orientation_of(data)):
            needed = sorted([*needed, tiff.orientation_entry(orientation)], key=lambda it: it.tag)
        written = tiff.written(needed, directory.following)[: len(data) - directory.offset]
        end = directory.offset + len(written)
        file[directory.offset : end] = written
        kept.append((directory.offset, end))
    return only(file, kept)


def is_raw(data: bytes) -> bool:
    """Most cameras' raw files are TIFFs whose first picture is a preview."""
    tiff = _Tiff(data)
    return data.startswith(_RAW_MARKS, 8) or any(
        tiff.number(directory, Tag.DNGVersion, 0)
        or tiff.number(directory, Tag.PhotometricInterpretation, 0) in _RAW_PHOTOMETRICS
        or tiff.number(directory, Tag.Compression, 0) in _RAW_COMPRESSIONS
        for directory in tiff.directories()
    )


class _Tiff:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._order: Literal["little", "big"] = "little" if data.startswith(b"II") else "big"
        is_big = self._read(2, 2) == _BIG_TIFF
        self.word_bytes = 8 if is_big else 4
        self._count_bytes = 8 if is_big else 2
        self._entry_bytes = 4 + 2 * self.word_bytes

    def directories(self) -> Iterator[_Directory]:
        waiting = [self._read(self.word_bytes, self.word_bytes)]
        seen = {0}
        while waiting:
            if (offset := waiting.pop()) in seen:
                continue
            is_first = len(seen) == 1
            seen.add(offset)
            directory = self._directory(offset)
            # A broken link may point anywhere, and what lies there must not be rewritten.
            if directory.entries and (is_first or self.number(directory, Tag.ImageWidth, 0)):
                yield directory
                waiting += [directory.following, *self._numbers(directory, Tag.SubIFDs)]

    def pixels(self, directory: _Directory) -> Iterator[Span]:
        for offsets_tag, counts_tag in _PIXEL_TAGS.items():
            offsets = self._numbers(directory, offsets_tag)
            counts = self._numbers(directory, counts_tag)
            is_plain = self.number(directory, Tag.Compression, _UNCOMPRESSED) == _UNCOMPRESSED
            if is_plain and offsets_tag == Tag.StripOffsets:
                counts = self._plain_strip_bytes(directory, len(offsets))
            for offset, count in zip(offsets, chain(counts, repeat(0)), strict=False):
                yield offset, offset + count if count else self._next_structure(directory, offset)

    def jpeg_tables(self, directory: _Directory) -> Iterator[Span]:
        """Those of the first, outdated way to put JPEG into TIFF."""
        for offset in self._numbers(directory, Tag.JpegQTables):
            yield offset, offset + _QUANTIZATION_BYTES
        for offset in self._numbers(directory, Tag.JpegDCTables) + self._numbers(directory, Tag.JpegACTables):
            codes = offset + _CODE_LENGTHS
            yield offset, codes + sum(self._data[offset:codes])

    def number(self, directory: _Directory, tag: int, default: int) -> int:
        return next(iter(self._numbers(directory, tag)), default)

    def orientation_entry(self, orientation: int) -> _Entry:
        fields = ((Tag.Orientation, 2), (_SHORT, 2), (1, self.word_bytes), (orientation, 2))
        raw = b"".join(value.to_bytes(size, self._order) for value, size in fields)
        return _Entry(Tag.Orientation, _SHORT, raw.ljust(self._entry_bytes, b"\0"), (0, 0))

    def written(self, entries: list[_Entry], following: int) -> bytes:
        count = len(entries).to_bytes(self._count_bytes, self._order)
        return count + b"".join(it.raw for it in entries) + following.to_bytes(self.word_bytes, self._order)

    def _plain_strip_bytes(self, directory: _Directory, strip_count: int) -> list[int]:
        """Readers work these out too, so files whose own counts are wrong are in use."""
        height = self.number(directory, Tag.ImageLength, 1) or 1
        rows = min(self.number(directory, Tag.RowsPerStrip, height) or height, height)
        bits = self.number(directory, Tag.BitsPerSample, 1)
        if self.number(directory, Tag.PlanarConfiguration, 1) != _SEPARATE_PLANES:
            bits *= self.number(directory, Tag.SamplesPerPixel, 1)
        row_bytes = (self.number(directory, Tag.ImageWidth, 0) * bits + 7) // 8
        strips_a_plane = math.ceil(height / rows)
        return [row_bytes * min(rows, height - strip % strips_a_plane * rows) for strip in range(strip_count)]

    def _next_structure(self, directory: _Directory, offset: int) -> int:
        linked = self._numbers(directory, Tag.ExifOffset) + self._numbers(directory, Tag.GPSInfo)
        starts = [directory.offset, *linked, *(entry.value[0] for entry in directory.entries)]
        return min((start for start in starts if start > offset), default=len(self._data))

    def _directory(self, offset: int) -> _Directory:
        first = offset + self._count_bytes
        count = min(self._read(offset, self._count_bytes), (len(self._data) - first) // self._entry_bytes)
        end = first + max(count, 0) * self._entry_bytes
        entries: list[_Entry] = []
        values_start = end
        for at in range(first, end, self._entry_bytes):
            entry = self._entry(at)
            if at + self._entry_bytes > values_start and entry.tag <= entries[-1].tag:
                return _Directory(offset, entries, 0)  # the count is too high, which readers forgive
            entries.append(entry)
            if entry.is_needed and entry.value[0] >= at + self._entry_bytes:
                values_start = min(values_start, entry.value[0])
        return _Directory(offset, entries, self._read(end, self.word_bytes))

    def _entry(self, offset: int) -> _Entry:
        kind = self._read(offset + 2, 2)
        size = _BYTES_BY_TYPE.get(kind, 0) * self._read(offset + 4, self.word_bytes)
        start = offset + 4 + self.word_bytes
        if size > self.word_bytes:
            start = self._read(start, self.word_bytes)
        raw = self._data[offset : offset + self._entry_bytes]
        return _Entry(self._read(offset, 2), kind, raw, (start, start + size))

    def _numbers(self, directory: _Directory, tag: int) -> list[int]:
        for entry in directory.entries:
            if entry.tag == tag and (size := _BYTES_BY_TYPE.get(entry.type)):
                start, end = entry.value
                return [self._read(at, size) for at in range(start, min(end, len(self._data)), size)]
        return []

    def _read(self, offset: int, size: int) -> int:
        return int.from_bytes(self._data[offset : offset + size], self._order)
