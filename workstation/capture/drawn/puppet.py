"""A hand that is painted once and cut into pieces, so that its fingers can move at little cost."""

from dataclasses import dataclass, replace
from itertools import pairwise

import cv2
import numpy as np

from workstation.capture.drawn.anatomy import Digit
from workstation.capture.drawn.canvas import Canvas, as_pairs
from workstation.capture.drawn.drawing import Sitter
from workstation.capture.drawn.skin import GROUND, paint
from workstation.detection.geometry import Array

# The corners of what is painted, in millimetres.
_TOP_LEFT = -100 - 98j
_BOTTOM_RIGHT = 118 + 215j

_CLOSED_LEAN_DEG = (-2.0, 0.0, 2.0, 4.0)  # from index to little
_FIST_DEG = np.array([52, 148, 185])  # of each phalanx against the palm's plane, from the base outwards
_KNUCKLE_BEHIND_BASE_MM = 14

# In millimetres along a finger.
_ROOT_MM = -7  # from here to its base, a finger fades into the palm
_STUMP_MM = 2  # stays with the palm
_OVERLAP_MM = 1.0  # of two phalanges
_SPARE_MM = 1.5  # around its outline

# Cosines of a phalanx's angle against the palm's plane.
_STEEP = 0.85
_FLATTEST = 0.12  # below it, the back shows

# A finger's back is drawn as ever narrower, lighter strokes: their width and their light.
_BACK_STROKES = ((1.0, 0.5), (0.9, 0.66), (0.76, 0.77), (0.58, 0.85), (0.34, 0.9))
_NAIL_WIDTH = 0.52  # of the finger's
_NAIL_FROM = 0.68  # of the last phalanx
_NAIL_TINT = (1.0, 1.02, 1.1)
_FRACTION_BITS = 4


@dataclass(frozen=True)
class Grip:
    spread: float = 1.0  # 0 with the fingers together, 1 as painted
    curl: float = 0.0  # 1 in a fist


