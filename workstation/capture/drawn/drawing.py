"""One sample of one drawn person's hand."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator, default_rng

from workstation.capture.drawn.anatomy import Anatomy, grow
from workstation.capture.drawn.canvas import Canvas
from workstation.capture.drawn.lines import Ink, hand_ink
from workstation.capture.drawn.skin import paint, skin_tone
from workstation.detection.geometry import Array, Point
from workstation.detection.names import FingerName, Side

COLUMNS = 900
ROWS = 1200
_PX_PER_MM = 4.55
_MARGIN_PX = 24
_WRIST_MM = 125
_TURN_DEG = (-20, 20)
_ZOOM = (0.97, 1.03)
_SLACK_SHARE = (0.3, 0.7)  # of the free room: the part that lies left of the hand, and above it


@dataclass(frozen=True, eq=False)
class DrawnHand:
    pixels: Array  # RGB uint8
    creases: dict[FingerName, tuple[Point, Point]]  # the true proximal and distal centres


@dataclass(frozen=True, eq=False)
class Sitter:
    """One person's hand in one pose, ready to be painted."""

    anatomy: Anatomy
    ink: Ink
    tone: Array
    rng: Generator  # for all else that differs between samples

    @classmethod
    def of(cls, person: int, sample: int, side: Side, without: Collection[FingerName] = ()) -> "Sitter":
        mirrored = side == "left"
        build_rng = default_rng([0, person])
        hand_rng = default_rng([1, person, mirrored])
        sample_rng = default_rng([2, person, mirrored, sample])
        anatomy = grow(build_rng, hand_rng).posed(sample_rng, without)
        return cls(anatomy, hand_ink(hand_rng, anatomy), skin_tone(build_rng), sample_rng)


def draw_hand(
    person: int,
    sample: int = 0,
    *,
    side: Side = "right",
    turn_deg: float | None = None,
    without: Collection[FingerName] = (),
) -> DrawnHand:
    """Draw a hand from the palm side. The same arguments give the same picture.

    Shape and creases follow from `person` and `side`; pose, light and noise from `sample` too.
    `turn_deg` is clockwise from fingers up, by default within ±20. Fingers in `without` are stumps.
    """
    sitter = Sitter.of(person, sample, side, without)
    anatomy = sitter.anatomy
    canvas = _lay_down(sitter.rng, anatomy, side == "left", turn_deg)
    pixels = paint(sitter.rng, canvas, anatomy, sitter.ink, sitter.tone)
    creases = {}
    for name, finger in anatomy.fingers.items():
        if not finger.stump:
            proximal, distal = canvas.to_pixels(finger.place(np.array(finger.joints) * finger.length_mm * 1j))
            creases[name] = (
                (float(proximal.real), float(proximal.imag)),
                (float(distal.real), float(distal.imag)),
            )
    return DrawnHand(pixels, creases)


def _lay_down(rng: Generator, anatomy: Anatomy, mirrored: bool, turn_deg: float | None) -> Canvas:
    """Place the hand so that all of it down to the wrist is in the picture, however it is turned."""
    usual_turn_deg = rng.uniform(*_TURN_DEG)
    turn = np.exp(1j * np.radians(usual_turn_deg if turn_deg is None else turn_deg))
    step_px = complex(turn * _PX_PER_MM * rng.uniform(*_ZOOM))
    canvas = Canvas(COLUMNS, ROWS, 0j, step_px, mirrored)
    outline = anatomy.outline()
    pixels = canvas.to_pixels(outline[outline.imag < _WRIST_MM])
    points = np.c_[pixels.real, pixels.imag]
    size = np.array([COLUMNS, ROWS])
    extent = np.ptp(points, axis=0)
    shrink = min(1.0, *(size - 2 * _MARGIN_PX) / extent)
    slack = size - 2 * _MARGIN_PX - extent * shrink
    x, y = _MARGIN_PX + slack * rng.uniform(*_SLACK_SHARE, 2) - points.min(axis=0) * shrink
    return replace(canvas, origin_px=complex(x, y), step_px=complex(canvas.step_px * shrink))
