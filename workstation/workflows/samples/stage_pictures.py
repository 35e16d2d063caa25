"""Each stage of a detection as a PNG file, for those who work without the window."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from workstation.capture.photos import encode_png
from workstation.detection.fingers.rois import cut_roi
from workstation.detection.geometry import Array
from workstation.detection.records import Detection, Finger, Segmentation
from workstation.support.private_files import write_private
from workstation.workflows.samples.roi_pictures import PALM_PX, ROI_PX, cut_palm
from workstation.workflows.study.papers import paper_of

AXIS = (0, 200, 255)
BOX = (255, 190, 0)
CURVE = (225, 225, 225)
PAPER = (28, 30, 34)
PLOT_WIDTH_PX = 512
PLOT_HEIGHT_PX = 120
MAX_OVERLAY_PX = 1400
STAGES = ("1-histogram", "2-mask", "3-axes", "4-strips", "5-rois", "6-palm", "7-paper")
_SOFTWARE = "Crease stage"


def stems_for(names: Iterable[str]) -> dict[str, str]:
    """A file name stem for each image, numbered where two would be the same."""
    stems: dict[str, str] = {}
    taken: set[str] = set()
    for number, name in enumerate(dict.fromkeys(names), 1):
        stem = Path(name).stem
        while stem.casefold() in taken:
            stem += f"-{number}"
        taken.add(stem.casefold())
        stems[name] = stem
    return stems


def stage_pictures(detection: Detection) -> dict[str, bytes]:
    """By stage. A failed detection gets those that it reached."""
    segmentation = detection.hand.segmentation
    pictures = {
        "1-histogram": _histogram(segmentation),
        "2-mask": (segmentation.mask > 0).astype(np.uint8) * np.uint8(255),
        "3-axes": overlay(detection, MAX_OVERLAY_PX),
    }
    if detection.fingers:
        pictures["4-strips"] = np.vstack([_strip_and_projection(finger) for finger in detection.fingers])
        pictures["5-rois"] = np.vstack(
            [
                np.hstack(
                    [np.pad(cut_roi(detection, crease, ROI_PX, ROI_PX), 2) for crease in finger.creases]
                )
                for finger in detection.fingers
            ]
        )
    if detection.palm:
        pictures["6-palm"] = cut_palm(detection.picture, detection.palm, PALM_PX)
    files = {stage: encode_png(pixels, software=_SOFTWARE) for stage, pixels in pictures.items()}
    if paper := paper_of(detection.parameters.finder):
        from workstation.workflows.study.sheet import paper_sheet  # Matplotlib is slow to import

        files["7-paper"] = paper_sheet(detection, paper, _SOFTWARE)
    return files


def foreign_files(folder: Path, stem: str) -> list[Path]:
    """Those that bear the name of a stage's picture, and are none."""
    paths = [_path(folder, stem, stage) for stage in STAGES]
    if _header(paths[0]) == (None, (PLOT_WIDTH_PX, PLOT_HEIGHT_PX)):  # version 0.1 did not sign its pictures
        return []
    return [path for path in paths if path.exists() and _header(path)[0] != _SOFTWARE]


def _header(path: Path) -> tuple[str | None, tuple[int, int] | None]:
    """The program that wrote it, and its size."""
    with suppress(OSError, ValueError), Image.open(path, formats=("PNG",)) as image:
        return image.info.get("Software"), image.size
    return None, None


def _path(folder: Path, stem: str, stage: str) -> Path:
    return folder / f"{stem}.{stage}.png"


def write_stage_pictures(pictures: dict[str, bytes], folder: Path, stem: str) -> None:
    for stage in set(STAGES) - pictures.keys():  # an earlier run's would pass for this image's
        _path(folder, stem, stage).unlink(missing_ok=True)
    for stage, png in pictures.items():
        write_private(_path(folder, stem, stage), png)


def _histogram(segmentation: Segmentation) -> Array:
    plot = _plot(np.sqrt(segmentation.histogram))  # or the background's peak flattens the rest
    _mark(plot, segmentation.threshold, len(segmentation.histogram))
    note = "" if segmentation.decided else " (did not place the fingers)"
    _label(plot, f"{segmentation.channel}, threshold {segmentation.threshold}{note}", (6, 16))
    return plot


def overlay(detection: Detection, longest_px: int) -> Array:
    picture = detection.picture
    if max(picture.pixels.shape) > longest_px:
        picture = picture.reduced(longest_px)
    canvas = picture.pixels.copy()
    size = max(1, round(max(picture.pixels.shape) / 500))
    if detection.palm:
        corners = _whole(picture.frame.from_original(detection.palm.box.corners))
        cv2.polylines(canvas, [corners], True, BOX, size, cv2.LINE_AA)
    for finger in detection.fingers:
        axis = _whole(picture.frame.from_original([finger.axis.base, finger.axis.tip]))
        boxes = [_whole(picture.frame.from_original(crease.box.corners)) for crease in finger.creases]
        cv2.polylines(canvas, [axis], False, AXIS, size, cv2.LINE_AA)
        cv2.polylines(canvas, boxes, True, BOX, size, cv2.LINE_AA)
        x, y = _whole(axis[1] + 12 * size * finger.axis.direction + (-5 * size, 5 * size))
        _label(canvas, finger.name[0].upper(), (int(x), int(y)), size)
    return canvas


def _strip_and_projection(finger: Finger) -> Array:
    rows, columns = finger.strip.pixels.shape
    strip = cv2.resize(finger.strip.pixels, (PLOT_WIDTH_PX, max(1, rows * PLOT_WIDTH_PX // columns)))
    panel = np.vstack([cv2.cvtColor(strip, cv2.COLOR_GRAY2RGB), _plot(finger.projection)])
    for crease in finger.creases:
        _mark(panel, crease.column, columns)
    _label(panel, finger.name, (6, len(strip) + 16))
    return panel


def _plot(values: Array) -> Array:
    canvas = np.full((PLOT_HEIGHT_PX, PLOT_WIDTH_PX, 3), PAPER, np.uint8)
    heights = (values - values.min()) / (np.ptp(values) or 1) * (PLOT_HEIGHT_PX - 28)
    xs = (np.arange(len(values)) + 0.5) * PLOT_WIDTH_PX / len(values)
    curve = _whole(np.column_stack([xs, PLOT_HEIGHT_PX - 5 - heights]))
    return cv2.polylines(canvas, [curve], False, CURVE, 1, cv2.LINE_AA)


def _mark(canvas: Array, column: float, columns: int) -> None:
    x = int((column + 0.5) * PLOT_WIDTH_PX / columns)
    cv2.line(canvas, (x, 0), (x, len(canvas)), BOX)


def _label(canvas: Array, text: str, at: tuple[int, int], size: int = 1) -> None:
    """With a dark rim, to be read on any ground."""
    for colour, thickness in ((PAPER, 4 * size), (AXIS, size)):
        cv2.putText(canvas, text, at, cv2.FONT_HERSHEY_SIMPLEX, 0.5 * size, colour, thickness, cv2.LINE_AA)


def _whole(points: Array) -> Array:
    return np.rint(points).astype(np.int32)
