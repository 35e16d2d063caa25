"""Identify: the verdict, the ranked candidates and their creases beside the probe's."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from workstation.detection.records import Detection
from workstation.ui.actions import Handlers
from workstation.ui.faults import explain
from workstation.ui.pages.comparison import Comparison, Rois, cut_rois
from workstation.ui.pages.page import Context, SamplePage, reasons
from workstation.ui.pages.search_choices import SearchChoices, risk_in_words
from workstation.ui.pages.workings import Sheet, make_sheet
from workstation.ui.sources.photos import Arrival
from workstation.ui.text import plain_tooltip, tr
from workstation.ui.widgets import Card, EmptyState, column
from workstation.ui.workers import Worker
from workstation.workflows.analysis import Analysis, with_detection
from workstation.workflows.identification import Identification, NamedCandidate, identify

SEARCH_PAUSE_MS = 200  # between searches during a drag, which leaves time for drawing
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter

Stored = tuple[Analysis, Rois]


class _CandidateList(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setRootIsDecorated(False)
        self.setAccessibleName(tr("Candidates"))
        self.setHeaderLabels(["#", tr("Candidate"), tr("Score")])
        self.headerItem().setTextAlignment(2, RIGHT)
        self.headerItem().setToolTip(
            2, tr("Higher is more alike. With elastic, one different hand in a million reaches 6.")
        )
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.setFixedHeight(110)

    def fill(self, answer: Identification) -> None:
        for rank, candidate in enumerate(answer.candidates, 1):
            name = tr("Someone else") if answer.decision == "no_match" else candidate.subject_id
            item = QTreeWidgetItem(self, [str(rank), name, answer.score_text(candidate)])
            item.setTextAlignment(2, RIGHT)
            item.setToolTip(1, plain_tooltip(name))


class IdentifyPage(SamplePage):
    def __init__(self, context: Context) -> None:
        next_step = tr("Press Space to take a sample.\nOr drop or paste a photo here.")
        empty = EmptyState("mdi6.hand-front-right-outline", tr("Palm down, fingers spread"), next_step)
        super().__init__(context, tr("Identify"), "account-search-outline", empty)
        self._loader, self._matcher = Worker(self), Worker(self)
        self._stored: dict[int, Stored] = {}  # by sample, so that a drag loads each candidate once
        self.editor.recalled.connect(self._forget_answer)
        self.editor.corrected.connect(lambda sample: self._search(sample.analysis))
        self._pause = QTimer(self, singleShot=True, interval=SEARCH_PAUSE_MS)
        self._unsearched: Detection | None = None
        self._pause.timeout.connect(lambda: self._search_preview(self._unsearched))
        self.editor.previewed.connect(self._search_preview)
        self._ranked: tuple[NamedCandidate, ...] = ()
        self._probe: Analysis | None = None
        self._probe_rois: Rois = {}
        self.choices = SearchChoices(context.desk)
        self.choices.changed.connect(self._search_again)
        self.choices.failed.connect(self.show_error)
        self.candidates, self.comparison = _CandidateList(), Comparison()
        self.candidates.currentItemChanged.connect(self._compare)
        self.comparison.turned.connect(self._compare)
        side = column(self.banner, Card(column(self.candidates)), self.comparison, grow=self.comparison)
        self.lay_out("", side, choices=self.choices)
        self.cancel()

    def handlers(self) -> Handlers:
        return super().handlers() | {"next": self.cancel, "workings": self.comparison.turn}

    def enter(self) -> None:
        self.candidates.setFocus()
        self._stored = {}  # another page may have corrected them
        self.choices.refresh()

    def scan(self) -> None:
        self.take_sample(None)

    def _forget_answer(self) -> None:
        self.context.source.cancel()
        for worker in (self.preview, self._loader, self._matcher):
            worker.drop()
        self._ranked, self._probe_rois, self._stored, self._unsearched = (), {}, {}, None
        self._probe = None
        self.comparison.workings.show_sheet(Sheet())
        self.candidates.clear()
        self.comparison.show_rois({}, {})
        self.banner.say("accent", "mdi6.timer-sand", tr("Searching…"), "")

    def cancel(self) -> None:
        self._forget_answer()
        ask = tr("Ask for a flat hand, palm to the glass and fingers spread. Then press Space.")
        self.banner.say("muted", "mdi6.account-search-outline", tr("Who is this?"), ask)
        super().cancel()

    def receive(self, arrivals: list[Arrival]) -> None:
        self.cancel()
        if len(arrivals) > 1:
            detail = tr("Identify takes one photo at a time, and these are {count}.").format(
                count=len(arrivals)
            )
            self.notify(tr("Choose one photo"), detail)
            return
        [arrival] = arrivals
        self.banner.say("accent", "mdi6.timer-sand", tr("Searching…"), arrival.file_name)
        unreadable = partial(self.show_error, tr("Not usable"), file_name=arrival.file_name)
        self.preview.replace(partial(self.analyse, arrival), self._open, unreadable)

    def _open(self, probe: Analysis) -> None:
        self.editor.open(probe)
        self._search(probe)

    def _search_again(self) -> None:
        self.candidates.setFocus()  # or Up and Down would go on changing the choice
        if self.editor.sample:
            self._forget_answer()
            self._search(self.editor.sample.analysis)

    def _search_preview(self, detection: Detection | None) -> None:
        if self._pause.isActive() and self.stage.tools.is_dragging:
            self._unsearched = detection
        elif detection and self.editor.sample:
            self._search(self.editor.sample.analysis, detection)
            self._pause.start()

    def _search(self, analysis: Analysis, preview: Detection | None = None) -> None:
        def job() -> tuple[Analysis, Rois, Identification]:
            probe = with_detection(analysis, preview) if preview else analysis
            return probe, cut_rois(probe.detection), identify(self.context.desk, probe, gallery=gallery)

        self._unsearched, gallery = None, self.choices.gallery
        self._matcher.follow(job, lambda found: self._answer(*found), self._search_failed)

    def _search_failed(self, error: BaseException) -> None:
        self._forget_answer()
        self.show_error(tr("The search failed"), error)

    def _answer(self, probe: Analysis, rois: Rois, answer: Identification) -> None:
        detail = tr(answer.reason)
        if probe.detection.status == "doubtful":
            detail += f" {reasons(probe)}"
        if answer.risk:
            detail += f" {risk_in_words(answer.risk)}."
            self.choices.show_risk(answer.risk)
        match answer.decision:
            case "match":
                headline = tr("Match: {subject}").format(subject=answer.candidates[0].subject_id)
                self.banner.say("good", "mdi6.check-circle", headline, detail)
            case "review":
                self.banner.say("warn", "mdi6.help-circle", tr("Review"), detail)
            case "no_match":
                self.banner.say("bad", "mdi6.account-off", tr("No match"), detail)
            case "unusable":
                self.banner.say("bad", "mdi6.close-circle", tr("Not usable"), reasons(probe))
        self._ranked, self._probe, self._probe_rois = answer.candidates, probe, rois
        self.candidates.clear()
        self.candidates.fill(answer)
        if first := self.candidates.topLevelItem(0):
            self.candidates.setCurrentItem(first)
        else:
            self._compare()

    def _compare(self) -> None:
        if (probe := self._probe) is None:
            return
        rank, method, loaded = self.candidates.currentIndex().row(), self.choices.gallery.method, self._stored
        key = self._ranked[rank].sample_key if 0 <= rank < len(self._ranked) else None
        note = "" if key is None else tr("candidate {rank}").format(rank=rank + 1)
        explains = self.comparison.shows_workings and probe.template is not None

        def load() -> Sheet:
            if key is not None and key not in loaded:
                sample = self.context.desk.load_sample(key)
                loaded[key] = sample, cut_rois(sample.detection)
            return make_sheet(method, probe, None if key is None else loaded[key][0]) if explains else Sheet()

        def show(sheet: Sheet, note: str = note) -> None:
            self.comparison.show_rois(self._probe_rois, loaded[key][1] if key in loaded else {}, note)
            self.comparison.workings.show_sheet(sheet)

        if key not in loaded or not explains:  # never one candidate's pictures under another's name
            show(Sheet())
        self._loader.replace(load, show, lambda error: show(Sheet(), explain(error)))
