"""Decoys: a template rearranged so that its creases no longer fit their owner's, but stripes would."""

import numpy as np

from workstation.detection.geometry import Array

_PIECES = 4  # short enough that a curved pattern is nearly straight in each
_NEIGHBOURS = [1, 0, 3, 2]


def rearranged(patches: Array) -> tuple[Array, Array, Array]:
    """Each finger turned whole, turned piece by piece, and swapped with its neighbour.

    All are fingers x patches x templates x columns x channels x rows. A turn by half a circle leaves
    every line's direction as it is.
    """
    each_turned = patches[..., ::-1, :, ::-1]
    pieces = np.array_split(np.arange(patches.shape[1]), _PIECES)
    piecewise = np.concatenate([piece[::-1] for piece in pieces])
    return each_turned[:, ::-1], each_turned[:, piecewise], patches[_NEIGHBOURS]
