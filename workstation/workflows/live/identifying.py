"""Names the hands that come before a camera: one verdict a presentation."""

import threading
from dataclasses import dataclass, replace

from workstation.capture.camera.records import VideoFrame
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.live.guiding import Guiding
from workstation.workflows.live.inquiry import Inquiry
from workstation.workflows.live.kept_sample import kept_sample
from workstation.workflows.live.liveness import LifeCheck
from workstation.workflows.live.presentations import Moment, Presentation, Presenter
from workstation.workflows.live.records import Answered, Began, Event, Instruction, Left, Step
from workstation.workflows.recognition.identification import Question, claimed_subject_key
from workstation.workflows.recognition.method_gallery import MethodGallery
from workstation.workflows.verdicts.admission import HandCheckIns, settle
from workstation.workflows.verdicts.records import Identification

# Chosen.
_SPACE_LASTS_S = 15  # while no hand comes: the operator may have walked away since
_VERDICT_IN_DOUBT_S = 0.3  # for which it stays up while the hand in view may be another
_FOUND_AGAIN_S = 2  # within which a hand that a former identifier had in view is seen again


@dataclass(eq=False)
class _Turn:
    """A presentation, and what has been said of it."""

    presentation: Presentation
    life: LifeCheck | None
    inquiry: Inquiry
    check_ins: HandCheckIns | None
    number: int | None = None  # once it has begun
    claimed_id: str | None = None
    answer: Identification | None = None
    could_search: bool = False  # when it was answered
    was_poor: bool = False
    has_left: bool = False


