"""What the finder computes for one picture."""

from workstation.detection.papers.steps import PictureStep, Step
from workstation.detection.records import Detection, Finger
from workstation.support.translation import tr


def steps(detection: Detection, finger: Finger | None) -> list[Step]:
    """Without a finger, only the steps of the whole picture."""
    return [PictureStep(tr("Mask"), detection.hand.segmentation.mask)]
