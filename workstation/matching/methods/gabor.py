"""Lee's (1996) Gabor filter, which `gabor-hog` and `compcode` both use."""

import math
from functools import lru_cache

import cv2
import numpy as np

from workstation.detection.geometry import Array

BANDWIDTH_OCTAVES = 1.5
ELONGATION = 2.0  # the envelope's σ along the lines over that across them
_REACH_SIGMAS = 3


@lru_cache(maxsize=32)
def lee_kernel(
    wavelength_px: float, angle_deg: float, octaves: float = BANDWIDTH_OCTAVES, elongation: float = ELONGATION
) -> Array:
    """The real part. Its mean is taken off as sampled, so that even light gives exactly nothing."""
    from skimage.filters import gabor_kernel

    kappa = math.sqrt(2 * math.log(2)) * (2**octaves + 1) / (2**octaves - 1)
    sigma_px = kappa * wavelength_px / (2 * math.pi)
    kernel = gabor_kernel(
        1 / wavelength_px,
        math.radians(angle_deg),
        sigma_x=sigma_px,
        sigma_y=elongation * sigma_px,
        n_stds=_REACH_SIGMAS,
    )
    envelope = abs(kernel)
    return np.asarray(kernel.real - envelope * kernel.real.sum() / envelope.sum(), np.float32)


def gabor_response(roi: Array, kernel: Array) -> Array:
    """Negative on dark lines. At 0° those run across the finger.

    `skimage.filters.gabor` would keep the kernel's mean, and takes about 80 ms an ROI.
    """
    return cv2.filter2D(roi, cv2.CV_32F, kernel)
