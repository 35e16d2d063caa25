import time
from datetime import datetime

import pytest

from workstation.storage.people import roster, subjects
from workstation.workflows.check_ins import days


@pytest.fixture
def clock(monkeypatch):
    """clock(time, zone) stops the desk's clock at a local time, or at one with an offset."""

    def set_to(moment, zone="Europe/Berlin"):
        patch.setenv("TZ", zone)
        time.tzset()
        monkeypatch.setattr(days, "now", datetime.fromisoformat(moment).astimezone)

    with pytest.MonkeyPatch.context() as patch:
        set_to("2026-06-10 09:12")
        yield set_to
    time.tzset()


@pytest.fixture
def keys(desk):
    """Ada and Bo have records, Cy and Di are only on the roster. Gives the subjects' keys by id."""
    with desk.database.writing() as connection:
        roster.add(connection, {"007": "Ada Öz", "008": "Bo Li", "009": "Cy Ray", "010": "Di Fox"})
        return {it: subjects.ensure(connection, it) for it in ("007", "008")}
