"""The pairs in a histogram's tail, worst first, with the chosen one side by side."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QLabel, QListWidget, QWidget

from workstation.ui.dialogs import Sheet
from workstation.ui.faults import explain
from workstation.ui.text import tr
from workstation.ui.widgets import Thumbnail, column, label, row
from workstation.ui.workers import Worker
from workstation.workflows.evaluating.pictures import sample_picture
from workstation.workflows.evaluating.run import Evaluation


class WorstPairs(Sheet):
    def __init__(
        self, parent: QWidget, loader: Worker, evaluation: Evaluation, system: int, same_hand: bool
    ) -> None:
        figures = evaluation.outcome.figures.systems[system]
        super().__init__(parent, tr("Worst pairs: {method}").format(method=figures.name))
        self._loader, self._samples, self._version = loader, evaluation.samples, figures.version
        tails = evaluation.outcome.tails[system]
        self._tails = tails.same_hand, tails.different_hand
        self.kind, self.listed = QComboBox(), QListWidget()
        self.kind.addItems([tr("Same hand, least alike"), tr("Different hands, most alike")])
        self.kind.setCurrentIndex(0 if same_hand else 1)
        self.kind.setAccessibleName(tr("Kind of pair"))
        self.listed.setAccessibleName(tr("Pairs"))
        self.listed.setFixedWidth(230)
        self.pictures = Thumbnail(), Thumbnail()
        self.captions = label(wrap=True, centred=True), label(wrap=True, centred=True)
        body = row(column(self.kind, self.listed))
        for picture, caption in zip(self.pictures, self.captions, strict=True):
            body.addLayout(column(picture, caption, grow=picture), 1)
        self.lay_out(body, grow=body)
        self.resize(1160, 680)
        self.kind.currentIndexChanged.connect(self._list)
        self.listed.currentRowChanged.connect(self._load)
        self.finished.connect(loader.drop)
        self._list()
        self.listed.setFocus()

    def _list(self) -> None:
        pairs = self._tails[self.kind.currentIndex()]
        self.listed.clear()
        for first, second, score in zip(pairs.first, pairs.second, pairs.scores, strict=True):
            subjects = dict.fromkeys(self._samples[it].subject_id for it in (first, second))
            self.listed.addItem(f"{score:.3f}    {' · '.join(subjects)}")
        self.listed.setCurrentRow(0)

    def _load(self, place: int) -> None:
        self._loader.drop()
        pairs = self._tails[self.kind.currentIndex()]
        for picture, caption, places in zip(
            self.pictures, self.captions, (pairs.first, pairs.second), strict=True
        ):
            picture.set_pixels(None)
            caption.clear()
            if place >= 0:
                sample = self._samples[places[place]]
                caption.setText(sample.name)
                work = partial(sample_picture, sample, self._version)
                self._loader.submit(work, picture.set_pixels, partial(_complain, caption))


def _complain(caption: QLabel, error: BaseException) -> None:
    caption.setText(f"{caption.text()}: {explain(error)}")
