from collections.abc import Sequence

import numpy as np

from workstation.detection.geometry import Array
from workstation.matching.template import Template


def scores(correlations: Array, probes: Sequence[Template], others: Sequence[Template]) -> Array:
    shared = np.array([it.present for it in probes])[:, None] & np.array([it.present for it in others])
    count = shared.sum(axis=-1)
    z = ((correlations - 0.2) * shared).sum(axis=-1) / np.maximum(count, 1) ** 0.6 / 0.05
    return np.maximum(z, 0)
