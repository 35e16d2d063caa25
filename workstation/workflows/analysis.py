"""From an image's bytes to its detection and template: the one path for the window and the commands."""

from dataclasses import dataclass
from pathlib import Path

from workstation.capture.photos import decode, read_photo
from workstation.detection.corrections import NO_CORRECTIONS, Corrections
from workstation.detection.model_files import default_folder
from workstation.detection.pipeline import detect, wanted_scale
from workstation.detection.records import Detection, FinderName, Parameters
from workstation.matching.template import Template, make_template
from workstation.workflows.errors import RefusedError


@dataclass(frozen=True, eq=False)
class Analysis:
    original: bytes
    file_name: str  # without its folder; empty for a scan
    parameters: Parameters
    corrections: Corrections
    detection: Detection
    template: Template | None  # None if the detection failed


def default_parameters(finder: FinderName = "auto") -> Parameters:
    return Parameters(finder, default_folder())


def detect_original(
    original: bytes, parameters: Parameters, corrections: Corrections = NO_CORRECTIONS
) -> Detection:
    """Decodes no finer than the fingers need. Raises PhotoError."""
    detection = detect(decode(original), parameters, corrections)
    scale = max(1.0, wanted_scale(detection))
    if scale < detection.picture.scale:
        return detect(decode(original, max_scale=scale), parameters, corrections)
    return detection


def analyse(
    original: bytes, parameters: Parameters, corrections: Corrections = NO_CORRECTIONS, *, file_name: str = ""
) -> Analysis:
    """Thread-safe. Raises PhotoError; a picture with no usable hand is a result, not an error."""
    detection = detect_original(original, parameters, corrections)
    template = None if detection.status == "failed" else make_template(detection)
    return Analysis(original, file_name, parameters, corrections, detection, template)


def analyse_file(path: Path, parameters: Parameters) -> Analysis:
    return analyse(read_photo(path), parameters, file_name=path.name)


def reasons_of(detection: Detection) -> list[str]:
    return [doubt.value for doubt in detection.doubts]


def usable_template(analysis: Analysis) -> Template:
    """Raises RefusedError, with what to ask of the person, if the sample failed."""
    if analysis.template is None:
        raise RefusedError(" ".join(reasons_of(analysis.detection)))
    return analysis.template
