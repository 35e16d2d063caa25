"""A sample as one picture, for the worst pairs in a report."""

from collections.abc import Callable, Sequence
from functools import cache

import cv2
import numpy as np

from workstation.capture.decoding.refusals import PhotoError
from workstation.detection.geometry import Array
from workstation.detection.names import CREASE_NAMES, HAND_FINGERS
from workstation.detection.records import Detection
from workstation.evaluation.reporting.report import Jpeg
from workstation.workflows.errors import RefusedError
from workstation.workflows.evaluating.sources import LabelledSample
from workstation.workflows.samples.roi_pictures import PALM_PX, ROI_PX, cut_rois
from workstation.workflows.samples.stage_pictures import PAPER, overlay

_WIDTH_PX = len(HAND_FINGERS) * ROI_PX + PALM_PX
_HAND_PX = 3 * ROI_PX
_FRAME_PX = 2  # black, round each ROI
_JPEG_QUALITY = 75  # of 100


def _report_picture(detection: Detection) -> Array:
    """The image with its marks, over the proximal and the distal ROIs and the palm."""
    canvas = np.full((_HAND_PX + 2 * ROI_PX, _WIDTH_PX, 3), PAPER, np.uint8)
    width, height = detection.picture.size_px
    marked = overlay(detection, int(min(_WIDTH_PX / width, _HAND_PX / height) * max(width, height)))
    marked = marked[:_HAND_PX, :_WIDTH_PX]
    rows, columns, _ = marked.shape
    top = (_HAND_PX - rows) // 2
    left = (_WIDTH_PX - columns) // 2
    canvas[top : top + rows, left : left + columns] = marked
    rois = cut_rois(detection)
    inside = np.s_[_FRAME_PX:-_FRAME_PX]
    for place, finger in enumerate(detection.fingers[: len(HAND_FINGERS)]):
        column = np.vstack(
            [np.pad(rois.creases[finger.name, it][inside, inside], _FRAME_PX) for it in CREASE_NAMES]
        )
        canvas[_HAND_PX:, place * ROI_PX : (place + 1) * ROI_PX] = column[..., None]
    if rois.palm is not None:
        canvas[-PALM_PX:, -PALM_PX:] = np.pad(rois.palm[inside, inside], _FRAME_PX)[..., None]
    return canvas


def jpeg_source(samples: Sequence[LabelledSample], pause: Callable[[], object]) -> Jpeg:
    @cache
    def jpeg(place: int, version: str) -> bytes | None:
        pause()
        try:
            pixels = _report_picture(samples[place].detect(version))
        except (PhotoError, RefusedError):  # it has gone since it was measured
            return None
        return cv2.imencode(".jpg", pixels[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])[1].tobytes()

    return jpeg
