"""A titled card around an instrument, and letting one card fill its page."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QFrame, QWidget

from workstation.support.translation import tr
from workstation.ui.instruments.instrument import Instrument
from workstation.ui.widgets.parts import Card, Part, ToolButton, column, label, row

_MARGINS_PX = (9, 5, 7, 7)


class Panel(Card):
    """Its content can leave it to fill the page, while the card keeps its place in the layout."""

    enlarge_wanted = Signal()

    def __init__(self, title: str, *parts: Part, saves: Instrument | None = None, grow: Part = None) -> None:
        self.title = label(title, "heading")
        self.title.setMinimumWidth(1)
        self.enlarge = ToolButton("arrow-expand", tr("Fill the page (Z), or go back (Esc)"))
        self._words = row(self.title, None, gap_px=6)
        self.heading = row(self._words, self.enlarge, gap_px=0, grow=self._words)
        if saves:
            self.save = ToolButton("download-outline", tr("Save as a picture or CSV…"))
            self.save.clicked.connect(saves.ask_to_save)
            self.heading.insertWidget(1, self.save)
        self.content = QWidget()
        self.content.setLayout(column(self.heading, *parts, gap_px=2, grow=grow or saves))
        self.home = column(self.content)
        super().__init__(self.home)
        self.home.setContentsMargins(*_MARGINS_PX)
        self.enlarge.clicked.connect(self.enlarge_wanted)

    def add_note(self, note: QWidget) -> None:
        """Beside the title, in the room that is left there."""
        self._words.takeAt(1)
        self._words.addWidget(note, 1)


class Enlarger(QFrame):
    """Covers `page` with the content of one of its panels."""

    changed = Signal()

    def __init__(self, page: QWidget) -> None:
        super().__init__(page)
        self._page = page
        self._panels: list[Panel] = []
        self.enlarged: Panel | None = None
        self._place = column()
        self.setLayout(column(Card(self._place)))
        self.setAutoFillBackground(True)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.hide()
        page.installEventFilter(self)

    def add(self, *panels: Panel) -> None:
        for panel in panels:
            self._panels.append(panel)
            panel.enlarge_wanted.connect(lambda panel=panel: self.toggle(panel))

    def forget(self) -> None:
        """Call it before the panels are deleted."""
        self.restore()
        self._panels.clear()

    def toggle(self, panel: Panel | None = None) -> None:
        """By default the panel under the pointer, or else the first."""
        if self.enlarged:
            self.restore()
        elif panel := panel or self._pointed_at():
            self.enlarged = panel
            panel.setMinimumSize(panel.minimumSizeHint())  # or its splitter would hand its room away
            self._place.addWidget(panel.content)
            self.setGeometry(self._page.rect())
            self.raise_()
            self.show()
            self.changed.emit()

    def restore(self) -> None:
        if panel := self.enlarged:
            self.enlarged = None
            panel.home.addWidget(panel.content)
            panel.setMinimumSize(0, 0)
            self.hide()
            self.changed.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.setGeometry(self._page.rect())
        return False

    def _pointed_at(self) -> Panel | None:
        shown = [it for it in self._panels if it.isVisible()]
        under = [it for it in shown if it.rect().contains(it.mapFromGlobal(QCursor.pos()))]
        return next(iter(under or shown), None)
