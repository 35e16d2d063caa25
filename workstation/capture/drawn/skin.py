"""Painting: the flesh's relief, its colour under the light, and the scanner's ground."""

import math
from itertools import pairwise

import cv2
import numpy as np
from numpy.random import Generator

from workstation.capture.drawn.anatomy import Anatomy
from workstation.capture.drawn.canvas import Canvas
from workstation.capture.drawn.lines import Ink
from workstation.detection.geometry import Array

# RGB of palms from light to dark.
_TONES = np.array([(232, 192, 172), (226, 181, 158), (215, 168, 142), (198, 150, 126), (172, 126, 104)])
GROUND = (19, 20, 23)
# How much of red, green and blue each effect takes away. Blood keeps shadows and creases warm.
_SHADOW_LOSS = (0.84, 1.0, 1.06)
_FLUSH_LOSS = (0.0, 0.09, 0.065)
_CREASE_LOSS = (0.25, 0.37, 0.39)

# Centre, radii, height in millimetres and flush of the mounds and the hollow of a typical palm.
_MOUNDS = (
    (25 + 76j, 21 + 25j, 7.5, 0.7),
    (-33 + 74j, 16 + 30j, 5.0, 0.8),
    (-6 + 52j, 19 + 24j, -3.2, -0.4),
    (-36 + 26j, 12 + 9j, 2.2, 0.6),
    (-13 + 15j, 11 + 10j, 2.2, 0.6),
    (18 + 16j, 14 + 10j, 2.2, 0.6),
    (-6 + 111j, 45 + 7j, -1.8, 0.0),
)


def skin_tone(rng: Generator) -> Array:
    place = rng.uniform(0, len(_TONES) - 1)
    tone = [np.interp(place, np.arange(len(_TONES)), channel) for channel in _TONES.T]
    return np.array(tone) + rng.uniform(-2, 2, 3)


def _inflated_mm(canvas: Canvas, outline: Array) -> Array:
    """The height of the outline blown up like a glove: Poisson's equation, solved from coarse to fine."""
    potential: Array = np.zeros((1, 1), np.float32)
    for factor, rounds in ((8, 120), (4, 40), (2, 24), (1, 14)):
        level = canvas.reduced(factor)
        inside = level.fill(outline)
        potential = level.spread(potential)
        for _ in range(rounds):
            potential = (cv2.blur(potential, (3, 3)) + 2 / 3 / level.px_per_mm**2) * inside
    return 17 * np.tanh(np.sqrt(np.maximum(potential, 0)) / 19)


def _pads(canvas: Canvas, anatomy: Anatomy) -> tuple[Array, Array]:
    """The height in millimetres and the flush that the palm's mounds and the fingers' pads add."""
    mounds = [(complex(anatomy.on_palm(centre)), 0.0, *rest) for centre, *rest in _MOUNDS]
    for digit in anatomy.digits:
        ends_mm = np.array([0, *digit.joints, 1]) * digit.length_mm
        for start_mm, end_mm in pairwise(ends_mm.tolist()):
            if end_mm <= digit.reach_mm:
                centre = complex(digit.place(0.5j * (start_mm + end_mm)))
                radii = complex(digit.width_mm * 0.42, (end_mm - start_mm) * 0.38)
                mounds.append(
                    (centre, digit.lean_deg, radii, 2.1, 1.25 if end_mm == digit.length_mm else 0.3)
                )
    points = canvas.hand_points()
    height_mm, flush = np.zeros((2, *points.shape), np.float32)
    for centre, lean_deg, radii, rise_mm, redness in mounds:
        local = (points - centre) * complex(np.exp(-1j * np.radians(lean_deg)))
        bump = np.exp(-np.minimum((local.real / radii.real) ** 2 + (local.imag / radii.imag) ** 2, 20))
        height_mm += rise_mm * bump
        flush += redness * bump
    return height_mm, flush


def _noise(rng: Generator, canvas: Canvas, grain_px: int) -> Array:
    """Blotches of the given size, within ±1."""
    cells = rng.random((canvas.rows // grain_px, canvas.columns // grain_px), np.float32)
    return canvas.spread(cells * 2 - 1)


def _shadow(rng: Generator, canvas: Canvas, height_mm: Array) -> Array:
    """0 where the skin faces the lamp, towards 1 where it turns away."""
    slope_x, slope_y = (
        cv2.Sobel(height_mm, cv2.CV_32F, dx, 1 - dx, scale=canvas.px_per_mm / 8) for dx in (1, 0)
    )
    lamp_x = rng.uniform(-0.35, 0.35)
    lamp_y = rng.uniform(-0.4, -0.15)
    facing = (1 - lamp_x * slope_x - lamp_y * slope_y) / np.sqrt(1 + slope_x**2 + slope_y**2)
    sheen = np.clip(facing / math.hypot(1, lamp_x, lamp_y), 0.5, 1) ** 24
    return 0.66 * (1.1 - facing) - 0.06 * sheen


def paint(rng: Generator, canvas: Canvas, anatomy: Anatomy, ink: Ink, tone: Array) -> Array:
    """The RGB picture. `rng` decides light and noise."""
    outline = anatomy.outline()
    soft = canvas.reduced(3)
    coarse = canvas.reduced(6)
    pads_mm, flush = (soft.spread(layer) for layer in _pads(coarse, anatomy))
    furrows = soft.blur(soft.stamp(ink), 1.1)
    height_mm = soft.blur(_inflated_mm(soft, outline) + pads_mm - 1.0 * furrows, 0.6)
    shadow = _shadow(rng, soft, height_mm) + 0.1 * furrows + 0.012 * _noise(rng, soft, 14)
    flush += 0.5 * furrows + soft.blur(0.5 * _noise(rng, soft, 2) + 0.25 * _noise(rng, soft, 9), 0.6)
    # The forearm rises from the glass and so gets less light.
    lift = soft.spread(np.clip((coarse.hand_points().imag - 100 * anatomy.height) / 90, 0, 1))
    light = (1 - 0.42 * lift * (2 - lift)) * rng.uniform(0.93, 1.02)

    creases = np.tanh(0.62 * canvas.blur(canvas.stamp(ink), 0.22))
    cover = canvas.blur(canvas.fill(outline), 0.22)
    lit_cover = cover * (1 + 0.034 * _noise(rng, canvas, 2))
    ground = (1 - cover) * canvas.spread(1 + 0.06 * _noise(rng, soft, 60))
    sensor_noise = 1.6 * _noise(rng, canvas, 1)
    channels = []
    for level, ground_level, shadow_loss, flush_loss, crease_loss in zip(
        tone.tolist(), GROUND, _SHADOW_LOSS, _FLUSH_LOSS, _CREASE_LOSS, strict=True
    ):
        flesh = level * light * np.maximum(1 - shadow_loss * shadow, 0.25) * (1 - flush_loss * flush)
        skin = cv2.multiply(canvas.spread(flesh), 1 - crease_loss * creases) * lit_cover
        channels.append(cv2.convertScaleAbs(skin + ground * ground_level + sensor_noise))
    return cv2.merge(channels)