class LiveIdentifier:
    """`feed` and `finish` block, and belong to one thread. Without `shows_probe`, answers have no probe.

    With `checks_in`, a match is a check-in. One that takes over from a `former` checks the hand in view
    in no second time.
    """

    def __init__(
        self,
        desk: Desk,
        *,
        is_attended: bool = False,
        gallery: MethodGallery | None = None,
        risk: float | None = None,
        shows_probe: bool = True,
        checks_in: bool = False,
        former: "LiveIdentifier | None" = None,
    ) -> None:
        self._desk = desk
        self._is_attended = is_attended
        self._question = Question(gallery or MethodGallery(desk), risk)
        self._shows_probe = shows_probe
        self._checks_in = checks_in
        self._inherited = former._check_ins_in_view() if former else None
        self._started_s: float | None = None
        self._presenter = Presenter(desk.parameters)
        self._guiding = Guiding()
        self._turn: _Turn | None = None
        self._count = 0
        self._time_s = 0.0
        self._lock = threading.Lock()  # for the operator's two wishes
        self._space_s: float | None = None
        self._claimed_id: str | None = None

    def attend(self, is_attended: bool = True) -> None:
        """The hand in view, or one that comes soon, needs no movement. False takes that back. Any thread."""
        with self._lock:
            self._space_s = self._time_s if is_attended else None

    def claim(self, subject_id: str | None) -> None:
        """The next verdict verifies this id, and spends it unless it is `unusable`. Any thread."""
        with self._lock:
            self._claimed_id = subject_id

    def feed(self, frame: VideoFrame) -> Step:
        self._time_s = frame.time_s
        if self._started_s is None:
            self._started_s = frame.time_s
        elif frame.time_s - self._started_s > _FOUND_AGAIN_S:
            self._inherited = None
        turn = self._turn
        moment = self._presenter.feed(frame, is_eager=not (turn and turn.presentation.is_settled))
        events = self._end_turn() if moment.ended else []
        wish = Instruction.SHOW_HAND
        if moment.current:
            turn = self._turn = self._turn or self._new_turn(moment.current)
            events += self._follow(turn, moment)
            wish = Instruction.TAKE_AWAY if turn.presentation.is_settled else turn.inquiry.wish
        return Step(self._guiding.guide(moment, wish, is_news=bool(events)), tuple(events))

    def finish(self) -> tuple[Event, ...]:
        """The stream has ended. A hand that is still in view gets its verdict."""
        self._presenter.finish()
        return tuple(self._end_turn())

    def _new_turn(self, presentation: Presentation) -> _Turn:
        life = LifeCheck(self._desk.parameters) if self._presenter.has_model else None
        check_ins = (self._inherited or HandCheckIns()) if self._checks_in else None
        return _Turn(presentation, life, self._new_inquiry(presentation, life), check_ins)

    def _check_ins_in_view(self) -> HandCheckIns | None:
        """Any thread."""
        turn = self._turn
        return turn.check_ins if turn else self._inherited

    def _new_inquiry(self, presentation: Presentation, life: LifeCheck | None) -> Inquiry:
        inquiry = Inquiry(self._desk, presentation, life, self._question, self._time_s)
        if self._is_attended:
            inquiry.attend()
        return inquiry

    def _follow(self, turn: _Turn, moment: Moment) -> list[Event]:
        presentation = turn.presentation
        if moment.sighting and presentation.is_hand and presentation.parted_s is None and self._take_space():
            turn.inquiry.attend()
        if presentation.is_settled:
            return self._withdraw_verdict(turn, moment)
        if turn.life and not turn.inquiry.is_attended:
            turn.life.observe(moment.sighting)
        events: list[Event] = []
        if turn.answer:
            if not _is_remedied(turn, moment):
                return self._withdraw_verdict(turn, moment)
            events += self._leave(turn)
            self._begin_again(turn)
        if moment.look and moment.belongs:
            turn.inquiry.take(moment.look, starts_over=moment.starts_over)
        if not (presentation.is_hand and moment.sighting):
            return events
        if turn.number is None:
            self._count += 1
            turn.number = self._count
            events.append(Began(turn.number))
        if presentation.parted_s is not None and presentation.shown:
            return events  # a verdict now might be shown to the next person
        if answer := self._take_claim(turn) or turn.inquiry.advance(moment):
            events.append(self._answer(turn, answer))
        return events

    def _begin_again(self, turn: _Turn) -> None:
        """What made the hand unusable has been put right, so it need not be lowered first."""
        was_attended = turn.inquiry.is_attended
        turn.inquiry = self._new_inquiry(turn.presentation, turn.life)
        if was_attended:
            turn.inquiry.attend()
        if turn.presentation.shown:
            turn.inquiry.take(turn.presentation.shown)
        turn.number = turn.answer = turn.claimed_id = None
        turn.has_left = False

    def _take_space(self) -> bool:
        with self._lock:
            space_s, self._space_s = self._space_s, None
        return space_s is not None and self._time_s - space_s <= _SPACE_LASTS_S

    def _take_claim(self, turn: _Turn) -> Identification | None:
        """Gives an answer if nobody has the id."""
        claimed_id = self._claimed_id
        if claimed_id == turn.claimed_id:
            return None
        turn.claimed_id = claimed_id
        try:
            key = claimed_subject_key(self._desk, claimed_id) if claimed_id else None
        except RefusedError as refusal:
            turn.inquiry.ask(self._question)
            turn.presentation.is_settled = True
            return Identification("unusable", None, failure=str(refusal))
        turn.inquiry.ask(replace(self._question, claimed_key=key))
        return None

    def _answer(self, turn: _Turn, answer: Identification) -> Answered:
        assert turn.number is not None
        inquiry, presentation = turn.inquiry, turn.presentation
        answer = settle(self._desk, answer, inquiry.question.claimed_key, None, turn.check_ins)
        turn.answer = answer
        turn.could_search = inquiry.may_search
        turn.was_poor = presentation.shown is None or presentation.shown.detection.is_poor
        presentation.is_settled |= answer.decision != "unusable"
        with self._lock:
            if presentation.is_settled and self._claimed_id == turn.claimed_id:
                self._claimed_id = None
        detection = inquiry.detection_behind(answer) if self._shows_probe else None
        probe = kept_sample(detection, self._desk.parameters) if detection else None
        return Answered(
            turn.number, self._time_s, answer, probe, turn.claimed_id, inquiry.is_attended, turn.check_ins
        )

    def _withdraw_verdict(self, turn: _Turn, moment: Moment) -> list[Event]:
        """If the hand turns out to be the same after all, it gets no second one."""
        parted_s = turn.presentation.parted_s
        is_in_doubt = parted_s is not None and moment.time_s - parted_s >= _VERDICT_IN_DOUBT_S
        return self._leave(turn) if is_in_doubt and turn.presentation.is_settled else []

    def _leave(self, turn: _Turn) -> list[Event]:
        has_left, turn.has_left = turn.has_left, True
        return [] if has_left or turn.number is None else [Left(turn.number)]

    def _end_turn(self) -> list[Event]:
        turn, self._turn = self._turn, None
        if turn is None or turn.number is None:
            return []
        self._inherited = None  # that hand has been and gone
        events: list[Event] = [] if turn.answer else [self._answer(turn, turn.inquiry.conclude())]
        return events + self._leave(turn)


def _is_remedied(turn: _Turn, moment: Moment) -> bool:
    """Of a hand that was answered `unusable`."""
    if not turn.inquiry.may_search:
        return False
    is_good_now = moment.belongs and moment.look is not None and not moment.look.detection.is_poor
    return not turn.could_search or (turn.was_poor and is_good_now)
