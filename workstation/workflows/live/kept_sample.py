"""The only form in which a camera's frame may be stored, or shown as a probe."""

from workstation.capture.photos import encode_png
from workstation.detection.live.hand_crop import hand_alone
from workstation.detection.records import Detection, Parameters
from workstation.workflows.samples.analysis import Analysis, analyse


def kept_sample(detection: Detection, parameters: Parameters, file_name: str = "") -> Analysis:
    """The hand without its room. It is analysed anew, since a rebuilt template will have only the crop."""
    return analyse(encode_png(hand_alone(detection)), parameters, file_name=file_name)
