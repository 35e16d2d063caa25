"""One finger's straightened strip above its Radon projection, with the two crease peaks on both."""

import numpy as np
import pyqtgraph as pg

from workstation.detection.records import CREASE_NAMES, Finger, FingerName
from workstation.ui import theme
from workstation.ui.stage.items import PixelsItem, Plot, mark_pen, pen
from workstation.ui.text import term, tr
from workstation.ui.widgets import Card, column, label, row

MIDDLE_HALF_SPAN = 0.33


class StripCard(Card):
    def __init__(self) -> None:
        title, note = label(role="heading"), label(role="caption")
        strip, radon = Plot(tr("Straightened finger"), invertY=True), Plot(tr("Radon projection"))
        super().__init__(column(row(title, None, note), column(strip, radon, gap_px=2), gap_px=6))
        self.title, self.note, self.strip, self.radon = title, note, strip, radon
        self._finger: Finger | None = None
        strip.setFixedHeight(54)
        radon.setFixedHeight(62)
        strip.setToolTip(tr("The straightened finger, base on the left"))
        radon.setToolTip(tr("Radon projection: its two marked peaks are the creases"))
        self.pixels, self.projection = PixelsItem(), pg.PlotCurveItem(fillLevel=0, antialias=True)
        strip.box.addItem(self.pixels)
        radon.box.addItem(self.projection)
        self.peaks = {name: pg.InfiniteLine() for name in CREASE_NAMES}
        self._strip_lines = {name: pg.InfiniteLine() for name in CREASE_NAMES}
        for name in CREASE_NAMES:
            radon.box.addItem(self.peaks[name])
            strip.box.addItem(self._strip_lines[name])
        theme.Repaint(self, self._recolour)

    def show_finger(self, name: FingerName, finger: Finger | None, *, missing: bool) -> None:
        self._finger = finger
        self.title.setText(term(name))
        self.note.setText(tr("not found") if missing else "")
        self.pixels.set_levels([(finger.strip.pixels, 1.0)] if finger else [])
        for item in (self.projection, *self.peaks.values(), *self._strip_lines.values()):
            item.setVisible(finger is not None)
        if finger is None:
            return
        bounds = self.pixels.boundingRect()
        self.strip.box.setRange(bounds, padding=0)
        self.radon.box.setRange(xRange=(bounds.left(), bounds.right()), yRange=(0, 1.1), padding=0)
        heights = finger.projection - finger.projection.min()
        columns = np.column_stack([np.arange(len(heights)), np.zeros(len(heights))])
        along = (finger.strip.frame.to_original(columns) - finger.axis.base) @ finger.axis.direction
        # Scaled to the middle of the finger: the edge of its tip would dwarf the creases.
        middle = abs(along / finger.axis.length_px - 0.5) < MIDDLE_HALF_SPAN
        self.projection.setData(heights / (heights.max(where=middle, initial=0) or 1))
        self._show_peaks(finger)

    def _show_peaks(self, finger: Finger) -> None:
        for crease in finger.creases:
            for lines, colour in ((self.peaks, theme.colours().warn), (self._strip_lines, theme.ROI + "a0")):
                lines[crease.name].setValue(crease.column)
                lines[crease.name].setPen(mark_pen(colour, crease.peak_corrected))

    def _recolour(self, now: theme.Colours) -> None:
        self.projection.setPen(pen(now.accent))
        self.projection.setBrush(now.accent + "40")
        if self._finger:
            self._show_peaks(self._finger)
