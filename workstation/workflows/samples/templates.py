"""What is stored of a sample's analysis, as a cache."""

from workstation.detection.corrections import NO_CORRECTIONS, Corrections
from workstation.detection.records import Parameters
from workstation.matching.template import TEMPLATE_VERSION
from workstation.storage.records import Findings
from workstation.workflows.samples.analysis import Analysis, analyse


def findings_of(analysis: Analysis) -> Findings:
    detection = analysis.detection
    template = analysis.template
    return Findings(
        TEMPLATE_VERSION,
        "failed" if template is None else detection.status,
        detection.doubts,
        detection.quality,
        detection.side,
        None if template is None else template.to_bytes(),
        None if template is None else template.index_code(),
    )


def findings_in(
    original: bytes, parameters: Parameters, corrections: Corrections = NO_CORRECTIONS
) -> Findings:
    return findings_of(analyse(original, parameters, corrections))
