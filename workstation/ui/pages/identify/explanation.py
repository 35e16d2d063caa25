"""What the chosen method computes, for the probe and a candidate."""

from dataclasses import dataclass, field
from typing import Any

from PySide6.QtGui import QColor, QPixmap
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from workstation.detection.geometry import Array
from workstation.detection.names import CREASE_NAMES, FingerName
from workstation.matching.methods import DEFAULT_METHOD, Method
from workstation.ui.text import term, tr
from workstation.ui.widgets.parts import Choice, Thumbnail, column, label, row
from workstation.workflows.samples.analysis import Analysis
from workstation.workflows.samples.method_pictures import (
    BLUE,
    DIRECTION_COLOURS,
    NEUTRAL,
    ORANGE,
    agreement,
    steps_of,
)

MOST_LINES = 4
SWATCH_PX = 10
Colour = tuple[int, int, int]


@dataclass(frozen=True)
class Line:
    title: str
    pictures: tuple[Array | None, ...]  # the probe's and the stored sample's, or one for both
    height: int = 1  # against the other lines


@dataclass(frozen=True)
class Exhibit:
    lines: dict[str, list[Line]] = field(default_factory=dict)  # by finger, or all under ""
    caption: str = ""
    legend: tuple[tuple[Colour, str], ...] = ()


def make_exhibit(method: Method[Any], probe: Analysis, stored: Analysis | None) -> Exhibit:
    """Blocks."""
    if method.name == DEFAULT_METHOD:
        if stored is None:
            return Exhibit()
        lines = [Line(term(name), (picture,)) for name, picture in agreement(probe, stored).items()]
        legend = (BLUE, tr("Agree")), (ORANGE, tr("Differ")), (NEUTRAL, tr("Unsure or not compared"))
        return Exhibit({"": lines}, tr("The probe’s lines against the stored ones."), legend)

    def steps(sample: Analysis | None, name: FingerName) -> list[Array | None]:
        finger = sample and (sample.detection.finger(name) or sample.detection.finger("single"))
        return [*steps_of(method, sample.detection, finger)] if sample and finger else [None] * len(titles)

    titles, caption, colours = _wording(method.name)
    names = [finger.name for finger in probe.detection.fingers]
    if stored and names == ["single"]:
        names = [finger.name for finger in stored.detection.fingers]
    by_finger = {
        term(name): [
            Line(title, (own, other), height)
            for (title, height), own, other in zip(
                titles.items(), steps(probe, name), steps(stored, name), strict=True
            )
        ]
        for name in names
    }
    return Exhibit(by_finger, caption, colours)


def _wording(method_name: str) -> tuple[dict[str, int], str, tuple[tuple[Colour, str], ...]]:
    """The title and height of each step, a caption and a legend."""
    creases = {term(name): 1 for name in CREASE_NAMES}
    match method_name:
        case "legendre":
            caption = tr("Orders 0 to 10 from the top; Radon angles 0° to 180° from the left.")
            signs = (BLUE, tr("Above zero")), (ORANGE, tr("Below zero"))
            return {tr("ROI"): 1, tr("Moments\n11 × 7"): 4}, caption, signs
        case "gabor-hog":
            titles = {f"{crease}\n{step}": 1 for crease in creases for step in (tr("Gabor"), tr("HOG"))}
            return titles, tr("The Gabor response, and the directions of its lines in each cell."), ()
        case "compcode":
            angles = tuple((colour, f"{30 * step}°") for step, colour in enumerate(DIRECTION_COLOURS))
            return creases, tr("The winning direction in each cell. At 0° a line crosses the finger."), angles
        case "pca":
            return creases, tr("The pixels that are projected on the principal components."), ()
    return creases, tr("Each ROI rebuilt from the phases of its low frequencies alone."), ()


class Workings(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._exhibit = Exhibit()
        self._grid = QGridLayout()
        self.finger = Choice(tr("Finger"))
        self.caption = label(role="caption", wrap=True)
        self.finger.activated.connect(self._draw)
        self._heads = [label(title, "caption", centred=True) for title in (tr("probe"), tr("stored"))]
        self.titles = [label(role="caption") for _ in range(MOST_LINES)]
        self.tiles = [(Thumbnail(), Thumbnail()) for _ in range(MOST_LINES)]
        self.legend = [(QLabel(), label(role="caption")) for _ in DIRECTION_COLOURS]
        self._grid.setSpacing(3)
        for place, head in enumerate((self.finger, *self._heads)):
            self._grid.addWidget(head, 0, place)
        for line, (title, tiles) in enumerate(zip(self.titles, self.tiles, strict=True), 1):
            for place, widget in enumerate((title, *tiles)):
                self._grid.addWidget(widget, line, place)
        self._grid.setColumnStretch(1, 1)
        legend = row(*(row(*entry, gap_px=3) for entry in self.legend), None, gap_px=7)
        self.setLayout(column(self._grid, legend, self.caption, gap_px=4, grow=self._grid))
        self.show_exhibit(self._exhibit)

    def show_exhibit(self, exhibit: Exhibit) -> None:
        self._exhibit = exhibit
        if exhibit.lines:  # the operator's finger stays chosen from one probe to the next
            chosen = self.finger.currentText()
            self.finger.clear()
            self.finger.addItems(list(exhibit.lines))
            self.finger.setCurrentText(chosen)
        self.caption.setText(exhibit.caption or tr("Take a sample to see what the method computes."))
        for place, (swatch, meaning) in enumerate(self.legend):
            if used := place < len(exhibit.legend):
                colour, text = exhibit.legend[place]
                (patch := QPixmap(SWATCH_PX, SWATCH_PX)).fill(QColor(*colour))
                swatch.setPixmap(patch)
                meaning.setText(text)
            swatch.setVisible(used)
            meaning.setVisible(used)
        self._draw()

    def _draw(self) -> None:
        lines = self._exhibit.lines.get(self.finger.currentText(), [])
        paired = any(len(line.pictures) > 1 for line in lines)
        for widget in (self.finger, *self._heads):
            widget.setVisible(paired)
        self._grid.setColumnStretch(2, int(paired))
        for place, (title, tiles) in enumerate(zip(self.titles, self.tiles, strict=True)):
            line = lines[place] if place < len(lines) else Line("", (), 0)
            title.setText(line.title)
            title.setVisible(bool(line.title))
            self._grid.setRowStretch(place + 1, line.height)
            for side, tile in enumerate(tiles):
                tile.setVisible(side < len(line.pictures))
                tile.set_pixels(line.pictures[side] if side < len(line.pictures) else None)
