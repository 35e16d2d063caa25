"""`toy`: the mean grey of each column of an ROI."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from workstation.detection.fingers.rois import cut_roi
from workstation.detection.geometry import Array
from workstation.detection.records import Crease, Detection
from workstation.matching.methods import drawing
from workstation.matching.methods.explanation import Explanation, Sample, rows_by_roi
from workstation.matching.methods.fingerwise import Description, describe_rois, distances, fingerwise
from workstation.matching.methods.interface import ALL_ROIS, Matcher, Method, Selection, parameter
from workstation.support.translation import tr


@dataclass(frozen=True)
class Toy(Method[Description]):
    name = "toy"

    side_px: int = parameter(32, 8, 64)

    def profile(self, detection: Detection, crease: Crease) -> Array:
        return cut_roi(detection, crease, self.side_px, self.side_px).mean(axis=0)

    def describe(self, detection: Detection, selection: Selection = ALL_ROIS) -> Description:
        return describe_rois(detection, selection, lambda crease: self.profile(detection, crease))

    def fit(
        self, enrolled: Sequence[Description], hands: Sequence[Hashable] | None = None
    ) -> Matcher[Description]:
        return fingerwise(distances)

    def explain(self, probe: Sample, stored: Sample | None) -> Explanation:
        def draw(detection: Detection, crease: Crease) -> Array:
            return drawing.grey(self.profile(detection, crease)[None].repeat(self.side_px, axis=0))

        return Explanation(rows_by_roi(probe, stored, draw), tr("The mean of each column."))
