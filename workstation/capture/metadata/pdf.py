"""PDF: a new file that holds the scan alone.

A place can lie in any object, attachment or earlier revision, compressed or encrypted, so none is kept.
"""

import zlib

import numpy as np

from workstation.capture.decoding import pdf
from workstation.capture.metadata import jpeg

_COLOUR_SPACES = {1: b"/DeviceGray", 3: b"/DeviceRGB"}
_UPRIGHT = (1, 0, 0, 1)


def stripped(data: bytes) -> bytes:
    """A JPEG is copied if it alone draws the same pixels; else those are stored losslessly."""
    pixels = pdf.pixels(data, 1)
    points_a_pixel = pdf.POINTS_AN_INCH / max(1, round(pdf.dpi(data)))
    height, width = pixels.shape[:2]
    page = (width * points_a_pixel, height * points_a_pixel)
    copied = _with_jpeg(pdf.embedded_jpeg(data), page)
    if copied and np.array_equal(pdf.pixels(copied, 1), pixels):
        return copied
    image = _image((width, height), 3, b"/FlateDecode", zlib.compress(pixels.data, 1))
    return _document(page, _UPRIGHT, image)


def _with_jpeg(embedded: pdf.EmbeddedJpeg | None, page: tuple[float, float]) -> bytes | None:
    if embedded is None:
        return None
    header = jpeg.header_of(embedded.data)
    (a, c), (b, d) = np.sign(embedded.axes).astype(int)
    if header.channels not in _COLOUR_SPACES or a * b or c * d or not all(header.size):
        return None
    image = _image(header.size, header.channels, b"/DCTDecode", jpeg.stripped(embedded.data))
    return _document(page, (a, -b, c, -d), image)


def _image(size: tuple[int, int], channels: int, coding: bytes, content: bytes) -> bytes:
    entries = b"/Type/XObject/Subtype/Image/Width %d/Height %d/BitsPerComponent 8/ColorSpace%b/Filter%b"
    return _stream(entries % (*size, _COLOUR_SPACES[channels], coding), content)


def _stream(entries: bytes, content: bytes) -> bytes:
    return b"<<%b/Length %d>>\nstream\n%b\nendstream" % (entries, len(content), content)


def _document(page: tuple[float, float], turn: tuple[int, int, int, int], image: bytes) -> bytes:
    """One page, which the image fills."""
    a, b, c, d = turn
    drawing = b"%.4f 0 0 %.4f 0 0 cm %d %d %d %d %d %d cm /Scan Do" % (*page, *turn, a + c < 0, b + d < 0)
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 %.4f %.4f]" % page
        + b"/Contents 4 0 R/Resources<</XObject<</Scan 5 0 R>>>>>>",
        _stream(b"", drawing),
        image,
    ]
    parts = [b"%PDF-1.4\n%\xff\xff\xff\xff\n"]
    table = b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, content in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % sum(map(len, parts))
        parts += [b"%d 0 obj\n" % number, content, b"\nendobj\n"]
    trailer = b"trailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n" % (len(objects) + 1, sum(map(len, parts)))
    return b"".join([*parts, table, trailer, b"%%EOF\n"])
