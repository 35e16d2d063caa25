import pytest

from tests.capture.camera.fake_device import fake_cameras
from tests.journeys.camera.lockstep import Lockstep
from tests.journeys.camera.room import Room
from workstation.detection.finders import model_files


@pytest.fixture
def room(monkeypatch):
    with fake_cameras() as cameras:
        yield Room(cameras, Lockstep(cameras, monkeypatch))


@pytest.fixture
def hand_model():
    if not model_files.is_complete(model_files.default_folder()):
        pytest.skip("needs the hand model")
