"""Whether a probe is the very picture that was enrolled, and so no sign that anybody is there."""

from workstation.storage.hands import samples
from workstation.workflows.desk import Desk
from workstation.workflows.samples.analysis import Analysis
from workstation.workflows.samples.stored_templates import load_templates
from workstation.workflows.verdicts.records import NamedCandidate

# Fitted: two photos of a hand between pegs reached 0.94. A copy that is compressed or scaled may fall short.
_COPY_SAMENESS = 0.98


def is_enrolled_picture(desk: Desk, probe: Analysis, candidate: NamedCandidate) -> bool:
    digest = samples.digest_of(probe.original)
    with desk.database.reading() as connection:
        if samples.with_digest(connection, digest):
            return True
        nearest = load_templates(connection, [candidate.sample_key]).get(candidate.sample_key)
    return bool(nearest and probe.template and probe.template.sameness(nearest) >= _COPY_SAMENESS)
