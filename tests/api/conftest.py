from functools import cache

import numpy as np
import pytest

import workstation


@pytest.fixture(scope="module", autouse=True)
def _no_model(tmp_path_factory):
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setenv("CREASE_MODELS", str(tmp_path_factory.mktemp("no models")))
        yield


@pytest.fixture(scope="module")
def hand(hand_file):
    return cache(lambda *which: workstation.analyse(hand_file(*which)))


@pytest.fixture(scope="module")
def blank():
    return workstation.analyse(np.full((400, 300, 3), 250, np.uint8))
