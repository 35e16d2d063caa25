import numpy as np
import pytest
from PySide6.QtGui import QColor

from workstation.capture.camera.records import VideoFrame
from workstation.detection.geometry import Axis
from workstation.ui import theme
from workstation.ui.camera.picture import STALE_S, LivePicture, shot_of
from workstation.workflows.live.records import Guide, Instruction


@pytest.mark.parametrize("age_s", [0, 2 * STALE_S])
def test_the_picture_and_its_fresh_marks_are_mirrored_alike(qtbot, age_s):
    pixels = np.zeros((200, 400, 3), np.uint8)
    pixels[:, :100] = 200, 30, 10
    qtbot.addWidget(picture := LivePicture())
    picture.resize(200, 200)
    picture.show_guide(Guide(Instruction.HOLD_STILL, (Axis((50, 20), (50, 180)),)), 0)
    picture.show_shot(shot_of(VideoFrame(pixels, age_s), picture.room_px))
    shown = picture.grab().toImage()
    assert shown.pixelColor(190, 100) == QColor(200, 30, 10)
    assert shown.pixelColor(25, 100) == QColor("black")
    assert (shown.pixelColor(175, 100) == QColor(theme.AXIS)) == (age_s < STALE_S)
