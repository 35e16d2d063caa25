from contextlib import closing
from functools import cache

import numpy as np
import pytest

from workstation.capture.photos import encode_png
from workstation.detection.records import Parameters
from workstation.workflows.desk import Desk
from workstation.workflows.samples.analysis import analyse


@pytest.fixture
def desk(empty_database, tmp_path):
    with closing(Desk.open(empty_database(tmp_path / "desk.db"), "secret", Parameters())) as desk:
        yield desk


@pytest.fixture(scope="session")
def hand(hand_png):
    return cache(lambda person, sample=0: analyse(hand_png(person, sample), Parameters()))


@pytest.fixture(scope="session")
def blank():
    return analyse(encode_png(np.full((400, 300, 3), 250, np.uint8)), Parameters())
