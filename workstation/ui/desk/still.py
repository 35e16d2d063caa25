"""A scan or a photo with no marks and no handles, beside the next step."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget

from workstation.ui.stage.editor import StageEditor
from workstation.ui.widgets.instruction import Instruction
from workstation.ui.widgets.parts import Banner, Card, Icon, Thumbnail, column, holding, row

HAND_PX = 160
LETTER_SHARE = 0.08
SIDE_MARGIN_PX = 16
PICTURE_SHARE, INSTRUCTION_SHARE = 2, 3


class StillView(Card):
    def __init__(self, editor: StageEditor, banner: Banner) -> None:
        self.picture = Thumbnail()
        self.instruction = Instruction(LETTER_SHARE)
        hand = Icon("hand-front-right-outline", HAND_PX, "accent")
        self._faces = QStackedWidget()
        self._faces.addWidget(holding(column(None, row(None, hand, None), None)))
        self._faces.addWidget(self.picture)
        halves = row(gap_px=SIDE_MARGIN_PX)
        halves.addWidget(self._faces, PICTURE_SHARE)
        halves.addWidget(self.instruction, INSTRUCTION_SHARE)
        halves.addSpacing(SIDE_MARGIN_PX)
        super().__init__(halves)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._editor = editor
        self._banner = banner
        editor.changed.connect(self._show_sample)
        banner.said.connect(self._show_next_step)
        self._show_sample()
        self._show_next_step()

    def _show_sample(self) -> None:
        sample = self._editor.sample
        self.picture.set_pixels(sample.analysis.detection.picture.pixels if sample else None)
        self._faces.setCurrentIndex(int(sample is not None))

    def _show_next_step(self) -> None:
        self.instruction.setText(self._banner.detail.text())
