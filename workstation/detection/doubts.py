"""Why a sample is doubtful or failed, in words that an operator can act on.

A new doubt is one member of `Doubt`, which `quality.py` then raises. All else follows from its kind.
"""

from enum import Enum, auto
from typing import Self

from workstation.support.translation import QT_TR_NOOP, tr


class Kind(Enum):
    NOTHING_FOUND = auto()  # the sample fails, though another finder or a correction may find the hand
    WRONG_THING = auto()  # the sample fails: it is not the palm side of bare fingers
    POSE = auto()  # doubtful: what was found may be misplaced or misnamed
    LOOKS = auto()  # doubtful: the picture is poor, but what was found in it stands


class Doubt(Enum):
    """Worst first. The name is stored, and must stay."""

    NO_HAND = (
        Kind.NOTHING_FOUND,
        QT_TR_NOOP("No hand found."),
        QT_TR_NOOP("Show the palm side of one hand, fingers spread."),
    )
    NO_FINGERS = (
        Kind.NOTHING_FOUND,
        QT_TR_NOOP("Neither a finger nor the palm is left to use."),
        QT_TR_NOOP("Restore or place one, or take the sample again."),
    )
    NOT_BARE = (
        Kind.WRONG_THING,
        QT_TR_NOOP("This is not bare skin with creases."),
        QT_TR_NOOP("Take off any glove, and show the palm side in good light."),
    )
    BACK_OF_HAND = (
        Kind.WRONG_THING,
        QT_TR_NOOP("This is the back of a hand."),
        QT_TR_NOOP("Turn the hand over, and show the palm side."),
    )
    THUMB = (
        Kind.WRONG_THING,
        QT_TR_NOOP("This is a thumb, or too little of a finger."),
        QT_TR_NOOP("Show a whole finger or the whole hand."),
    )
    NO_CREASES = (
        Kind.NOTHING_FOUND,
        QT_TR_NOOP("No finger creases are visible."),
        QT_TR_NOOP("Show the palm side, in focus."),
    )
    TWO_HANDS = (
        Kind.POSE,
        QT_TR_NOOP("Two hands are in the picture."),
        QT_TR_NOOP("Show one alone, or click the one that is meant."),
    )
    MAYBE_BACK = (
        Kind.POSE,
        QT_TR_NOOP("This may be the back of a hand."),
        QT_TR_NOOP("Check that the palm side shows."),
    )
    TOO_SMALL = (
        Kind.LOOKS,
        QT_TR_NOOP("The hand is too small."),
        QT_TR_NOOP("Move closer or scan at a higher resolution."),
    )
    TOO_DARK = (Kind.LOOKS, QT_TR_NOOP("Too dark."), QT_TR_NOOP("Take it again in more light."))
    BLURRED = (Kind.LOOKS, QT_TR_NOOP("Blurred."), QT_TR_NOOP("Take it again, still and in focus."))
    GLARE = (
        Kind.LOOKS,
        QT_TR_NOOP("Glare hides the creases."),
        QT_TR_NOOP("Turn off the flash or tilt the hand away from the light."),
    )
    DYED = (
        Kind.LOOKS,
        QT_TR_NOOP("Henna, ink or deep shadows hide the lines."),
        QT_TR_NOOP("Take it again in even light, or use the other hand."),
    )
    LITTLE_DETAIL = (
        Kind.LOOKS,
        QT_TR_NOOP("Too few lines show."),
        QT_TR_NOOP("Take another, with the palm flat, in focus and lit from the front."),
    )
    STRIPES = (
        Kind.LOOKS,
        QT_TR_NOOP("The scanner or the light makes stripes."),
        QT_TR_NOOP("Check the scanner's lamp, or use another light."),
    )
    OUT_OF_FRAME = (
        Kind.POSE,
        QT_TR_NOOP("Fingertips are out of frame."),
        QT_TR_NOOP("Move the hand towards the middle."),
    )
    SPREAD_FINGERS = (Kind.POSE, QT_TR_NOOP("Spread the fingers and hold them straight."))
    UNSURE = (
        Kind.POSE,
        QT_TR_NOOP("The fingers may be misplaced."),
        QT_TR_NOOP("Check the axes, or use a plainer background."),
    )
    FEWER_FINGERS = (
        Kind.POSE,
        QT_TR_NOOP("Not all four fingers can be used."),
        QT_TR_NOOP("Check that each one shown has the right name."),
    )

    _value_: str
    kind: Kind
    _cause: str
    _advice: str

    def __new__(cls, kind: Kind, cause: str, advice: str = "") -> Self:
        doubt = object.__new__(cls)
        doubt._value_ = f"{cause} {advice}".strip()
        doubt.kind = kind
        doubt._cause = cause
        doubt._advice = advice
        return doubt

    @property
    def value(self) -> str:
        """The English, for files that programs read. Show `text`."""
        return self._value_

    @property
    def is_fatal(self) -> bool:
        return self.kind in (Kind.NOTHING_FOUND, Kind.WRONG_THING)

    @property
    def cause(self) -> str:
        return tr(self._cause)

    @property
    def text(self) -> str:
        """The cause and the advice, in the operator's language."""
        return f"{self.cause} {tr(self._advice)}" if self._advice else self.cause
