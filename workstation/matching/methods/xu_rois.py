"""The ROIs of Xu et al., which their method and the three that they compare it with all match."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

from workstation.detection.fingers.rois import cut_roi
from workstation.detection.geometry import Array
from workstation.detection.papers.steps import PictureStep, Step
from workstation.detection.papers.xu_knuckles import blurred, equalise
from workstation.detection.records import Crease, Detection, Finger
from workstation.matching.methods.fingerwise import Description
from workstation.matching.methods.interface import Method, parameter
from workstation.support.translation import QT_TR_NOOP, tr

ROWS = 60
COLUMNS = 72


@dataclass(frozen=True)
class RoiMethod(Method[Description]):
    """Matches the boxes that the detection shows, whichever finder or operator placed them."""

    clahe_clip: float = parameter(0.01, 0.001, 1.0, QT_TR_NOOP("CLAHE: clip limit"))
    clahe_tile_px: int = parameter(30, 6, ROWS, QT_TR_NOOP("CLAHE: tile (px)"))
    low_pass_px: float = parameter(0.5, 0.0, 5.0, QT_TR_NOOP("Low pass: σ (px)"))

    def enhanced(self, detection: Detection, crease: Crease) -> Array:
        """After CLAHE and the low-pass filter. From 0 to 1."""
        roi = cut_roi(detection, crease, COLUMNS, ROWS)
        return blurred(equalise(roi, self.clahe_tile_px, self.clahe_clip), self.low_pass_px)

    @abstractmethod
    def feature_steps(self, detection: Detection, crease: Crease) -> list[Step]:
        """What becomes of one enhanced ROI."""

    def steps(self, detection: Detection, finger: Finger, others: Sequence[Description] = ()) -> list[Step]:
        titles = {"proximal": tr("Proximal: {step}"), "distal": tr("Distal: {step}")}
        return [
            replace(step, title=titles[crease.name].format(step=step.title))
            for crease in finger.creases
            for step in self._roi_steps(detection, crease)
        ]

    def _roi_steps(self, detection: Detection, crease: Crease) -> list[Step]:
        caption = tr("After CLAHE and the low-pass filter.")
        return [
            PictureStep(tr("ROI"), cut_roi(detection, crease, COLUMNS, ROWS)),
            PictureStep(tr("Enhanced ROI"), self.enhanced(detection, crease), caption=caption),
            *self.feature_steps(detection, crease),
        ]
