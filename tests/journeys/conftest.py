from dataclasses import replace

import pytest
from PIL import Image

from tests.journeys.driver import Operator
from workstation.detection.doubts import Doubt
from workstation.ui import theme
from workstation.workflows.samples import analysis


@pytest.fixture(scope="session")
def themed_app(qapp):
    theme.follow_system(qapp)
    return qapp


@pytest.fixture
def newcomer(themed_app, qtbot, tmp_path):
    """An operator who has not started the program yet."""
    operator = Operator(qtbot, tmp_path)
    yield operator
    operator.leave()


@pytest.fixture
def operator(newcomer):
    """At the Enroll page of an empty database."""
    newcomer.start()
    return newcomer


@pytest.fixture
def blank_file(tmp_path):
    Image.new("RGB", (800, 1000), "#202020").save(path := tmp_path / "blank.png")
    return path


@pytest.fixture
def doubtful_file(hand_file, monkeypatch):
    """Whatever detection's own rules for doubt are."""
    detect = analysis.detect
    monkeypatch.setattr(
        analysis, "detect", lambda *given, **named: replace(detect(*given, **named), doubts=(Doubt.BLURRED,))
    )
    return hand_file(1)
