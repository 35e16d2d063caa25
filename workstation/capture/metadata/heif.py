"""HEIC and AVIF: the picture items stay where they lie. Their own properties turn them, and EXIF does not."""

from collections.abc import Iterator
from dataclasses import dataclass

from workstation.capture.metadata.jpeg import blank_embedded
from workstation.capture.metadata.spans import Span, only

_PICTURE_ITEMS = frozenset(
    b"hvc1 lhv1 hvt1 av01 avc1 vvc1 j2k1 jpeg unci mski grid iovl iden tmap sato".split()
)
_SEQUENCE_BRANDS = (b"avis", b"msf1")
_CONTAINERS = (b"moov", b"trak", b"iprp", b"ipco")
_DESCRIPTIONS = (b"udta", b"udes", b"uuid", b"xml ", b"bxml", b"ilst", b"free", b"skip")
_VERSION_BYTES = 4  # with the flags
_IN_FILE = 0
_IN_IDAT = 1
_MOST_DEPTH = 8


@dataclass(frozen=True)
class _Box:
    kind: bytes
    start: int
    content: int
    end: int


class _Fields:
    def __init__(self, file: bytearray, box: _Box) -> None:
        self._file = file
        self._end = box.end
        self.version = int.from_bytes(file[box.content : box.content + 1])
        self.position = box.content + _VERSION_BYTES

    @property
    def is_spent(self) -> bool:
        return self.position >= self._end

    def take(self, size: int) -> int:
        self.position += size
        return int.from_bytes(self._file[self.position - size : self.position])


def stripped(data: bytes) -> bytes:
    file = bytearray(data)
    boxes = list(_boxes(file, 0, len(file)))
    is_sequence = bool(boxes) and any(brand in data[: boxes[0].end] for brand in _SEQUENCE_BRANDS)
    whole_kinds = (b"meta", b"moov", b"mdat", b"mini") if is_sequence else (b"meta", b"mini")
    kept: list[Span] = [(box.start, box.end) for box in boxes[:1]]
    for box in boxes[1:]:
        if box.kind == b"ftyp":  # an attached video begins
            break
        if box.kind in whole_kinds:
            kept += [(box.start, box.end), *_cleaned(file, box, 0)]
    reached = max((end for _, end in kept), default=len(file))
    staying = [box for box in boxes if box.start < reached]
    for box in staying[1:]:
        if box.kind not in (*whole_kinds, b"mdat"):
            file[box.start + 4 : box.start + 8] = b"free"
        kept.append((box.start, box.content))
    size = max([reached, *(box.end for box in staying)])
    return only(file[:size], kept).ljust(size, b"\0")


def _cleaned(file: bytearray, box: _Box, depth: int) -> list[Span]:
    """Blanks the metadata that the box holds or points to. Returns where its pictures lie."""
    if box.kind in _DESCRIPTIONS:
        file[box.start + 4 : box.start + 8] = b"free"
        _blank(file, (box.content, box.end))
    if box.kind not in (b"meta", *_CONTAINERS) or depth > _MOST_DEPTH:
        return []
    inner = list(_boxes(file, box.content + _VERSION_BYTES * (box.kind == b"meta"), box.end))
    pictures = [span for it in inner for span in _cleaned(file, it, depth + 1)]
    by_kind = {it.kind: it for it in inner}
    if b"iinf" in by_kind and b"iloc" in by_kind:
        disowned = set(_disown_metadata(file, by_kind[b"iinf"]))
        for item, span in list(_extents(file, by_kind[b"iloc"], by_kind.get(b"idat"))):
            if item in disowned:
                _blank(file, span)
            else:
                blank_embedded(file, span)
            pictures.append(span)
    return pictures


def _disown_metadata(file: bytearray, iinf: _Box) -> Iterator[int]:
    """Gives each item that is no picture a type that readers pass over, and yields its id."""
    listing = _Fields(file, iinf)
    listing.take(4 if listing.version else 2)
    for entry in _boxes(file, listing.position, iinf.end):
        fields = _Fields(file, entry)
        item = fields.take(4 if fields.version > 2 else 2)
        fields.take(2)
        kind = slice(fields.position, fields.position + 4)
        if fields.version < 2:  # it has no type, so it is no picture
            yield item
        elif kind.stop <= entry.end and bytes(file[kind]) not in _PICTURE_ITEMS:
            file[kind] = b"skip"
            _blank(file, (kind.stop, entry.end))
            yield item


def _extents(file: bytearray, iloc: _Box, idat: _Box | None) -> Iterator[tuple[int, Span]]:
    fields = _Fields(file, iloc)
    offset_bytes, length_bytes = divmod(fields.take(1), 16)
    base_bytes, index_bytes = divmod(fields.take(1), 16)
    id_bytes = 4 if fields.version > 1 else 2
    for _ in range(fields.take(id_bytes)):
        if fields.is_spent:
            return
        item = fields.take(id_bytes)
        method = fields.take(2) % 16 if fields.version else _IN_FILE
        fields.take(2)
        base = fields.take(base_bytes)
        for _ in range(fields.take(2)):
            fields.take(index_bytes if fields.version else 0)
            start = base + fields.take(offset_bytes)
            length = fields.take(length_bytes) or len(file)
            if method == _IN_FILE:
                yield item, (start, min(start + length, len(file)))
            elif method == _IN_IDAT and idat:
                yield item, (idat.content + start, min(idat.content + start + length, idat.end))


def _boxes(file: bytearray, start: int, limit: int) -> Iterator[_Box]:
    while (content := start + 8) <= limit:
        size = int.from_bytes(file[start : start + 4]) or limit - start
        if size == 1:
            size = int.from_bytes(file[content : content + 8])
            content += 8
        if size < content - start:
            return
        yield _Box(bytes(file[start + 4 : start + 8]), start, content, min(start + size, limit))
        start += size


def _blank(file: bytearray, span: Span) -> None:
    start, end = span
    file[start:end] = bytes(len(file[start:end]))
