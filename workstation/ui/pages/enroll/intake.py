"""Reads the pictures that come to Enroll, one after another, and stores those that the reception passes."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from workstation.support.translation import tr
from workstation.ui.background.workers import IsDropped
from workstation.ui.pages.enroll import messages
from workstation.ui.pages.enroll.live import LiveVisits
from workstation.ui.pages.page import Means, SamplePage
from workstation.ui.sources.photos import Arrival
from workstation.workflows.recognition.enrollment import Enrollment
from workstation.workflows.recognition.unattended import checked_video_labels
from workstation.workflows.samples.analysis import Analysis
from workstation.workflows.samples.editing import OpenSample
from workstation.workflows.visits.attempt import Attempt, SameHandError
from workstation.workflows.visits.deleting import delete_sample
from workstation.workflows.visits.hands import CountedSample
from workstation.workflows.visits.questions import Question
from workstation.workflows.visits.reception import Reception
from workstation.workflows.visits.visit import Visit


class Intake(QObject):
    held = Signal()  # a sample waits for the operator
    asked = Signal(Question)
    counted = Signal(int, OpenSample)  # with its key
    progressed = Signal()  # the visit has other samples, or has passed a file over
    completed = Signal(Visit)

    def __init__(self, page: SamplePage, reception: Reception[Arrival], live: LiveVisits) -> None:
        super().__init__(page)
        self._page = page
        self._desk = page.context.desk
        self._reception = reception
        self._live = live
        self._is_deleting = False
        live.taken.connect(self.advance_if_idle)

    @property
    def is_working(self) -> bool:
        return self._page.preview.busy or self._reception.is_storing or self._is_deleting

    @property
    def _means(self) -> Means:
        """A photo turns the camera off."""
        means = self._page.means
        return "photos" if means == "camera" and not self._live.is_running else means

    def advance_if_idle(self) -> None:
        if not self.is_working:
            self._advance()

    def go_on(self) -> None:
        if self._reception.visit:  # otherwise the last person's samples stay on show
            self.progressed.emit()
        self._advance()

    def _advance(self) -> None:
        visit = self._reception.visit
        if arrival := self._reception.next_picture():
            if arrival.seems_video and not arrival.analysis:
                self._page.banner.say(*messages.viewing(arrival.file_name))
            unreadable = partial(self.pass_over, visit, arrival.file_name)
            wanted = max(visit.missing_count, 1) if visit else self._reception.routine.samples_per_hand
            job = partial(self._read, arrival, wanted)
            self._page.preview.replace_long(job, partial(self._take_first, visit), unreadable)
        elif completed := self._reception.end_if_complete():
            self.completed.emit(completed)
        elif sample := self._live.next_sample():
            self.take(visit, sample, self._live.video)

    def _read(
        self, arrival: Arrival, wanted: int, is_dropped: IsDropped
    ) -> tuple[list[Analysis], Path | None]:
        """Blocks. Only a video gives several samples, and its path comes with them."""
        if arrival.analysis:
            return [arrival.analysis], arrival.path
        if (video := arrival.video()) is None:
            return [self._page.analyse(arrival)], None
        from workstation.workflows.live.videos import video_samples

        checked_video_labels(self._desk, video)
        return video_samples(video, self._desk.parameters, wanted, is_cancelled=is_dropped), video

    def _take_first(self, visit: Visit | None, read: tuple[list[Analysis], Path | None]) -> None:
        (first, *others), video = read
        self._reception.put_first([replace(Arrival.of(sample), path=video) for sample in others])
        self.take(visit, first, video)

    def take(self, visit: Visit | None, analysis: Analysis, video: Path | None = None) -> None:
        page = self._page
        sample = page.editor.open(analysis)
        sample.video = video
        match self._reception.take(sample, visit):
            case Attempt() as attempt:
                self.store(attempt)
            case "held":
                self.held.emit()
            case "doubtful":
                page.banner.say(*messages.doubtful(analysis, page.means))
                page.sound("again")
            case "failed":
                page.banner.say(*messages.unusable(analysis))
                page.sound("again")
                self._live.ask_for_another()
                self.go_on()
        self._live.follow_reception()

    def keep(self) -> None:
        if attempt := self._reception.keep():
            self.store(attempt)

    def store(self, attempt: Attempt) -> None:
        editor = self._page.editor
        job = partial(attempt.store, self._desk, editor.history)
        editor.worker.submit(job, partial(self._stored, attempt), partial(self._refused, attempt))

    def _stored(self, attempt: Attempt, enrollment: Enrollment) -> None:
        page = self._page
        outcome = self._reception.note_stored(attempt, enrollment)
        if outcome == "counted":
            self.counted.emit(enrollment.sample_key, attempt.sample)
            page.banner.say(*messages.counted(attempt, self._means))
            page.sound("accepted")
        elif outcome != "late":
            page.banner.say(
                *(messages.repeated() if outcome == "repeated" else messages.unmoved(self._means))
            )
            page.sound("again")
            self._live.ask_for_another()
        if attempt.replaced:
            self._delete_replaced(attempt.visit, attempt.replaced)
        page.stored.emit()
        self.go_on()

    def _refused(self, attempt: Attempt, error: BaseException) -> None:
        is_in_view = attempt.sample is self._page.editor.sample
        if question := self._reception.note_refused(attempt, error, is_in_view=is_in_view):
            self.asked.emit(question)
        elif isinstance(error, SameHandError) and attempt.visit is self._reception.visit:
            self._page.banner.say(*messages.same_hand_again(attempt.visit.hands))
            self._page.sound("again")
            self._live.restart()
            self.go_on()
        else:
            self._show_refusal(attempt.visit, attempt.file_name, error)

    def pass_over(self, visit: Visit | None, file_name: str, error: BaseException) -> None:
        if visit:
            visit.pass_over(file_name)
        self._show_refusal(visit, file_name, error)

    def _show_refusal(self, visit: Visit | None, file_name: str, error: BaseException) -> None:
        if visit and visit is not self._reception.visit:
            headline = tr("The last sample of {subject} was not stored").format(subject=visit.subject_id)
        else:
            headline = tr("Not enrolled")
            self._page.editor.clear()
            self._live.restart()  # or the same hand would be taken and refused without end
        self._page.show_error(headline, error, file_name)
        self._page.sound("refused")
        self.go_on()

    # Deleting

    def delete(self, visit: Visit, sample: CountedSample) -> None:
        def done(_: None) -> None:
            self._is_deleting = False
            visit.hands.remove(sample)
            self._note_deleted(sample)
            if visit is self._reception.visit:
                self._page.banner.say(*messages.deleted(visit))
            self.go_on()

        def failed(error: BaseException) -> None:
            self._is_deleting = False
            self.go_on()
            self._page.show_error(tr("Not deleted"), error)

        self._is_deleting = True
        self._page.editor.worker.submit(partial(delete_sample, self._desk, visit, sample), done, failed)

    def _delete_replaced(self, visit: Visit, sample: CountedSample) -> None:
        job = partial(delete_sample, self._desk, visit, sample)
        failed = partial(self._page.show_error, tr("The earlier sample was not deleted"))
        self._page.editor.worker.submit(job, lambda _: self._note_deleted(sample), failed)

    def _note_deleted(self, sample: CountedSample) -> None:
        self._reception.note_deleted(sample.key)
        self._page.stored.emit()
