"""What a frame leads to: a guide for the preview, and events for whoever follows the camera."""

from dataclasses import dataclass
from enum import Enum

from workstation.detection.geometry import Axis, Box
from workstation.support.translation import QT_TR_NOOP, tr
from workstation.workflows.samples.analysis import Analysis
from workstation.workflows.verdicts.admission import HandCheckIns
from workstation.workflows.verdicts.records import Identification


class Instruction(Enum):
    """The one thing that the person should do now."""

    SHOW_HAND = QT_TR_NOOP("Hold up your palm")
    ONE_HAND = QT_TR_NOOP("One hand only")
    CLOSER = QT_TR_NOOP("Come closer")
    WHOLE_HAND = QT_TR_NOOP("Show the whole hand")
    TURN_OVER = QT_TR_NOOP("Turn the hand over")
    BARE_HAND = QT_TR_NOOP("Show a bare palm")
    SPREAD = QT_TR_NOOP("Spread the fingers")
    MORE_LIGHT = QT_TR_NOOP("More light is needed")
    HOLD_STILL = QT_TR_NOOP("Hold still")
    CLOSE_AND_SPREAD = QT_TR_NOOP("Close your fingers, then spread them")
    CHANGE_POSE = QT_TR_NOOP("Tilt the hand a little")
    RAISE_AGAIN = QT_TR_NOOP("Lower your hand, then raise it again")
    TAKE_AWAY = QT_TR_NOOP("Lower your hand")

    @property
    def text(self) -> str:
        return tr(self.value)


@dataclass(frozen=True)
class Guide:
    """Geometry is in the frame's own pixels, which are not mirrored."""

    instruction: Instruction
    axes: tuple[Axis, ...] = ()
    boxes: tuple[Box, ...] = ()


@dataclass(frozen=True)
class Began:
    """A hand has come."""

    presentation: int  # counted from 1


@dataclass(frozen=True, eq=False)
class Answered:
    """The one verdict of a presentation. It has been logged."""

    presentation: int
    time_s: float
    answer: Identification
    probe: Analysis | None  # of the best frame, cut to the hand. None if no frame was usable.
    claimed_id: str | None = None
    is_attended: bool = False  # so no movement was asked for
    check_ins: HandCheckIns | None = None  # for any further search of this hand


@dataclass(frozen=True, eq=False)
class Taken:
    """A sample to enroll, cut to the hand. Nothing has been stored."""

    presentation: int
    analysis: Analysis


@dataclass(frozen=True)
class Left:
    """The hand has gone, or another has taken its place. Its verdict must go too."""

    presentation: int


Event = Began | Answered | Taken | Left


@dataclass(frozen=True)
class Step:
    guide: Guide
    events: tuple[Event, ...] = ()
