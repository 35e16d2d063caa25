"""The sections as tabs. Each is filled when first shown, a card at a time, to keep the window quick."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QPlainTextEdit, QScrollArea, QTabWidget, QWidget

from workstation.support.translation import tr
from workstation.ui.instruments.instrument import Instrument
from workstation.ui.instruments.panel import Enlarger
from workstation.ui.widgets.parts import Card, column, label

if TYPE_CHECKING:
    from workstation.evaluation.outcome import Outcome
    from workstation.evaluation.reporting.charts import Chart
    from workstation.evaluation.reporting.sections import Section, Table

_CARD_INTERVAL_MS = 45  # longer than a card takes to draw, or two would fall into one turn of the loop


class Results(QTabWidget):
    tail_clicked = Signal(int, bool)  # the system, and whether the same-hand pairs are wanted
    sample_chosen = Signal(int)  # its place in the cohort

    def __init__(self, page: QWidget) -> None:
        super().__init__()
        self.enlarger = Enlarger(page)
        self._unfilled: dict[int, Callable[[], QWidget]] = {}
        self.currentChanged.connect(self._fill)

    def forget(self) -> None:
        self.enlarger.forget()
        self._unfilled = {}
        for old in [self.widget(index) for index in range(self.count())]:
            if old:
                old.setParent(None)
                old.deleteLater()

    def show_outcome(self, outcome: "Outcome", sections: Sequence["Section"]) -> None:
        self.forget()
        tabs: dict[str, Callable[[], QWidget]] = {it.title: partial(self._section, it) for it in sections}
        if problems := [*outcome.left_out, *outcome.failures]:
            title = tr("Problems ({count:,})").format(count=len(problems))
            tabs[title] = partial(_text, "\n".join(f"{where}: {why}" for where, why in problems))
        tabs[tr("This run")] = partial(_text, outcome.as_toml())
        self._unfilled = dict(enumerate(tabs.values()))
        for title in tabs:
            area = QScrollArea(widgetResizable=True)
            area.setFrameShape(QFrame.Shape.NoFrame)
            self.addTab(area, title)

    def fit_charts(self) -> None:
        for view in (self.enlarger if self.enlarger.enlarged else self).findChildren(Instrument):
            view.fit()

    def turn_to(self, title: str) -> None:
        self.setCurrentIndex(next(it for it in range(self.count()) if self.tabText(it) == title))

    def _fill(self, index: int) -> None:
        area = self.widget(index)
        if isinstance(area, QScrollArea) and index in self._unfilled:
            make = self._unfilled.pop(index)
            area.setWidget(make())

    def _section(self, section: "Section") -> QWidget:
        content = QWidget()
        grid = QGridLayout()
        later = column()
        layout = column(self._table(section.tables[0]), grid, later, None)
        content.setLayout(layout)
        layout.setContentsMargins(0, 0, 4, 0)

        def cards() -> Iterator[None]:
            for number, chart in enumerate(section.charts):
                grid.addWidget(self._chart(chart), *divmod(number, 2))
                grid.setColumnStretch(number % 2, 1)
                yield
            for table in section.tables[1:]:
                later.addWidget(self._table(table))
                yield
            timer.stop()

        waiting = cards()
        timer = QTimer(content, interval=_CARD_INTERVAL_MS)
        timer.timeout.connect(lambda: next(waiting, None))
        timer.start()
        return content

    def _chart(self, chart: "Chart") -> Card:
        from workstation.ui.pages.evaluate.chart import ChartPanel  # it loads the evaluation's code

        panel = ChartPanel(chart)
        self.enlarger.add(panel)
        if chart.tails:
            panel.view.tail_clicked.connect(partial(self.tail_clicked.emit, chart.tails.system))
        return panel

    def _table(self, table: "Table") -> Card:
        from workstation.ui.pages.evaluate.table import TableView  # it loads the evaluation's code

        view = TableView(table)
        note = table.note
        if table.samples:
            view.activated.connect(lambda index: self.sample_chosen.emit(table.samples[index.row()]))
            note += " " + tr("Double-click a sample, or press Enter, to see it.")
        return _titled(table.title, note, view)


def _titled(title: str, note: str, body: QWidget) -> Card:
    words = label(title, "strong", wrap=True), label(note, "caption", wrap=True)
    return Card(column(*words, body, gap_px=4, grow=body))


def _text(text: str) -> QWidget:
    view = QPlainTextEdit(readOnly=True)
    view.setPlainText(text)
    return view
