"""A sample as one picture, for looking at the worst pairs."""

from collections.abc import Callable, Sequence
from functools import cache

import cv2
import numpy as np

from workstation.capture.photos import PhotoError
from workstation.detection.geometry import Array
from workstation.detection.rois import cut_roi
from workstation.evaluation.report import Jpeg
from workstation.workflows.errors import RefusedError
from workstation.workflows.evaluating.sources import LabelledSample
from workstation.workflows.stage_pictures import PAPER, overlay

_WIDTH_PX, _HAND_PX, _ROI_PX = 560, 420, 140


def sample_picture(sample: LabelledSample, version: str) -> Array:
    """The image with its marks, over the distal and the proximal ROIs. Raises PhotoError or RefusedError."""
    detection = sample.detect(version)
    canvas = np.full((_HAND_PX + 2 * _ROI_PX, _WIDTH_PX, 3), PAPER, np.uint8)
    marked = overlay(detection, _WIDTH_PX)
    scale = min(_WIDTH_PX / marked.shape[1], _HAND_PX / marked.shape[0])
    rows, columns = (max(1, int(side * scale)) for side in marked.shape[:2])
    top, left = (_HAND_PX - rows) // 2, (_WIDTH_PX - columns) // 2
    canvas[top : top + rows, left : left + columns] = cv2.resize(
        marked, (columns, rows), interpolation=cv2.INTER_AREA
    )
    for place, finger in enumerate(detection.fingers[: _WIDTH_PX // _ROI_PX]):
        rois = [np.pad(cut_roi(detection, it, _ROI_PX - 4, _ROI_PX - 4), 2) for it in finger.creases]
        canvas[_HAND_PX:, place * _ROI_PX : (place + 1) * _ROI_PX] = np.rot90(np.hstack(rois))[..., None]
    return canvas


def jpeg_source(samples: Sequence[LabelledSample], pause: Callable[[], object]) -> Jpeg:
    @cache
    def jpeg(place: int, version: str) -> bytes | None:
        pause()
        try:
            pixels = sample_picture(samples[place], version)
        except (PhotoError, RefusedError):  # it has gone since it was measured
            return None
        return cv2.imencode(".jpg", pixels[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 75])[1].tobytes()

    return jpeg
