"""Drawn hands with the faults that once gave a wrong name."""

import cv2
import numpy as np

from workstation.capture.drawn import draw_hand


def _wave(shape, period_px, angle_deg, phase):
    y, x = np.indices(shape[:2], np.float32)
    along = x * np.cos(np.radians(angle_deg)) + y * np.sin(np.radians(angle_deg))
    return np.sin(2 * np.pi * along / period_px + phase)


def _rings(shape, period_px, phase):
    y, x = np.indices(shape[:2], np.float32)
    return np.sin(2 * np.pi * np.hypot(x + 300, y - 200) / period_px + phase)


PATTERNS = {
    "across": lambda shape, phase: _wave(shape, 14, 90, phase),
    "along": lambda shape, phase: _wave(shape, 14, 0, phase),
    "aslant, with hard edges": lambda shape, phase: np.sign(_wave(shape, 36, 40, phase)),
    "grid": lambda shape, phase: -1.0 * (np.maximum(*(_wave(shape, 20, it, phase) for it in (0, 90))) > 0.8),
    "moire": lambda shape, phase: _rings(shape, 12, phase),
}


def striped(pixels, pattern, phase=0.0, depth=0.07):
    gain = 1 + depth * PATTERNS[pattern](pixels.shape, phase)
    return (pixels * gain[..., None]).clip(0, 255).astype(np.uint8)


def shape_of(pixels):
    """1 on the hand, rows x columns x 1."""
    return (cv2.GaussianBlur(pixels[..., 0], (0, 0), 1) > 70)[..., None].astype(np.float32)


def painted(pixels, colours):
    """The hand's shape, filled with other colours."""
    shape = shape_of(pixels)
    return (shape * colours + (1 - shape) * pixels).clip(0, 255).astype(np.uint8)


def two_hands(first, second):
    """Side by side, the first on the left."""
    return np.hstack([draw_hand(person, 1).pixels for person in (first, second)])
