"""The shape of a right hand, palm towards the viewer and fingers up.

Points are complex numbers in millimetres: x to the right, y down, 0 on the middle finger's base crease.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from workstation.detection.geometry import Array
from workstation.detection.names import FingerName

STUMP_MM = 11.0

# The base crease's centre, length, width and lean in degrees of a typical adult's fingers.
_TYPICAL_FINGERS: dict[FingerName, tuple[complex, float, float, float]] = {
    "index": (24 + 4j, 72, 20.0, 11),
    "middle": (0j, 80, 20.0, 0),
    "ring": (-22.5 + 4j, 74, 18.6, -11),
    "little": (-41 + 15j, 59, 16.8, -26),
}
_THUMB_WEB = (34.5 + 16j, 35 + 29j, 36.5 + 41j, 41 + 47j)
_THENAR_EDGE = (53 + 78j, 42 + 92j, 28 + 102j, 23 + 110j)
_FOREARM = (23 + 126j, 29 + 175j, 36 + 280j, -50 + 280j, -41 + 175j, -35 + 126j)
_LITTLE_EDGE = (-35 + 109j, -42 + 98j, -49 + 78j, -51 + 54j, -51 + 34j)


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
        knuckles = sum(np.exp(-(((share - joint - 0.02) / 0.09) ** 2)) for joint in self.joints[:-1])
        pad = np.exp(-(((share - 0.8) / 0.1) ** 2))
        return self.width_mm / 2 * (1 - self.taper * share + 0.045 * knuckles + 0.035 * pad)

    def outline(self) -> Array:
        """Up the left side, round the tip and down the right side."""
        cap_mm = self.width_mm * (0.3 if self.stump else 0.5)
        along = np.linspace(4, self.reach_mm - cap_mm, 14)
        half = self.half_width_mm(along)
        arc = np.linspace(np.pi, 0, 11)[1:-1]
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
        spread = rng.uniform(0.8, 1.2)
        fingers = {
            name: replace(digit, lean_deg=digit.lean_deg * spread + rng.uniform(-2, 2), stump=name in without)
            for name, digit in self.fingers.items()
        }
        thumb = replace(self.thumb, lean_deg=self.thumb.lean_deg + rng.uniform(-6, 6))
        return replace(self, fingers=fingers, thumb=thumb)


def smooth(corners: Array) -> Array:
    """Round a path by cutting its corners again and again. Its ends stay."""
    for _ in range(4):
        start = corners[:-1]
        step = np.diff(corners)
        corners = np.r_[corners[0], np.c_[start + step / 4, start + step * 3 / 4].ravel(), corners[-1]]
    return corners


def grow(build_rng: Generator, hand_rng: Generator) -> Anatomy:
    """A hand. Both of a person's hands share what `build_rng` decides."""
    breadth, height, reach = build_rng.uniform(0.94, 1.05, 3)
    plumpness = build_rng.uniform(0.95, 1.04)
    taper = build_rng.uniform(0.15, 0.24)
    fingers = {
        name: Digit(
            base=complex(base.real * breadth, base.imag * height + hand_rng.uniform(-1, 1)),
            length_mm=length_mm * reach * build_rng.uniform(0.97, 1.03),
            width_mm=width_mm * breadth * plumpness,
            lean_deg=lean_deg,
            joints=(0.33 + hand_rng.uniform(-0.03, 0.03), 0.63 + hand_rng.uniform(-0.03, 0.03)),
            taper=taper,
            bend_mm=hand_rng.uniform(-1, 1) - lean_deg / 14,
        )
        for name, (base, length_mm, width_mm, lean_deg) in _TYPICAL_FINGERS.items()
    }
    thumb_base = complex(51 * breadth, 57 * height)
    thumb = Digit(thumb_base, 57 * reach, 24 * breadth, 42, (0.47,), taper + 0.04, build_rng.uniform(2, 7))
    return Anatomy(fingers, thumb, breadth, height)
