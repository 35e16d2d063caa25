"""The one loader: the bytes of a photo to an upright RGB picture, decoded no larger than needed."""

import io
import math
from pathlib import Path
from typing import Protocol

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from workstation.capture.decoding import jpeg, pdf, pillow, pnm
from workstation.capture.decoding.refusals import UNKNOWN, PhotoError, check_size
from workstation.capture.formats import HEAD_BYTES, PNM_FORMATS, format_of
from workstation.capture.metadata import tiff
from workstation.detection.geometry import Array
from workstation.detection.picture import Picture
from workstation.support.translation import QT_TR_NOOP, tr

SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".jfi", ".jif", ".pjpeg", ".pjp", ".mpo"}
    | {".png", ".tif", ".tiff", ".bmp", ".dib", ".webp", ".heic", ".heif", ".hif", ".avif"}
    | {".pdf", ".pnm", ".ppm", ".pgm", ".pbm", ".pam"}
)
RAW_SUFFIXES = frozenset(
    {".dng", ".cr2", ".cr3", ".crw", ".nef", ".nrw", ".arw", ".sr2", ".srf", ".raf", ".orf", ".rw2", ".rwl"}
    | {".raw", ".pef", ".srw", ".x3f", ".3fr", ".fff", ".iiq", ".mrw", ".erf", ".kdc", ".dcr", ".mef", ".mos"}
)
MAX_MEGABYTES = 900  # an original must fit in one database value
WORKING_SIDE_PX = 700


class _Reader(Protocol):
    def size(self, data: bytes) -> tuple[int, int]: ...

    def pixels(self, data: bytes, scale: int) -> Array: ...


_READERS: dict[str, _Reader] = {
    "jpg": jpeg,
    "pdf": pdf,
    **dict.fromkeys(PNM_FORMATS, pnm),
    **dict.fromkeys(pillow.PLUGINS, pillow),
}
_REFUSALS = {
    "raw": QT_TR_NOOP(
        "This is a camera's raw file. Export it from a photo program as JPEG or TIFF, at full size."
    ),
    "video": QT_TR_NOOP(
        "This is a video, and a picture is needed here. Save one frame as a picture, or use the video "
        "to enroll, identify or verify."
    ),
    "archive": QT_TR_NOOP("This is a zip file or another archive. Unpack it, and choose the pictures in it."),
    "document": QT_TR_NOOP(
        "This is an office document, not a picture. Save the picture in it as a file of its own."
    ),
}


def read_photo(path: Path | str) -> bytes:
    """The bytes of a file whose size and header show a picture within the limits."""
    path = Path(path)
    try:
        size_bytes = path.stat().st_size
        if not path.is_file():
            raise PhotoError(tr("This is a folder or a device, not a file. Choose a picture file."))
        with path.open("rb") as file:
            if format_of(file.read(HEAD_BYTES)) == "video":  # before its size is blamed, or all of it read
                raise PhotoError(tr(_REFUSALS["video"]))
        if size_bytes > MAX_MEGABYTES * 10**6:
            raise PhotoError(
                tr(
                    "The file has {size:.0f} MB and the limit is {limit} MB. Save it smaller or compressed."
                ).format(size=size_bytes / 10**6, limit=MAX_MEGABYTES)
            )
        data = path.read_bytes()
    except UnicodeEncodeError as error:
        raise PhotoError(
            tr("This system's locale cannot spell the file's name. Set LC_ALL=C.UTF-8.")
        ) from error
    except OSError as error:
        raise PhotoError(
            tr("The file cannot be read: {cause}. Check its name and permissions.").format(
                cause=error.strerror
            )
        ) from error
    # Not asked in `decode`: a database may hold a raw file whose preview is large enough.
    if format_of(data) == "tif" and tiff.is_raw(data):
        raise PhotoError(_REFUSALS["raw"])
    check_size(*_reader_of(data).size(data))
    return data


def decode(data: bytes, *, max_scale: float | None = None) -> Picture:
    """The upright picture, reduced by the largest power of two that keeps `WORKING_SIDE_PX`.

    `max_scale` caps the reduction, so 1 gives the full original. Of several pages the first is used.
    """
    reader = _reader_of(data)
    size = reader.size(data)
    check_size(*size)
    limit = min(max(size) / WORKING_SIDE_PX, min(size), max_scale or math.inf)
    scale = 1 << (max(1, int(limit)).bit_length() - 1)
    return Picture(reader.pixels(data, scale), scale)


def encode_png(pixels: Array, dpi: float | None = None, *, software: str = "") -> bytes:
    """RGB or grey uint8 pixels as a PNG file."""
    file = io.BytesIO()
    texts = PngInfo()
    if software:
        texts.add_text("Software", software)
    Image.fromarray(pixels).save(
        file, "PNG", compress_level=1, dpi=(dpi, dpi) if dpi else None, pnginfo=texts
    )
    return file.getvalue()


def _reader_of(data: bytes) -> _Reader:
    if not data:
        raise PhotoError(tr("The file is empty. Copy it again from where it came, or take a new picture."))
    if (name := format_of(data)) not in _READERS:
        raise PhotoError(tr(_REFUSALS.get(name, UNKNOWN)))
    return _READERS[name]
