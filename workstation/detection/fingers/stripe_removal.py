"""Takes the waves that the stripes stage found out of a straightened finger."""

from functools import cache

import cv2
import numpy as np

from workstation.detection.fingers.stripes import without_shading
from workstation.detection.geometry import Array, Frame
from workstation.detection.masks.segmentation import LOGARITHM
from workstation.detection.medians import row_medians
from workstation.detection.records import Strip, Waves

# Chosen, but for the one that says otherwise.
_RIDGE = 0.01  # keeps waves that a narrow strip cannot tell apart from growing without bound
_SKIN_SHARE = 0.33  # of the finger's width on each side of its axis, on which waves are fitted
_PIECE_STEPS = 48
_NEIGHBOUR_BINS = np.array([-4, -3, -2, 2, 3, 4])
_LOCAL_PROMINENCE = 3.5  # fitted: of a wave over slower and faster ones in its direction
_SLOWEST_LOCAL_WAVE = 0.05  # cycles a step
_BASE_MARGINS_A_LENGTH = 16  # one such part of the columns is left out of the fit at the base
_TIP_MARGINS_A_LENGTH = 7  # and one of these at the tip
_LEAST_SKIN_REACH_STEPS = 4
_LEAST_FADE = 0.3  # of 1


def clean_strip(strip: Strip, width_px: float, waves: Waves) -> Strip:
    if not waves:
        return strip
    cleaned = without_waves(cv2.LUT(strip.pixels, LOGARITHM), strip.frame, width_px, waves)
    return Strip(np.interp(cleaned, LOGARITHM, np.arange(256)).round().astype(np.uint8), strip.frame)


def without_waves(logarithm: Array, frame: Frame, width_px: float, waves: Waves) -> Array:
    """A straightened finger's log brightness, less what it shows of these waves.

    Each wave's depth and phase are fitted on this finger, and may drift along it.
    """
    rows, columns = logarithm.shape
    cycles_a_step = np.array(waves) @ np.array([frame.column_step, frame.row_step]).T
    along = np.exp(2j * np.pi * np.outer(np.arange(columns), cycles_a_step[:, 0])).astype(np.complex64)
    across = np.exp(2j * np.pi * np.outer(np.arange(rows), cycles_a_step[:, 1])).astype(np.complex64)
    drift = np.linspace(-1, 1, columns, dtype=np.float32)[:, None]
    patterns = (np.tile(across, 2)[:, None] * np.hstack([along, along * drift])).view(np.float32)
    half = int(np.clip(_SKIN_SHARE * width_px / frame.step_px, _LEAST_SKIN_REACH_STEPS, rows // 2 - 1))
    skin_columns = slice(columns // _BASE_MARGINS_A_LENGTH, -columns // _TIP_MARGINS_A_LENGTH)
    skin = np.s_[rows // 2 - half : rows // 2 + half, skin_columns]
    seen = without_shading(patterns[skin]).reshape(-1, patterns.shape[2])
    normal_matrix = seen.T @ seen + _RIDGE * len(seen) * np.eye(seen.shape[1], dtype=np.float32)
    amplitudes = np.linalg.solve(normal_matrix, seen.T @ without_shading(logarithm[skin]).ravel())
    return logarithm - patterns @ amplitudes


def without_local_waves(logarithm: Array) -> Array:
    """Damps what stands out in each short piece of a finger: a moiré bends, and changes its period."""
    rows, columns = logarithm.shape
    half = _PIECE_STEPS // 2
    detail = np.pad(without_shading(logarithm), ((0, 0), (half, _PIECE_STEPS)))
    fade_along = _sine_window(_PIECE_STEPS)
    fade_across = _sine_window(rows)[:, None]
    waves = np.zeros_like(detail)
    for left in range(0, columns + half, half):
        piece = np.s_[:, left : left + _PIECE_STEPS]
        waves[piece] += _prominent_waves(detail[piece] * fade_along * fade_across) * fade_along
    # The rows at the edges were faded too far to be brought back whole.
    return logarithm - waves[:, half : half + columns] / np.maximum(fade_across, _LEAST_FADE)


def _sine_window(length: int) -> Array:
    """Applied twice, windows that overlap by half add up to 1."""
    return np.sin(np.pi * (np.arange(length, dtype=np.float32) + 0.5) / length)


@cache
def _bins(rows: int, columns: int) -> tuple[Array, Array]:
    """For each bin of a spectrum: its speed, and the flat indices of its slower and faster neighbours."""
    frequencies = np.dstack(np.meshgrid(np.fft.fftfreq(columns), np.fft.fftfreq(rows)))
    speeds = np.linalg.norm(frequencies, axis=-1, keepdims=True)
    one_bin = frequencies / (speeds + 1e-9) / columns
    neighbours = (frequencies[..., None] + np.multiply.outer(one_bin, _NEIGHBOUR_BINS)).swapaxes(2, 3)
    x, y = np.moveaxis((neighbours * (columns, rows)).round().astype(int), -1, 0)
    return speeds[..., 0], np.ravel_multi_index((y, x), (rows, columns), mode="wrap")


def _prominent_waves(piece: Array) -> Array:
    speeds, neighbours = _bins(*piece.shape)
    spectrum = np.fft.fft2(piece)
    depths = abs(spectrum)
    usual = row_medians(depths.take(neighbours))
    is_peak = (depths > _LOCAL_PROMINENCE * usual) & (speeds > _SLOWEST_LOCAL_WAVE)
    is_wave = cv2.dilate(np.fft.fftshift(is_peak).view(np.uint8), np.ones((3, 3), np.uint8))
    surplus = np.fft.ifftshift(is_wave) * np.maximum(1 - usual / (depths + 1e-9), 0)
    return np.fft.ifft2(spectrum * surplus).real
