"""Enrolling and searching files with nobody there to ask: from a command, or from a program.

The code for videos is imported when one comes, so that a call without any starts no slower for it.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import TypeVar

from workstation.capture.camera.records import CameraError
from workstation.capture.camera.videos import is_video
from workstation.capture.decoding.refusals import PhotoError
from workstation.detection.records import Parameters
from workstation.workflows.batch import Failure, attempt, in_order
from workstation.workflows.desk import Desk
from workstation.workflows.recognition.enrollment import (
    ConcernError,
    Enrollment,
    Judge,
    OverruleError,
    always_flag,
    cautiously,
    enroll,
    log_abandoned,
    vouching,
)
from workstation.workflows.recognition.identification import identify, verify
from workstation.workflows.recognition.method_gallery import MethodGallery
from workstation.workflows.samples.analysis import Analysis, analyse_file
from workstation.workflows.subjects.erased_pictures import (
    check_file_not_erased,
    check_video_not_erased,
    video_labels,
)
from workstation.workflows.verdicts.admission import HandCheckIns
from workstation.workflows.verdicts.records import Identification

Result = TypeVar("Result")

SAMPLES_A_VIDEO = 3  # as many as a visit usually gives


def each_file(work: Callable[[Path], Result], names: Iterable[str]) -> Iterator[tuple[str, Result | Failure]]:
    """As `in_order`, but a video is worked on by the caller's thread, where a signal can stop it."""

    def work_on(name: str) -> Result:
        return work(Path(name))

    for are_videos, run in groupby(names, lambda name: is_video(Path(name))):
        if are_videos:
            yield from ((name, attempt(work_on, name)) for name in run)
        else:
            yield from in_order(work_on, run)


def samples_in(path: Path, parameters: Parameters, wanted: int = SAMPLES_A_VIDEO) -> list[Analysis]:
    """A picture, or the best frames of a video. Raises PhotoError, or RefusedError if no frame will do."""
    if not is_video(path):
        return [analyse_file(path, parameters)]
    from workstation.workflows.live.videos import video_samples

    with _failing_as_a_photo():
        return video_samples(path, parameters, wanted)


def answer_file(
    desk: Desk,
    path: Path,
    claimed_id: str | None,
    gallery: MethodGallery,
    risk: float | None,
    *,
    checks_in: bool = False,
) -> Identification:
    """One answer for a picture or a video. Raises PhotoError or RefusedError."""
    check_ins = HandCheckIns() if checks_in else None
    if is_video(path):
        from workstation.workflows.live.videos import answer_video

        with _failing_as_a_photo():
            return answer_video(
                desk, path, claimed_id=claimed_id, gallery=gallery, risk=risk, check_ins=check_ins
            ).answer
    probe = analyse_file(path, desk.parameters)
    if claimed_id is None:
        return identify(desk, probe, gallery=gallery, risk=risk, check_ins=check_ins)
    return verify(desk, claimed_id, probe, gallery=gallery, risk=risk, check_ins=check_ins)


@contextmanager
def _failing_as_a_photo() -> Iterator[None]:
    try:
        yield
    except CameraError as error:
        raise PhotoError(str(error)) from error


def judge_for(*, force: bool, other_hand: bool) -> Judge:
    judge: Judge = always_flag if force else cautiously
    return vouching(judge) if other_hand else judge


def checked_video_labels(desk: Desk, video: Path | None) -> dict[str, str]:
    """For its samples, so that an erasure keeps it out. Raises RefusedError if one does so already."""
    labels = video_labels(video) if video else {}
    check_video_not_erased(desk, labels)
    return labels


def enroll_unattended(
    desk: Desk,
    subject_id: str,
    analysis: Analysis,
    path: Path | None,
    consent_note: str,
    judge: Judge,
    *,
    name: str = "",
) -> Enrollment:
    """As `enroll`, but a concern that would be asked is a refusal, and is logged as one."""
    labels = checked_video_labels(desk, path if path and is_video(path) else None)
    check_file_not_erased(desk, analysis.original, path)
    try:
        return enroll(desk, subject_id, analysis, consent_note, judge=judge, labels=labels, name=name)
    except (ConcernError, OverruleError) as error:
        unanswered = error.unanswered if isinstance(error, OverruleError) else error
        log_abandoned(desk, subject_id, unanswered.owner_keys, is_refused=True)
        raise
