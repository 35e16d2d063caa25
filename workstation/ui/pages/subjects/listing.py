"""A searchable, sortable list of subjects. It knows how many there are, and loads only those in view."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from workstation.storage.records import Subject
from workstation.support.translation import tr
from workstation.ui.background.workers import OnError, Worker
from workstation.ui.pages.subjects.columns import columns_of
from workstation.ui.pages.subjects.table import SubjectTable
from workstation.ui.widgets.long_table import Index, LazyCache
from workstation.ui.widgets.parts import Choice, column, label, row
from workstation.workflows.desk import Desk
from workstation.workflows.subjects.directory import BY_ID, FIRST_ROWS, Directory, Entry, Order
from workstation.workflows.subjects.titles import named
from workstation.workflows.typed_text import clean_text

BLOCK_ROWS = FIRST_ROWS // 2
TELLING_FIELDS = 3
_STEPS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


@dataclass(frozen=True)
class _Question:
    text: str = ""
    order: Order | None = BY_ID
    only_due: bool = False


def title_of(subject: Subject) -> str:
    """With the first fields, which tell two people of one name apart."""
    values = [value for _, value in subject.fields[:TELLING_FIELDS]]
    return " · ".join([named(subject.id, subject.name), *values])


class SubjectList(QWidget):
    """Up and Down in the search field move through the list."""

    chosen = Signal(object)  # a Subject, or None while there is none or it is on its way

    def __init__(self, desk: Desk, on_error: OnError, *, chooses_first: bool = True) -> None:
        super().__init__()
        self._desk = desk
        self._chooses_first = chooses_first  # also before anything is searched for
        self._follows_erasure = False
        self._on_error = on_error
        self._worker = Worker(self)
        self._question = _Question()
        self._directory: Directory | None = None  # that the rows on show come from
        self._key: int | None = None
        self._is_new = True
        self._jumps = Worker(self)
        self.search = QLineEdit(placeholderText=tr("Search by id, name or field"), clearButtonEnabled=True)
        self.search.setAccessibleName(self.search.placeholderText())
        self.search.setAcceptDrops(False)
        self.count = label(role="heading")
        self.sorting = Choice(tr("Sort by"), tr("Choose the same again to reverse the order."))
        self.table = SubjectTable(self.entry_at)
        self._blocks = LazyCache(self.table, self._load_blocks, on_error, batch_size=2)
        tools = row(self.search, self.count, label(tr("Sort by"), "muted"), self.sorting, grow=self.search)
        self.setLayout(column(tools, self.table, gap_px=6, grow=self.table))
        self.search.installEventFilter(self)
        self.search.textChanged.connect(lambda text: self._ask(replace(self._question, text=text)))
        self.sorting.activated.connect(self.table.ask_order)
        self.table.order_wanted.connect(lambda order: self._ask(replace(self._question, order=order)))
        self.table.selectionModel().currentRowChanged.connect(self._choose)

    def entry_at(self, place: int) -> Entry | None:
        block, within = divmod(place, BLOCK_ROWS)
        entries = self._blocks.get(block) or []
        return entries[within] if within < len(entries) else None

    def subject_at(self, place: int) -> Subject | None:
        entry = self.entry_at(place)
        return entry.subject if entry else None

    def start_over(self, *, only_due: bool = False) -> None:
        """Lists anew, and chooses the first. Those who are due come longest overdue first."""
        order = None if only_due else self._question.order or BY_ID
        self._ask(_Question(self.search.text(), order, only_due))

    def refresh(self) -> None:
        """The chosen subject stays marked, if it has not moved far."""
        asked = self._question
        start = 0 if self._is_new else max(0, self.table.currentIndex().row() - BLOCK_ROWS)

        def job() -> tuple[Directory, list[Entry]]:
            directory = Directory(self._desk, asked.text, asked.order, only_due=asked.only_due)
            return directory, directory.entries(start, 2 * BLOCK_ROWS)

        self._worker.follow(job, lambda found: self._show(asked, start, *found), self._on_error)

    def forget(self) -> None:
        self._blocks.clear()
        self._follows_erasure = True
        self.refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in _STEPS:
            return QApplication.sendEvent(self.table, event)
        return False

    def _ask(self, question: _Question) -> None:
        self._question = question
        self._is_new = True
        self.table.mark_order(question.order)
        self._announce(None)
        self.refresh()

    def _show(self, asked: _Question, start: int, directory: Directory, near: list[Entry]) -> None:
        if asked != self._question or (self._is_new and start):
            return
        self._directory = directory
        was_new = self._is_new
        self._is_new = False
        count = directory.count
        scrolled = 0 if was_new else self.table.verticalScrollBar().value()
        self._blocks.expire()
        self.count.setText(tr("{count:,} listed", "", count).format(count=count))
        subjects = [it.subject for it in near]
        is_first_filling = was_new or (self._chooses_first and not self.table.cells.rowCount())
        if is_first_filling and subjects and (self._chooses_first or asked.text):
            self._announce(next((it for it in subjects if it.id == clean_text(asked.text)), subjects[0]))
        place = next((at for at, it in enumerate(subjects, start) if it.key == self._key), -1)
        is_reshaped = self._lay_out(directory, near)
        if is_reshaped or was_new or self._key is not None:
            self._mark(place, scrolled)
        if self._follows_erasure and not self._worker.busy:
            self._follows_erasure = False
            if not count:  # the text may be their name
                self.search.setText("")
        if asked.order and self.table.place_of(asked.order) < 0:  # its column has gone
            self._ask(replace(self._question, order=BY_ID))

    def _lay_out(self, directory: Directory, near: list[Entry]) -> bool:
        columns = columns_of(directory)
        titles = [it.title for it in columns]
        is_reshaped = self.table.reshape(directory.count, columns)
        self.table.widen_for(near)
        self.table.mark_order(self._question.order)
        if titles != [self.sorting.itemText(at) for at in range(self.sorting.count())]:
            self.sorting.clear()
            self.sorting.addItems(titles)
        self.sorting.setCurrentIndex(self.table.place_of(self._question.order))
        return is_reshaped

    def _mark(self, place: int, scrolled: int) -> None:
        sideways = self.table.horizontalScrollBar().value()
        with QSignalBlocker(self.table.selectionModel()):
            self.table.clearSelection()
            self.table.setCurrentIndex(self.table.cells.index(place, 0))
        self.table.verticalScrollBar().setValue(scrolled)
        self.table.horizontalScrollBar().setValue(sideways)

    def _load_blocks(self, blocks: list[int]) -> dict[int, list[Entry]]:
        directory = self._directory
        return {it: directory.entries(it * BLOCK_ROWS, BLOCK_ROWS) for it in set(blocks)} if directory else {}

    def _choose(self, index: Index) -> None:
        if not index.isValid() or self._is_new or self._directory is None:
            return
        subject = self.subject_at(index.row())
        self._announce(subject)
        if subject is None:
            load = partial(self._directory.entries, index.row(), 1)
            self._jumps.replace(load, partial(self._choose_loaded, index.row()), self._on_error)

    def _choose_loaded(self, place: int, found: list[Entry]) -> None:
        if found and place == self.table.currentIndex().row():
            self._announce(found[0].subject)

    def _announce(self, subject: Subject | None) -> None:
        self._key = subject.key if subject else None
        self.chosen.emit(subject)
