"""`pca`, after Lu, Zhang and Wang (2003): an ROI's pixels on the enrolled ROIs' principal components."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from workstation.detection.geometry import Array
from workstation.detection.papers.steps import PictureStep, Step
from workstation.detection.records import Crease, Detection
from workstation.matching.methods import drawing
from workstation.matching.methods.explanation import Explanation, Sample, rows_by_roi
from workstation.matching.methods.fingerwise import Description, describe_rois, distances, fingerwise
from workstation.matching.methods.interface import ALL_ROIS, Matcher, Selection, parameter
from workstation.matching.methods.subspace import fit_subspace
from workstation.matching.methods.xu_rois import RoiMethod
from workstation.support.translation import QT_TR_NOOP, tr

ROWS = 20
COLUMNS = 24
_LEAST_LENGTH = 1e-3  # a blank ROI stays blank
_FIT_BLOCK = 256  # fingers
_PICTURE_ZOOM = 12


@dataclass(frozen=True)
class Pca(RoiMethod):
    name = "pca"
    is_fitted = True

    feature_length: int = parameter(100, 1, ROWS * COLUMNS, QT_TR_NOOP("Principal components"))

    def pixels(self, detection: Detection, crease: Crease) -> Array:
        """The small ROI, with mean 0 and length 1."""
        roi = self.enhanced(detection, crease)
        small = cv2.resize(roi, (COLUMNS, ROWS), interpolation=cv2.INTER_AREA) - roi.mean()
        return (small / (np.linalg.norm(small) + _LEAST_LENGTH)).astype(np.float16)

    def describe(self, detection: Detection, selection: Selection = ALL_ROIS) -> Description:
        return describe_rois(detection, selection, lambda crease: self.pixels(detection, crease).ravel())

    def fit(
        self, enrolled: Sequence[Description], hands: Sequence[Hashable] | None = None
    ) -> Matcher[Description]:
        fingers = [finger for it in enrolled for finger in it.values()]
        blocks = (np.concatenate(fingers[it : it + _FIT_BLOCK]) for it in range(0, len(fingers), _FIT_BLOCK))
        return fingerwise(distances, fit_subspace(blocks, ROWS * COLUMNS, self.feature_length).project)

    def explain(self, probe: Sample, stored: Sample | None) -> Explanation:
        def draw(detection: Detection, crease: Crease) -> Array:
            return drawing.enlarged(drawing.grey(self.pixels(detection, crease)), _PICTURE_ZOOM)

        caption = tr("The pixels that are projected on the principal components.")
        return Explanation(rows_by_roi(probe, stored, draw), caption)

    def feature_steps(self, detection: Detection, crease: Crease) -> list[Step]:
        return [PictureStep(tr("Reduced ROI"), self.pixels(detection, crease).astype(np.float32))]
