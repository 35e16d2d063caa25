"""One image, and what was found in it."""

from dataclasses import dataclass
from itertools import product
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from workstation.api.images import Image, Pixels, original_of
from workstation.capture.camera.videos import is_video
from workstation.capture.decoding.refusals import PhotoError
from workstation.detection.fingers.rois import darkest_line_point
from workstation.detection.geometry import Point, as_point
from workstation.detection.names import (
    CREASE_NAMES,
    FINDER_NAMES,
    HAND_FINGERS,
    CreaseName,
    FinderName,
    FingerName,
    Side,
    Status,
)
from workstation.detection.records import Detection, Parameters
from workstation.workflows.errors import RefusedError
from workstation.workflows.samples import analysis, roi_pictures
from workstation.workflows.samples.analysis import Analysis
from workstation.workflows.samples.finder_choice import check_finder
from workstation.workflows.samples.roi_pictures import RoiFormat

ROI_ORDER: tuple[tuple[FingerName, CreaseName], ...] = tuple(product(HAND_FINGERS, CREASE_NAMES))


@dataclass(frozen=True)
class Finger:
    """Points are (x, y), in pixels of the upright original."""

    name: FingerName
    creases: tuple[Point, Point]  # proximal, distal: the darkest line of each
    middles: tuple[Point, Point]  # of those groups of lines, where they are boxed and matched
    base: Point
    tip: Point
    width_px: float


class Sample:
    """Made by `analyse`. It never changes, and any thread may use it."""

    def __init__(self, found: Analysis, path: Path | None) -> None:
        self._analysis = found
        self.path = path  # None for an array

    def __repr__(self) -> str:
        return f"<Sample {self.status}, side {self.side}, {len(self.fingers)} fingers>"

    @property
    def status(self) -> Status:
        return self._analysis.detection.status

    @property
    def reasons(self) -> list[str]:
        """Why it is doubtful or failed, worst first."""
        return analysis.reasons_of(self._analysis.detection)

    @property
    def is_usable(self) -> bool:
        """Whether it can be matched: it has not failed, and does not show two hands."""
        return self._analysis.detection.is_usable

    @property
    def side(self) -> Side | None:
        return self._analysis.detection.side

    @property
    def fingers(self) -> list[Finger]:
        """Those that were found, from index to little."""
        return [
            Finger(
                it.name,
                (darkest_line_point(it, it.creases[0]), darkest_line_point(it, it.creases[1])),
                (it.creases[0].point, it.creases[1].point),
                it.axis.base,
                it.axis.tip,
                float(it.width_px),
            )
            for it in self._analysis.detection.fingers
        ]

    @property
    def palm(self) -> list[Point] | None:
        """The four corners of its box."""
        palm = self._analysis.detection.palm
        return [as_point(it) for it in palm.box.corners] if palm else None

    @property
    def rois_found(self) -> NDArray[np.bool_]:
        """Which of the eight ROIs the picture has."""
        return np.array([self._analysis.detection.finger(name) is not None for name, _ in ROI_ORDER])

    def rois(self, size: int = 64, *, colour: bool = False) -> Pixels:
        """8 × size × size, and × 3 in colour, in `ROI_ORDER`, fingertips to the right.

        Those of a missing finger are black: see `rois_found`. Raises RefusedError if it has none.
        """
        form = _format(size, colour)
        detection = self._in_full()
        if not self.rois_found.any():
            raise RefusedError(
                'None of the four fingers is known in this sample. Use roi("single", crease) or palm_roi().'
            )
        rois = np.zeros((len(ROI_ORDER), size, size, *([3] if colour else [])), np.uint8)
        for finger in detection.fingers:
            for crease in finger.creases:
                if (finger.name, crease.name) in ROI_ORDER:
                    rois[ROI_ORDER.index((finger.name, crease.name))] = form.of_crease(
                        detection.picture, crease
                    )
        return rois

    def roi(self, finger: FingerName, crease: CreaseName, size: int = 64, *, colour: bool = False) -> Pixels:
        """One ROI, also of the finger `single`. Raises RefusedError if that finger was not found."""
        if crease not in CREASE_NAMES:
            raise ValueError(f"There is no crease {crease!r}. Choose from {', '.join(CREASE_NAMES)}.")
        detection = self._in_full()
        if (found := detection.finger(finger)) is None:
            raise RefusedError(f"This sample has no finger {finger!r}. Its `fingers` lists those it has.")
        return _format(size, colour).of_crease(detection.picture, found.creases[CREASE_NAMES.index(crease)])

    def palm_roi(self, size: int = 128, *, colour: bool = False) -> Pixels:
        """Fingers at the top. Raises RefusedError if no palm shows."""
        detection = self._in_full()
        if detection.palm is None:
            raise RefusedError("No palm shows in this sample. Check its `palm` first.")
        return _format(size, colour).of_palm(detection.picture, detection.palm)

    def _in_full(self) -> Detection:
        return roi_pictures.in_full(usable(self))


def analyse(image: Image, *, finder: FinderName = "auto") -> Sample:
    """Finds the hand in a picture file, in the best frame of a video, or in an RGB or grey array of uint8.

    A picture with no usable hand is a sample with the status "failed", not an error.
    A video with no usable frame raises RefusedError.
    """
    if finder not in FINDER_NAMES:
        raise ValueError(f"There is no finder {finder!r}. Choose from {', '.join(FINDER_NAMES)}.")
    parameters = analysis.default_parameters(finder)
    check_finder(parameters)
    try:
        if isinstance(image, str | PathLike) and is_video(video := Path(image).expanduser()):
            return _best_frame(video, parameters)
        original, path = original_of(image)
        return Sample(analysis.analyse(original, parameters, file_name=path.name if path else ""), path)
    except PhotoError as error:
        raise PhotoError(f"{image}: {error}") from error


def _best_frame(video: Path, parameters: Parameters) -> Sample:
    from workstation.workflows.recognition.unattended import samples_in  # it loads the database's library

    return Sample(samples_in(video, parameters, wanted=1)[0], video)


def analysis_of(sample: Sample) -> Analysis:
    if not isinstance(sample, Sample):
        raise TypeError(f"Give a sample from workstation.analyse, not {type(sample).__name__}.")
    return sample._analysis


def usable(sample: Sample) -> Analysis:
    """Raises RefusedError, with the sample's reasons."""
    found = analysis_of(sample)
    if not sample.is_usable:
        raise RefusedError(" ".join([f"{sample.path or 'The sample'} cannot be used.", *sample.reasons]))
    return found


def _format(size: int, colour: bool) -> RoiFormat:
    if not isinstance(size, int | np.integer):
        raise TypeError(f"The size must be a whole number of pixels, not {size!r}.")
    try:
        return RoiFormat(int(size), colour)
    except RefusedError as error:
        raise ValueError(str(error)) from None
