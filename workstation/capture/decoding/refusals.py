"""What every reader may have to say about a file."""

from workstation.support.translation import QT_TR_NOOP, tr

MAX_MEGAPIXELS = 200
DAMAGED = QT_TR_NOOP(
    "The picture is cut short or damaged. Copy it again from where it came, or take a new one."
)
UNKNOWN = QT_TR_NOOP(
    "The file is not a picture that can be read, or its header is damaged. Use JPEG, PNG, TIFF, "
    "BMP, WebP, HEIC, AVIF, PNM or PDF."
)


class PhotoError(Exception):
    """Why a photo cannot be used and what to do next. The caller adds the file's name."""


def check_size(width: int, height: int) -> None:
    if min(width, height) < 1:
        raise PhotoError(tr(DAMAGED))
    if width * height > MAX_MEGAPIXELS * 10**6:
        raise PhotoError(
            tr(
                "The picture has {width} × {height} pixels and the limit is {limit} megapixels. Scan "
                "or save it at a lower resolution."
            ).format(width=width, height=height, limit=MAX_MEGAPIXELS)
        )
