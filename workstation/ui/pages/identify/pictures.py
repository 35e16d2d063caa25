"""Loads the chosen candidate, and shows them beside the probe."""

from dataclasses import replace

from PySide6.QtCore import QObject

from workstation.matching.methods.explanation import Explanation
from workstation.support.translation import tr
from workstation.ui.background.workers import Worker
from workstation.ui.pages.identify.candidates import CandidateList
from workstation.ui.pages.identify.comparison import Comparison
from workstation.ui.pages.pair import PairView, Record, record_of
from workstation.ui.widgets.faults import explain
from workstation.workflows.desk import Desk
from workstation.workflows.recognition.method_gallery import MethodGallery
from workstation.workflows.recognition.walk_up import OpenVerdict
from workstation.workflows.samples.analysis import Analysis
from workstation.workflows.samples.roi_pictures import Rois


class CandidatePictures(Worker):
    def __init__(
        self, parent: QObject, desk: Desk, candidates: CandidateList, comparison: Comparison, pair: PairView
    ) -> None:
        super().__init__(parent)
        self.probe = Record()
        self._desk = desk
        self._candidates = candidates
        self._comparison = comparison
        self._pair = pair
        self._loaded: dict[int, tuple[Analysis, Record]] = {}  # by sample key: a drag loads each once

    def forget_loaded(self) -> None:
        self._loaded = {}

    def clear(self) -> None:
        self.drop()
        self.forget_loaded()
        self.probe = Record()
        self._comparison.workings.show_explanation(Explanation())
        self._comparison.show_rois(Rois(), Rois())
        self._pair.clear()

    def show_chosen(self, verdict: OpenVerdict, gallery: MethodGallery) -> None:
        loaded = self._loaded
        chosen = self._candidates.chosen
        key = chosen.sample_key if chosen else None
        title = self._candidates.title_of(chosen) if chosen else ""
        note = tr("candidate {rank}").format(rank=self._candidates.rank_of(chosen)) if chosen else ""
        is_open = chosen is not None and verdict.is_open(chosen)
        probe = verdict.probe
        explains = self._comparison.shows_workings and probe is not None and probe.template is not None

        def load() -> Explanation:
            if key is not None and key not in loaded:
                sample = self._desk.load_sample(key)
                loaded[key] = sample, record_of("", "", sample)
            if probe is None or not explains:
                return Explanation()
            return gallery.method.explain(probe, None if key is None else loaded[key][0])

        def show(explanation: Explanation, note: str = note) -> None:
            stored = replace(loaded[key][1] if key in loaded else Record(), title=title)
            self._comparison.show_rois(self.probe.rois, stored.rois, note)
            self._comparison.workings.show_explanation(explanation)
            self._pair.show_pair(self.probe, stored, asks=is_open and key in loaded)

        if key not in loaded or not explains:  # never one candidate's pictures under another's name
            show(Explanation())
        self.replace(load, show, lambda error: show(Explanation(), explain(error)))
