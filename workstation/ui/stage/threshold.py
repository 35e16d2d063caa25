"""The histogram with its threshold, and the mask that follows from it."""

import cv2
import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from workstation.detection.records import Detection, Hand
from workstation.support.translation import tr
from workstation.ui.stage.handles import Handle
from workstation.ui.stage.items import AreaItem
from workstation.ui.stage.pointer import LinePlot
from workstation.ui.stage.tools import Tools
from workstation.ui.text import channel_title
from workstation.ui.theme import Colours, Repaint, colours
from workstation.ui.widgets.parts import Card, Thumbnail, column, label, row

PANEL_WIDTH_PX = 208


class ThresholdPanel(QWidget):
    def __init__(self, tools: Tools) -> None:
        super().__init__()
        self._hand: Hand | None = None
        self._tools = tools
        self._is_corrected = False
        self.plot = LinePlot(tr("Histogram"), tools)
        self.plot.setFixedHeight(64)
        self.plot.show_range(QRectF(0, 0, 255, 1.08))
        self.histogram = AreaItem()
        self.plot.add(self.histogram)
        self.line = self.plot.add_line()
        self.line.handle = Handle("threshold")
        self.legend = label(role="caption", wrap=True)
        self._clusters_title = label(tr("Clusters"), "heading")
        self.level = label(role="strong")
        self.note = label(role="caption", wrap=True)
        self.level.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        digits = self.level.fontMetrics().size(0, "00000")
        self.level.setFixedSize(digits)  # or each new level would lay the whole page out again
        self.mask_view = Thumbnail()
        self.clusters = Thumbnail()
        self.clusters.setToolTip(tr("The finder's colour clusters"))
        heading = row(label(tr("Threshold"), "heading"), None, self.level)
        pictures = row(self.mask_view, self.clusters, gap_px=4)
        pictures.setStretchFactor(self.mask_view, 1)
        pictures.setStretchFactor(self.clusters, 1)
        titles = row(label(tr("Mask"), "heading"), None, self._clusters_title)
        mask_card = Card(column(titles, pictures, self.legend, gap_px=6, grow=pictures))
        threshold_card = Card(column(heading, self.plot, self.note, gap_px=6))
        self.setLayout(column(threshold_card, mask_card, grow=mask_card))
        self.setFixedWidth(PANEL_WIDTH_PX)
        tools.looks_changed.connect(self._dress_line)
        Repaint(self, self._recolour)

    def show_detection(self, detection: Detection | None) -> None:
        hand = detection.hand if detection else None
        self._is_corrected = detection is not None and detection.corrections.threshold is not None
        if hand is not self._hand:
            self._hand = hand
            self._draw()

    def _dress_line(self) -> None:
        self.plot.redraw()
        decided = self._hand is not None and self._hand.segmentation.decided
        self.line.dress(
            self._tools, colours().warn if decided else colours().muted, corrected=self._is_corrected
        )

    def _recolour(self, now: Colours) -> None:
        self.histogram.set_colour(now.accent)
        self._draw()

    def _draw(self) -> None:
        hand = self._hand
        now = colours()
        self.plot.redraw()
        self.histogram.setVisible(hand is not None)
        self.line.setVisible(hand is not None)
        self.clusters.set_pixels(hand.evidence.clusters if hand else None)
        self.clusters.setVisible(self.clusters.pixels is not None)
        self._clusters_title.setVisible(self.clusters.pixels is not None)
        self.legend.setText(_legend(hand) if hand else "")
        if hand is None:
            self.level.clear()
            self.note.setText(tr("Parts the hand from the background."))
            self.mask_view.set_pixels(None)
            return
        stage = hand.segmentation
        heights = np.sqrt(stage.histogram)  # or a plain background would flatten the hand's peak
        self.histogram.set_heights(heights / max(heights.max(), 1))
        self.line.setX(stage.threshold)
        self._dress_line()
        self.level.setText(str(stage.threshold))
        decided = tr("By {channel}. The hand lies right of the line.").format(
            channel=channel_title(stage.channel)
        )
        undecided = tr("It did not place the fingers. Drag it, and it will.")
        self.note.setText(decided if stage.decided else undecided)
        inks = np.array([(ink.red(), ink.green(), ink.blue()) for ink in map(QColor, (now.well, now.accent))])
        by_level = inks.astype(np.uint8).take(np.arange(256)[:, None], axis=0, mode="clip")
        self.mask_view.set_pixels(cv2.applyColorMap(stage.mask, by_level))


def _legend(hand: Hand) -> str:
    """Of the finder's evidence on the image."""
    names = {
        "tips": tr("▲ tips"),
        "valleys": tr("▼ valleys"),
        "contour_samples": tr("• contour samples"),
        "landmarks": tr("+ landmarks"),
    }
    shown = [
        text.replace(" ", "\N{NO-BREAK SPACE}")
        for it, text in names.items()
        if len(getattr(hand.evidence, it))
    ]
    return tr("On the image, in green: {marks}").format(marks=", ".join(shown)) if shown else ""
