"""The nine ROIs, which follow every correction: the creases' in one panel, and the palm's in another."""

import math
from itertools import product

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGraphicsItem, QStackedWidget

from workstation.detection.fingers.rois import cut_roi
from workstation.detection.geometry import Array
from workstation.detection.names import CREASE_NAMES, HAND_FINGERS, FingerName
from workstation.detection.records import Crease, Detection
from workstation.support.translation import tr
from workstation.ui.instruments.instrument import small_font
from workstation.ui.instruments.panel import Panel
from workstation.ui.instruments.picture import PictureItem, PictureView, level_at
from workstation.ui.instruments.saving import Rows
from workstation.ui.stage.commands import shown_names, toggle_palm
from workstation.ui.stage.tools import Tools
from workstation.ui.text import term
from workstation.ui.theme import Colours, Repaint
from workstation.ui.widgets.parts import Caption, ToolButton, button, holding, row
from workstation.workflows.samples.roi_pictures import ROI_PX, palm_for_the_eye, stretched

# The ROIs lie in a grid of cells of side 1, with a finger to a column.
ROI_CELLS = 0.95
TITLE_CELLS = 0.28  # the room for the names, above and to the left


def _in_proportion(detection: Detection, crease: Crease) -> Array:
    sides_px = np.array([crease.box.length_px, crease.box.width_px])
    columns, rows = np.ceil(ROI_PX * sides_px / sides_px.max()).astype(int).tolist()
    roi = cut_roi(detection, crease, columns, rows)
    return stretched(roi, roi[rows // 5 : rows - rows // 5])


class RoiPanel(Panel):
    def __init__(self) -> None:
        self.plot = PictureView(tr("Crease ROIs"))
        super().__init__(tr("Crease ROIs"), self.plot, saves=self.plot)
        self._names: tuple[FingerName, ...] = ()
        self._shown: dict[tuple[int, int], object] = {}
        cells = product(range(len(HAND_FINGERS)), range(len(CREASE_NAMES)))
        self.cells = {cell: PictureItem() for cell in cells}
        self._finger_titles = [pg.TextItem(anchor=(0.5, 0.85)) for _ in HAND_FINGERS]
        crease_titles = [pg.TextItem(term(it), anchor=(0.5, 0.85), angle=90) for it in CREASE_NAMES]
        self._titles = self._finger_titles + crease_titles
        for item in (*self.cells.values(), *self._titles):
            self.plot.view.addItem(item, ignoreBounds=True)
        for cell in self.cells.values():  # a drag changes one or two of them
            cell.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        for place, title in enumerate(self._finger_titles):
            title.setPos(place + 0.5, 0)
        for place, title in enumerate(crease_titles):
            title.setPos(0, place + 0.5)
        self.plot.describe = self._describe
        self.plot.rows = self._rows
        Repaint(self, self._recolour)

    def show_detection(self, detection: Detection | None) -> None:
        self._show_names(shown_names(detection))
        for (column, line), item in self.cells.items():
            finger = detection.finger(self._names[column]) if detection and self._names[column:] else None
            if detection is None or finger is None:
                self._shown.pop((column, line), None)
                item.show_pixels(None)
                continue
            crease = finger.creases[line]
            if (shown := (detection.picture, crease.box)) != self._shown.get((column, line)):
                self._shown[column, line] = shown
                pixels = _in_proportion(detection, crease)
                scale = ROI_CELLS / ROI_PX
                height, width = (side * scale for side in pixels.shape)
                corner = column + (1 - width) / 2, line + (1 - height) / 2
                item.show_pixels(pixels, scale=scale, corner=corner)

    def _show_names(self, names: tuple[FingerName, ...]) -> None:
        if names != self._names:
            self._names = names
            for place, title in enumerate(self._finger_titles):
                title.setText(term(names[place]) if place < len(names) else "")
            self.plot.set_home((-TITLE_CELLS, len(names)), (-TITLE_CELLS, len(CREASE_NAMES)))

    def _describe(self, x: float, y: float) -> str:
        column, line = math.floor(x), math.floor(y)
        item = self.cells.get((column, line))
        if item is None or item.image is None:
            return ""
        inside = item.mapFromParent(x, y)
        level = level_at(item.image, inside.x() - 0.5, inside.y() - 0.5)
        if level is None:
            return ""
        return tr("{finger}, {crease} · level {level}").format(
            finger=term(self._names[column]), crease=term(CREASE_NAMES[line]).lower(), level=level
        )

    def _rows(self) -> Rows:
        yield tr("Finger"), tr("Crease"), tr("Row"), *range(ROI_PX)
        for (column, line), item in self.cells.items():
            pixels: Array | None = item.image
            for number, levels in enumerate([] if pixels is None else pixels.tolist()):
                yield term(self._names[column]), term(CREASE_NAMES[line]), number, *levels

    def _recolour(self, now: Colours) -> None:
        for title in self._titles:
            title.setFont(small_font())
            title.setColor(now.muted)


class PalmPanel(Panel):
    """The palm as it is matched, and what placed its box."""

    def __init__(self, tools: Tools) -> None:
        self.picture = PictureView(term("palm"))
        self.note = Caption()
        self.remedy = button("")
        self._stack = QStackedWidget()
        self._stack.addWidget(self.picture)
        self._stack.addWidget(holding(row(None, self.remedy, None)))
        super().__init__(term("palm"), self._stack, self.note, saves=self.picture, grow=self._stack)
        self._tools = tools
        self._shown: object = None
        self.more = ToolButton("dots-horizontal", tr("Leave out, place or restore the palm"))
        self.heading.insertWidget(1, self.more)
        self.title.setToolTip(tr("The palm’s box, made square and evenly lit, fingers at the top"))
        self.remedy.setFocusPolicy(Qt.FocusPolicy.NoFocus)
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
