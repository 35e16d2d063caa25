"""The words for fingers, creases, sides, finders and statuses, as they are stored and printed."""

from typing import Literal, get_args

FingerName = Literal["index", "middle", "ring", "little", "single"]
CreaseName = Literal["proximal", "distal"]
Side = Literal["left", "right"]
Status = Literal["ok", "doubtful", "failed"]
FinderName = Literal["auto", "outline", "landmarks", "threshold", "meanshift"]

FINGER_NAMES: tuple[FingerName, ...] = get_args(FingerName)
HAND_FINGERS = FINGER_NAMES[:4]
CREASE_NAMES: tuple[CreaseName, ...] = get_args(CreaseName)
FINDER_NAMES: tuple[FinderName, ...] = get_args(FinderName)


def are_opposite(side: Side | None, other: Side | None) -> bool:
    """An unknown side is opposite to none."""
    return {side, other} == {"left", "right"}
