"""Searches for the hand on show, off the UI thread, and paces those of a drag."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QTimer, Signal

from workstation.detection.records import Detection
from workstation.support.translation import tr
from workstation.ui.background.workers import IsDropped, Worker
from workstation.ui.pages.identify.choices import SearchChoices
from workstation.ui.pages.page import SamplePage
from workstation.ui.pages.pair import Record, record_of
from workstation.ui.sources.photos import Arrival
from workstation.workflows.live.records import Answered
from workstation.workflows.recognition.walk_up import WalkUp
from workstation.workflows.samples.analysis import Analysis, with_detection
from workstation.workflows.verdicts.records import Identification

SEARCH_PAUSE_MS = 300  # from an answer to the next search of a drag, which leaves time for drawing


class Found(NamedTuple):
    probe: Analysis
    record: Record
    answer: Identification
    is_new: bool  # the first answer about this hand


class Searches(Worker):
    found = Signal(object)  # a Found
    failed = Signal(object)  # the error

    def __init__(self, page: SamplePage, walk_up: WalkUp, choices: SearchChoices) -> None:
        super().__init__(page)
        self._page = page
        self._walk_up = walk_up
        self._choices = choices
        self._pause = QTimer(self, singleShot=True, interval=SEARCH_PAUSE_MS)
        self._unsearched: Detection | None = None  # the latest of a drag, until the pause is over
        self.busy_changed.connect(self._pause.start)
        self._pause.timeout.connect(lambda: self._search_preview(self._unsearched))
        page.editor.corrected.connect(lambda sample: self.search(sample.analysis))
        page.editor.previewed.connect(self._search_preview)

    def reading(self, arrival: Arrival) -> Callable[[IsDropped], Analysis | Answered]:
        """A job that analyses a photo. A video is searched for while it is read."""
        desk, gallery = self._page.context.desk, self._choices.gallery
        claimed_id, check_ins = self._walk_up.claimed_id, self._walk_up.check_ins

        def read(is_dropped: IsDropped) -> Analysis | Answered:
            if (video := arrival.video()) is None:
                return self._page.analyse(arrival)
            from workstation.workflows.live.videos import answer_video

            return answer_video(
                desk,
                video,
                claimed_id=claimed_id,
                gallery=gallery,
                check_ins=check_ins,
                is_cancelled=is_dropped,
            )

        return read

    def search(self, analysis: Analysis, preview: Detection | None = None, *, is_new: bool = False) -> None:
        def job() -> Found:
            probe = with_detection(analysis, preview) if preview else analysis
            answer = search(probe, gallery=gallery, is_preview=preview is not None)
            return Found(probe, _record_at_desk(probe), answer, is_new)

        search = self._walk_up.search()
        gallery = self._choices.gallery
        self._unsearched = None
        self.follow(job, self.found.emit, self.failed.emit)

    def picture(self, probe: Analysis, show: Callable[[Record], object]) -> None:
        """Of a probe that has had its answer already."""
        self.submit(lambda: _record_at_desk(probe), show, self.failed.emit)

    def drop(self) -> None:
        self._unsearched = None
        super().drop()

    def _search_preview(self, detection: Detection | None) -> None:
        if (self._pause.isActive() or self.busy) and self._page.stage.tools.is_dragging:
            self._unsearched = detection
        elif detection and (sample := self._page.editor.sample):
            self.search(sample.analysis, detection)


def _record_at_desk(probe: Analysis) -> Record:
    return record_of(tr("At the desk"), "", probe)
