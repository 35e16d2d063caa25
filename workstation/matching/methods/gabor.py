"""Lee's (1996) Gabor filter, which `gabor-hog` and `compcode` both use."""

import math
from functools import cache

import cv2
import numpy as np

from workstation.detection.geometry import Array

_BANDWIDTH_OCTAVES = 1.5
_REACH_SIGMAS = 5  # of the kernel, in the envelope's σ across the lines
_KAPPA = math.sqrt(2 * math.log(2)) * (2**_BANDWIDTH_OCTAVES + 1) / (2**_BANDWIDTH_OCTAVES - 1)


@cache
def _kernel(wavelength_px: float, angle_deg: float) -> Array:
    """The real part. Its mean is taken off as sampled, so that even light gives exactly nothing."""
    frequency = 2 * math.pi / wavelength_px
    angle = math.radians(angle_deg)
    reach = math.ceil(_REACH_SIGMAS * _KAPPA / frequency)
    y, x = np.mgrid[-reach : reach + 1, -reach : reach + 1]
    across = x * math.cos(angle) + y * math.sin(angle)
    along = y * math.cos(angle) - x * math.sin(angle)
    envelope = np.exp(-(frequency**2) / (8 * _KAPPA**2) * (4 * across**2 + along**2))
    wave = np.cos(frequency * across)
    return (envelope * (wave - np.average(wave, weights=envelope)) / envelope.sum()).astype(np.float32)


def gabor_response(roi: Array, wavelength_px: float, angle_deg: float) -> Array:
    """Negative on dark lines. At 0° those run across the finger."""
    return cv2.filter2D(roi, cv2.CV_32F, _kernel(wavelength_px, angle_deg))
