"""From an image's bytes to its detection and template: the one path for the window and the commands."""

from dataclasses import dataclass, replace
from pathlib import Path

from workstation.capture.photos import decode, read_photo
from workstation.detection.corrections import NO_CORRECTIONS, Corrections
from workstation.detection.finders.model_files import default_folder
from workstation.detection.names import FinderName
from workstation.detection.pipeline import detect, sharpen, wanted_scale
from workstation.detection.records import Detection, Parameters
from workstation.matching.template import Template, make_template
from workstation.workflows.errors import RefusedError


@dataclass(frozen=True, eq=False)
class Analysis:
    original: bytes
    file_name: str  # with its folders only below an imported one; empty for a scan
    parameters: Parameters
    corrections: Corrections
    detection: Detection
    template: Template | None  # None unless the detection is usable
    first_pass: Detection  # on the default decoding, which tells how fine a one the fingers need


def default_parameters(finder: FinderName = "auto") -> Parameters:
    return Parameters(finder, default_folder())


def detect_original(
    original: bytes, parameters: Parameters, corrections: Corrections = NO_CORRECTIONS
) -> Detection:
    """Decodes no finer than the fingers need. Raises PhotoError."""
    return refined(original, detect(decode(original), parameters, corrections))


def refined(original: bytes, first_pass: Detection) -> Detection:
    scale = wanted_scale(first_pass)
    if scale < first_pass.picture.scale:
        return sharpen(first_pass, decode(original, max_scale=scale))
    return first_pass


def analyse(
    original: bytes, parameters: Parameters, corrections: Corrections = NO_CORRECTIONS, *, file_name: str = ""
) -> Analysis:
    """Thread-safe. Raises PhotoError; a picture with no usable hand is a result, not an error."""
    return _analysis(original, file_name, detect(decode(original), parameters, corrections))


def reanalyse(analysis: Analysis, corrections: Corrections, finder: FinderName | None = None) -> Analysis:
    """What `analyse` gives for these choices, without the work that they leave unchanged."""
    first_pass = analysis.first_pass
    parameters = replace(first_pass.parameters, finder=finder or first_pass.parameters.finder)
    found = detect(first_pass.picture, parameters, corrections, previous=first_pass)
    return _analysis(analysis.original, analysis.file_name, found)


def redetect(detection: Detection, corrections: Corrections) -> Detection:
    return detect(detection.picture, detection.parameters, corrections, previous=detection)


def with_detection(analysis: Analysis, detection: Detection) -> Analysis:
    """For matching while a handle is dragged. Not for storing: the decoding is not chosen anew."""
    template = _template(detection)
    return replace(analysis, corrections=detection.corrections, detection=detection, template=template)


def _analysis(original: bytes, file_name: str, first_pass: Detection) -> Analysis:
    found = refined(original, first_pass)
    return Analysis(
        original, file_name, found.parameters, found.corrections, found, _template(found), first_pass
    )


def _template(detection: Detection) -> Template | None:
    return make_template(detection) if detection.is_usable else None


def analyse_file(path: Path, parameters: Parameters) -> Analysis:
    return analyse(read_photo(path), parameters, file_name=path.name)


def reasons_of(detection: Detection) -> list[str]:
    return [doubt.text for doubt in detection.doubts]


def usable_template(analysis: Analysis) -> Template:
    """Raises RefusedError, with what to ask of the person, if the sample failed."""
    if analysis.template is None:
        raise RefusedError(" ".join(reasons_of(analysis.detection)))
    return analysis.template
