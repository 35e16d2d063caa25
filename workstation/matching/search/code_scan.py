"""The one loop that NumPy cannot make fast: a probe's shifted signs against every index code.

Numba takes half a second to import, so only a gallery too large to score in full imports this module.
"""

from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic

from workstation.detection.geometry import Array


def _count_ones_in_llvm(context: Any, word: Any) -> Any:
    return numba.int64(numba.uint64), lambda _, builder, __, arguments: builder.ctpop(arguments[0])


_count_ones: Any = intrinsic(_count_ones_in_llvm)


@numba.njit(nogil=True, cache=True)
def agreement(blocks: Array, first_word: int, signs: Array, counted: Array, least: Array) -> Array:
    """For each code, agreeing less disagreeing signs, summed over segments at each one's best shift.

    `blocks` is blocks x words x codes, so that the innermost loop runs over codes and is vectorised.
    """
    totals = np.zeros((len(blocks), blocks.shape[2]), np.int32)
    best = np.empty(blocks.shape[2], np.int32)
    for block in range(len(blocks)):
        for segment in range(len(signs)):
            first = blocks[block, first_word + 2 * segment]
            second = blocks[block, first_word + 2 * segment + 1]
            best[:] = least[segment]
            for shift in range(signs.shape[1]):
                sign_1 = signs[segment, shift, 0]
                sign_2 = signs[segment, shift, 1]
                mask_1 = counted[segment, shift, 0]
                mask_2 = counted[segment, shift, 1]
                most = _count_ones(mask_1) + _count_ones(mask_2)
                for code in range(len(best)):
                    wrong = _count_ones((first[code] ^ sign_1) & mask_1) + _count_ones(
                        (second[code] ^ sign_2) & mask_2
                    )
                    best[code] = max(best[code], np.int32(most - 2 * wrong))
            for code in range(len(best)):
                totals[block, code] += best[code]
    return totals.ravel()
