"""Brightness and contrast of the image on screen. Detection and matching never see them."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSlider, QWidget

from workstation.detection.geometry import Array
from workstation.support.translation import tr
from workstation.ui.actions import Handlers
from workstation.ui.widgets.parts import ToolButton, row

STEPS = 20  # to each side of the plain image
STEPS_A_DOUBLING = 10
STEPS_A_KEY = 2
SLIDER_LIMITS_PX = (36, 110)


def tone_curve(brightness: int, contrast: int) -> Array:
    """Brightness bends the curve, so that shadows open up and highlights stay. Contrast tilts it."""
    bent = np.linspace(0, 1, 256) ** (2 ** (-brightness / STEPS_A_DOUBLING))
    tilted = 0.5 + (bent - 0.5) * 2 ** (contrast / STEPS_A_DOUBLING)
    return np.asarray((255 * tilted.clip(0, 1)).round(), np.uint8)


class Exposure(QWidget):
    changed = Signal(object)  # the tone curve, or None for the plain image

    def __init__(self) -> None:
        super().__init__()
        self._row = row(gap_px=0)
        self.setLayout(self._row)
        self.brightness = self._add_slider("brightness-6", tr("Brightness"), tr("Restore the brightness"))
        self.contrast = self._add_slider("contrast-circle", tr("Contrast"), tr("Restore the contrast"))

    def handlers(self) -> Handlers:
        return {
            "brighter": partial(_step, self.brightness, STEPS_A_KEY),
            "darker": partial(_step, self.brightness, -STEPS_A_KEY),
            "more_contrast": partial(_step, self.contrast, STEPS_A_KEY),
            "less_contrast": partial(_step, self.contrast, -STEPS_A_KEY),
            "plain_image": self._restore,
        }

    def _add_slider(self, icon: str, name: str, restoring: str) -> QSlider:
        slider = QSlider(Qt.Orientation.Horizontal)
        slider.setRange(-STEPS, STEPS)
        slider.setPageStep(STEPS_A_KEY)
        slider.setAccessibleName(name)
        slider.setToolTip(name)
        slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        slider.setMinimumWidth(SLIDER_LIMITS_PX[0])
        slider.setMaximumWidth(SLIDER_LIMITS_PX[1])
        slider.valueChanged.connect(self._announce)
        restore = ToolButton(icon, restoring)
        restore.clicked.connect(partial(slider.setValue, 0))
        self._row.addWidget(restore)
        self._row.addWidget(slider)
        return slider

    def _restore(self) -> None:
        self.brightness.setValue(0)
        self.contrast.setValue(0)

    def _announce(self) -> None:
        steps = self.brightness.value(), self.contrast.value()
        self.changed.emit(tone_curve(*steps) if any(steps) else None)


def _step(slider: QSlider, steps: int) -> None:
    slider.setValue(slider.value() + steps)
