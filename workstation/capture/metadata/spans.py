"""For formats that point into themselves, where nothing may move."""

from collections.abc import Iterable

Span = tuple[int, int]  # start and end, in bytes


def only(data: bytes | bytearray, spans: Iterable[Span]) -> bytes:
    """Zeros everywhere else. What follows the last span is cut off, unless it is padding."""
    parts: list[bytes | memoryview] = []
    view = memoryview(data)
    reached = 0
    for start, end in sorted(spans):
        if max(start, reached) < min(end, len(data)):
            start = max(start, reached)
            parts += [bytes(start - reached), view[start:end]]
            reached = end
    if is_padding(data[reached:]):
        parts.append(view[reached:])
    return b"".join(parts)


def is_padding(data: bytes | bytearray) -> bool:
    return not data.strip(b"\0")
