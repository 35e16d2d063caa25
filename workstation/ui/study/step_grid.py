"""The steps side by side, in the order of the paper. One of them may fill the grid's place."""

import math
from collections.abc import Sequence

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from workstation.detection.papers.steps import Step
from workstation.support.translation import tr
from workstation.ui.instruments.panel import Enlarger, Panel
from workstation.ui.study.step_plots import PLOTS
from workstation.ui.widgets.parts import column, holding, label

LEAST_PANEL_WIDTH_PX = 260
PANEL_ASPECT = 1.3  # width to height: what suits both hands and curves
GAP_PX = 8


class StepPanel(Panel):
    def __init__(self, kind: type[Step]) -> None:
        self.plot = PLOTS[kind]()
        self.caption = label(role="caption", wrap=True)
        super().__init__("", self.plot.instrument, self.caption, saves=self.plot.instrument)

    def show_step(self, number: int, step: Step) -> None:
        self.title.setText(f"{number}  {step.title}")
        self.caption.setText(step.caption)
        self.caption.setVisible(bool(step.caption))
        self.plot.show_step(step)


class StepGrid(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.panels: list[StepPanel] = []  # on show
        self._made: dict[tuple[int, type[Step]], StepPanel] = {}  # by place and kind, for the next result
        self._columns = 0
        self._grid = QGridLayout()
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(GAP_PX)
        self.area = scrolling(holding(self._grid))
        self.setLayout(column(self.area))
        self.enlarger = Enlarger(self)

    def show_steps(self, steps: Sequence[Step], *, awaits_more: bool = False) -> None:
        """Steps that are awaited keep their panels, empty, so that nothing moves during a drag."""
        panels = [self._panel(place, type(step)) for place, step in enumerate(steps)]
        for number, (panel, step) in enumerate(zip(panels, steps, strict=True), 1):
            panel.show_step(number, step)
        if awaits_more:
            panels += self.panels[len(steps) :]
            self.blank(len(steps))
        if self.enlarger.enlarged not in panels:
            self.enlarger.restore()
        for unused in set(self.panels) - set(panels):
            unused.plot.clear()
            unused.hide()
        if panels != self.panels:
            self.panels = panels
            self._arrange()

    def blank(self, first: int = 0) -> None:
        """Until new steps come. An enlarged one stays enlarged."""
        for panel in self.panels[first:]:
            panel.plot.clear()
            panel.caption.setText(tr("Working…"))

    def fit(self) -> None:
        for panel in self.panels:
            panel.plot.instrument.fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._best_columns() != self._columns:
            self._arrange()

    def _panel(self, place: int, kind: type[Step]) -> StepPanel:
        if (place, kind) not in self._made:
            self._made[place, kind] = panel = StepPanel(kind)
            self.enlarger.add(panel)
        return self._made[place, kind]

    def _best_columns(self) -> int:
        """Those that give the largest panels of the usual shape."""

        def panel_width_px(columns: int) -> float:
            rows = math.ceil(max(1, len(self.panels)) / columns)
            return min(self.width() / columns, PANEL_ASPECT * self.height() / rows)

        most = max(1, min(len(self.panels), self.width() // LEAST_PANEL_WIDTH_PX))
        return max(range(most, 0, -1), key=panel_width_px)

    def _arrange(self) -> None:
        grid = self._grid
        self._columns = self._best_columns()
        while grid.count():
            grid.takeAt(0)
        for place, panel in enumerate(self.panels):
            grid.addWidget(panel, *divmod(place, self._columns))
            panel.show()
        for place in range(grid.columnCount()):
            grid.setColumnStretch(place, int(place < self._columns))
        for place in range(grid.rowCount()):
            grid.setRowStretch(place, int(place * self._columns < len(self.panels)))


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QScrollArea.Shape.NoFrame)
    area.setWidget(content)
    content.setAutoFillBackground(False)
    area.viewport().setAutoFillBackground(False)
    return area
