"""Who a probe is, and whether it is who it claims to be."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from workstation.detection.names import Side
from workstation.matching.decision import Reason, decide
from workstation.matching.elastic import Probe
from workstation.matching.search.frames import over_frames
from workstation.matching.search.gallery import Candidate, Ranking, rank_one
from workstation.matching.template import Template
from workstation.storage.hands import samples, screening
from workstation.storage.people import duplicates, subjects
from workstation.support.translation import tr
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.rebuilding import Unsearched
from workstation.workflows.recognition.method_gallery import MethodGallery
from workstation.workflows.recognition.risk import stored_risk
from workstation.workflows.recognition.screening import is_other_side, look_alikes
from workstation.workflows.samples.analysis import Analysis, usable_template
from workstation.workflows.samples.stored_templates import own_templates
from workstation.workflows.typed_text import clean_text
from workstation.workflows.verdicts.admission import HandCheckIns, recognition_of, settle
from workstation.workflows.verdicts.records import Identification, NamedCandidate


@dataclass(frozen=True, eq=False)
class Search:
    """Of one picture."""

    probe: Analysis  # as the method judges it
    ranking: Ranking
    unsearched: Unsearched

    @property
    def template(self) -> Template:
        return usable_template(self.probe)

    def score_of(self, subject_key: int) -> float:
        return next((it.score for it in self.ranking.candidates if it.subject_key == subject_key), -math.inf)


@dataclass(frozen=True, eq=False)
class Question:
    """Who a hand is, or whether it is the claimed subject's."""

    gallery: MethodGallery
    risk: float | None = None  # None for the database's
    claimed_key: int | None = None

    def refusal(self, probe: Analysis) -> Identification | None:
        """The answer to a probe that cannot be searched for."""
        if probe.template is None:
            return Identification("unusable", None, doubts=probe.detection.doubts)
        if failure := self.gallery.method.refusal(probe.detection):
            return Identification("unusable", None, failure=failure)
        return None

    def search(self, probe: Analysis) -> Search:
        probe = replace(probe, detection=self.gallery.method.judged(probe.detection))
        return Search(probe, *self.gallery.search(probe, only_subject=self.claimed_key))


def identify(
    desk: Desk,
    probe: Analysis,
    *,
    gallery: MethodGallery | None = None,
    risk: float | None = None,
    check_ins: HandCheckIns | None = None,
    is_preview: bool = False,
) -> Identification:
    """By the default method and at the database's risk, unless others are given.

    The search is logged, and with `check_ins` a match is a check-in, unless it is the preview of a
    correction that is still being made.
    """
    answer = _answer(desk, probe, Question(gallery or MethodGallery(desk), risk))
    return settle(desk, answer, None, probe, check_ins, is_preview=is_preview)


def verify(
    desk: Desk,
    subject_id: str,
    probe: Analysis,
    *,
    gallery: MethodGallery | None = None,
    risk: float | None = None,
    check_ins: HandCheckIns | None = None,
    is_preview: bool = False,
) -> Identification:
    """Raises RefusedError if nobody has this id."""
    claimed = claimed_subject_key(desk, subject_id)
    answer = _answer(desk, probe, Question(gallery or MethodGallery(desk), risk, claimed))
    return settle(desk, answer, claimed, probe, check_ins, is_preview=is_preview)


def claimed_subject_key(desk: Desk, subject_id: str) -> int:
    subject = desk.subject(subject_id)
    if subject is None:
        refusal = tr("No subject has the id {id}. Check it, or enroll them first.")
        raise RefusedError(refusal.format(id=clean_text(subject_id)))
    return subject.key


def _answer(desk: Desk, probe: Analysis, question: Question) -> Identification:
    if refusal := question.refusal(probe):
        return refusal
    searches = [question.search(probe)]
    return with_owner(desk, question, searches, 1, judge(desk, question, searches))


def with_owner(
    desk: Desk, question: Question, searches: Sequence[Search], tries: int, answer: Identification
) -> Identification:
    """Where a claim has failed, says whose hand it is, if a search of everybody would name them."""
    if not question.claimed_key or answer.decision == "match" or not question.gallery.method.is_calibrated:
        return answer
    who = replace(question, claimed_key=None)
    found = judge(desk, who, [who.search(it.probe) for it in searches], tries)
    if found.decision != "match" or found.candidates[0].subject_key == question.claimed_key:
        return answer
    try:
        owner = recognition_of(desk, found.candidates[0])
    except RefusedError:  # erased just now
        return answer
    # The hand was good enough to name its owner, so there is nothing to advise about it.
    return replace(
        answer, decision="no_match", ground=Reason.SOMEONE_ELSE, owner=owner, doubts=(), is_mirrored=False
    )


