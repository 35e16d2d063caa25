"""The lists of the Check-ins page, with their days, their search and their counts."""

from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from workstation.support.translation import tr
from workstation.ui.actions import Actions, Handlers
from workstation.ui.background.workers import Worker
from workstation.ui.pages.check_ins import wording
from workstation.ui.pages.check_ins.list_actions import ListActions
from workstation.ui.pages.check_ins.period_bar import PeriodBar, period_title
from workstation.ui.pages.check_ins.table import ListTable
from workstation.ui.widgets.faults import explain
from workstation.ui.widgets.parts import Card, button, column, label, row
from workstation.workflows.check_ins import lists
from workstation.workflows.check_ins.lists import KINDS, Kind, Overview, Selection
from workstation.workflows.desk import Desk

SEARCH_WIDTH_PX = 300
MIDNIGHT_POLL_MS = 5000


class Board(QWidget):
    changed = Signal()

    def __init__(self, desk: Desk, actions: Actions) -> None:
        super().__init__()
        self._desk = desk
        self._kind: Kind = KINDS[0]
        self._counts = Worker(self)
        self.deeds = ListActions(desk)
        self.days = PeriodBar(actions)
        self.search = QLineEdit(placeholderText=tr("Search by id, name or column"), clearButtonEnabled=True)
        self.tabs = {kind: button(wording.list_title(kind), "tab") for kind in KINDS}
        self.table = ListTable(desk, self._complain)
        self.heading = label(role="strong")
        self.problem = label(role="error", wrap=True)
        self.empty = label(role="muted", wrap=True, centred=True)
        self.footnote = label(role="muted", wrap=True)
        self._build()
        self.days.chosen.connect(self._start_over)
        self.days.refused.connect(self._say_problem)
        self.search.textChanged.connect(self.refresh)
        self.search.returnPressed.connect(self._choose_first)
        self.table.loaded.connect(self._follow_rows)
        self.table.selectionModel().selectionChanged.connect(self.changed)
        self.deeds.job.worker.busy_changed.connect(self.changed)
        self.deeds.ended.connect(self.refresh)
        self.clock = QTimer(self, interval=MIDNIGHT_POLL_MS)
        self.clock.timeout.connect(self._follow_clock)
        self.clock.start()

    def _build(self) -> None:
        self.search.setAccessibleName(self.search.placeholderText())
        self.search.setAcceptDrops(False)
        self.search.setFixedWidth(SEARCH_WIDTH_PX)
        self.table.setAccessibleName(tr("Check-ins"))
        self.table.viewport().setLayout(column(self.empty))
        self.problem.hide()
        for kind, tab in self.tabs.items():
            tab.setCheckable(True)
            tab.setAutoExclusive(True)
            tab.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            tab.clicked.connect(partial(self._turn_to, kind))
        self.tabs[self._kind].setChecked(True)
        top = row(*self.tabs.values(), None, self.heading, gap_px=4)
        card = Card(column(top, self.table, grow=self.table))
        self.setLayout(
            column(row(self.days, None, self.search), self.problem, card, self.footnote, grow=card)
        )

    @property
    def selection(self) -> Selection:
        return Selection(self._kind, self.days.period, self.search.text())

    def handlers(self) -> Handlers:
        handlers: Handlers = {
            "find_subject": self._find,
            "cancel": self._back_out,
            "next_list": lambda: self._turn_to(KINDS[(KINDS.index(self._kind) + 1) % len(KINDS)]),
            "earlier_days": partial(self.days.step, -1),
            "later_days": partial(self.days.step, 1),
        }
        chosen = self.table.chosen
        return handlers | self.deeds.handlers(self.selection, chosen.person if chosen else None)

    def refresh(self) -> None:
        self.days.show_period()
        self.table.load(self.selection)

    def forget(self) -> None:
        self.search.clear()
        self.table.forget()
        self.deeds.forget()
        if self.isVisible():
            self.refresh()

    def _follow_rows(self) -> None:
        """The counts come after the rows, which do not wait for them."""
        if selection := self.table.selection:
            self.heading.setText(period_title(selection.period))
            self.empty.setVisible(not self.table.lines.rows)
            job = partial(lists.overview, self._desk, selection.period, selection.search)
            self._counts.follow(job, partial(self._show_counts, selection), self._complain)
        self.changed.emit()

    def _show_counts(self, selection: Selection, found: Overview) -> None:
        for kind, tab in self.tabs.items():
            tab.setText(wording.list_title(kind, found.counts[kind]))
        self.empty.setText(wording.when_empty(selection, found))
        self.footnote.setText(wording.footnote(selection, found))

    def _follow_clock(self) -> None:
        if self.isVisible() and self.table.selection != self.selection:
            self.refresh()

    def _turn_to(self, kind: Kind) -> None:
        self._kind = kind
        self.tabs[kind].setChecked(True)
        self.refresh()

    def _start_over(self) -> None:
        self.problem.hide()
        self.refresh()

    def _find(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _choose_first(self) -> None:
        self.table.setFocus()
        if self.table.selection == self.selection:
            self.table.selectRow(0)

    def _back_out(self) -> None:
        """First from the search and the chosen row, then back to today."""
        if self.search.text() or self.table.chosen:
            self.table.clearSelection()
            self.search.clear()
        else:
            self.days.pick()
        self.table.setFocus()

    def _complain(self, error: BaseException) -> None:
        self._say_problem(explain(error))

    def _say_problem(self, words: str) -> None:
        self.problem.setText(words)
        self.problem.show()
