"""Likely duplicates: the flagged pairs, and the chosen one side by side."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QStackedWidget, QWidget

from workstation.support.translation import tr
from workstation.ui.actions import Actions, Handlers
from workstation.ui.background.workers import OnError, Worker
from workstation.ui.pages.pair import PairView, Record, likeness_in_words, stored_record
from workstation.ui.pages.subjects.listing import title_of
from workstation.ui.widgets.parts import Card, EmptyState, column, label, row
from workstation.workflows.desk import Desk
from workstation.workflows.recognition.duplicates import DuplicatePair, flagged_duplicates, nearest_samples
from workstation.workflows.recognition.screening import is_strong

LIST_WIDTH_PX = 240


def _listed_as(pair: DuplicatePair) -> str:
    if pair.is_judged_different:
        likeness = tr("Strong ({score:.1f}), judged different")
    else:
        likeness = tr("Strong ({score:.1f})") if is_strong(pair.score) else tr("Moderate ({score:.1f})")
    return f"{title_of(pair.first)}\n{title_of(pair.second)}\n{likeness.format(score=pair.score)}"


class DuplicatesView(QWidget):
    changed = Signal()
    decided = Signal(DuplicatePair, bool)  # whether they are the same person

    def __init__(self, desk: Desk, actions: Actions, on_error: OnError) -> None:
        super().__init__()
        self._desk = desk
        self._on_error = on_error
        self._lists = Worker(self)
        self._loader = Worker(self)
        self.pairs: list[DuplicatePair] = []
        self._shown: DuplicatePair | None = None  # or on its way
        self.count = label(role="heading")
        self.listed = QListWidget()
        self.pair = PairView(actions)
        self._stack = QStackedWidget()
        next_step = tr("None is flagged. Find duplicates compares every sample with all the others.")
        self._stack.addWidget(
            Card(column(EmptyState("account-multiple-check-outline", tr("No likely duplicates"), next_step)))
        )
        self._stack.addWidget(self.pair)
        self.listed.setUniformItemSizes(True)
        self.listed.setAccessibleName(tr("Likely duplicates"))
        self.listed.setFrameShape(QListWidget.Shape.NoFrame)
        self.listed.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        side = Card(column(self.count, self.listed, gap_px=6))
        side.setFixedWidth(LIST_WIDTH_PX)
        self.setLayout(row(side, self._stack, grow=self._stack))
        self.setFocusProxy(self.listed)
        self.listed.currentRowChanged.connect(self._open)
        self.pair.answered.connect(lambda is_same: self.decided.emit(self._shown, is_same))

    def handlers(self) -> Handlers:
        return self.pair.handlers() if self._shown else {}

    def refresh(self) -> None:
        self._lists.follow(partial(flagged_duplicates, self._desk), self._list, self._on_error)

    def clear(self) -> None:
        self._lists.drop()
        self._list([])

    def _list(self, pairs: list[DuplicatePair]) -> None:
        self.count.setText(tr("Pairs, most alike first: {count:,}").format(count=len(pairs)))
        pairs = sorted(pairs, key=lambda pair: pair.is_judged_different)  # so that D brings the next one
        if pairs == self.pairs:
            return
        place = pairs.index(self._shown) if self._shown in pairs else self.listed.currentRow()
        self.pairs = pairs
        self.listed.clear()
        self.listed.addItems([_listed_as(pair) for pair in pairs])
        self.listed.setCurrentRow(min(max(place, 0), len(pairs) - 1))
        self._stack.setCurrentIndex(int(bool(pairs)))

    def _open(self, place: int) -> None:
        self._loader.drop()
        self.pair.clear()  # nothing can be answered before it is seen
        pair = self._shown = self.pairs[place] if 0 <= place < len(self.pairs) else None
        if pair:
            self._loader.submit(partial(self._load, pair), self._show, self._on_error)
        self.changed.emit()

    def _load(self, pair: DuplicatePair) -> tuple[Record, Record]:
        one, other = nearest_samples(self._desk, pair)
        return stored_record(self._desk, pair.first, one), stored_record(self._desk, pair.second, other)

    def _show(self, records: tuple[Record, Record]) -> None:
        self.pair.show_pair(*records)
        if self._shown:
            self.pair.question.setText(f"{likeness_in_words(self._shown.score)}\n{self.pair.question.text()}")
        self.changed.emit()
