"""The one loop that NumPy cannot make fast: a probe's shifted signs against every index code.

Numba takes half a second to import, so only a gallery too large to score in full imports this module.
"""

from typing import Any, NamedTuple

import numba
import numpy as np
from numba.extending import intrinsic

from workstation.detection.geometry import Array


def _count_ones_in_llvm(context: Any, word: Any) -> Any:
    return numba.int64(numba.uint64), lambda _, builder, __, arguments: builder.ctpop(arguments[0])


_count_ones: Any = intrinsic(_count_ones_in_llvm)


class _Segment(NamedTuple):
    """A probe's, at one shift."""

    signs: tuple[int, int]
    counted: tuple[int, int]
    most: int  # the agreement if no sign is wrong


@numba.njit(inline="always")
def _shifted(signs: Array, counted: Array, shift: int) -> _Segment:
    """Beyond the last shift, it gives the last again."""
    shift = min(shift, len(signs) - 1)
    masks = counted[shift, 0], counted[shift, 1]
    return _Segment((signs[shift, 0], signs[shift, 1]), masks, _count_ones(masks[0]) + _count_ones(masks[1]))


@numba.njit(inline="always")
def _at(probe: _Segment, words: tuple[int, int]) -> int:
    first_wrong = _count_ones((words[0] ^ probe.signs[0]) & probe.counted[0])
    second_wrong = _count_ones((words[1] ^ probe.signs[1]) & probe.counted[1])
    return probe.most - 2 * (first_wrong + second_wrong)


@numba.njit(nogil=True, cache=True)
def agreement(blocks: Array, first_word: int, signs: Array, counted: Array, least: Array) -> Array:
    """For each code, agreeing less disagreeing signs, summed over segments at each one's best shift.

    `blocks` is blocks x words x codes, so that the innermost loop runs over codes and is vectorised.
    """
    totals = np.zeros((len(blocks), blocks.shape[2]), np.int32)
    best = np.empty(blocks.shape[2], np.int64)
    for block in range(len(blocks)):
        for segment in range(len(signs)):
            first = blocks[block, first_word + 2 * segment]
            second = blocks[block, first_word + 2 * segment + 1]
            best[:] = least[segment]
            for shift in range(0, signs.shape[1], 4):  # four a pass, since loading a code costs most
                one = _shifted(signs[segment], counted[segment], shift)
                two = _shifted(signs[segment], counted[segment], shift + 1)
                three = _shifted(signs[segment], counted[segment], shift + 2)
                four = _shifted(signs[segment], counted[segment], shift + 3)
                for code in range(len(best)):
                    words = first[code], second[code]
                    best[code] = max(
                        best[code], _at(one, words), _at(two, words), _at(three, words), _at(four, words)
                    )
            for code in range(len(best)):
                totals[block, code] += best[code]
    return totals.ravel()
