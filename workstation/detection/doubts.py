"""Why a sample is doubtful or failed, in words that an operator can act on."""

from enum import Enum


class Doubt(Enum):
    """Worst first. The name is stored; the value is shown."""

    NO_HAND = "No hand found. Show the palm side of one hand, fingers spread."
    NO_FINGERS = "No finger is left to use. Restore or place one, or take the sample again."
    NOT_BARE = "This is not bare skin with creases. Take off any glove, and show the palm side in good light."
    BACK_OF_HAND = "This is the back of a hand. Turn the hand over, and show the palm side."
    THUMB = "This is a thumb, or too little of a finger. Show a whole finger or the whole hand."
    NO_CREASES = "No finger creases are visible. Show the palm side, in focus."
    TWO_HANDS = "Two hands are in the picture. Show one alone, or click the one that is meant."
    MAYBE_BACK = "This may be the back of a hand. Check that the palm side shows."
    TOO_SMALL = "The hand is too small. Move closer or scan at a higher resolution."
    TOO_DARK = "Too dark. Take it again in more light."
    BLURRED = "Blurred. Take it again, still and in focus."
    GLARE = "Glare hides the creases. Turn off the flash or tilt the hand away from the light."
    STRIPES = "The scanner or the light makes stripes. Check the scanner's lamp, or use another light."
    OUT_OF_FRAME = "Fingertips are out of frame. Move the hand towards the middle."
    SPREAD_FINGERS = "Spread the fingers and hold them straight."
    UNSURE = "The fingers may be misplaced. Check the axes, or use a plainer background."
    FEWER_FINGERS = "Not all four fingers can be used. Check that each one shown has the right name."

    @property
    def is_fatal(self) -> bool:
        return self in _FATAL


_FATAL = {Doubt.NO_HAND, Doubt.NO_FINGERS, Doubt.NOT_BARE, Doubt.BACK_OF_HAND, Doubt.THUMB, Doubt.NO_CREASES}
