"""The palm as it is matched, and what placed its box."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedLayout

from workstation.detection.records import Detection
from workstation.support.translation import tr
from workstation.ui.stage.commands import toggle_palm
from workstation.ui.stage.threshold import PANEL_WIDTH_PX
from workstation.ui.stage.tools import Tools
from workstation.ui.text import term
from workstation.ui.widgets.parts import Card, Thumbnail, ToolButton, button, column, holding, label, row
from workstation.workflows.samples.roi_pictures import palm_for_the_eye


class PalmCard(Card):
    def __init__(self, tools: Tools) -> None:
        self._tools = tools
        self._shown: object = None
        self.note = label(role="caption")
        self.note.setMinimumWidth(1)
        self.more = ToolButton("dots-horizontal", tr("Leave out, place or restore the palm"))
        self.picture = Thumbnail()
        self.picture.setToolTip(tr("The palm’s box, made square and evenly lit, fingers at the top"))
        self.remedy = button("")
        self.remedy.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._stack = QStackedLayout()
        self._stack.addWidget(self.picture)
        self._stack.addWidget(holding(row(None, self.remedy, None)))
        heading = row(label(term("palm"), "heading"), None, self.note, self.more, gap_px=4)
        super().__init__(column(heading, self._stack, gap_px=2, grow=self._stack))
        self.setFixedWidth(PANEL_WIDTH_PX)
        self.remedy.clicked.connect(self._bring_in)

    def show_detection(self, detection: Detection | None) -> None:
        palm = detection.palm if detection else None
        is_placed = detection is not None and detection.placed_palm is not None
        self.note.setText(_note(detection) if detection else "")
        self.more.setEnabled(is_placed)
        self.remedy.setText(tr("Use again") if is_placed else tr("Place it"))
        self._stack.setCurrentIndex(int(detection is not None and palm is None))
        shown = detection and (detection.picture, palm)
        if shown != self._shown:  # the drag of a finger mostly leaves it as it is
            self._shown = shown
            self.picture.set_pixels(palm_for_the_eye(detection) if detection else None)

    def _bring_in(self) -> None:
        if self._tools.detection and self._tools.detection.placed_palm:
            self._tools.commit(toggle_palm)
        else:
            self._tools.place("palm")


def _note(detection: Detection) -> str:
    if detection.palm is None:
        return tr("left out") if detection.placed_palm else tr("not found")
    return {
        "joints": tr("by landmarks"),
        "outline": tr("by the outline"),
        "operator": tr("corrected"),
    }[detection.palm.placed_by]
