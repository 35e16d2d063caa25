import numpy as np
import pytest

from workstation.detection.medians import median, row_medians


@pytest.mark.parametrize("shape", [(1, 1), (3, 5), (4, 6), (3, 2)])
def test_medians_are_numpys(shape):
    values = np.random.default_rng(0).normal(size=shape).astype(np.float32)
    assert median(values) == np.median(values)
    assert np.array_equal(row_medians(values), np.median(values, axis=1))
