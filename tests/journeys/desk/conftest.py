import pytest

from tests.journeys.camera.conftest import room
from tests.journeys.camera.room import store
from workstation.support import tunes

__all__ = ["room"]


@pytest.fixture
def heard(monkeypatch):
    """The tunes that reach the speaker."""
    played = []
    monkeypatch.setattr(tunes, "play", lambda tune: played.append(tune) or True)
    return played


@pytest.fixture
def at_desk(operator, hand_file):
    """On Identify in the Desk layout, with one person enrolled."""
    store(operator, "one", hand_file(1))
    operator.press("F4")
    operator.press("Ctrl+2")
    return operator
