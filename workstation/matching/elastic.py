"""The `elastic` matcher: scores a probe's fingers and palm against those of other templates.

All are compared as right hands, so a mirror image is the same hand.
"""

import zlib
from collections.abc import Sequence
from functools import cached_property
from typing import TypeVar

import numpy as np

from workstation.detection.geometry import Array
from workstation.matching import calibration, decoys, parts
from workstation.matching.blockwise import BlockScorer, Blockwise
from workstation.matching.calibration import Evidence
from workstation.matching.parts import Patches
from workstation.matching.template import Template
from workstation.support.cores import spread
from workstation.support.progress import Progress

# In templates that are scored at once. A table makes each probe ready anew for each block.
_SEARCH_BLOCK = 64  # fewer are not worth another core
_TABLE_BLOCK = 512

Item = TypeVar("Item")


def in_blocks(items: Sequence[Item]) -> list[Sequence[Item]]:
    """Templates, or their keys, in the portions that one core scores at once."""
    return [items[it : it + _SEARCH_BLOCK] for it in range(0, len(items), _SEARCH_BLOCK)]


def fixed_patches(templates: Sequence[Template]) -> Patches:
    return parts.fixed([template.as_right_hand for template in templates])


class Probe:
    """A template made ready to be scored against others, which takes as long as scoring dozens."""

    def __init__(self, template: Template) -> None:
        self.template = template
        self._shifted = parts.shifted(template.as_right_hand)

    def scores(self, others: Sequence[Template]) -> Array:
        scored = spread(lambda block: self.score_block(block, fixed_patches(block)), in_blocks(others))
        return np.concatenate([np.empty(0), *scored], dtype=np.float32)

    def fit(self, fixed: Patches, count: int) -> parts.Fit:
        return parts.fit(self._shifted, fixed, count)

    def score_block(self, others: Sequence[Template], fixed: Patches) -> Array:
        """`fixed` holds the others' patches."""
        lone_fingers = self.template.is_single + np.array([other.is_single for other in others], int)
        scores = _checked_scores(self._shifted, fixed, lone_fingers > 0)
        if len(lone := np.flatnonzero(lone_fingers)):
            # A lone finger has no side and no name, and pays for each that is tried.
            mirrored = _checked_scores(self._mirrored, fixed.of(lone), np.ones(len(lone), bool))
            tries = 2 * np.where(lone_fingers[lone] == 1, parts.PALM_PART, 1)
            scores[lone] = calibration.after_tries(np.maximum(scores[lone], mirrored), tries)
        return scores

    @cached_property
    def _mirrored(self) -> Patches:
        return parts.shifted(self.template.as_right_hand.mirrored().without_palm())


def _checked_scores(probe: Patches, others: Patches, is_single: Array) -> Array:
    constants = calibration.shipped()
    found = calibration.evidence(parts.fit(probe, others, len(is_single)), constants)
    scores = calibration.scores(found, is_single, constants)
    if len(high := np.flatnonzero(scores > calibration.WORTH_CHECKING)):
        by_pattern = _best_decoys(probe, others.of(high), is_single[high])
        left = Evidence(*(witness[high] for witness in found)).less_pattern(by_pattern)
        checked = calibration.scores(left, is_single[high], constants)
        scores[high] = np.maximum(checked, calibration.WORTH_CHECKING)
    return scores


def _best_decoys(probe: Patches, others: Patches, is_single: Array) -> Evidence:
    fit = parts.fit(probe, decoys.of(others), decoys.COUNT * len(is_single))
    witnesses = np.reshape(
        calibration.evidence(fit, calibration.shipped()), (-1, decoys.COUNT, len(is_single))
    )
    witnesses[:, -1, is_single] = -np.inf  # a lone finger is in every place, so swapping changes nothing
    return Evidence(*witnesses.max(axis=1))


def _prepare(others: Sequence[Template]) -> BlockScorer[Template]:
    fixed = fixed_patches(others)

    def scores(probe: Template, count: int) -> Array:
        return Probe(probe).score_block(others[:count], fixed.of(np.s_[:count]))

    return lambda probes, count: np.array([scores(probe, count) for probe in probes])


_TABLES = Blockwise(_prepare, 1, _TABLE_BLOCK)
score = _TABLES.score


def score_all_pairs(templates: Sequence[Template], progress: Progress | None = None) -> Array:
    """Symmetric, and the same in whatever order the templates come."""
    digests = [zlib.crc32(it.maps.tobytes() + it.palm.tobytes()) for it in templates]
    order = np.argsort(digests, kind="stable")
    back = np.argsort(order)
    return _TABLES.score_all_pairs([templates[index] for index in order], progress)[np.ix_(back, back)]


def align(probe: Template, other: Template) -> Array:
    """The other's finger maps, each patch moved to where it fits the probe. Same shape as `probe.maps`."""
    return parts.align_fingers(probe.maps, (other.mirrored() if probe.is_other_side(other) else other).maps)
