"""The fields for resolution, mode and area, filled with what one device offers."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QFormLayout

from workstation.capture.scanner.presets import LOWEST_ACCURATE_DPI, Preset
from workstation.capture.scanner.records import Offer, Settings
from workstation.support.translation import tr
from workstation.ui.widgets.parts import column, label, row


class OfferFields:
    def __init__(self, form: QFormLayout) -> None:
        self.resolution = QComboBox()
        self.mode = QComboBox()
        self.whole_bed = QCheckBox(tr("The whole glass"))
        self.edges = [QDoubleSpinBox(decimals=1) for _ in range(4)]
        edges = row(gap_px=6)
        for edge, name in zip(self.edges, (tr("Left"), tr("Top"), tr("Right"), tr("Bottom")), strict=True):
            edge.setAccessibleName(name)
            edge.setSuffix(tr(" mm"))
            edges.addLayout(column(label(name, "caption"), edge, gap_px=2))
        form.addRow(tr("&Resolution"), self.resolution)
        form.addRow(tr("&Mode"), self.mode)
        form.addRow(tr("Area"), column(self.whole_bed, edges, gap_px=4))
        self.whole_bed.toggled.connect(self._enable_edges)
        self.show(None, Settings())

    def show(self, offer: Offer | None, settings: Settings) -> None:
        """With no offer the fields are off, and `settings` pass through unchanged."""
        self._offer = offer
        self._given = settings
        for box in (self.resolution, self.mode):
            box.clear()
            box.setPlaceholderText(tr("Not offered by this scanner") if offer else "")
        if offer:
            for dpi in offer.resolutions_dpi:
                self.resolution.addItem(_wording(dpi, offer).format(dpi=dpi), dpi)
            for mode in offer.modes:
                self.mode.addItem(mode, mode)
            _select(self.resolution, settings.resolution_dpi, offer.resolution_dpi)
            _select(self.mode, settings.mode, offer.mode)
        for box in (self.resolution, self.mode):
            box.setEnabled(box.count() > 0)
        bed = offer.bed_mm if offer else None
        for number, edge in enumerate(self.edges):
            edge.setRange(*((bed[number % 2], bed[number % 2 + 2]) if bed else (0, 0)))
            edge.setValue((settings.area_mm or bed or (0, 0, 0, 0))[number])
        self.whole_bed.setEnabled(bed is not None)
        self.whole_bed.setChecked(bed is None or settings.area_mm in (None, bed))
        self._enable_edges()

    def settings(self) -> Settings:
        """Raises ValueError."""
        if self._offer is None:
            return self._given
        area_mm = self._offer.bed_mm
        if not self.whole_bed.isChecked():
            left, top, right, bottom = (edge.value() for edge in self.edges)
            if left >= right or top >= bottom:
                raise ValueError(
                    tr("The area is empty. Make Right more than Left, and Bottom more than Top.")
                )
            area_mm = left, top, right, bottom
        return replace(
            self._given,
            resolution_dpi=self.resolution.currentData(),
            mode=self.mode.currentData(),
            area_mm=area_mm,
        )

    def _enable_edges(self) -> None:
        for edge in self.edges:
            edge.setEnabled(not self.whole_bed.isChecked())


def _wording(dpi: int, offer: Offer) -> str:
    if dpi < LOWEST_ACCURATE_DPI:
        return tr("{dpi} dpi: too coarse")
    if dpi == Preset.FAST.dpi_among(offer.resolutions_dpi):
        return tr("{dpi} dpi: fast, recommended")
    if dpi == Preset.DETAILED.dpi_among(offer.resolutions_dpi):
        return tr("{dpi} dpi: detailed, slower")
    return tr("{dpi} dpi")


def _select(box: QComboBox, wish: object, default: object) -> None:
    index = box.findData(wish)
    box.setCurrentIndex(index if index >= 0 else box.findData(default))
