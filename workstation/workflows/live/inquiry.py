"""One presentation on its way to a verdict: when to search, and when to give up."""

import math
from dataclasses import dataclass

from workstation.detection.records import Detection
from workstation.matching.decision import Reason
from workstation.workflows.desk import Desk
from workstation.workflows.live.evidence import MOST_TRIES, Evidence
from workstation.workflows.live.liveness import LifeCheck
from workstation.workflows.live.looks import BestLooks, Look
from workstation.workflows.live.presentations import Moment, Presentation
from workstation.workflows.live.records import Instruction
from workstation.workflows.recognition.identification import Question
from workstation.workflows.verdicts.records import Identification

# Chosen.
_PAUSE_A_TRY_S = 0.2  # each pause is longer by this, so that the last tries see other poses
_POOR_AFTER_S = 0.3  # a hand that has just come will be sharper in a moment
_NOTHING_NEW_S = 2.5
_POOR_PATIENCE_S = 10
_MOVING_PATIENCE_S = 20


@dataclass
class _Gate:
    """Apart from the inquiry: a cycle of references would keep frames in memory long after the hand left."""

    life: LifeCheck | None
    is_attended: bool = False

    def allows(self, look: Look) -> bool:
        if self.is_attended:
            return True
        life = self.life
        return bool(life and look.template and life.has_moved and life.vouches_for(look.template))


class Inquiry:
    """Hands-free, nothing is searched for until it is known to be of a hand that moved."""

    def __init__(
        self,
        desk: Desk,
        presentation: Presentation,
        life: LifeCheck | None,
        question: Question,
        time_s: float,
    ) -> None:
        """`life` is None where movement cannot be seen."""
        self._desk = desk
        self._presentation = presentation
        self._gate = _Gate(life)
        self._began_s = time_s
        self._waiting_s = time_s  # since the last try, or since the hand moved
        self._best = BestLooks(MOST_TRIES)
        self.ask(question)

    @property
    def is_attended(self) -> bool:
        return self._gate.is_attended

    @property
    def may_search(self) -> bool:
        return self.is_attended or bool(self._gate.life and self._gate.life.has_moved)

    @property
    def wish(self) -> Instruction:
        if not self.may_search:
            return Instruction.CLOSE_AND_SPREAD
        return Instruction.CHANGE_POSE if self._evidence.tries else Instruction.HOLD_STILL

    def ask(self, question: Question) -> None:
        self.question = question
        self._evidence = Evidence(self._desk, question, self._gate.allows)
        self._tried_s = -math.inf
        self._offer_again()

    def attend(self) -> None:
        if not self.is_attended:
            self._gate.is_attended = True
            self._offer_again()

    def take(self, look: Look, *, starts_over: bool = False) -> None:
        if starts_over:
            self._best = BestLooks(MOST_TRIES)
            self._evidence.start_over()
        self._best.offer(look)
        self._evidence.offer(look)

    def advance(self, moment: Moment) -> Identification | None:
        """The answer, once it is sure or has given up."""
        time_s = moment.time_s
        age_s = time_s - self._began_s
        if not self.may_search:
            is_futile = self._gate.life is None and self._presentation.shown is not None
            self._waiting_s = time_s
            return self.conclude() if is_futile or age_s >= _MOVING_PATIENCE_S else None
        evidence = self._evidence
        tries = evidence.tries
        if time_s - self._tried_s >= tries * _PAUSE_A_TRY_S:
            if answer := evidence.try_next(takes_poor=age_s >= _POOR_AFTER_S):
                return answer
            if evidence.tries > tries:
                self._tried_s = self._waiting_s = time_s
        patience_s = _NOTHING_NEW_S if evidence.has_had_its_chance else _POOR_PATIENCE_S
        is_over = evidence.tries == MOST_TRIES or time_s - self._waiting_s >= patience_s
        return self.conclude() if is_over else None

    def conclude(self) -> Identification:
        answer = self._evidence.conclude(self._presentation.cause)
        shown = self._presentation.shown
        if self.is_attended or self._evidence.tries or answer.failure or not (shown and shown.is_open):
            return answer
        ground = Reason.NOT_MOVED if self._gate.life else Reason.NEEDS_MODEL
        return Identification("unusable", ground, doubts=shown.detection.doubts)

    def detection_behind(self, answer: Identification) -> Detection | None:
        shown = self._presentation.shown
        return self._evidence.detection_behind(answer) or (shown.detection if shown else None)

    def _offer_again(self) -> None:
        for look in self._best:
            self._evidence.offer(look)
