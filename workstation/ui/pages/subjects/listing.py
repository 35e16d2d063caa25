"""A searchable list of subjects. It knows how many there are, and loads only those in view."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QAbstractTableModel, QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QApplication,
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from workstation.storage.records import Subject
from workstation.support.translation import tr
from workstation.ui.background.workers import OnError, Worker
from workstation.ui.pages.pair import named
from workstation.ui.theme import colours
from workstation.ui.widgets.long_table import TWO_LINES_PX, Index, LazyCache, LongTable, paint_two_lines
from workstation.ui.widgets.parts import column, label
from workstation.workflows.desk import Desk
from workstation.workflows.subjects.erasure import due_for_erasure
from workstation.workflows.typed_text import clean_text

BLOCK_ROWS = 50
_STEPS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class Selection:
    """Everybody. Both methods take the text searched for, and block."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def count(self, text: str) -> int:
        return self._desk.subject_count(text)

    def rows(self, text: str, offset: int, limit: int) -> list[Subject]:
        return self._desk.subjects(text, limit=limit, offset=offset)


class DueSelection(Selection):
    """Those past the retention period, as of the last count."""

    _due: Sequence[Subject] = ()

    def count(self, text: str) -> int:
        text = clean_text(text).casefold()
        everyone = due_for_erasure(self._desk)
        self._due = [it for it in everyone if text in it.id.casefold() or text in it.name.casefold()]
        return len(self._due)

    def rows(self, text: str, offset: int, limit: int) -> list[Subject]:
        return list(self._due[offset : offset + limit])


def title_of(subject: Subject) -> str:
    return named(subject.id, subject.name)


class _Rows(QAbstractTableModel):
    def __init__(self, parent: QObject, subject_at: Callable[[int], Subject | None]) -> None:
        super().__init__(parent)
        self._subject_at = subject_at
        self._count = 0

    def set_count(self, count: int) -> None:
        self.beginResetModel()
        self._count = count
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return self._count

    def columnCount(self, parent: Index | None = None) -> int:
        return 1

    def data(self, index: Index, role: int = 0) -> str | None:
        subject = self._subject_at(index.row()) if role == Qt.ItemDataRole.AccessibleTextRole else None
        return title_of(subject) if subject else None


class SubjectList(QWidget):
    """Up and Down in the search field move through the list."""

    chosen = Signal(object)  # a Subject, or None while there is none or it is on its way

    def __init__(self, selection: Selection, on_error: OnError, *, chooses_first: bool = True) -> None:
        super().__init__()
        self._chooses_first = chooses_first  # also before anything is searched for
        self._follows_erasure = False
        self.selection = selection
        self._on_error = on_error
        self._worker = Worker(self)
        self._listed = selection, ""  # what the rows on show answer
        self._key: int | None = None
        self._is_new = True
        self._jumps = Worker(self)
        self.search = QLineEdit(placeholderText=tr("Search by id or name"), clearButtonEnabled=True)
        self.search.setAccessibleName(self.search.placeholderText())
        self.search.setAcceptDrops(False)
        self.count = label(role="heading")
        self.table = LongTable(TWO_LINES_PX)
        self._rows = _Rows(self, self.subject_at)
        self._blocks = LazyCache(self.table, self._load_blocks, on_error, batch_size=2)
        self.table.setModel(self._rows)
        self.table.setItemDelegate(_Painter(self))
        self.table.setAccessibleName(tr("Subjects"))
        self.setLayout(column(self.search, self.count, self.table, gap_px=6, grow=self.table))
        self.search.installEventFilter(self)
        self.search.textChanged.connect(self.start_over)
        self.table.selectionModel().currentRowChanged.connect(self._choose)

    def subject_at(self, place: int) -> Subject | None:
        block, within = divmod(place, BLOCK_ROWS)
        return next(iter((self._blocks.get(block) or [])[within:]), None)

    def start_over(self) -> None:
        """Lists anew, and chooses the first."""
        self._is_new = True
        self._announce(None)
        self.refresh()

    def refresh(self) -> None:
        """The chosen subject stays marked, if it has not moved far."""
        selection, text = wanted = self.selection, self.search.text()
        start = 0 if self._is_new else max(0, self.table.currentIndex().row() - BLOCK_ROWS)

        def job() -> tuple[int, list[Subject]]:
            return selection.count(text), selection.rows(text, start, 2 * BLOCK_ROWS)

        self._worker.follow(job, partial(self._show, wanted, start), self._on_error)

    def forget(self) -> None:
        self._blocks.clear()
        self._follows_erasure = True
        self.refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in _STEPS:
            return QApplication.sendEvent(self.table, event)
        return False

    def _show(self, listed: tuple[Selection, str], start: int, found: tuple[int, list[Subject]]) -> None:
        if listed != (self.selection, self.search.text()) or (self._is_new and start):
            return
        (count, near) = found
        self._listed = listed
        was_new = self._is_new
        self._is_new = False
        bar = self.table.verticalScrollBar()
        is_resized = count != self._rows.rowCount()
        scrolled = 0 if was_new else bar.value()
        self._blocks.expire()
        self.count.setText(tr("{count:,} listed", "", count).format(count=count))
        is_first_filling = was_new or (self._chooses_first and not self._rows.rowCount())
        if is_first_filling and near and (self._chooses_first or listed[1]):
            self._announce(next((it for it in near if it.id == clean_text(listed[1])), near[0]))
        place = next((at for at, it in enumerate(near, start) if it.key == self._key), -1)
        if is_resized:
            self._rows.set_count(count)
        if is_resized or was_new or place >= 0:
            with QSignalBlocker(self.table.selectionModel()):
                self.table.setCurrentIndex(self._rows.index(place, 0))
            bar.setValue(scrolled)
        if self._follows_erasure and not self._worker.busy:
            self._follows_erasure = False
            if not count:  # the text may be their name
                self.search.setText("")

    def _load_blocks(self, blocks: list[int]) -> dict[int, list[Subject]]:
        selection, text = self._listed
        return {it: selection.rows(text, it * BLOCK_ROWS, BLOCK_ROWS) for it in set(blocks)}

    def _choose(self, index: Index) -> None:
        if not index.isValid() or self._is_new:
            return
        subject = self.subject_at(index.row())
        self._announce(subject)
        if subject is None:
            selection, text = self._listed
            load = partial(selection.rows, text, index.row(), 1)
            self._jumps.replace(load, partial(self._choose_loaded, index.row()), self._on_error)

    def _choose_loaded(self, place: int, found: list[Subject]) -> None:
        if found and place == self.table.currentIndex().row():
            self._announce(found[0])

    def _announce(self, subject: Subject | None) -> None:
        self._key = subject.key if subject else None
        self.chosen.emit(subject)


class _Painter(QStyledItemDelegate):
    def __init__(self, listing: SubjectList) -> None:
        super().__init__(listing)
        self._listing = listing

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(colours().accent_soft))
        if (subject := self._listing.subject_at(index.row())) is None:
            return
        facts = tr("Samples: {count}").format(count=subject.sample_count)
        facts += "" if subject.has_consent else " · " + tr("no consent on record")
        paint_two_lines(painter, option.rect.adjusted(8, 0, 0, 0), title_of(subject), facts)
