"""What follows once a hand is judged, however it came: the record is read, and the person is checked in.

Nobody is checked in whose record has an alert, or by the very picture that was enrolled.
"""

import threading
from dataclasses import replace

from workstation.matching.decision import Reason
from workstation.storage.audit import AuditOutcome
from workstation.storage.people import subjects
from workstation.support.translation import tr
from workstation.workflows import audit
from workstation.workflows.check_ins.recording import CheckIn, How, check_in
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.samples.analysis import Analysis
from workstation.workflows.verdicts.enrolled_picture import is_enrolled_picture
from workstation.workflows.verdicts.records import Identification, NamedCandidate, Recognition


class HandCheckIns:
    """Goes with one hand through all its searches, so that it checks nobody in twice. For any thread."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._made: dict[int, CheckIn] = {}  # by subject

    def made(self, subject_key: int) -> CheckIn | None:
        return self._made.get(subject_key)

    def make(self, desk: Desk, subject_key: int, how: How) -> None:
        with self._lock:
            if subject_key not in self._made:
                self._made[subject_key] = check_in(desk, subject_key, how)


def settle(
    desk: Desk,
    answer: Identification,
    claimed_key: int | None,
    probe: Analysis | None,
    check_ins: HandCheckIns | None,
    *,
    is_preview: bool = False,
) -> Identification:
    """The answer to show and to act on. It is logged, and with `check_ins` a match is a check-in.

    A preview writes nothing. `probe` is None for what a camera sees, which is never an enrolled picture.
    """
    try:
        answer = _with_record(desk, answer, probe)
    except RefusedError as refusal:
        answer = Identification("unusable", None, failure=str(refusal))
    if not is_preview:
        _log(desk, answer, claimed_key)
    if answer.recognition is None:
        return answer
    how: How = "verify" if claimed_key else "match"
    checked_in = _checked_in(desk, answer.recognition, check_ins, None if is_preview else how)
    return replace(answer, recognition=checked_in)


def decide_by_eye(desk: Desk, subject_key: int, *, is_same: bool) -> None:
    """Logs the operator's word on whether a hand is this subject's. Raises RefusedError."""
    with desk.database.writing() as connection:
        if subjects.with_key(connection, subject_key) is None:
            raise _gone()
        audit.record(desk, connection, "decision", subject_key, outcome="same" if is_same else "different")


def recognize_by_eye(
    desk: Desk, candidate: NamedCandidate, probe: Analysis, check_ins: HandCheckIns
) -> Recognition:
    """The operator's "same" on a close call counts as a match does. Raises RefusedError."""
    recognition = recognition_of(desk, candidate, probe)
    decide_by_eye(desk, candidate.subject_key, is_same=True)
    return _checked_in(desk, recognition, check_ins, "by_eye")


def recognition_of(desk: Desk, candidate: NamedCandidate, probe: Analysis | None = None) -> Recognition:
    """Raises RefusedError if the record has gone since the search."""
    with desk.database.reading() as connection:
        subject = subjects.with_key(connection, candidate.subject_key)
    if subject is None:
        raise _gone()
    is_enrolled = probe is not None and is_enrolled_picture(desk, probe, candidate)
    return Recognition(candidate, dict(subject.fields), subject.alert, is_enrolled)


def _with_record(desk: Desk, answer: Identification, probe: Analysis | None) -> Identification:
    if answer.decision == "match":
        recognition = recognition_of(desk, answer.candidates[0], probe)
        if recognition.alert:
            return replace(answer, decision="review", ground=Reason.ALERT, recognition=recognition)
        return replace(answer, recognition=recognition)
    if answer.decision == "review" and answer.ground is not Reason.RANKS_ONLY:
        close = answer.candidates[: 2 if answer.ground is Reason.TWO_SUBJECTS else 1]
        return replace(answer, may_have_alert=any(recognition_of(desk, it).alert for it in close))
    return answer


def _checked_in(
    desk: Desk, recognition: Recognition, check_ins: HandCheckIns | None, how: How | None
) -> Recognition:
    """Without `how`, it only tells of a check-in that the hand has made before."""
    if check_ins is None or recognition.alert or recognition.is_enrolled_picture:
        return recognition
    subject_key = recognition.candidate.subject_key
    if how:
        check_ins.make(desk, subject_key, how)
    return replace(recognition, check_in=check_ins.made(subject_key))


def _log(desk: Desk, answer: Identification, claimed_key: int | None) -> None:
    outcome: AuditOutcome = "alert" if answer.ground is Reason.ALERT else answer.decision
    with desk.database.writing() as connection:
        if answer.owner:
            owner_key = answer.owner.candidate.subject_key
            audit.record(desk, connection, "verify", claimed_key, owner_key, outcome="someone_else")
        elif claimed_key:
            audit.record(desk, connection, "verify", claimed_key, outcome=outcome)
        else:
            named = answer.candidates[0].subject_key if answer.decision in ("match", "review") else None
            audit.record(desk, connection, "search", named, outcome=outcome)


def _gone() -> RefusedError:
    return RefusedError(tr("This subject is no longer in the database. Take the sample again."))
