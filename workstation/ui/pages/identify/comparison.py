"""The probe's ROIs beside a candidate's, or what the method makes of them."""

from itertools import chain

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy

from workstation.detection.names import CREASE_NAMES, HAND_FINGERS
from workstation.support.translation import tr
from workstation.ui.pages.identify.explanation import ExplanationView
from workstation.ui.text import term
from workstation.ui.widgets.parts import CARD_MARGINS, Card, Tabs, Thumbnail, column, holding, label, row
from workstation.workflows.samples.roi_pictures import Rois

NAMES_WIDTH_PX = 46  # leaves a gap after the fingers' names
CREASE_GAP_PX = 4
LEAST_TILE_PX = 16  # a long verdict above them takes its room from the tiles
HEADING_ROWS = 2
PALM_ROWS = 2  # its height, in those of the fingers
COLUMNS_A_CREASE = 3  # the names or a gap, the probe, the candidate


def _tiles() -> list[list[Thumbnail]]:
    """By finger, then by crease."""
    return [[Thumbnail() for _ in CREASE_NAMES] for _ in HAND_FINGERS]


class Comparison(Card):
    def __init__(self) -> None:
        self.probe = _tiles()
        self.candidate = _tiles()
        self.palms = Thumbnail(), Thumbnail()  # the probe's and the candidate's
        for tile in chain(*self.probe, *self.candidate, self.palms):
            tile.setMinimumSize(LEAST_TILE_PX, LEAST_TILE_PX)
        self._names = [label(role="caption") for _ in HAND_FINGERS]
        self.note = label(role="caption", wrap=True)
        self.note.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.workings = ExplanationView()
        self.views = Tabs({tr("Side by side"): holding(self._grid()), tr("Workings"): self.workings})
        header = row(*self.views.buttons, self.note, gap_px=4, grow=self.note)
        self._content = holding(column(header, self.views, gap_px=4, grow=self.views))
        self.no_room = label(tr("C compares the two hands."), "caption", centred=True)
        super().__init__(column(self._content, self.no_room))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.no_room.hide()
        self.show_rois(Rois(), Rois())

    def hasHeightForWidth(self) -> bool:
        """Or the column would keep room for it all the same."""
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        """It gives way to a verdict, which must be read whole."""
        margins_px = CARD_MARGINS.top() + CARD_MARGINS.bottom()
        has_room = self.contentsRect().height() - margins_px >= self._content.minimumSizeHint().height()
        self._content.setVisible(has_room)
        self.no_room.setVisible(not has_room)

    def _grid(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(3)
        grid.setColumnMinimumWidth(0, NAMES_WIDTH_PX)
        grid.setColumnMinimumWidth(COLUMNS_A_CREASE, CREASE_GAP_PX)
        sides = [(tr("now"), self.probe), (tr("stored"), self.candidate)]
        for place, crease in enumerate(CREASE_NAMES):
            left = 1 + COLUMNS_A_CREASE * place
            grid.addWidget(label(term(crease), "heading", centred=True), 0, left, 1, len(sides))
            for across, (title, tiles) in enumerate(sides, left):
                grid.addWidget(label(title, "caption", centred=True), 1, across)
                grid.setColumnStretch(across, 1)
                for line, finger_tiles in enumerate(tiles, HEADING_ROWS):
                    grid.addWidget(finger_tiles[place], line, across)
        for line, name in enumerate(self._names, HEADING_ROWS):
            grid.addWidget(name, line, 0)
            grid.setRowStretch(line, 1)
        last = HEADING_ROWS + len(HAND_FINGERS)
        grid.addWidget(label(term("palm"), "caption"), last + 1, 0)
        grid.setRowStretch(last + 1, PALM_ROWS)
        for place, ((title, _), palm) in enumerate(zip(sides, self.palms, strict=True)):
            left = 1 + COLUMNS_A_CREASE * place
            grid.addWidget(label(title, "caption", centred=True), last, left, 1, len(sides))
            grid.addWidget(palm, last + 1, left, 1, len(sides))
        return grid

    @property
    def shows_workings(self) -> bool:
        return self.views.currentWidget() is self.workings

    def show_rois(self, probe: Rois, candidate: Rois, note: str = "") -> None:
        if candidate.is_other_side(probe):
            note = " · ".join(filter(None, [note, tr("mirrored")]))
        candidate = candidate.on_side_of(probe)
        self.note.setText(note)
        for tile, rois in zip(self.palms, (probe, candidate), strict=True):
            tile.set_pixels(rois.palm)
        both_single = {name for name, _ in (*probe.creases, *candidate.creases)} == {"single"}
        for line, finger in enumerate(HAND_FINGERS):
            is_blank = both_single and line > 0  # a lone finger takes the first line
            title = term("single" if both_single else finger)
            self._names[line].setText("" if is_blank else title)
            for place, crease in enumerate(CREASE_NAMES):
                self.probe[line][place].set_pixels(None if is_blank else probe.of(finger, crease))
                self.candidate[line][place].set_pixels(None if is_blank else candidate.of(finger, crease))
