"""Shows a method's explanation of the probe and a candidate. It knows no method."""

from PySide6.QtGui import QColor, QPixmap
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from workstation.matching.methods.explanation import Explanation, Heading, Row
from workstation.support.translation import tr
from workstation.ui.text import term
from workstation.ui.widgets.parts import Choice, Thumbnail, column, label, row

SWATCH_PX = 10
_UNUSED_ROW = Row(Heading(height=0), ())


def _title(heading: Heading) -> str:
    part = term(heading.part) if heading.part else ""
    return "\n".join(filter(None, (part, heading.step)))


class ExplanationView(QWidget):
    """Rows and legend entries are added as a method needs them, and hidden when the next needs fewer."""

    def __init__(self) -> None:
        super().__init__()
        self._explanation = Explanation()
        self.titles: list[QLabel] = []
        self.tiles: list[tuple[Thumbnail, Thumbnail]] = []
        self.legend: list[tuple[QLabel, QLabel]] = []  # a swatch and its meaning
        self.finger = Choice(tr("Finger"))
        self.finger.activated.connect(self._show_rows)
        self.caption = label(role="caption", wrap=True)
        self._heads = [label(title, "caption", centred=True) for title in (tr("probe"), tr("stored"))]
        self._grid = QGridLayout()
        self._grid.setSpacing(3)
        self._grid.setColumnStretch(1, 1)
        for place, head in enumerate((self.finger, *self._heads)):
            self._grid.addWidget(head, 0, place)
        self._legend_row = row(None, gap_px=7)
        self.setLayout(column(self._grid, self._legend_row, self.caption, gap_px=4, grow=self._grid))
        self.show_explanation(self._explanation)

    def show_explanation(self, explanation: Explanation) -> None:
        self._explanation = explanation
        self.caption.setText(explanation.caption or tr("Take a sample to see what the method computes."))
        self._list_fingers()
        self._show_legend()
        self._show_rows()

    def _list_fingers(self) -> None:
        if not self._explanation.rows:  # the operator's finger stays chosen from one probe to the next
            return
        chosen = self.finger.currentText()
        self.finger.clear()
        for name in self._explanation.rows:
            self.finger.addItem(term(name) if name else "", name)
        self.finger.setCurrentText(chosen)

    def _show_legend(self) -> None:
        entries = self._explanation.legend
        while len(self.legend) < len(entries):
            self._add_legend_entry()
        for (swatch, meaning), (colour, text) in zip(self.legend, entries, strict=False):
            patch = QPixmap(SWATCH_PX, SWATCH_PX)
            patch.fill(QColor(*colour))
            swatch.setPixmap(patch)
            meaning.setText(text)
        for place, widgets in enumerate(self.legend):
            for widget in widgets:
                widget.setVisible(place < len(entries))

    def _add_legend_entry(self) -> None:
        widgets = QLabel(), label(role="caption")
        self._legend_row.insertLayout(len(self.legend), row(*widgets, gap_px=3))
        self.legend.append(widgets)

    def _show_rows(self) -> None:
        rows = self._explanation.rows.get(self.finger.currentData(), ())
        while len(self.tiles) < len(rows):
            self._add_row()
        is_paired = any(len(it.pictures) > 1 for it in rows)
        self.finger.setVisible(bool(rows and self.finger.currentData()))
        for head in self._heads:
            head.setVisible(is_paired)
        self._grid.setColumnStretch(2, int(is_paired))
        for place in range(len(self.tiles)):
            self._show_row(place, rows[place] if place < len(rows) else _UNUSED_ROW)

    def _add_row(self) -> None:
        self.titles.append(label(role="caption"))
        self.tiles.append((Thumbnail(), Thumbnail()))
        for place, widget in enumerate((self.titles[-1], *self.tiles[-1])):
            self._grid.addWidget(widget, len(self.tiles), place)

    def _show_row(self, place: int, shown: Row) -> None:
        title = _title(shown.heading)
        self.titles[place].setText(title)
        self.titles[place].setVisible(bool(title))
        self._grid.setRowStretch(place + 1, shown.heading.height)
        for side, tile in enumerate(self.tiles[place]):
            is_used = side < len(shown.pictures)
            tile.setVisible(is_used)
            tile.set_pixels(shown.pictures[side] if is_used else None)
