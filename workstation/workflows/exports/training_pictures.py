"""One sample's pictures in an export: the image, the hand's mask and the ROIs."""

import io
import re
from dataclasses import dataclass
from pathlib import Path

from PIL import ExifTags, Image

from workstation.capture.formats import format_of
from workstation.capture.metadata.photo_place import without_place
from workstation.capture.photos import encode_png
from workstation.detection.geometry import Array
from workstation.detection.masks.hand_mask import hand_mask
from workstation.detection.records import Detection
from workstation.storage.hands.samples import digest_of
from workstation.storage.records import Sample
from workstation.workflows.exports.file_names import safe_name
from workstation.workflows.samples.roi_pictures import RoiFormat

FOLDERS = ("images", "masks", "rois", "palms")
_DIGEST_CHARS = 16
# Labelling tools drop the keys that they do not know, and add to a file's name, but keep what it had.
DIGEST_IN_NAME = re.compile(rf"sha([0-9a-f]{{{_DIGEST_CHARS}}})", re.IGNORECASE)
_LOSSY_FORMATS = ("jpg", "heic", "avif", "webp")
_JPEG_QUALITY = 95
_PLAIN_MODES = ("RGB", "L")


@dataclass(frozen=True)
class Pictures:
    files: dict[str, bytes]  # by path in the export; the rest are such paths
    image: str
    mask: str | None
    mask_source: str | None
    rois: dict[str, str]  # by finger and crease, as "ring_distal"
    palm: str | None


def pictures_of(sample: Sample, original: bytes, detection: Detection, form: RoiFormat) -> Pictures:
    """The detection's picture is the original at full size."""
    # The key leads: it keeps names apart, and none can be a name that Windows reserves.
    stem = f"{sample.key:06}_{safe_name(sample.subject_id)}_{safe_name(Path(sample.file_name).stem)}"
    marked = f"{stem.rstrip('_')}_sha{digest_of(original).hex()[:_DIGEST_CHARS]}"
    files = {}

    def add(path: str, pixels: Array) -> str:
        files[path] = encode_png(pixels)
        return path

    suffix, content = _plain_image(original, detection.picture.pixels)
    files[image := f"images/{marked}.{suffix}"] = content
    mask = hand_mask(detection)
    creases = {f"{finger.name}_{it.name}": it for finger in detection.fingers for it in finger.creases}
    palm = detection.palm
    return Pictures(
        files,
        image,
        add(f"masks/{marked}.png", mask.pixels) if mask else None,
        mask.source if mask else None,
        {
            name: add(f"rois/{stem}_{name}.png", form.of_crease(detection.picture, crease))
            for name, crease in creases.items()
        },
        add(f"palms/{stem}_palm.png", form.of_palm(detection.picture, palm)) if palm else None,
    )


def _plain_image(original: bytes, pixels: Array) -> tuple[str, bytes]:
    """The suffix and content of a file that any loader reads as we do: few apply an EXIF orientation."""
    kind = format_of(original)
    if kind in ("jpg", "png") and _is_plain(original):
        return kind, without_place(original)
    if kind not in _LOSSY_FORMATS:
        return "png", encode_png(pixels)
    file = io.BytesIO()  # as a PNG, a phone's photo would be ten times as large
    Image.fromarray(pixels).save(file, "JPEG", quality=_JPEG_QUALITY, subsampling=0)
    return "jpg", file.getvalue()


def _is_plain(original: bytes) -> bool:
    try:
        with Image.open(io.BytesIO(original)) as image:
            return image.mode in _PLAIN_MODES and image.getexif().get(ExifTags.Base.Orientation, 1) == 1
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return False
