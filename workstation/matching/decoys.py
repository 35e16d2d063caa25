"""Decoys: a template rearranged so that its creases no longer fit their owner's, but stripes would."""

import numpy as np

from workstation.detection.geometry import Array
from workstation.matching import parts
from workstation.matching.parts import Patches
from workstation.matching.patches import Layout

COUNT = 3
_PIECES = 4  # of a band: short enough that a curved pattern is nearly straight in each


def of(templates: Patches) -> Patches:
    """The templates turned whole, then turned piece by piece, then with neighbouring bands swapped."""
    fingers, palm, smoothness = templates
    if fingers is not None:
        fingers = _rearranged(parts.FINGER, fingers, bands_turn=False)
    if palm is not None:
        palm = _rearranged(parts.PALM, palm, bands_turn=True)
    return Patches(fingers, palm, parts.smoothness(fingers, COUNT * smoothness.shape[1]))


def _rearranged(layout: Layout, fixed: Array, *, bands_turn: bool) -> Array:
    """A turn by half a circle leaves every line's direction as it is."""
    cells = fixed.reshape(*fixed.shape[:3], layout.patch_columns, -1, layout.patch_rows)
    each_turned = cells[..., ::-1, :, ::-1]
    pieces = np.array_split(np.arange(layout.patches), _PIECES)
    piecewise = np.concatenate([piece[::-1] for piece in pieces])
    neighbours = np.arange(len(cells)) ^ 1
    if bands_turn:
        # Its neighbour lies within a band's reach, so swapped bands also trade their halves.
        swapped = np.roll(cells[neighbours], layout.patches // 2, axis=1)
        rearranged = each_turned[::-1, ::-1], each_turned[neighbours][:, piecewise], swapped
    else:
        rearranged = each_turned[:, ::-1], each_turned[:, piecewise], cells[neighbours]
    stacked = np.concatenate(rearranged, axis=2)
    return stacked.reshape(*stacked.shape[:3], -1)
