"""The contact sheet: the ROIs of many samples at a glance, where a confident mistake stands out."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from workstation.detection.geometry import Array
from workstation.detection.names import CREASE_NAMES, HAND_FINGERS
from workstation.storage.records import Sample
from workstation.ui.background.workers import OnError
from workstation.ui.pages.sample_status import paint_sample
from workstation.ui.theme import colours
from workstation.ui.widgets.long_table import TWO_LINES_PX, Index, KeysModel, LazyCache, LongTable
from workstation.ui.widgets.parts import as_image
from workstation.workflows.batch import Failure, in_order
from workstation.workflows.desk import Desk
from workstation.workflows.samples import review
from workstation.workflows.samples.roi_pictures import Rois, cut_rois

CELL_PX = 56
PALM_CELL_PX = len(CREASE_NAMES) * CELL_PX
MARGIN_PX = 7
TILE_WIDTH_PX = len(HAND_FINGERS) * CELL_PX + PALM_CELL_PX + 2 * MARGIN_PX


@dataclass(frozen=True)
class Tile:
    sample: Sample
    rois: Rois


def _load_tiles(desk: Desk, keys: list[int]) -> dict[int, Tile]:
    found = in_order(
        lambda it: cut_rois(desk.load_sample(it.key).detection), review.describe(desk, keys).values()
    )
    return {sample.key: Tile(sample, Rois() if isinstance(rois, Failure) else rois) for sample, rois in found}


class ContactSheet(LongTable):
    picked = Signal(int)  # a sample's key

    def __init__(self, desk: Desk, on_error: OnError) -> None:
        super().__init__(len(CREASE_NAMES) * CELL_PX + TWO_LINES_PX + MARGIN_PX)
        self.listed = KeysModel(self)
        self.tiles = LazyCache(self, partial(_load_tiles, desk), on_error, batch_size=4)
        self.setModel(self.listed)
        self.setItemDelegate(_Tiles(self))
        self.setVerticalScrollMode(LongTable.ScrollMode.ScrollPerPixel)
        self.setSelectionMode(LongTable.SelectionMode.NoSelection)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(self._pick)

    def fill(self, keys: list[int]) -> None:
        self.listed.fill(keys, self._columns())

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._columns() != self.listed.columns:
            self.fill(self.listed.keys)
        super().resizeEvent(event)

    def _columns(self) -> int:
        return max(1, self.contentsRect().width() // (TILE_WIDTH_PX + MARGIN_PX))

    def _pick(self, index: Index) -> None:
        if (key := self.listed.key_at(index)) is not None:
            self.picked.emit(key)


class _Tiles(QStyledItemDelegate):
    def __init__(self, view: ContactSheet) -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if (key := self._view.listed.key_at(index)) is None:
            return
        tile = self._view.tiles.get(key)
        rois = tile.rois if tile else Rois()
        left = option.rect.left() + MARGIN_PX
        top = option.rect.top()
        if tile:
            paint_sample(painter, QRect(left - 6, top, TILE_WIDTH_PX - MARGIN_PX, TWO_LINES_PX), tile.sample)
        paint_rois(painter, left, top + TWO_LINES_PX, CELL_PX, rois)


def paint_rois(painter: QPainter, left: int, top: int, cell_px: int, rois: Rois) -> None:
    """A column for each finger, a row for each crease, and the palm beside them."""
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    for across, finger in enumerate(HAND_FINGERS):
        for down, crease in enumerate(CREASE_NAMES):
            cell = QRect(left + across * cell_px, top + down * cell_px, cell_px - 2, cell_px - 2)
            _paint_roi(
                painter, cell, rois.creases.get((finger, crease)) if across else rois.of(finger, crease)
            )
    palm_px = len(CREASE_NAMES) * cell_px - 2
    _paint_roi(painter, QRect(left + len(HAND_FINGERS) * cell_px, top, palm_px, palm_px), rois.palm)


def _paint_roi(painter: QPainter, cell: QRect, roi: Array | None) -> None:
    if roi is None:
        painter.fillRect(cell, QColor(colours().well))
    else:
        painter.drawImage(cell, as_image(roi))
