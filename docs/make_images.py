"""Redraws the manual's pictures, from drawn hands alone and without the hand model. It needs the test tools.

python docs/make_images.py [stages] [window]
"""

import io
import os
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtWidgets import QApplication
from pytestqt.qt_compat import qt_api
from pytestqt.qtbot import QtBot

IMAGES = Path(__file__).parent / "images"
STAGE_HEIGHT_PX = 260
WINDOW_PX = (1366, 768)
GAP_PX = 4


def save(name, picture):
    """With a palette, which takes a third of the room."""
    picture.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=2).save(
        IMAGES / f"{name}.png", optimize=True
    )


def with_height(picture, height_px):
    return picture.resize((picture.width * height_px // picture.height, height_px), Image.Resampling.LANCZOS)


def draw_stages():
    from workstation.capture.drawn import draw_hand
    from workstation.capture.photos import encode_png
    from workstation.matching.methods import method_named
    from workstation.workflows.samples.analysis import analyse, default_parameters
    from workstation.workflows.samples.stage_pictures import stage_pictures

    probe, stored = (analyse(encode_png(draw_hand(1, it).pixels), default_parameters()) for it in (1, 0))
    files = stage_pictures(probe.detection)
    stages = {stage.partition("-")[2]: Image.open(io.BytesIO(png)) for stage, png in files.items()}
    strips = stages["strips"]
    stages["strips"] = strips.crop((0, 0, strips.width, strips.height // 2))
    stages["axes"] = with_height(stages["axes"], 2 * STAGE_HEIGHT_PX)
    for name in ("mask", "rois", "palm"):
        stages[name] = with_height(stages[name], STAGE_HEIGHT_PX)

    *fingers, palm = (row.pictures[0] for row in method_named("elastic").explain(probe, stored).rows[None])
    parts = [with_height(Image.fromarray(it), STAGE_HEIGHT_PX) for it in (np.vstack(fingers), palm)]
    gap = np.full((STAGE_HEIGHT_PX, GAP_PX, 3), 255, np.uint8)
    stages["match"] = Image.fromarray(np.hstack([parts[0], gap, parts[1]]))
    for name, picture in stages.items():
        save(f"stage-{name}", picture)


def draw_window():
    from tests.journeys.driver import Operator
    from workstation.ui import theme
    from workstation.ui.app import DemoStart

    theme.follow_system(QApplication([]))
    qt_api.set_qt_api("pyside6")
    start = DemoStart()
    operator = Operator(QtBot(None), Path(tempfile.gettempdir()))
    operator.wait_for(lambda: start.main is not None)
    start.main.showNormal()
    start.main.resize(*WINDOW_PX)
    operator.window = operator.face(start.main)

    def shoot(name):
        operator.qtbot.wait(300)  # for what is drawn after a delay
        operator.settle()
        save(name, Image.fromqpixmap(operator.window.grab()))

    shoot("identify")
    operator.press("Y")
    shoot("study")
    operator.press("Y")
    operator.press("F4")
    operator.press("Space")
    shoot("desk")
    operator.press("F4")
    operator.press("Ctrl+1")
    operator.admit("0007")
    operator.press("Space")
    operator.press("Space")
    shoot("enroll")
    operator.leave()


if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).parents[1]))
    drawings = {"stages": draw_stages, "window": draw_window}
    with tempfile.TemporaryDirectory() as folder:  # so that your own settings and name stay out
        os.environ.update(XDG_CONFIG_HOME=folder, XDG_STATE_HOME=folder, LOGNAME="demo")
        os.environ["CREASE_MODELS"] = str(Path(folder, "no models"))  # nobody else's model shapes a picture
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        for part in sys.argv[1:] or drawings:
            drawings[part]()
