import random

import pytest

from tests.benchmarks import crashes

pytestmark = pytest.mark.slow

ROUGH_SPAN_S = {"erase": 0.03}  # where a kill lands changes what is tried, never what must hold


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    crashes.prepare(folder := tmp_path_factory.mktemp("crashes"))
    return folder


@pytest.mark.parametrize("job", crashes.JOBS)
def test_a_kill_loses_nothing_that_was_confirmed(job, folder):
    crashes.trial(job, folder, random.Random(job).uniform(0.3, 1) * ROUGH_SPAN_S.get(job, 0.7))
