"""The creases, palm lines and wrinkles of one hand, as dots of ink along each line."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from workstation.capture.drawn.anatomy import Anatomy, Digit, smooth
from workstation.detection.geometry import Array

_DOT_SPACING_MM = 0.25

# The course over a typical palm, and the depth, of the heart, head, life, fate and wrist lines.
_PALM_LINES = (
    ((-53 + 39j, -36 + 36j, -16 + 31j, 2 + 22j, 13 + 11j), 1.0),
    ((38 + 29j, 22 + 30j, 2 + 38j, -18 + 49j, -35 + 61j), 0.85),
    ((37 + 31j, 20 + 36j, 5 + 52j, -3 + 76j, 1 + 101j), 0.9),
    ((-8 + 99j, -9 + 78j, -9 + 55j, -4 + 28j), 0.4),
    ((-38 + 105j, -22 + 109j, -6 + 105j, 10 + 108j, 28 + 105j), 0.65),
    ((-37 + 114j, -20 + 116j, 5 + 116j, 25 + 113j), 0.45),
)


@dataclass(frozen=True, eq=False)
class Ink:
    points: Array
    amounts: Array  # depth times the length in millimetres that each dot stands for


def _joined(inks: Iterable[Ink]) -> Ink:
    points, amounts = zip(*((ink.points.ravel(), ink.amounts.ravel()) for ink in inks), strict=True)
    return Ink(np.concatenate(points), np.concatenate(amounts))


def _waves(rng: Generator, lines: int, along_mm: Array, wavelength_mm: float) -> Array:
    """For each line, an irregular swing of about ±1."""
    rates = rng.uniform(0.5, 1.8, (3, lines, 1)) * 2 * np.pi / wavelength_mm
    phases = rates * along_mm + rng.uniform(0, 2 * np.pi, (3, lines, 1))
    return np.sin(phases, dtype=np.float32).sum(axis=0) / 2


def _inked(rng: Generator, paths: Array, depths: ArrayLike) -> Ink:
    """Lines, one a row, that waver, break off here and there and fade at their ends."""
    heading = np.gradient(paths, axis=1)
    step_mm = abs(heading)
    along_mm = step_mm.cumsum(axis=1)
    waver = 0.13 * _waves(rng, len(paths), along_mm, 7)
    pressure = np.clip(0.85 + 0.42 * _waves(rng, len(paths), along_mm, 11), 0, 1.2)
    fade = np.sqrt(abs(np.sin(np.pi * along_mm / along_mm[:, -1:])))
    amounts = np.reshape(np.asarray(depths), (-1, 1)) * pressure * fade * step_mm
    return Ink(paths + 1j * heading / step_mm * waver, amounts)


def _arcs(rng: Generator, centres: Array, lengths_mm: Array, angles: Array, depths: Array) -> Ink:
    run = np.linspace(-0.5, 0.5, int(lengths_mm.max() / _DOT_SPACING_MM))
    bows = rng.normal(0, 0.17, (len(centres), 1))
    shapes = run + 1j * bows * (run**2 - 1 / 12)
    return _inked(rng, centres[:, None] + shapes * (lengths_mm * np.exp(1j * angles))[:, None], depths)


def _crease(rng: Generator, digit: Digit, along_mm: float, lines: int) -> Ink:
    """A group of lines across a digit, centred on `along_mm`, with short branches."""
    rows = np.cumsum(rng.uniform(1.2, 2.3, lines))
    main = rng.permutation(lines) < 2
    shifts = np.where(main, 0.07, 0.28) * rng.uniform(-1, 1, lines) * digit.width_mm
    lengths = np.where(main, rng.uniform(0.9, 1.1, lines), rng.uniform(0.45, 0.8, lines)) * digit.width_mm
    depths = np.where(main, rng.uniform(0.8, 1.25, lines), rng.uniform(0.45, 0.85, lines))
    centres = shifts + 1j * (along_mm + rows - np.average(rows, weights=depths * lengths))
    slant = rng.normal(0, 0.06)
    forks = rng.uniform(-0.45, 0.45, 6) * digit.width_mm + 1j * rng.normal(along_mm, 1.7, 6)
    return _joined(
        [
            _arcs(rng, centres, lengths, rng.normal(slant, 0.045, lines), depths),
            _arcs(rng, forks, rng.uniform(3, 9, 6), rng.normal(slant, 0.3, 6), rng.uniform(0.2, 0.5, 6)),
        ]
    )


def _wrinkles(rng: Generator, centres: Array, angles: Array, longest_mm: float, deepest: float) -> Ink:
    count = len(centres)
    lengths_mm = rng.uniform(0.3, 1, count) * longest_mm
    depths = deepest * (0.25 + 0.75 * rng.random(count) ** 3)
    return _arcs(rng, centres, lengths_mm, angles + rng.normal(0, 0.16, count), depths)


def _scatter(rng: Generator, count: int, corner: complex, opposite: complex) -> Array:
    return rng.uniform(corner.real, opposite.real, count) + 1j * rng.uniform(
        corner.imag, opposite.imag, count
    )


def _digit_ink(rng: Generator, digit: Digit) -> Ink:
    *inner_mm, last_mm = (joint * digit.length_mm for joint in digit.joints)
    zone = complex(-digit.width_mm / 2, 2), complex(digit.width_mm / 2, last_mm + 5)
    ink = _joined(
        [
            _crease(rng, digit, 0, int(rng.integers(1, 4))),
            *(_crease(rng, digit, along_mm, int(rng.integers(2, 5))) for along_mm in inner_mm),
            _crease(rng, digit, last_mm, int(rng.integers(1, 3))),
            _wrinkles(rng, _scatter(rng, 46, *zone), np.full(46, np.pi / 2), 13, rng.uniform(0.2, 0.36)),
            _wrinkles(rng, _scatter(rng, 34, *zone), np.zeros(34), 9, rng.uniform(0.16, 0.3)),
        ]
    )
    present = ink.points.imag < digit.reach_mm
    return Ink(digit.place(ink.points[present]), ink.amounts[present])


def _palm_line(rng: Generator, course: tuple[complex, ...], depth: float) -> Ink:
    """One line with the fainter strands that run beside it."""
    corners = smooth(np.array(course) + _scatter(rng, len(course), -2.5 - 2.5j, 2.5 + 2.5j))
    along_mm = np.r_[0, abs(np.diff(corners)).cumsum()]
    path = np.interp(np.arange(0, along_mm[-1], _DOT_SPACING_MM), along_mm, corners)
    dots = rng.integers(0, len(path), 14)
    starts = path[dots] + _scatter(rng, 14, -1 - 1j, 1 + 1j)
    strands = _wrinkles(rng, starts, np.angle(np.gradient(path)[dots]), 14, depth * 0.45)
    return _joined([_inked(rng, path[None], depth), strands])


def _palm_ink(rng: Generator) -> Ink:
    thenar = _scatter(rng, 90, 8 + 42j, 48 + 96j)
    palm = _scatter(rng, 700, -50 + 8j, 36 + 125j)
    return _joined(
        [
            *(_palm_line(rng, course, depth) for course, depth in _PALM_LINES),
            _wrinkles(rng, thenar, np.angle(thenar - (62 + 76j)) + np.pi / 2, 22, 0.26),
            _wrinkles(rng, thenar[:40], np.full(40, -0.2), 16, 0.2),
            _wrinkles(rng, palm, rng.choice([-0.6, 0.1, 1.2, 1.7], len(palm)), 11, 0.17),
        ]
    )


def hand_ink(rng: Generator, anatomy: Anatomy) -> Ink:
    """All lines of a hand. The same `rng` gives the same lines in every pose."""
    palm = _palm_ink(rng)
    digits = (_digit_ink(rng, digit) for digit in anatomy.digits)
    return _joined([Ink(anatomy.on_palm(palm.points), palm.amounts), *digits])
