"""Who a probe is, and whether it is who it claims to be."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from workstation.detection.doubts import Doubt
from workstation.matching.decision import Decision, Reason, decide
from workstation.matching.elastic import Probe
from workstation.matching.methods import Method
from workstation.matching.search.gallery import Ranking, rank_one
from workstation.storage.hands import samples, screening
from workstation.storage.people import duplicates, subjects
from workstation.support.translation import tr
from workstation.workflows import audit
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.recognition.method_gallery import MethodGallery
from workstation.workflows.recognition.risk import stored_risk
from workstation.workflows.recognition.screening import is_other_side, look_alikes
from workstation.workflows.samples.analysis import Analysis, usable_template
from workstation.workflows.samples.stored_templates import own_templates
from workstation.workflows.typed_text import clean_text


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
    ground: Reason | None  # None where the probe could not be searched for
    candidates: tuple[NamedCandidate, ...] = ()  # best first. Only a match names the person: the first.
    # The chance that a stranger does as well in this search, and the share of strangers who may be named.
    # None where no verdict was reached: the probe is unusable, or the method only ranks.
    stranger_risk: float | None = None
    risk: float | None = None
    unsearched_samples: int = 0  # whose template could not be rebuilt; the reason says so too
    doubts: tuple[Doubt, ...] = ()  # of the probe
    failure: str = ""  # why the probe's file could not be read, or the method cannot use it
    is_mirrored: bool = False  # the probe is the mirror image of the first candidate's nearest sample

    @property
    def reason(self) -> str:
        """For the operator, in their language."""
        sentences = [self.ground.text if self.ground else self.failure, *(it.text for it in self.doubts)]
        if self.is_mirrored:
            sentences.append(tr("One of the two pictures is a mirror image."))
        if count := self.unsearched_samples:
            sentences.append(
                tr("Stored samples that could not be searched: %n. They wait in Review.", "", count)
            )
        return " ".join(filter(None, sentences))

    def score_text(self, candidate: NamedCandidate) -> str:
        """The methods that only rank score from 0 to 1."""
        return f"{candidate.score:.{3 if self.ground is Reason.RANKS_ONLY else 1}f}"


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
            raise RefusedError(tr("This subject is no longer in the database. Take the sample again."))
        audit.record(desk, connection, "decision", subject_key, outcome="same" if is_same else "different")


def claimed_subject_key(desk: Desk, subject_id: str) -> int:
    subject = desk.subject(subject_id)
    if subject is None:
        refusal = tr("No subject has the id {id}. Check it, or enroll them first.")
        raise RefusedError(refusal.format(id=clean_text(subject_id)))
    return subject.key


def _search(
    desk: Desk, probe: Analysis, only_subject: int | None, gallery: MethodGallery, risk: float | None
) -> Identification:
    if probe.template is None:
        return Identification("unusable", None, doubts=probe.detection.doubts)
    if refusal := gallery.method.refusal(probe.detection):
        return Identification("unusable", None, failure=refusal)
    probe = replace(probe, detection=gallery.method.judged(probe.detection))
    ranking, unsearched = gallery.search(probe, only_subject=only_subject)
    with desk.database.reading() as connection:
        candidates = tuple(
            NamedCandidate(subject.id, int(it.sample_key), float(it.score), subject.key, subject.name)
            for it in ranking.candidates
            if (subject := subjects.with_key(connection, int(it.subject_key)))
        )
    if len(candidates) < len(ranking.candidates):
        return _search(desk, probe, only_subject, gallery, risk)  # another program removed one just now
    if gallery.method.is_calibrated or not ranking.candidates:
        risk = risk or stored_risk(desk)
        is_doubtful = bool(probe.detection.doubts)
        verdict = decide(ranking, risk=risk, doubtful=is_doubtful)
        answer = Identification(verdict.decision, verdict.reason, (), float(verdict.stranger_risk), risk)
        match answer.decision:
            case "match" if objection := _objection(
                desk, gallery.method, probe, ranking, risk, is_claim=bool(only_subject)
            ):
                answer = replace(answer, decision="review", ground=objection)
            case "no_match" if candidates and probe.detection.is_poor:
                answer = Identification("unusable", Reason.TOO_POOR)
            case "no_match" if only_subject and not unsearched:
                answer = replace(answer, ground=Reason.NOT_THEIRS)
    else:
        answer = Identification("review", Reason.RANKS_ONLY)
    is_alike = answer.decision in ("match", "review") and gallery.method.is_calibrated
    return replace(
        answer,
        doubts=probe.detection.doubts,
        candidates=candidates,
        unsearched_samples=unsearched,
        is_mirrored=is_alike and _is_other_side(desk, probe, candidates[0]),
    )


def _is_other_side(desk: Desk, probe: Analysis, candidate: NamedCandidate) -> bool:
    with desk.database.reading() as connection:
        return is_other_side(connection, candidate.sample_key, probe.detection.side)


def _objection(
    desk: Desk, method: Method[Any], probe: Analysis, ranking: Ranking, risk: float, *, is_claim: bool
) -> Reason | None:
    """Why the first candidate may not be named, though the creases agree."""
    best = ranking.candidates[0]
    template = usable_template(probe)
    # These checks read stored templates, so a method that has none is checked by the default matcher.
    scorer = method.probe(template) if method.uses_stored_templates else Probe(template)
    with desk.database.reading() as connection:
        nearest = samples.find(connection, best.sample_key)
        is_any_held = screening.has_held_samples(connection, best.subject_key)
        naming = own_templates(connection, best.subject_key, only_naming=True) if is_any_held else {}
        flagged_rivals = duplicates.flagged_with(connection, best.subject_key)
    if is_any_held:  # the vouched samples must earn the match by themselves
        vouched = replace(rank_one(scorer, naming), comparisons=ranking.comparisons)
        if decide(vouched, risk=risk, doubtful=bool(probe.detection.doubts)).decision != "match":
            return Reason.CONTRADICTED if nearest and "mismatch" in nearest.flags else Reason.UNVOUCHED
    # A claim has searched one subject only. A flagged rival is searched by itself: no shortlist may miss it.
    rankings = [desk.search(scorer, except_subject=best.subject_key)[0] if is_claim else ranking]
    rankings += [desk.search(scorer, only_subject=rival)[0] for rival in flagged_rivals]
    fitting = {it.subject_key for found in rankings for it in look_alikes(found)}
    return Reason.TWO_SUBJECTS if fitting - {best.subject_key} else None