class Puppet:
    def __init__(self, sitter: Sitter, px_per_mm: float) -> None:
        size_px = (_BOTTOM_RIGHT - _TOP_LEFT) * px_per_mm
        self.canvas = Canvas(int(size_px.real), int(size_px.imag), -_TOP_LEFT * px_per_mm, px_per_mm, False)
        self._tone = sitter.tone
        self._fingers = list(sitter.anatomy.fingers.values())
        self._open = paint(sitter.rng, self.canvas, sitter.anatomy, sitter.ink, sitter.tone)
        self._cover = self.canvas.fill(sitter.anatomy.outline())
        self._palm = self._open.copy()
        for finger in self._fingers:
            self._palm[self.canvas.fill(_sleeve(finger, _STUMP_MM, finger.length_mm + _SPARE_MM)) > 0] = (
                GROUND
            )
        self._phalanges = [
            [self._piece(finger, *ends_mm) for ends_mm in pairwise(_joints_mm(finger))]
            for finger in self._fingers
        ]
        self._last = (Grip(), self._open)

    def posed(self, grip: Grip) -> Array:
        """The RGB picture on `canvas`. Do not write to it."""
        if grip != self._last[0]:
            pixels = self._palm.copy()
            for finger, pieces, closed_deg in zip(
                self._fingers, self._phalanges, _CLOSED_LEAN_DEG, strict=True
            ):
                lean_deg = closed_deg + grip.spread * (finger.lean_deg - closed_deg)
                self._draw_finger(pixels, finger, pieces, replace(finger, lean_deg=lean_deg), grip.curl)
            self._last = (grip, pixels)
        return self._last[1]

    def _piece(self, finger: Digit, start_mm: float, end_mm: float) -> "_Piece":
        is_first = start_mm == 0
        sleeve = _sleeve(finger, _ROOT_MM if is_first else start_mm - _OVERLAP_MM, end_mm + _OVERLAP_MM)
        left, top, columns, rows = cv2.boundingRect(as_pairs(self.canvas.to_pixels(sleeve)))
        window = np.s_[top : top + rows, left : left + columns]
        corner_px = complex(left, top)
        part = replace(self.canvas, columns=columns, rows=rows, origin_px=self.canvas.origin_px - corner_px)
        opacity = part.fill(sleeve) * self._cover[window]
        if is_first:
            along_mm = -((part.hand_points() - finger.base) * np.exp(-1j * np.radians(finger.lean_deg))).imag
            opacity *= np.clip(1 - along_mm / _ROOT_MM, 0, 1)
        return _Piece(self._open[window], opacity, corner_px)

    def _draw_finger(
        self, pixels: Array, painted: Digit, pieces: list["_Piece"], leaning: Digit, curl: float
    ) -> None:
        """From the base outwards, since each phalanx curls nearer to the viewer than the last."""
        joints_mm = _joints_mm(painted)
        cosines = np.cos(np.radians(curl * _FIST_DEG))
        base_mm = _KNUCKLE_BEHIND_BASE_MM * (cosines[0] - 1)
        seen_mm = base_mm + np.r_[0, np.cumsum(np.diff(joints_mm) * cosines)]
        before = self.canvas.to_pixels(painted.place(1j * joints_mm))
        after = self.canvas.to_pixels(leaning.place(1j * seen_mm))
        turn = np.exp(1j * np.radians(leaning.lean_deg - painted.lean_deg))
        across = np.exp(1j * np.radians(painted.lean_deg))
        widths_px = 2 * painted.half_width_mm(joints_mm) * self.canvas.px_per_mm
        for index, (piece, cosine) in enumerate(zip(pieces, cosines, strict=True)):
            ends = slice(index, index + 2)
            if _FLATTEST < cosine < _STEEP:  # its thickness shows beyond its far end
                start, end = after[ends]
                middle = end - (end - start) / abs(end - start) * cosine * widths_px[index] / 2
                self._draw_back(pixels, np.array([middle, middle]), widths_px[index + 1], has_nail=False)
            if cosine > _FLATTEST:
                source = np.r_[before[ends], before[index] + across * widths_px[index]]
                target = np.r_[after[ends], after[index] + across * turn * widths_px[index]]
                piece.paste(pixels, source, target)
            else:
                self._draw_back(pixels, after[ends], widths_px[index], has_nail=piece is pieces[-1])

    def _draw_back(self, pixels: Array, ends: Array, width_px: float, *, has_nail: bool) -> None:
        start, end = ends
        for share, light in _BACK_STROKES:
            _stroke(pixels, ends, share * width_px, light * self._tone)
        if has_nail:
            nail = np.array([start + _NAIL_FROM * (end - start), end])
            _stroke(pixels, nail, _NAIL_WIDTH * width_px, self._tone * _NAIL_TINT)


@dataclass(frozen=True, eq=False)
class _Piece:
    pixels: Array
    opacity: Array
    corner_px: complex  # where it was cut from

    def paste(self, onto: Array, source: Array, target: Array) -> None:
        """So that three points of the painting land on three others."""
        warp = cv2.getAffineTransform(as_pairs(source - self.corner_px), as_pairs(target))
        rows, columns = self.opacity.shape
        corners = np.array([[(0, 0), (columns, 0), (0, rows), (columns, rows)]], np.float32)
        left, top, width, height = cv2.boundingRect(cv2.transform(corners, warp).clip(0))
        window = onto[top : top + height, left : left + width]
        warp[:, 2] -= (left, top)
        pixels, opacity = (
            cv2.warpAffine(it, warp, window.shape[1::-1]) for it in (self.pixels, self.opacity)
        )
        window[:] = cv2.blendLinear(pixels, window, opacity, 1 - opacity)


def _joints_mm(finger: Digit) -> Array:
    return np.array([0, *finger.joints, 1]) * finger.length_mm


def _sleeve(finger: Digit, start_mm: float, end_mm: float) -> Array:
    """An outline that loosely holds this stretch of a finger."""
    along_mm = np.linspace(start_mm, end_mm)
    half_mm = finger.half_width_mm(along_mm) + _SPARE_MM
    return finger.place(np.r_[-half_mm + 1j * along_mm, (half_mm + 1j * along_mm)[::-1]])


def _stroke(pixels: Array, ends: Array, width_px: float, colour: Array) -> None:
    start, end = (as_pairs(ends) * 2**_FRACTION_BITS).astype(int).tolist()
    cv2.line(pixels, start, end, colour.tolist(), max(1, round(width_px)), cv2.LINE_AA, _FRACTION_BITS)
