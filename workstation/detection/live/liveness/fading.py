"""Tells fingers that pass from one picture that fades into another."""

import numpy as np

from workstation.detection.live.liveness.glimpse import Glimpse
from workstation.detection.live.liveness.pose import FINGER_JOINTS

_LEAST_UNEVENNESS = 0.3  # fitted on slides that fade, one real hand and drawn ones
_AROUND_FINGERS_PX = 10


def is_fade(opened: Glimpse, midway: Glimpse, closed: Glimpse, moving_share: float) -> bool:
    """By midway, a finger has reached some of the pixels that will change, while a fade changes all alike.

    `moving_share` is how much of the fingers' surroundings this movement changes.
    """
    stages = (closed.laid_on(midway), midway, opened.laid_on(midway))
    is_near = np.any([it.within(FINGER_JOINTS[:, 1:], _AROUND_FINGERS_PX) for it in stages], axis=0)
    start, between, end = (it.smooth_green[is_near] for it in stages)
    whole = end - start
    is_changed = abs(whole) > np.quantile(abs(whole), 1 - moving_share)
    shares = ((between - start)[is_changed] / whole[is_changed]).clip(0, 1)
    return bool(len(shares) == 0 or np.ptp(np.percentile(shares, [25, 75])) < _LEAST_UNEVENNESS)
