"""`blpoc`, of Ito et al. (2004): the peak of the band-limited phase-only correlation."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from workstation.detection.geometry import Array
from workstation.detection.papers.steps import PictureStep, Step
from workstation.detection.records import Crease, Detection
from workstation.matching.methods import drawing
from workstation.matching.methods.explanation import Explanation, Sample, rows_by_roi
from workstation.matching.methods.fingerwise import (
    Description,
    best_products,
    describe_rois,
    fingerwise,
)
from workstation.matching.methods.interface import ALL_ROIS, Matcher, Selection, parameter
from workstation.matching.methods.xu_rois import COLUMNS, ROWS, RoiMethod
from workstation.support.translation import QT_TR_NOOP, tr

_WINDOW = np.outer(np.hanning(ROWS), np.hanning(COLUMNS))  # or the ROI's border would correlate
_LEAST_MAGNITUDE = 1e-9  # a frequency that is absent has no phase
_PICTURE_ZOOM = 12


@dataclass(frozen=True)
class Blpoc(RoiMethod):
    name = "blpoc"

    # The highest frequencies kept.
    band_along: int = parameter(12, 1, 20, QT_TR_NOOP("Band along the finger (cycles an ROI)"))
    band_across: int = parameter(4, 1, 12, QT_TR_NOOP("Band across the finger (cycles an ROI)"))

    def phase_image(self, detection: Detection, crease: Crease) -> Array:
        """The band's phases turned back into an image. Two of these correlate as their spectra multiply."""
        roi = self.enhanced(detection, crease)
        spectrum = np.fft.fft2((roi - roi.mean()) * _WINDOW)
        band = np.ix_(*(np.r_[: most + 1, -most:0] for most in (self.band_across, self.band_along)))
        phases = spectrum[band] / (abs(spectrum[band]) + _LEAST_MAGNITUDE)
        return np.fft.ifft2(phases).real.astype(np.float16)

    def describe(self, detection: Detection, selection: Selection = ALL_ROIS) -> Description:
        return describe_rois(detection, selection, lambda crease: self.phase_image(detection, crease))

    def fit(
        self, enrolled: Sequence[Description], hands: Sequence[Hashable] | None = None
    ) -> Matcher[Description]:
        return fingerwise(_distance)

    def explain(self, probe: Sample, stored: Sample | None) -> Explanation:
        def draw(detection: Detection, crease: Crease) -> Array:
            return drawing.enlarged(drawing.grey(self.phase_image(detection, crease)), _PICTURE_ZOOM)

        caption = tr("Each ROI rebuilt from the phases of its low frequencies alone.")
        return Explanation(rows_by_roi(probe, stored, draw), caption)

    def feature_steps(self, detection: Detection, crease: Crease) -> list[Step]:
        return [PictureStep(tr("Phase image"), self.phase_image(detection, crease).astype(np.float32))]


def _distance(probes: Array, gallery: Array) -> Array:
    """1 less the correlation's peak, over all circular shifts."""
    count, rows, columns = probes.shape
    wrapped = np.pad(probes, ((0, 0), (0, rows - 1), (0, columns - 1)), "wrap")
    shifted = sliding_window_view(wrapped, (rows, columns), axis=(1, 2)).reshape(count, rows * columns, -1)
    return 1 - best_products(shifted, gallery.reshape(len(gallery), -1))
