from contextlib import closing

import pytest

from workstation.storage.database import Database
from workstation.storage.records import Findings, NewSample


@pytest.fixture
def database(empty_database, tmp_path):
    with closing(Database(empty_database(tmp_path / "desk.db"), "secret")) as database:
        yield database


@pytest.fixture(scope="session")
def new_sample():
    def make(subject_id="0412", original=None, *, version=1, code=b"code", **more):
        findings = Findings(version, "ok", (), 0.9, "left", b"template of " + code, code)
        return NewSample(subject_id, original, findings, **more)

    return make
