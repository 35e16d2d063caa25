"""Enrolling with nobody there to ask: from a command, or from a program."""

from pathlib import Path

from workstation.workflows.desk import Desk
from workstation.workflows.recognition.enrollment import (
    ConcernError,
    Enrollment,
    Judge,
    always_flag,
    cautiously,
    enroll,
    log_abandoned,
    vouching,
)
from workstation.workflows.samples.analysis import Analysis
from workstation.workflows.subjects.erased_pictures import check_file_not_erased


def judge_for(*, force: bool, other_hand: bool) -> Judge:
    judge: Judge = always_flag if force else cautiously
    return vouching(judge) if other_hand else judge


def enroll_unattended(
    desk: Desk, subject_id: str, analysis: Analysis, path: Path | None, consent_note: str, judge: Judge
) -> Enrollment:
    """As `enroll`, but a concern that would be asked is a refusal, and is logged as one."""
    check_file_not_erased(desk, analysis.original, path)
    try:
        return enroll(desk, subject_id, analysis, consent_note, judge=judge)
    except ConcernError as error:
        log_abandoned(desk, subject_id, error.owner_keys, is_refused=True)
        raise
