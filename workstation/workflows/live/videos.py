"""A video in the place of an image, and in the place of a camera."""

import math
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from workstation.capture.camera.streams import open_stream
from workstation.detection.doubts import Doubt
from workstation.detection.records import Parameters
from workstation.matching.decision import Reason
from workstation.support.translation import tr
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.live.enrolling import sample_beside
from workstation.workflows.live.evidence import MOST_TRIES, Evidence
from workstation.workflows.live.kept_sample import kept_sample
from workstation.workflows.live.looks import BestLooks, Look
from workstation.workflows.live.presentations import Presenter
from workstation.workflows.live.records import Answered
from workstation.workflows.recognition.identification import Question, claimed_subject_key
from workstation.workflows.recognition.method_gallery import MethodGallery
from workstation.workflows.samples.analysis import Analysis, usable_template
from workstation.workflows.verdicts.admission import HandCheckIns, settle
from workstation.workflows.verdicts.records import Identification

_LOOKS_A_SAMPLE = 4  # chosen: kept to choose from


@dataclass(frozen=True)
class _Viewing:
    looks: list[Look]  # the best that differ, best first
    cause: tuple[Doubt, ...]  # what was wrong with most
    time_s: float
    has_several_hands: bool = False


def answer_video(
    desk: Desk,
    path: Path,
    *,
    claimed_id: str | None = None,
    gallery: MethodGallery | None = None,
    risk: float | None = None,
    check_ins: HandCheckIns | None = None,
    is_cancelled: Callable[[], bool] = lambda: False,
) -> Answered:
    """One answer, logged once. As for an image, no movement is asked for.

    Raises CameraError, and RefusedError if nobody has the claimed id.
    """
    claimed_key = None if claimed_id is None else claimed_subject_key(desk, claimed_id)
    viewing = _view(path, desk.parameters, MOST_TRIES, is_cancelled)
    evidence = Evidence(desk, Question(gallery or MethodGallery(desk), risk, claimed_key))
    for look in viewing.looks:
        evidence.offer(look)
    if viewing.has_several_hands:
        answer = Identification("unusable", Reason.SEVERAL_HANDS)
    else:
        answer = evidence.conclude(viewing.cause)
    detection = evidence.detection_behind(answer)
    probe = kept_sample(detection, desk.parameters, path.name) if detection else None
    answer = settle(desk, answer, claimed_key, probe, check_ins)
    return Answered(1, viewing.time_s, answer, probe, claimed_id, is_attended=True, check_ins=check_ins)


def video_samples(
    path: Path, parameters: Parameters, wanted: int, *, is_cancelled: Callable[[], bool] = lambda: False
) -> list[Analysis]:
    """At least one, and at most `wanted`. Raises CameraError, and RefusedError with what to do instead."""
    viewing = _view(path, parameters, _LOOKS_A_SAMPLE * wanted, is_cancelled)
    if viewing.has_several_hands:
        raise RefusedError(tr("The video shows different hands in turn. Film one hand only."))
    samples: list[Analysis] = []
    for look in _varied_first(viewing.looks):
        taken = [usable_template(it) for it in samples]
        if len(samples) < wanted and (sample := sample_beside(look, taken, parameters, path.name)):
            samples.append(sample)
    if not samples:
        raise RefusedError(" ".join(doubt.text for doubt in viewing.cause))
    return samples


def _varied_first(looks: list[Look]) -> Iterator[Look]:
    """The best, then each time the one least like those before. Poor ones only if there are no others."""
    left = [it for it in looks if it.is_telling] or looks
    before: list[Look] = []

    def drawbacks(look: Look) -> tuple[bool, float]:
        template = usable_template(look.probe)
        sameness = max((template.sameness(usable_template(it.probe)) for it in before), default=0)
        return look.detection.is_poor, sameness - look.detection.quality

    while left:
        before.append(min(left, key=drawbacks))
        left = [it for it in left if it is not before[-1]]
        yield before[-1]


def _view(path: Path, parameters: Parameters, most_looks: int, is_cancelled: Callable[[], bool]) -> _Viewing:
    """The hand may leave and come back: only its creases say that there is another."""
    presenter = Presenter(parameters, gone_s=math.inf)
    looks = BestLooks(most_looks)
    time_s = 0.0
    with closing(open_stream(str(path.absolute()))) as stream:
        while (frame := stream.read()) is not None:
            if is_cancelled():
                raise RefusedError(tr("The video was not read to its end."))
            time_s = frame.time_s
            moment = presenter.feed(frame)
            if moment.ended:
                return _Viewing([], (), time_s, has_several_hands=True)
            if moment.starts_over:
                looks = BestLooks(most_looks)
            if moment.look and moment.belongs:
                looks.offer(moment.look)
    presentation = presenter.finish()
    return _Viewing(list(looks), presentation.cause if presentation else (Doubt.NO_HAND,), time_s)
