"""Who a probe is, and whether it is who it claims to be."""

from dataclasses import dataclass
from typing import Literal

from workstation.matching.decision import decide
from workstation.storage import subjects
from workstation.workflows.analysis import Analysis, reasons_of
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.text import clean_text

Decision = Literal["match", "review", "no_match", "unusable"]


@dataclass(frozen=True)
class NamedCandidate:
    subject_id: str
    sample_key: int  # the subject's sample most like the probe, for Desk.load_sample
    score: float


@dataclass(frozen=True)
class Identification:
    decision: Decision
    reason: str  # for the operator
    candidates: tuple[NamedCandidate, ...] = ()  # best first. Only a match names the person: the first.
    stranger_risk: float = 1.0  # the chance that a stranger does as well in this search
    unsearched_samples: int = 0  # whose template could not be rebuilt; the reason says so too


def identify(desk: Desk, probe: Analysis) -> Identification:
    return _search(desk, probe, None)


def verify(desk: Desk, subject_id: str, probe: Analysis) -> Identification:
    """Raises RefusedError if nobody has this id."""
    return _search(desk, probe, claimed_subject_key(desk, subject_id))


def claimed_subject_key(desk: Desk, subject_id: str) -> int:
    subject = desk.subject(subject_id)
    if subject is None:
        raise RefusedError(f"No subject has the id {clean_text(subject_id)}. Check it, or enroll them first.")
    return subject.key


def _search(desk: Desk, probe: Analysis, only_subject: int | None) -> Identification:
    if probe.template is None:
        return Identification("unusable", " ".join(reasons_of(probe.detection)))
    ranking, unsearched = desk.search(probe.template, only_subject=only_subject)
    with desk.database.reading() as connection:
        ids = subjects.ids_by_key(connection, [candidate.subject_key for candidate in ranking.candidates])
    if any(candidate.subject_key not in ids for candidate in ranking.candidates):
        return _search(desk, probe, only_subject)  # another program removed one just now
    verdict = decide(ranking, doubtful=probe.detection.status == "doubtful")
    reason = verdict.reason
    if unsearched:
        reason += f" Stored samples that could not be searched: {unsearched}. Enroll those hands again."
    candidates = tuple(
        NamedCandidate(ids[candidate.subject_key], int(candidate.sample_key), float(candidate.score))
        for candidate in ranking.candidates
    )
    return Identification(verdict.decision, reason, candidates, verdict.stranger_risk, unsearched)
