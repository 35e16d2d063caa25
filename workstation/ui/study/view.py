"""The choice of paper and finger, its steps and its constants. `Study` works them out; this shows them."""

from functools import partial
from threading import Event

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QStackedWidget, QWidget

from workstation.detection.names import FingerName
from workstation.matching.methods import Method
from workstation.support.settings import recall_setting, remember_setting
from workstation.support.translation import tr
from workstation.ui.actions import Handlers
from workstation.ui.background.workers import Worker
from workstation.ui.instruments.splitter import RememberedSplitter
from workstation.ui.study.constants_form import ConstantsForm
from workstation.ui.study.step_grid import StepGrid
from workstation.ui.text import plain_tooltip, term
from workstation.ui.widgets.faults import explain
from workstation.ui.widgets.parts import Choice, Tabs, button, column, label, row
from workstation.workflows.desk import Desk
from workstation.workflows.samples.analysis import Analysis
from workstation.workflows.study.enrolled import Described, LatestEnrolled
from workstation.workflows.study.papers import PAPERS, Paper, paper_of
from workstation.workflows.study.working import Part, Study, Wish, Worked

PARTS: tuple[Part, ...] = ("finder", "method")
_PAPER_SETTING = "studied_finder"


class StudyView(QWidget):
    back_wanted = Signal()

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._study: Study | None = None
        self._finger: FingerName | None = None  # as chosen, also while it is not found
        self._enrolled = LatestEnrolled(desk)
        self._others: Described | None = None
        self._fit_unwanted = Event()
        self._worker = Worker(self)
        self._fitter = Worker(self)  # slow, so the other steps do not wait for it
        self._forms: dict[str, ConstantsForm] = {}
        self._build()
        self._connect()
        self._list_methods()

    def _build(self) -> None:
        self.papers = Choice(tr("Paper"))
        self.papers.addItems([tr(paper.title) for paper in PAPERS])
        self.papers.setCurrentIndex(PAPERS.index(paper_of(recall_setting(_PAPER_SETTING)) or PAPERS[0]))
        self.methods = Choice(tr("Method"))
        self.fingers = Choice(tr("Finger"))
        self.corrected = QCheckBox(tr("With its corrections"))
        self.corrected.setChecked(True)
        self.corrected.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.back = button(tr("Back"))
        self.back.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.source = label(role="muted")
        self.source.setMinimumWidth(1)
        self.notes = label(role="muted", wrap=True)
        self.notes.setFixedHeight(2 * self.fontMetrics().lineSpacing())  # or a remark would move the sliders
        self.grids = {part: StepGrid() for part in PARTS}
        self.tabs = Tabs(dict(self.grids.items()))
        self._form_stack = QStackedWidget()
        body = RememberedSplitter("study", Qt.Orientation.Horizontal, [self.tabs, self._form_stack], [4, 1])
        choices = self.corrected, self.papers, self.methods, self.fingers
        header = row(label(tr("Study"), "title"), self.source, *choices, self.back, grow=self.source)
        tabs = row(*self.tabs.buttons, self.notes, grow=self.notes)
        layout = column(header, tabs, body, gap_px=6, grow=body)
        layout.setContentsMargins(16, 12, 16, 14)
        self.setLayout(layout)

    def _connect(self) -> None:
        self.back.clicked.connect(self.back_wanted)
        self.papers.activated.connect(self._choose_paper)
        self.methods.activated.connect(self._start_over)
        self.fingers.activated.connect(self._choose_finger)
        self.corrected.toggled.connect(self._follow)
        self.tabs.currentChanged.connect(self._start_over)

    @property
    def paper(self) -> Paper:
        return PAPERS[self.papers.currentIndex()]

    @property
    def part(self) -> Part:
        return PARTS[self.tabs.currentIndex()]

    @property
    def grid(self) -> StepGrid:
        return self.grids[self.part]

    @property
    def form(self) -> ConstantsForm:
        return self._form_of(self.part)

    @property
    def analysis(self) -> Analysis | None:
        return self._study.analysis if self._study else None

    def handlers(self) -> Handlers:
        return {
            "study": self.back_wanted.emit,
            "cancel": self._step_back,
            "workings": self.tabs.turn,
            "enlarge": lambda: self.grid.enlarger.toggle(),
            "fit": lambda: self.grid.fit(),
        }

    def show_picture(self, analysis: Analysis) -> None:
        self._study = Study(analysis)
        self.source.setText(analysis.file_name)
        self.corrected.setVisible(bool(analysis.corrections))
        self._start_over()

    def forget(self) -> None:
        """Drops everything that shows a person."""
        self._study = self._others = None
        self._worker.drop()
        self._drop_fit()
        self._enrolled = LatestEnrolled(self._desk)
        self.source.clear()
        self._say("")
        for grid in self.grids.values():
            grid.show_steps([])

    def _step_back(self) -> None:
        if self.grid.enlarger.enlarged:
            self.grid.enlarger.restore()
        else:
            self.back_wanted.emit()

    # Choices

    def _list_methods(self) -> None:
        self.methods.clear()
        self.methods.addItems(self.paper.methods)
        self.methods.setVisible(len(self.paper.methods) > 1)

    def _choose_paper(self) -> None:
        remember_setting(_PAPER_SETTING, self.paper.finder)
        self._list_methods()
        for grid in self.grids.values():
            grid.show_steps([])
        self._start_over()

    def _choose_finger(self) -> None:
        self._finger = self.fingers.currentData()
        self._follow()

    def _form_of(self, part: Part) -> ConstantsForm:
        name = self.paper.finder if part == "finder" else self.methods.currentText()
        if name not in self._forms:
            self._forms[name] = form = ConstantsForm(name)
            self._form_stack.addWidget(form)
            form.changed.connect(self._follow)
        return self._forms[name]

    # Work

    def _start_over(self) -> None:
        """What is on show belongs to another picture or another choice."""
        self._worker.drop()
        for grid in self.grids.values():
            grid.blank()
        self._form_stack.setCurrentWidget(self.form)
        self._say(tr("Working…"))
        self._follow()

    def _follow(self) -> None:
        self._title_tabs()
        if self._study is None:
            return
        method = self._form_of("method").constants
        assert isinstance(method, Method)
        finder = self._form_of("finder").constants
        wish = Wish(self.part, finder, method, self._finger, self.corrected.isChecked(), self._others)
        self._drop_fit()
        self._worker.follow(partial(self._study.work_out, wish), partial(self._show, wish), self._complain)

    def _drop_fit(self) -> None:
        self._fit_unwanted.set()
        self._fitter.drop()

    def _take_others(self, others: Described | None) -> None:
        self._others = others
        self._follow()

    def _show(self, wish: Wish, worked: Worked) -> None:
        self.grid.show_steps(worked.steps, awaits_more=worked.awaits_others)
        if worked.awaits_others and not self._worker.busy:
            self._fit_unwanted = Event()
            job = partial(self._enrolled.described, wish.method, self._fit_unwanted)
            self._fitter.submit(job, self._take_others, lambda error: self._say(explain(error)))
        self._say(" ".join(worked.notes))
        if worked.fingers != tuple(map(self.fingers.itemData, range(self.fingers.count()))):
            self.fingers.clear()
            for name in worked.fingers:
                self.fingers.addItem(term(name), name)
        self.fingers.setCurrentIndex(self.fingers.findData(worked.finger))
        self.fingers.setEnabled(len(worked.fingers) > 1)

    def _complain(self, error: BaseException) -> None:
        self.grid.show_steps([])
        self._say(explain(error))

    def _say(self, text: str) -> None:
        self.notes.setText(text)
        self.notes.setToolTip(plain_tooltip(text) if text else "")

    def _title_tabs(self) -> None:
        titles = tr("Finding the fingers"), tr("Describing a finger")
        for part, tab, title in zip(PARTS, self.tabs.buttons, titles, strict=True):
            count = self._form_of(part).changed_count
            tab.setText(tr("{title} (%n changed)", "", count).format(title=title) if count else title)
