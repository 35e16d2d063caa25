"""The histogram with its threshold, and the mask that follows from it."""

from collections.abc import Sequence

import cv2
import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from workstation.detection.geometry import Array
from workstation.detection.records import Detection, Hand
from workstation.support.translation import tr
from workstation.ui.instruments.panel import Panel
from workstation.ui.instruments.picture import PictureView, level_at, pixel_rows
from workstation.ui.instruments.saving import Rows
from workstation.ui.stage.handles import Handle
from workstation.ui.stage.items import Area
from workstation.ui.stage.pointer import LinePlot
from workstation.ui.stage.tools import Tools
from workstation.ui.text import channel_title
from workstation.ui.theme import Colours, Repaint, colours
from workstation.ui.widgets.parts import Caption

LEVELS = 256
HEADROOM = 1.08
LEFT_AXIS_PX = 48  # for two decimals
IDLE_WIDTH_PX = 216  # while something else has placed the fingers
ANY_WIDTH_PX = 2**24 - 1  # Qt's own limit


class _RootAxis(pg.AxisItem):  # type: ignore[misc]
    """For values that are drawn as their square roots."""

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        return [f"{value**2:.3g}" for value in values]


class ThresholdPanel(Panel):
    def __init__(self, tools: Tools) -> None:
        self.plot = LinePlot(tr("Histogram"), tools, "", tr("Pixels, %"), axes={"left": _RootAxis("left")})
        self.note = Caption()
        super().__init__(tr("Threshold"), self.plot, self.note, saves=self.plot)
        self._tools = tools
        self._hand: Hand | None = None
        self._values: Array | None = None
        self._counts = np.zeros(LEVELS, int)
        self._is_corrected = False
        self.level = Caption(role="strong")
        self.add_note(self.level)
        self.histogram = Area()
        self.plot.addItem(self.histogram)
        self.plot.set_columns(LEVELS)
        self.plot.getAxis("left").setWidth(LEFT_AXIS_PX)
        self.plot.describe = self._describe
        self.plot.rows = self._rows
        self.line = self.plot.add_line()
        self.line.handle = Handle("threshold")
        tools.looks_changed.connect(self._dress_line)
        Repaint(self, self._recolour)

    @property
    def has_decided(self) -> bool:
        return self._hand is not None and self._hand.segmentation.decided

    def show_detection(self, detection: Detection | None) -> None:
        if detection and detection.hand is self._hand and self._tools.is_dragging:
            return
        self._hand = detection.hand if detection else None
        self._is_corrected = detection is not None and detection.corrections.threshold is not None
        if self._hand is None:
            self._values = None
            self.histogram.setData([])
            return
        stage = self._hand.segmentation
        if self._values is None or not np.array_equal(stage.values, self._values):
            self._values = stage.values
            self._counts = stage.histogram.astype(int)
            self._draw_histogram(stage.channel)
        self.line.setPos(stage.threshold)
        self.level.setText(str(stage.threshold) if stage.decided else tr("not used"))
        undecided = tr("It did not place the fingers. Drag it, and it will.")
        self.note.setText(tr("The hand lies right of the line.") if stage.decided else undecided)
        self._recolour(colours())

    def take_its_room(self) -> None:
        self.setMaximumWidth(ANY_WIDTH_PX if self.has_decided else IDLE_WIDTH_PX)
        self.note.set_lines(1 if self.has_decided else 2)

    def _draw_histogram(self, channel: str) -> None:
        heights = np.sqrt(self._percentages)  # or a plain background would flatten the hand's peak
        self.histogram.setData(heights)
        self.plot.view.setYRange(0, HEADROOM * heights.max(), padding=0)
        self.plot.set_titles(tr("Level of {channel}").format(channel=channel_title(channel)), tr("Pixels, %"))

    @property
    def _percentages(self) -> Array:
        return 100 * self._counts / max(self._counts.sum(), 1)

    def _describe(self, x: float, _: float) -> str:
        level = min(max(round(x), 0), LEVELS - 1)
        return tr("Level {level} · {share:.2f}%").format(level=level, share=self._percentages[level])

    def _rows(self) -> Rows:
        yield self.plot.titles[0], tr("Pixels"), tr("Pixels, %")
        yield from zip(range(LEVELS), self._counts.tolist(), self._percentages.round(4).tolist(), strict=True)

    def _dress_line(self) -> None:
        colour = colours().warn if self.has_decided else colours().muted
        self.line.dress(self._tools, colour, corrected=self._is_corrected)

    def _recolour(self, now: Colours) -> None:
        self.histogram.set_colour(now.accent if self.has_decided else now.disabled)
        self._dress_line()


class MaskPanel(Panel):
    """Empty where the threshold did not decide: its mask may then be of anything but the hand."""

    def __init__(self) -> None:
        self.picture = PictureView(tr("Mask"))
        super().__init__(tr("Mask"), self.picture, saves=self.picture)
        self._hand: Hand | None = None
        self.picture.describe = self._describe
        self.picture.rows = lambda: pixel_rows(self._hand.segmentation.mask if self._hand else None)
        Repaint(self, self._draw)

    def show_detection(self, detection: Detection | None) -> None:
        hand = detection.hand if detection and detection.hand.segmentation.decided else None
        if hand is not self._hand:
            self._hand = hand
            self._draw(colours())

    def _draw(self, now: Colours) -> None:
        if self._hand is None:
            self.picture.set_pixels(None)
            return
        inks = np.array([(ink.red(), ink.green(), ink.blue()) for ink in map(QColor, (now.well, now.accent))])
        by_level = inks.astype(np.uint8).take(np.arange(LEVELS)[:, None], axis=0, mode="clip")
        mask = cv2.applyColorMap(self._hand.segmentation.mask, by_level)
        clusters = self._hand.evidence.clusters
        self.title.setText(tr("Mask") if clusters is None else tr("Mask and clusters"))
        self.picture.set_pixels(mask if clusters is None else np.hstack([mask, clusters]))

    def _describe(self, x: float, y: float) -> str:
        stage = self._hand.segmentation if self._hand else None
        if stage is None or (level := level_at(stage.values, x, y)) is None:
            return ""
        words = tr("Hand · {level}") if level_at(stage.mask, x, y) else tr("Ground · {level}")
        return words.format(level=level)
