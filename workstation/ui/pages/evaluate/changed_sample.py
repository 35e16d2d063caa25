"""A sample that fared differently in two runs, before and after the operator's corrections."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workstation.support.translation import tr
from workstation.ui.background.workers import Worker
from workstation.ui.pages.evaluate.worst_pairs import SIZE_PX, load_into
from workstation.ui.pages.pair import RecordView
from workstation.ui.widgets.dialogs import Sheet
from workstation.ui.widgets.parts import button, column, label, row
from workstation.workflows.evaluating.sources import AUTOMATIC, CORRECTED, LabelledSample


class ChangedSample(Sheet):
    sample_wanted = Signal(int)  # a stored sample's key

    def __init__(self, parent: QWidget, loader: Worker, sample: LabelledSample) -> None:
        super().__init__(parent, tr("A sample that changed"))
        titles = {AUTOMATIC: tr("As this run found it")}
        if sample.is_edited:
            titles = {AUTOMATIC: tr("Automatic"), CORRECTED: tr("Corrected")}
        self.views = [RecordView() for _ in titles]
        self.opener = button(tr("Correct it in Review"))
        body = row(gap_px=16)
        for view, (version, title) in zip(self.views, titles.items(), strict=True):
            body.addLayout(column(label(title, "heading"), view, grow=view), 1)
            load_into(view, loader, sample, version)
        self.lay_out(body, grow=body, aside=(None, self.opener))
        self.opener.setVisible(sample.key is not None)
        self.opener.clicked.connect(partial(self._open, sample))
        self.finished.connect(loader.drop)
        self.resize(*SIZE_PX)

    def _open(self, sample: LabelledSample) -> None:
        self.sample_wanted.emit(sample.key)
        self.accept()
