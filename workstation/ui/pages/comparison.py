"""The probe's ROIs beside a candidate's, or what the method makes of them."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QStackedLayout, QWidget

from workstation.detection.geometry import Array
from workstation.detection.records import CREASE_NAMES, HAND_FINGERS, CreaseName, Detection, FingerName
from workstation.detection.rois import cut_roi
from workstation.ui.pages.workings import Workings
from workstation.ui.text import term, tr
from workstation.ui.widgets import Card, Thumbnail, button, column, label, row

Rois = dict[tuple[FingerName, CreaseName], Array]
ROI_PX = 128  # sharp at 200%


def cut_rois(detection: Detection) -> Rois:
    return {
        (finger.name, crease.name): _stretched(cut_roi(detection, crease, ROI_PX, ROI_PX))
        for finger in detection.fingers
        for crease in finger.creases
    }


def roi_of(rois: Rois, finger: FingerName, crease: CreaseName) -> Array | None:
    """One finger of unknown name is compared with each."""
    return rois.get((finger, crease), rois.get(("single", crease)))


def _stretched(roi: Array) -> Array:
    """To one brightness and contrast, so that the eye compares creases and not light."""
    middle = roi[ROI_PX // 5 : -ROI_PX // 5]  # clear of the finger's dark edges
    return np.clip(150 + (roi - middle.mean()) * 28 / max(middle.std(), 4), 0, 255).astype(np.uint8)


class Comparison(Card):
    turned = Signal()  # from the ROIs to the workings, or back

    def __init__(self) -> None:
        self.note, self.workings, self._views = label(role="caption", wrap=True), Workings(), QStackedLayout()
        self.tabs = [button(title, "tab") for title in (tr("Side by side"), tr("Workings"))]
        tabs = row(*self.tabs, self.note, gap_px=4, grow=self.note)
        super().__init__(column(tabs, self._views, gap_px=4, grow=self._views))
        self.note.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._views.addWidget(rois := QWidget())
        self._views.addWidget(self.workings)
        for place, tab in enumerate(self.tabs):
            tab.setCheckable(True)
            tab.setAutoExclusive(True)
            tab.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            tab.clicked.connect(partial(self._turn_to, place))
        self._turn_to(0)
        grid = QGridLayout(rois)
        grid.setContentsMargins(0, 0, 0, 0)
        self.probe, self.candidate = (
            [[Thumbnail() for _ in CREASE_NAMES] for _ in HAND_FINGERS] for _ in range(2)
        )
        self._names = [label(role="caption") for _ in HAND_FINGERS]
        grid.setSpacing(3)
        grid.setColumnMinimumWidth(0, 46)  # a gap after the fingers' names
        grid.setColumnMinimumWidth(3, 4)
        for place, crease in enumerate(CREASE_NAMES):
            left = 1 + 3 * place
            grid.addWidget(label(term(crease), "heading", centred=True), 0, left, 1, 2)
            for offset, (title, tiles) in enumerate(
                ((tr("now"), self.probe), (tr("stored"), self.candidate))
            ):
                grid.addWidget(label(title, "caption", centred=True), 1, left + offset)
                grid.setColumnStretch(left + offset, 1)
                for line, finger_tiles in enumerate(tiles):
                    grid.addWidget(finger_tiles[place], line + 2, left + offset)
        for line, name in enumerate(self._names):
            grid.addWidget(name, line + 2, 0)
            grid.setRowStretch(line + 2, 1)
        self.show_rois({}, {})

    @property
    def shows_workings(self) -> bool:
        return self._views.currentWidget() is self.workings

    def turn(self) -> None:
        self._turn_to(int(not self.shows_workings))

    def _turn_to(self, place: int) -> None:
        self.tabs[place].setChecked(True)
        self._views.setCurrentIndex(place)
        self.turned.emit()

    def show_rois(self, probe: Rois, candidate: Rois, note: str = "") -> None:
        self.note.setText(note)
        both_single = {name for name, _ in (*probe, *candidate)} == {"single"}
        for line, finger in enumerate(HAND_FINGERS):
            self._names[line].setText(term(finger) if not both_single else "" if line else term("single"))
            for place, crease in enumerate(CREASE_NAMES):
                for tiles, rois in ((self.probe, probe), (self.candidate, candidate)):
                    tiles[line][place].set_pixels(
                        None if both_single and line else roi_of(rois, finger, crease)
                    )
