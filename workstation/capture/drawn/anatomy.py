"""The shape of a right hand, palm towards the viewer and fingers up.

Points are complex numbers in millimetres: x to the right, y down, 0 on the middle finger's base crease.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from workstation.detection.geometry import Array
from workstation.detection.names import FingerName

STUMP_MM = 11.0


class _TypicalFinger(NamedTuple):
    base: complex  # the base crease's centre
    length_mm: float
    width_mm: float
    lean_deg: float


_TYPICAL_FINGERS: dict[FingerName, _TypicalFinger] = {
    "index": _TypicalFinger(24 + 4j, 72, 20.0, 11),
    "middle": _TypicalFinger(0j, 80, 20.0, 0),
    "ring": _TypicalFinger(-22.5 + 4j, 74, 18.6, -11),
    "little": _TypicalFinger(-41 + 15j, 59, 16.8, -26),
}
_THUMB_WEB = (34.5 + 16j, 35 + 29j, 36.5 + 41j, 41 + 47j)
_THENAR_EDGE = (53 + 78j, 42 + 92j, 28 + 102j, 23 + 110j)
_FOREARM = (23 + 126j, 29 + 175j, 36 + 280j, -50 + 280j, -41 + 175j, -35 + 126j)
_LITTLE_EDGE = (-35 + 109j, -42 + 98j, -49 + 78j, -51 + 54j, -51 + 34j)
_THUMB = _TypicalFinger(51 + 57j, 57, 24, 42)

# In shares of a digit's length.
_JOINTS = (0.33, 0.63)
_THUMB_JOINTS = (0.47,)
_JOINT_SHIFT = (-0.03, 0.03)
_KNUCKLE_BEYOND_JOINT = 0.02
_KNUCKLE_REACH = 0.09
_PAD_AT = 0.8
_PAD_REACH = 0.1

# In shares of a digit's width.
_KNUCKLE_SWELL = 0.045
_PAD_SWELL = 0.035
_TAPER = (0.15, 0.24)
_THUMB_EXTRA_TAPER = 0.04
_TIP_CAP = 0.5
_STUMP_CAP = 0.3

# Factors on the typical hand.
_BUILD = (0.94, 1.05)
_PLUMPNESS = (0.95, 1.04)
_FINGER_LENGTH = (0.97, 1.03)
_SPREAD = (0.8, 1.2)

_LEAN_SHIFT_DEG = (-2, 2)
_THUMB_LEAN_SHIFT_DEG = (-6, 6)
_BASE_SHIFT_MM = (-1, 1)
_BEND_MM = (-1, 1)
_THUMB_BEND_MM = (2, 7)
_LEAN_DEG_A_BEND_MM = 14  # a leaning finger curves back
_SIDE_START_MM = 4
_SIDE_POINTS = 14
_CAP_POINTS = 11
_SMOOTHING_ROUNDS = 4


@dataclass(frozen=True)
class Digit:
    """A finger or the thumb."""

    base: complex
    length_mm: float
    width_mm: float
    lean_deg: float  # clockwise from straight up
    joints: tuple[float, ...]  # as shares of the length
    taper: float  # the share of the width lost by the tip
    bend_mm: float  # how far the tip strays sideways
    stump: bool = False

    @property
    def reach_mm(self) -> float:
        return STUMP_MM if self.stump else self.length_mm

    def place(self, local: ArrayLike) -> Array:
        """Hand points for points given as `across + along * 1j`, in millimetres from the base."""
        across = np.real(np.asarray(local))
        along = np.imag(np.asarray(local))
        upright = across + self.bend_mm * (along / self.length_mm) ** 2 - 1j * along
        return self.base + upright * np.exp(1j * np.radians(self.lean_deg))

    def half_width_mm(self, along_mm: Array) -> Array:
        share = along_mm / self.length_mm
        from_knuckles = (share - joint - _KNUCKLE_BEYOND_JOINT for joint in self.joints[:-1])
        knuckles = sum(np.exp(-((offset / _KNUCKLE_REACH) ** 2)) for offset in from_knuckles)
        pad = np.exp(-(((share - _PAD_AT) / _PAD_REACH) ** 2))
        return self.width_mm / 2 * (1 - self.taper * share + _KNUCKLE_SWELL * knuckles + _PAD_SWELL * pad)

    def outline(self) -> Array:
        """Up the left side, round the tip and down the right side."""
        cap_mm = self.width_mm * (_STUMP_CAP if self.stump else _TIP_CAP)
        along = np.linspace(_SIDE_START_MM, self.reach_mm - cap_mm, _SIDE_POINTS)
        half = self.half_width_mm(along)
        arc = np.linspace(np.pi, 0, _CAP_POINTS)[1:-1]
        cap = half[-1] * np.cos(arc) + 1j * (along[-1] + cap_mm * np.sin(arc))
        return self.place(np.r_[-half + 1j * along, cap, (half + 1j * along)[::-1]])


@dataclass(frozen=True)
class Anatomy:
    fingers: dict[FingerName, Digit]  # from index to little
    thumb: Digit
    breadth: float  # of the palm, against a typical one
    height: float

    @property
    def digits(self) -> list[Digit]:
        return [*self.fingers.values(), self.thumb]

    def on_palm(self, typical: ArrayLike) -> Array:
        """Where points of a typical palm lie on this one."""
        points = np.asarray(typical)
        return points.real * self.breadth + 1j * points.imag * self.height

    def outline(self) -> Array:
        fingers = list(self.fingers.values())[::-1]
        parts = [fingers[0].outline()]
        for left, right in pairwise(fingers):
            parts += [left.place([left.width_mm / 2 - 1j]), right.place([-right.width_mm / 2 - 1j])]
            parts.append(right.outline())
        parts += [self.on_palm(_THUMB_WEB), self.thumb.outline()]
        return smooth(np.concatenate([*parts, self.on_palm(_THENAR_EDGE + _FOREARM + _LITTLE_EDGE)]))

    def posed(self, rng: Generator, without: Collection[FingerName]) -> "Anatomy":
        """This hand as it was put down once."""
        spread = rng.uniform(*_SPREAD)
        fingers = {
            name: replace(
                digit, lean_deg=digit.lean_deg * spread + rng.uniform(*_LEAN_SHIFT_DEG), stump=name in without
            )
            for name, digit in self.fingers.items()
        }
        thumb = replace(self.thumb, lean_deg=self.thumb.lean_deg + rng.uniform(*_THUMB_LEAN_SHIFT_DEG))
        return replace(self, fingers=fingers, thumb=thumb)


def smooth(corners: Array) -> Array:
    """Round a path by cutting its corners again and again. Its ends stay."""
    for _ in range(_SMOOTHING_ROUNDS):
        start = corners[:-1]
        step = np.diff(corners)
        corners = np.r_[corners[0], np.c_[start + step / 4, start + step * 3 / 4].ravel(), corners[-1]]
    return corners


def grow(build_rng: Generator, hand_rng: Generator) -> Anatomy:
    """A hand. Both of a person's hands share what `build_rng` decides."""
    breadth, height, reach = build_rng.uniform(*_BUILD, 3)
    plumpness = build_rng.uniform(*_PLUMPNESS)
    taper = build_rng.uniform(*_TAPER)
    fingers = {
        name: Digit(
            base=complex(base.real * breadth, base.imag * height + hand_rng.uniform(*_BASE_SHIFT_MM)),
            length_mm=length_mm * reach * build_rng.uniform(*_FINGER_LENGTH),
            width_mm=width_mm * breadth * plumpness,
            lean_deg=lean_deg,
            joints=tuple(joint + hand_rng.uniform(*_JOINT_SHIFT) for joint in _JOINTS),
            taper=taper,
            bend_mm=hand_rng.uniform(*_BEND_MM) - lean_deg / _LEAN_DEG_A_BEND_MM,
        )
        for name, (base, length_mm, width_mm, lean_deg) in _TYPICAL_FINGERS.items()
    }
    thumb = Digit(
        base=complex(_THUMB.base.real * breadth, _THUMB.base.imag * height),
        length_mm=_THUMB.length_mm * reach,
        width_mm=_THUMB.width_mm * breadth,
        lean_deg=_THUMB.lean_deg,
        joints=_THUMB_JOINTS,
        taper=taper + _THUMB_EXTRA_TAPER,
        bend_mm=build_rng.uniform(*_THUMB_BEND_MM),
    )
    return Anatomy(fingers, thumb, breadth, height)
