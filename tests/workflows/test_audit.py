import pytest

from workstation.storage.audit import first_change_after
from workstation.workflows import audit


@pytest.mark.parametrize("action", ["correction", "accept", "reject", "vouch", "search"])
def test_decisions_on_samples_are_work_that_a_backup_lacks(desk, action):
    with desk.database.writing() as connection:
        audit.record(desk, connection, action)
        assert (first_change_after(connection, 0) is None) == (action == "search")
