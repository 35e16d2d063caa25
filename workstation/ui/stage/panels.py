"""The stage's panels in their splitters: the image and the fingers, above the threshold and the ROIs."""

from collections.abc import Iterator
from itertools import chain

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from workstation.detection.names import HAND_FINGERS
from workstation.detection.records import Detection
from workstation.support.translation import tr
from workstation.ui.actions import Actions
from workstation.ui.instruments.instrument import Instrument
from workstation.ui.instruments.panel import Enlarger, Panel
from workstation.ui.instruments.splitter import RememberedSplitter
from workstation.ui.stage.commands import shown_names
from workstation.ui.stage.exposure import Exposure
from workstation.ui.stage.image import ImageView
from workstation.ui.stage.marks import legend
from workstation.ui.stage.rois import PalmPanel, RoiPanel
from workstation.ui.stage.strips import StripPanel
from workstation.ui.stage.threshold import MaskPanel, ThresholdPanel
from workstation.ui.stage.tools import Tools
from workstation.ui.text import finder_title, term
from workstation.ui.widgets.parts import GAP_PX, Caption, ToolButton, column, holding, row

TOOLS = ("undo", "redo", "palm", "place", "side", "reset_all", "marks", "pixels", "fit")
FINGERS_A_ROW = 2
# How the splitters start.
IMAGE_AND_FINGERS = (0.46, 0.54)
THRESHOLD_MASK_ROIS_PALM = (0.32, 0.15, 0.35, 0.18)
UPPER_AND_LOWER = (0.72, 0.28)


class ImagePanel(Panel):
    def __init__(self, actions: Actions, tools: Tools) -> None:
        self.image = ImageView(tools)
        self.buttons = {name: ToolButton.of(actions[name]) for name in TOOLS}
        self.exposure = Exposure()
        self.hint = Caption(lines=2)
        toolbar = row(*self.buttons.values(), None, self.exposure, gap_px=0)
        super().__init__("", toolbar, self.image, self.hint, saves=self.image)
        self._tools = tools
        self.legend = Caption()
        self.add_note(self.legend)
        self.exposure.changed.connect(self.image.set_tones)
        tools.looks_changed.connect(self._show_hint)

    def show_detection(self, detection: Detection | None) -> None:
        self.title.setText(_caption(detection) if detection else "")
        self.legend.setText(legend(detection.hand.evidence) if detection else "")
        self.image.show_marks(detection)
        self._show_hint()

    def _show_hint(self) -> None:
        self.hint.setText(self._tools.hint)


class Panels(QWidget):
    """Run `making` to its end before any other use. Each step is short enough to go unnoticed."""

    menu_wanted = Signal(object)  # for the part of this name, or None
    view_changed = Signal()  # of the image

    def __init__(self, actions: Actions, tools: Tools, enlarger: Enlarger) -> None:
        super().__init__()
        self._tools = tools
        self._enlarger = enlarger
        panels = (panel.setParent(self) for panel in self._make(actions))
        self.making = chain(panels, self._lay_out())

    def _make(self, actions: Actions) -> Iterator[QWidget]:
        self.picture = ImagePanel(actions, self._tools)
        yield self.picture
        self.strips: list[StripPanel] = []
        for _ in HAND_FINGERS:
            self.strips.append(StripPanel(self._tools))
            yield self.strips[-1]
        self.threshold = ThresholdPanel(self._tools)
        yield self.threshold
        self.mask_panel = MaskPanel()
        yield self.mask_panel
        self.rois = RoiPanel()
        yield self.rois
        self.palm = PalmPanel(self._tools)
        yield self.palm

    def _lay_out(self) -> Iterator[None]:
        self._fingers = QGridLayout()
        self._fingers.setContentsMargins(0, 0, 0, 0)
        self._fingers.setSpacing(GAP_PX)
        for place, strip in enumerate(self.strips):
            self._fingers.addWidget(strip, *divmod(place, FINGERS_A_ROW))
        across = Qt.Orientation.Horizontal
        below = self.threshold, self.mask_panel, self.rois, self.palm
        self.upper = RememberedSplitter(
            "stage_upper", across, (self.picture, holding(self._fingers)), IMAGE_AND_FINGERS
        )
        yield  # Qt styles every widget anew that gets another parent
        self.beneath = RememberedSplitter("stage_lower", across, below, THRESHOLD_MASK_ROIS_PALM)
        yield
        self.rows = RememberedSplitter(
            "stage_rows", Qt.Orientation.Vertical, (self.upper, self.beneath), UPPER_AND_LOWER
        )
        yield
        self.setLayout(column(self.rows))
        self._enlarger.add(self.picture, *self.strips, *below)
        self._connect()

    def _connect(self) -> None:
        self.picture.image.menu_wanted.connect(self.menu_wanted)
        for strip in self.strips:
            strip.menu_wanted.connect(self.menu_wanted)
        self.palm.more.clicked.connect(lambda: self.menu_wanted.emit("palm"))
        self.picture.image.view_changed.connect(self.view_changed)
        for plot in (self.mask_panel.picture, self.rois.plot, self.palm.picture):
            self._tools.replaced.connect(plot.fit)
        for instrument in self.findChildren(Instrument):
            self._tools.replaced.connect(instrument.readout.hide)
        self._tools.changed.connect(self._uncover_image)

    def show_detection(self, detection: Detection | None) -> None:
        for panel in (self.picture, self.threshold, self.mask_panel, self.rois, self.palm):
            panel.show_detection(detection)
        names = shown_names(detection)
        for name, strip in zip(names, self.strips, strict=False):
            strip.show_finger(name, detection)
        if self._tools.is_dragging:  # no plot may change its size under the pointer
            if self.threshold.has_decided:
                self.mask_panel.show()
        elif detection:
            self._arrange(is_single=len(names) == 1)

    def _arrange(self, *, is_single: bool) -> None:
        """What has no part in this sample takes little room, or none."""
        self.threshold.take_its_room()
        self.mask_panel.setVisible(self.threshold.has_decided)
        for panel in (self.palm, *self.strips[1:]):
            panel.setVisible(not is_single)
        for place in range(FINGERS_A_ROW):
            stretch = int(place == 0 or not is_single)
            self._fingers.setColumnStretch(place, stretch)
            self._fingers.setRowStretch(place, stretch)
        if self._enlarger.enlarged and self._enlarger.enlarged.isHidden():
            self._enlarger.restore()

    def _uncover_image(self) -> None:
        if self._tools.wants_click and self._enlarger.enlarged is not self.picture:
            self._enlarger.restore()


def _caption(detection: Detection) -> str:
    is_single = shown_names(detection) == ("single",)
    parts = [
        term(detection.side) if detection.side else tr("One finger") if is_single else "",
        tr("{name} finder").format(name=finder_title(detection.hand.finder)),
        tr("corrected") if detection.corrections else "",
    ]
    return " · ".join(filter(None, parts))
