"""The histogram with its threshold, and the mask that follows from it."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from workstation.detection.records import Hand
from workstation.ui.stage.items import Plot, pen
from workstation.ui.text import tr
from workstation.ui.theme import Colours, Repaint, colours
from workstation.ui.widgets import Card, Thumbnail, column, label, row


class ThresholdPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._hand: Hand | None = None
        self.plot = Plot(tr("Histogram"))
        self.plot.setFixedHeight(92)
        self.plot.box.setRange(xRange=(0, 255), yRange=(0, 1.08), padding=0)
        self.histogram, self.line = pg.PlotCurveItem(fillLevel=0, antialias=True), pg.InfiniteLine()
        self.plot.box.addItem(self.histogram)
        self.plot.box.addItem(self.line)
        self.level, self.note = label(role="strong"), label(role="caption", wrap=True)
        self.mask_view, self.clusters = Thumbnail(), Thumbnail()
        self.clusters.setToolTip(tr("The finder's colour clusters"))
        heading = row(label(tr("Threshold"), "heading"), None, self.level)
        pictures = row(self.mask_view, self.clusters)
        mask_card = Card(column(label(tr("Mask"), "heading"), pictures, gap_px=6, grow=pictures))
        threshold_card = Card(column(heading, self.plot, self.note, gap_px=6))
        self.setLayout(column(threshold_card, mask_card, grow=mask_card))
        self.setFixedWidth(208)
        Repaint(self, self._recolour)

    def show_hand(self, hand: Hand | None) -> None:
        if hand is not self._hand:
            self._hand = hand
            self._draw()

    def _recolour(self, now: Colours) -> None:
        self.histogram.setPen(pen(now.accent))
        self.histogram.setBrush(now.accent + "50")
        self._draw()

    def _draw(self) -> None:
        hand, now = self._hand, colours()
        self.histogram.setVisible(hand is not None)
        self.line.setVisible(hand is not None)
        self.clusters.set_pixels(hand.evidence.clusters if hand else None)
        self.clusters.setVisible(self.clusters.pixels is not None)
        if hand is None:
            self.level.clear()
            self.note.setText(tr("Parts the hand from the background."))
            self.mask_view.set_pixels(None)
            return
        stage = hand.segmentation
        heights = np.sqrt(stage.histogram)  # or a plain background would flatten the hand's peak
        self.histogram.setData(heights / max(heights.max(), 1))
        self.line.setValue(stage.threshold)
        self.line.setPen(pen(now.warn if stage.decided else now.muted, 2))
        self.level.setText(str(stage.threshold))
        decided = tr("By {channel}. The hand lies right of the line.").format(channel=tr(stage.channel))
        self.note.setText(decided if stage.decided else tr("The threshold did not place these fingers."))
        inks = np.array([(ink.red(), ink.green(), ink.blue()) for ink in map(QColor, (now.well, now.accent))])
        self.mask_view.set_pixels(inks.astype(np.uint8).take(stage.mask, axis=0, mode="clip"))
