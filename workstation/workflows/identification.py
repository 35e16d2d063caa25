"""Who a probe is, and whether it is who it claims to be."""

from dataclasses import dataclass, replace
from typing import Literal

from workstation.matching.decision import TWO_SUBJECTS, Decision, decide
from workstation.storage import duplicates, samples, subjects
from workstation.workflows import audit
from workstation.workflows.analysis import Analysis, reasons_of
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.method_gallery import MethodGallery
from workstation.workflows.risk import stored_risk
from workstation.workflows.screening import is_flagged, look_alikes
from workstation.workflows.text import clean_text

CONTRADICTED = "The sample that fits is unlike that subject's others. Check it on the Review page."
NOT_THEIRS = "This is not an enrolled hand of that id. Ask which hand they enrolled."
TOO_POOR = "The sample is poor, so they may be enrolled all the same."
RANKS_ONLY = (
    "This method only ranks: it is not calibrated, and a stranger has a first candidate too. "
    "Use elastic for a verdict."
)


@dataclass(frozen=True)
class NamedCandidate:
    subject_id: str
    sample_key: int  # the subject's sample most like the probe, for Desk.load_sample
    score: float
    subject_key: int
    name: str


@dataclass(frozen=True)
class Identification:
    decision: Decision | Literal["unusable"]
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
    desk: Desk,
    probe: Analysis,
    *,
    gallery: MethodGallery | None = None,
    risk: float | None = None,
    is_preview: bool = False,
) -> Identification:
    """By the default method and at the database's risk, unless others are given.

    The search is logged, unless it is the preview of a correction that is still being made.
    """
    answer = _search(desk, probe, None, gallery or MethodGallery(desk), risk)
    if not is_preview:
        named = answer.candidates[0].subject_key if answer.decision in ("match", "review") else None
        with desk.database.writing() as connection:
            audit.record(desk, connection, "search", named, outcome=answer.decision)
    return answer


def verify(
    desk: Desk,
    subject_id: str,
    probe: Analysis,
    *,
    gallery: MethodGallery | None = None,
    risk: float | None = None,
    is_preview: bool = False,
) -> Identification:
    """Raises RefusedError if nobody has this id."""
    claimed = claimed_subject_key(desk, subject_id)
    answer = _search(desk, probe, claimed, gallery or MethodGallery(desk), risk)
    if not is_preview:
        with desk.database.writing() as connection:
            audit.record(desk, connection, "verify", claimed, outcome=answer.decision)
    return answer


def decide_by_eye(desk: Desk, subject_key: int, *, is_same: bool) -> None:
    """Logs the operator's word on whether a hand is this subject's. Raises RefusedError."""
    with desk.database.writing() as connection:
        if subjects.with_key(connection, subject_key) is None:
            raise RefusedError("This subject is no longer in the database. Take the sample again.")
        audit.record(desk, connection, "decision", subject_key, outcome="same" if is_same else "different")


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
        candidates = tuple(
            NamedCandidate(subject.id, int(it.sample_key), float(it.score), subject.key, subject.name)
            for it in ranking.candidates
            if (subject := subjects.with_key(connection, int(it.subject_key)))
        )
        nearest = samples.find(connection, candidates[0].sample_key) if candidates else None
    if len(candidates) < len(ranking.candidates):
        return _search(desk, probe, only_subject, gallery, risk)  # another program removed one just now
    if gallery.method.is_calibrated or not ranking.candidates:
        risk = risk or stored_risk(desk)
        is_doubtful = probe.detection.status == "doubtful"
        verdict = decide(ranking, risk=risk, doubtful=is_doubtful)
        answer = Identification(verdict.decision, verdict.reason, (), float(verdict.stranger_risk), risk)
        match answer.decision:
            case "match" if nearest and is_flagged(nearest, "mismatch"):
                answer = replace(answer, decision="review", reason=CONTRADICTED)
            case "match" if only_subject and _fits_a_duplicate(desk, probe, only_subject, gallery):
                answer = replace(answer, decision="review", reason=TWO_SUBJECTS)
            case "no_match" if candidates and is_doubtful:
                answer = replace(answer, reason=TOO_POOR)
            case "no_match" if only_subject and not unsearched:
                answer = replace(answer, reason=NOT_THEIRS)
    else:
        answer = Identification("review", RANKS_ONLY)
    reason = " ".join([answer.reason, *reasons_of(probe.detection)])
    if unsearched:
        reason += f" Stored samples that could not be searched: {unsearched}. They wait in Review."
    return replace(answer, reason=reason, candidates=candidates, unsearched_samples=unsearched)


def _fits_a_duplicate(desk: Desk, probe: Analysis, claimed: int, gallery: MethodGallery) -> bool:
    """A claim searches one subject, so it would never meet the rival that `identify` does."""
    with desk.database.reading() as connection:
        rivals = duplicates.flagged_with(connection, claimed)
    return any(look_alikes(gallery.search(probe, only_subject=rival)[0]) for rival in rivals)