def judge(desk: Desk, question: Question, searches: Sequence[Search], tries: int = 1) -> Identification:
    """The verdict on pictures of one hand, which had so many tries to be named. It is yet to be settled."""
    method = question.gallery.method
    ranking = over_frames([it.ranking for it in searches], [it.template for it in searches], tries)
    with desk.database.reading() as connection:
        candidates = tuple(
            NamedCandidate(subject.id, int(it.sample_key), float(it.score), subject.key, subject.name)
            for it in ranking.candidates
            if (subject := subjects.with_key(connection, int(it.subject_key)))
        )
    if len(candidates) < len(ranking.candidates):  # another program removed one just now
        return judge(desk, question, [question.search(it.probe) for it in searches], tries)
    detection = most_like(searches, candidates).probe.detection
    unsearched = searches[-1].unsearched.resisting
    awaited = max(it.unsearched.awaited for it in searches)
    if method.is_calibrated or not candidates:
        risk = question.risk or stored_risk(desk)
        verdict = decide(ranking, risk=risk, doubtful=bool(detection.doubts))
        answer = Identification(verdict.decision, verdict.reason, (), float(verdict.stranger_risk), risk)
        if answer.decision == "no_match":
            detection = clearest(searches).probe.detection
        match answer.decision:
            case "match" if objection := _objection(desk, question, searches, tries, ranking, risk):
                answer = replace(answer, decision="review", ground=objection)
            case "no_match" | "review" if awaited and not question.claimed_key:
                answer = Identification("unusable", Reason.UPDATING)
                candidates = ()  # the nearest so far mean nothing
            case "no_match" if candidates and detection.is_poor:
                answer = Identification("unusable", Reason.TOO_POOR)
            case "no_match" if question.claimed_key and not unsearched:
                answer = replace(answer, ground=Reason.NOT_THEIRS)
    else:
        answer = Identification("review", Reason.RANKS_ONLY)
    is_alike = answer.decision in ("match", "review") and method.is_calibrated
    return replace(
        answer,
        doubts=detection.doubts,
        candidates=candidates,
        unsearched_samples=unsearched,
        awaited_samples=awaited,
        is_mirrored=is_alike and _is_other_side(desk, detection.side, candidates[0]),
    )


def most_like(searches: Sequence[Search], candidates: Sequence[NamedCandidate | Candidate]) -> Search:
    """Of the picture that is most like the first candidate."""
    return max(searches, key=lambda it: it.score_of(candidates[0].subject_key) if candidates else 0)


def clearest(searches: Sequence[Search]) -> Search:
    return max(searches, key=lambda it: (not it.probe.detection.is_poor, it.probe.detection.quality))


def _is_other_side(desk: Desk, side: Side | None, candidate: NamedCandidate) -> bool:
    with desk.database.reading() as connection:
        return is_other_side(connection, candidate.sample_key, side)


def _objection(
    desk: Desk, question: Question, searches: Sequence[Search], tries: int, ranking: Ranking, risk: float
) -> Reason | None:
    """Why the first candidate may not be named, though the creases agree."""
    best = ranking.candidates[0]
    method = question.gallery.method
    templates = [it.template for it in searches]
    # These checks read stored templates, so a method that has none is checked by the default matcher.
    scorers = [method.probe(it) if method.uses_stored_templates else Probe(it) for it in templates]
    with desk.database.reading() as connection:
        nearest = samples.find(connection, best.sample_key)
        is_any_held = screening.has_held_samples(connection, best.subject_key)
        naming = own_templates(connection, best.subject_key, only_naming=True) if is_any_held else {}
        flagged_rivals = duplicates.flagged_with(connection, best.subject_key)
    if is_any_held:  # the vouched samples must earn the match by themselves
        vouched = over_frames([rank_one(it, naming) for it in scorers], templates, tries)
        vouched = replace(vouched, comparisons=ranking.comparisons)
        is_doubtful = bool(most_like(searches, [best]).probe.detection.doubts)
        if decide(vouched, risk=risk, doubtful=is_doubtful).decision != "match":
            return Reason.CONTRADICTED if nearest and "mismatch" in nearest.flags else Reason.UNVOUCHED
    if question.claimed_key:  # only one subject has been searched
        rankings = [desk.search(it, except_subject=best.subject_key)[0] for it in scorers]
    else:
        rankings = [ranking, *(it.ranking for it in searches)]
    # A flagged rival is searched by itself: no shortlist may miss it.
    rankings += [desk.search(it, only_subject=rival)[0] for rival in flagged_rivals for it in scorers]
    fitting = {it.subject_key for found in rankings for it in look_alikes(found)}
    return Reason.TWO_SUBJECTS if fitting - {best.subject_key} else None
