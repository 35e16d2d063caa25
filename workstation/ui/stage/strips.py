"""One finger's straightened strip above its Radon projection, with the two crease peaks on both."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtWidgets import QStackedLayout, QWidget

from workstation.detection.fingers.strips import BASE_COLUMN, CENTRE_ROW, TIP_COLUMN
from workstation.detection.names import CREASE_NAMES, FingerName
from workstation.detection.records import Detection, Finger
from workstation.support.translation import tr
from workstation.ui import theme
from workstation.ui.stage.commands import toggle_use
from workstation.ui.stage.handles import Handle
from workstation.ui.stage.items import AreaItem, PixelsItem
from workstation.ui.stage.pointer import LinePlot
from workstation.ui.stage.tools import Tools
from workstation.ui.text import term
from workstation.ui.widgets.parts import Card, ToolButton, button, column, label, row
from workstation.workflows.samples.roi_pictures import stretched

MIDDLE_HALF_SPAN = 0.33
STRIP_HEIGHT_PX = 54


class StripCard(Card):
    menu_wanted = Signal(str)  # for the finger of this name

    def __init__(self, tools: Tools) -> None:
        title = label(role="heading")
        note = label(role="caption")
        stack = QStackedLayout()
        more = ToolButton("dots-horizontal", tr("Rename, leave out or restore this finger"))
        super().__init__(column(row(title, None, note, more, gap_px=4), stack, gap_px=2))
        self.title = title
        self.note = note
        self.more = more
        self._stack = stack
        self._tools = tools
        self.name: FingerName = "index"
        self._finger: Finger | None = None
        self._is_left_out = False
        note.setMinimumWidth(1)
        self.strip = LinePlot(tr("Straightened finger"), tools, y_up=False)
        self.radon = LinePlot(tr("Radon projection"), tools)
        self.strip.setFixedHeight(STRIP_HEIGHT_PX)
        self.radon.setFixedHeight(62)
        self.strip.setToolTip(tr("The straightened finger, base on the left"))
        self.radon.setToolTip(tr("Radon projection: drag a marked peak to move that crease"))
        self.pixels = PixelsItem()
        self.projection = AreaItem()
        self.strip.add(self.pixels)
        self.radon.add(self.projection)
        self.peaks = {name: self.radon.add_line() for name in CREASE_NAMES}
        self._strip_lines = {name: self.strip.add_line(CENTRE_ROW) for name in CREASE_NAMES}
        self.remedy = button("")
        self.remedy.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for layout in (column(self.strip, self.radon, gap_px=2), row(None, self.remedy, None)):
            stack.addWidget(face := QWidget())
            face.setLayout(layout)
        self.remedy.clicked.connect(self._bring_in)
        more.clicked.connect(lambda: self.menu_wanted.emit(self.name))
        tools.looks_changed.connect(self._show_peaks)
        theme.Repaint(self, self._recolour)

    def show_finger(self, name: FingerName, detection: Detection | None) -> None:
        old = self._finger
        finger = detection.finger(name) if detection else None
        self.name = name
        self._finger = finger
        self._is_left_out = detection is not None and any(it.name == name for it in detection.left_out)
        self.title.setText(term(name))
        self.more.setEnabled(finger is not None or self._is_left_out)
        self._stack.setCurrentIndex(int(detection is not None and finger is None))
        if detection and finger is None:
            self.note.setText(tr("left out") if self._is_left_out else tr("not found"))
            self.remedy.setText(tr("Use again") if self._is_left_out else tr("Place it"))
        else:
            self.note.setText(tr("corrected") if detection and name in detection.corrections.fingers else "")
        self.projection.setVisible(finger is not None)
        for item in (*self.peaks.values(), *self._strip_lines.values()):
            item.setVisible(finger is not None)
        if finger is None:
            self.pixels.set_levels([])
        elif old is None or not np.array_equal(old.projection, finger.projection):
            self._show_strip(finger)
        self._show_peaks()

    def _show_strip(self, finger: Finger) -> None:
        core = finger.strip.pixels[CENTRE_ROW - 12 : CENTRE_ROW + 13, BASE_COLUMN:TIP_COLUMN]
        self.pixels.set_levels([(stretched(finger.strip.pixels, core), 1.0)])
        bounds = self.pixels.boundingRect()
        self.strip.show_range(bounds)
        self.radon.show_range(QRectF(bounds.left(), 0, bounds.width(), 1.1))
        heights = finger.projection - finger.projection.min()
        columns = np.column_stack([np.arange(len(heights)), np.zeros(len(heights))])
        along = (finger.strip.frame.to_original(columns) - finger.axis.base) @ finger.axis.direction
        # Scaled to the middle of the finger: the edge of its tip would dwarf the creases.
        middle = abs(along / finger.axis.length_px - 0.5) < MIDDLE_HALF_SPAN
        self.projection.set_heights(heights / (heights.max(where=middle, initial=0) or 1))

    def _show_peaks(self) -> None:
        self.strip.redraw()
        self.radon.redraw()
        if self._finger is None:
            return
        last_column = len(self._finger.projection) - 1
        for crease in self._finger.creases:
            for lines, colour in ((self.peaks, theme.colours().warn), (self._strip_lines, theme.ROI)):
                line = lines[crease.name]
                line.handle = Handle("peak", self.name, crease.name)
                line.setX(min(max(crease.column, 0), last_column))  # its axis may have moved away
                line.dress(self._tools, colour, corrected=crease.peak_corrected)

    def _bring_in(self) -> None:
        if self._is_left_out:
            self._tools.commit(partial(toggle_use, name=self.name))
        else:
            self._tools.place(self.name)

    def _recolour(self, now: theme.Colours) -> None:
        self.projection.set_colour(now.accent)
        self._show_peaks()
