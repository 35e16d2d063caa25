"""The steps of whichever paper's finder made a detection."""

from workstation.detection.papers import luo_lin_steps, xu_steps
from workstation.detection.papers.steps import Step
from workstation.detection.records import Detection, Finger

_STEPS = {"threshold": luo_lin_steps.steps, "meanshift": xu_steps.steps}


def finder_steps(detection: Detection, finger: Finger | None) -> list[Step]:
    steps = _STEPS.get(detection.parameters.finder)
    return steps(detection, finger) if steps else []
