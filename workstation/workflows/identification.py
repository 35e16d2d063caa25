"""Who a probe is, and whether it is who it claims to be."""

from dataclasses import dataclass, replace
from typing import Literal

from workstation.matching.decision import decide
from workstation.storage import subjects
from workstation.workflows.analysis import Analysis, reasons_of
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.method_gallery import MethodGallery
from workstation.workflows.risk import stored_risk
from workstation.workflows.text import clean_text

Decision = Literal["match", "review", "no_match", "unusable"]
RANKS_ONLY = (
    "This method only ranks: it is not calibrated, and a stranger has a first candidate too. "
    "Use elastic for a verdict."
)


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
    # The chance that a stranger does as well in this search, and the share of strangers who may be named.
    # None where no verdict was reached: the probe is unusable, or the method only ranks.
    stranger_risk: float | None = None
    risk: float | None = None
    unsearched_samples: int = 0  # whose template could not be rebuilt; the reason says so too

    def score_text(self, candidate: NamedCandidate) -> str:
        """The methods that only rank score from 0 to 1."""
        return f"{candidate.score:.{1 if self.risk else 3}f}"


def identify(
    desk: Desk, probe: Analysis, *, gallery: MethodGallery | None = None, risk: float | None = None
) -> Identification:
    """By the default method and at the database's risk, unless others are given."""
    return _search(desk, probe, None, gallery or MethodGallery(desk), risk)


def verify(
    desk: Desk,
    subject_id: str,
    probe: Analysis,
    *,
    gallery: MethodGallery | None = None,
    risk: float | None = None,
) -> Identification:
    """Raises RefusedError if nobody has this id."""
    return _search(desk, probe, claimed_subject_key(desk, subject_id), gallery or MethodGallery(desk), risk)


def claimed_subject_key(desk: Desk, subject_id: str) -> int:
    subject = desk.subject(subject_id)
    if subject is None:
        raise RefusedError(f"No subject has the id {clean_text(subject_id)}. Check it, or enroll them first.")
    return subject.key


def _search(
    desk: Desk, probe: Analysis, only_subject: int | None, gallery: MethodGallery, risk: float | None
) -> Identification:
    if probe.template is None:
        return Identification("unusable", " ".join(reasons_of(probe.detection)))
    ranking, unsearched = gallery.search(probe, only_subject=only_subject)
    with desk.database.reading() as connection:
        ids = subjects.ids_by_key(connection, [candidate.subject_key for candidate in ranking.candidates])
    if any(candidate.subject_key not in ids for candidate in ranking.candidates):
        return _search(desk, probe, only_subject, gallery, risk)  # another program removed one just now
    if gallery.method.is_calibrated or not ranking.candidates:
        risk = risk or stored_risk(desk)
        verdict = decide(ranking, risk=risk, doubtful=probe.detection.status == "doubtful")
        answer = Identification(verdict.decision, verdict.reason, (), float(verdict.stranger_risk), risk)
    else:
        answer = Identification("review", RANKS_ONLY)
    reason = answer.reason
    if unsearched:
        reason += f" Stored samples that could not be searched: {unsearched}. Enroll those hands again."
    candidates = tuple(
        NamedCandidate(ids[candidate.subject_key], int(candidate.sample_key), float(candidate.score))
        for candidate in ranking.candidates
    )
    return replace(answer, reason=reason, candidates=candidates, unsearched_samples=unsearched)
