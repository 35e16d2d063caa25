"""The pairs in a histogram's tail, worst first, with the chosen one side by side."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QListWidget, QWidget

from workstation.evaluation.reporting.titles import system_title
from workstation.support.translation import tr
from workstation.ui.background.workers import Worker
from workstation.ui.pages.pair import Record, RecordView
from workstation.ui.widgets.dialogs import Sheet
from workstation.ui.widgets.faults import explain
from workstation.ui.widgets.parts import Choice, button, column, row
from workstation.workflows.evaluating.sources import LabelledSample
from workstation.workflows.samples.roi_pictures import cut_rois
from workstation.workflows.samples.stage_pictures import overlay

if TYPE_CHECKING:
    from workstation.evaluation.scoring import Pairs
    from workstation.workflows.evaluating.run import Evaluation

PHOTO_PX = 900  # sharp at 200%
LIST_WIDTH_PX = 230
SIZE_PX = (1160, 680)


def _record(sample: LabelledSample, version: str) -> Record:
    """Blocks."""
    detection = sample.detect(version)
    return Record(sample.subject_id, sample.name, overlay(detection, PHOTO_PX), cut_rois(detection))


def load_into(view: RecordView, loader: Worker, sample: LabelledSample, version: str) -> None:
    view.show_record(Record(sample.subject_id, sample.name))
    loader.submit(partial(_record, sample, version), view.show_record, partial(_complain, view))


class WorstPairs(Sheet):
    sample_wanted = Signal(int)  # a stored sample's key

    def __init__(
        self, parent: QWidget, loader: Worker, evaluation: "Evaluation", system: int, same_hand: bool
    ) -> None:
        super().__init__(parent, tr("Worst pairs"))
        self._loader = loader
        self._samples = evaluation.samples
        self._outcome = evaluation.outcome
        self._shown: list[LabelledSample] = []
        self.system = Choice(tr("Method"))
        self.kind = Choice(tr("Kind of pair"))
        self.listed = QListWidget()
        self.system.addItems([system_title(it) for it in self._outcome.figures.systems])
        self.system.setCurrentIndex(system)
        self.kind.addItems([tr("Same hand, least alike"), tr("Different hands, most alike")])
        self.kind.setCurrentIndex(0 if same_hand else 1)
        self.listed.setAccessibleName(tr("Pairs"))
        self.listed.setFixedWidth(LIST_WIDTH_PX)
        self.views = RecordView(), RecordView()
        self.openers = [button(tr("Correct it in Review")) for _ in self.views]
        body = row(column(self.system, self.kind, self.listed), gap_px=16)
        for side, (view, opener) in enumerate(zip(self.views, self.openers, strict=True)):
            body.addLayout(column(view, opener, grow=view), 1)
            opener.clicked.connect(partial(self._open, side))
        self.lay_out(body, grow=body)
        for opener in self.openers:
            opener.setVisible(evaluation.desk is not None)
        self.resize(*SIZE_PX)
        for choice in (self.system, self.kind):
            choice.currentIndexChanged.connect(self._list)
        self.listed.currentRowChanged.connect(self._load)
        self.finished.connect(loader.drop)
        self._list()
        self.listed.setFocus()

    @property
    def _pairs(self) -> "Pairs":
        tails = self._outcome.tails[self.system.currentIndex()]
        return tails.different_hand if self.kind.currentIndex() else tails.same_hand

    def _list(self) -> None:
        pairs = self._pairs
        self.listed.clear()
        for first, second, score in zip(pairs.first, pairs.second, pairs.scores, strict=True):
            subjects = dict.fromkeys(self._samples[it].subject_id for it in (first, second))
            self.listed.addItem(f"{score:.3f}    {' · '.join(subjects)}")
        self.listed.setCurrentRow(0)

    def _load(self, place: int) -> None:
        self._loader.drop()
        pairs = self._pairs
        version = self._outcome.figures.systems[self.system.currentIndex()].version
        is_listed = 0 <= place < len(pairs)
        self._shown = [self._samples[it[place]] for it in (pairs.first, pairs.second) if is_listed]
        for view in self.views:
            view.show_record(Record())
        for view, sample in zip(self.views, self._shown, strict=False):
            load_into(view, self._loader, sample, version)

    def _open(self, side: int) -> None:
        if self._shown:
            self.sample_wanted.emit(self._shown[side].key)
            self.accept()


def _complain(view: RecordView, error: BaseException) -> None:
    view.caption.setText(f"{view.caption.text()}: {explain(error)}")
