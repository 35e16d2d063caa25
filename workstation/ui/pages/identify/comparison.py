"""The probe's ROIs beside a candidate's, or what the method makes of them."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout

from workstation.detection.names import CREASE_NAMES, HAND_FINGERS
from workstation.ui.pages.identify.explanation import Workings
from workstation.ui.text import term, tr
from workstation.ui.widgets.parts import Card, Tabs, Thumbnail, column, holding, label, row
from workstation.workflows.samples.roi_pictures import Rois, roi_of


class Comparison(Card):
    def __init__(self) -> None:
        note = label(role="caption", wrap=True)
        workings = Workings()
        grid = QGridLayout()
        views = Tabs({tr("Side by side"): holding(grid), tr("Workings"): workings})
        super().__init__(column(row(*views.buttons, note, gap_px=4, grow=note), views, gap_px=4, grow=views))
        self.note = note
        self.workings = workings
        self.views = views
        note.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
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
        return self.views.currentWidget() is self.workings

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
