"""Looking at a sample of the latest visit again, and retaking or deleting it."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from workstation.support.translation import tr
from workstation.ui.actions import Handlers
from workstation.ui.pages.enroll import messages
from workstation.ui.pages.enroll.intake import Intake
from workstation.ui.pages.enroll.samples_card import SamplesCard
from workstation.ui.pages.page import SamplePage
from workstation.ui.sources.photos import Arrival
from workstation.workflows.errors import RefusedError
from workstation.workflows.visits.hands import CountedSample
from workstation.workflows.visits.reception import Reception
from workstation.workflows.visits.visit import Visit


class Retakes(QObject):
    taken_up = Signal(Visit)  # it goes on, though it may have ended

    def __init__(
        self, page: SamplePage, reception: Reception[Arrival], intake: Intake, card: SamplesCard
    ) -> None:
        super().__init__(page)
        self._page = page
        self._reception = reception
        self._intake = intake
        self._card = card
        card.chose.connect(self._show_chosen)

    @property
    def _is_free(self) -> bool:
        is_scanning = self._page.context.source.worker.busy
        return not (self._intake.is_working or is_scanning or self._page.stage.tools.is_dragging)

    def handlers(self) -> Handlers:
        sample = self._card.chosen
        if not (sample and self._reception.latest_visit and self._is_free):
            return {}
        return {
            "earlier_sample": self._card.choose_earlier,
            "retake": partial(self._retake, sample),
            "delete_sample": partial(self._delete, sample),
        }

    def _show_chosen(self) -> None:
        if self._card.chosen and self._is_free and not self._reception.has_unstored:
            self._page.editor.open_stored(self._card.chosen.key)

    def _retake(self, sample: CountedSample) -> None:
        if visit := self._take_up(sample, tr("Not retaken")):
            visit.hands.retake(sample)
            self._page.banner.say(*messages.retaking(visit.hands))
            self._intake.go_on()
            self._page.changed.emit()

    def _delete(self, sample: CountedSample) -> None:
        if visit := self._take_up(sample, tr("Not deleted")):
            self._intake.delete(visit, sample)

    def _take_up(self, sample: CountedSample, refusal: str) -> Visit | None:
        try:
            visit = self._reception.take_up(sample)
        except RefusedError as error:
            self._page.show_error(refusal, error)
            return None
        self.taken_up.emit(visit)
        return visit
