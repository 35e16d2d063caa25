"""Identify: the verdict, the ranked candidates and their creases beside the probe's."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from workstation.ui.actions import Handlers
from workstation.ui.faults import explain
from workstation.ui.pages.comparison import Comparison, Rois, cut_rois
from workstation.ui.pages.page import Context, SamplePage, reasons
from workstation.ui.sources.photos import Arrival
from workstation.ui.text import plain_tooltip, tr
from workstation.ui.widgets import Card, EmptyState, column
from workstation.ui.workers import Worker
from workstation.workflows.analysis import Analysis
from workstation.workflows.identification import Identification, NamedCandidate, identify

RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class _CandidateList(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setRootIsDecorated(False)
        self.setAccessibleName(tr("Candidates"))
        self.setHeaderLabels(["#", tr("Candidate"), tr("Score")])
        self.headerItem().setTextAlignment(2, RIGHT)
        self.headerItem().setToolTip(
            2, tr("At 6, one different hand in a million does as well; at 3, one in 1,000.")
        )
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.setFixedHeight(110)

    def fill(self, candidates: tuple[NamedCandidate, ...], *, named: bool) -> None:
        for rank, candidate in enumerate(candidates, 1):
            name = candidate.subject_id if named else tr("Someone else")
            item = QTreeWidgetItem(self, [str(rank), name, f"{candidate.score:.1f}"])
            item.setTextAlignment(2, RIGHT)
            item.setToolTip(1, plain_tooltip(name))


class IdentifyPage(SamplePage):
    def __init__(self, context: Context) -> None:
        next_step = tr("Press Space to take a sample.\nOr drop or paste a photo here.")
        empty = EmptyState("mdi6.hand-front-right-outline", tr("Palm down, fingers spread"), next_step)
        super().__init__(context, tr("Identify"), "account-search-outline", empty)
        self._loader = Worker(self)
        self._ranked: tuple[NamedCandidate, ...] = ()
        self._probe_rois: Rois = {}
        self.candidates, self.comparison = _CandidateList(), Comparison()
        self.candidates.currentItemChanged.connect(self._compare)
        side = column(self.banner, Card(column(self.candidates)), self.comparison, grow=self.comparison)
        self.lay_out(tr("Search everyone who is enrolled"), side)
        self.cancel()

    def handlers(self) -> Handlers:
        return super().handlers() | {"next": self.cancel}

    def enter(self) -> None:
        self.candidates.setFocus()

    def scan(self) -> None:
        self.take_sample(None)

    def cancel(self) -> None:
        self._loader.drop()
        self._ranked, self._probe_rois = (), {}
        self.candidates.clear()
        self.comparison.show_rois({}, {})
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
        self.preview.replace(partial(self._analyse_with_rois, arrival), self._search, unreadable)

    def _analyse_with_rois(self, arrival: Arrival) -> tuple[Analysis, Rois]:
        probe = self.analyse(arrival)
        return probe, cut_rois(probe.detection)

    def _search(self, analysed: tuple[Analysis, Rois]) -> None:
        probe, self._probe_rois = analysed
        self.stage.show_sample(probe.original, probe.detection)
        self.comparison.show_rois(self._probe_rois, {})
        failed = partial(self.show_error, tr("The search failed"))
        self.preview.replace(
            partial(identify, self.context.desk, probe), partial(self._answer, probe), failed
        )

    def _answer(self, probe: Analysis, answer: Identification) -> None:
        detail = tr(answer.reason)
        if probe.detection.status == "doubtful":
            detail += f" {reasons(probe)}"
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
        self._ranked = answer.candidates
        self.candidates.fill(answer.candidates, named=answer.decision != "no_match")
        if first := self.candidates.topLevelItem(0):
            self.candidates.setCurrentItem(first)

    def _compare(self, item: QTreeWidgetItem | None) -> None:
        if item is None or not self._ranked:
            return
        rank = self.candidates.indexOfTopLevelItem(item)
        sample_key, probe = self._ranked[rank].sample_key, self._probe_rois
        note = tr("with candidate {rank}").format(rank=rank + 1)
        self.comparison.show_rois(probe, {}, note)
        self._loader.replace(
            lambda: cut_rois(self.context.desk.load_sample(sample_key).detection),
            lambda stored: self.comparison.show_rois(probe, stored, note),
            lambda error: self.comparison.show_rois(probe, {}, explain(error)),
        )
