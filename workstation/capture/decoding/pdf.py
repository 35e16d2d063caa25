"""PDF: the part of the first page that its scan covers, drawn at the scan's own resolution."""

import ctypes
import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from workstation.capture.decoding.refusals import DAMAGED, MAX_MEGAPIXELS, PhotoError, check_size
from workstation.capture.decoding.shaping import reduced
from workstation.detection.geometry import Array
from workstation.support.translation import tr

POINTS_AN_INCH = 72
_DRAWING_DPI = 300  # for a page that holds no picture
_DRAWING_SIDE_PX = 5000
_LEAST_SHARE = 0.1  # of the largest picture's area; below it lie logos, above it a scan's strips and layers
_INSET_PX = 0.02  # PDFium rounds a picture's edges outwards, and would stretch it by a pixel
_TAIL_BYTES = 4096  # in which a whole file has its end mark
_UNIT_SQUARE = np.array([[0, 1, 0, 1], [0, 0, 1, 1], [1, 1, 1, 1]])
_WHITE = (255, 255, 255, 255)
_LOCK = threading.Lock()  # PDFium is not thread-safe, even across documents


@dataclass(frozen=True)
class EmbeddedJpeg:
    data: bytes
    axes: Array  # 2 × 2; its columns are where the picture's right and up point, with y down


@dataclass(frozen=True)
class _Placed:
    image: Any
    matrix: Array  # from the unit square to points on the page as it is shown, with y down

    @property
    def area(self) -> float:
        return abs(float(np.linalg.det(self.matrix)))

    @property
    def px_a_point(self) -> float:
        return float(max(self.image.get_px_size() / np.hypot(*self.matrix[:2, :2])))


@dataclass(frozen=True)
class _Scan:
    page: Any
    pictures: list[_Placed]
    corner: Array  # points
    extent: Array  # points
    size: tuple[int, int]


def size(data: bytes) -> tuple[int, int]:
    with _scan_in(data) as scan:
        return scan.size


def pixels(data: bytes, scale: int) -> Array:
    with _scan_in(data) as scan:
        return reduced(_rendered(scan), scale)


def dpi(data: bytes) -> float:
    with _scan_in(data) as scan:
        return scan.size[0] / float(scan.extent[0]) * POINTS_AN_INCH


def embedded_jpeg(data: bytes) -> EmbeddedJpeg | None:
    """If the scan is a single JPEG."""
    with _scan_in(data) as scan:
        if len(scan.pictures) != 1 or scan.pictures[0].image.get_filters(skip_simple=True) != ["DCTDecode"]:
            return None
        picture = scan.pictures[0]
        return EmbeddedJpeg(bytes(picture.image.get_data(decode_simple=True)), picture.matrix[:2, :2])


@contextmanager
def _scan_in(data: bytes) -> Iterator[_Scan]:
    with _LOCK:
        import pypdfium2 as pdfium  # slow to import

        if b"%%EOF" not in data.rstrip(b"\0")[-_TAIL_BYTES:]:  # PDFium would draw as much as is left
            raise PhotoError(tr(DAMAGED))
        # PdfDocument would report a file without pages by the error of an earlier file.
        if not (handle := pdfium.raw.FPDF_LoadMemDocument64(data, len(data), None)):
            if pdfium.raw.FPDF_GetLastError() in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
                raise PhotoError(
                    tr("The PDF is locked with a password. Open it and save a copy without one.")
                )
            raise PhotoError(tr(DAMAGED))
        document = pdfium.PdfDocument(handle)
        try:
            if not len(document):
                raise PhotoError(tr("The PDF has no pages. Scan or save it again."))
            yield _scan_on(document[0])
        except pdfium.PdfiumError as error:
            raise PhotoError(tr(DAMAGED)) from error
        finally:
            document.close()


def _scan_on(page: Any) -> _Scan:
    page_extent = np.array(page.get_size())
    pictures = [it for it in _pictures_on(page) if it.area > 0]
    for picture in pictures:
        check_size(*picture.image.get_px_size())
    least_area = _LEAST_SHARE * max((it.area for it in pictures), default=0)
    pictures = [it for it in pictures if it.area >= least_area]
    if pictures:
        corners = np.hstack([it.matrix @ _UNIT_SQUARE for it in pictures])[:2].T.clip(0, page_extent)
        px_a_point = max(it.px_a_point for it in pictures)
    else:
        corners = np.array([(0, 0), page_extent])
        px_a_point = min(_DRAWING_DPI / POINTS_AN_INCH, _DRAWING_SIDE_PX / page_extent.max())
    extent = np.ptp(corners, axis=0)
    if not extent.prod() > 0:
        raise PhotoError(tr("The PDF's picture lies outside its first page. Scan or save it again."))
    wanted = (extent * px_a_point).round()
    shrinking = min(1, math.sqrt(MAX_MEGAPIXELS * 10**6 / max(1, wanted.prod())))
    width, height = (int(side * shrinking) for side in wanted)
    check_size(width, height)
    return _Scan(page, pictures, corners.min(axis=0), extent, (width, height))


def _pictures_on(page: Any) -> Iterator[_Placed]:
    from pypdfium2 import raw

    outer = [_shown_matrix(page)]  # of the page, and of each form that the walk is inside
    for part in page.get_objects(filter=(raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM)):
        a, b, c, d, e, f = part.get_matrix().get()
        matrix = outer[part.level] @ np.array([[a, c, e], [b, d, f], [0, 0, 1]])
        if part.type == raw.FPDF_PAGEOBJ_FORM:
            outer[part.level + 1 :] = [matrix]
        else:
            yield _Placed(part, matrix)


def _shown_matrix(page: Any) -> Array:
    left, bottom, right, top = page.get_bbox()
    rows_by_turn = {
        0: [[1, 0, -left], [0, -1, top]],
        90: [[0, 1, -bottom], [1, 0, -left]],
        180: [[-1, 0, right], [0, 1, -bottom]],
        270: [[0, -1, top], [-1, 0, right]],
    }
    return np.array([*rows_by_turn[page.get_rotation()], [0, 0, 1]])


def _rendered(scan: _Scan) -> Array:
    from pypdfium2 import PdfBitmap, raw

    width, height = scan.size
    zoom = (np.array(scan.size) - 2 * _INSET_PX) / scan.extent
    matrix = raw.FS_MATRIX(zoom[0], 0, 0, zoom[1], *(_INSET_PX - scan.corner * zoom))
    picture = np.empty((height, width, 3), np.uint8)
    buffer = (ctypes.c_ubyte * picture.size).from_buffer(picture.data)
    bitmap = PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGR, buffer=buffer)
    try:
        bitmap.fill_rect(_WHITE, 0, 0, width, height)
        whole = raw.FS_RECTF(0, 0, width, height)
        raw.FPDF_RenderPageBitmapWithMatrix(bitmap, scan.page, matrix, whole, raw.FPDF_REVERSE_BYTE_ORDER)
    finally:
        bitmap.close()
    return picture
