"""Enroll: a subject, their consent and three samples. `Reception` decides; this page works and shows."""

import math
import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent

from workstation.storage.records import Sample
from workstation.support.translation import tr
from workstation.ui.actions import Handlers
from workstation.ui.background.workers import IsDropped, Worker
from workstation.ui.pages.enroll import messages
from workstation.ui.pages.enroll.form import SubjectForm
from workstation.ui.pages.enroll.live import LiveVisits
from workstation.ui.pages.enroll.question import records_for
from workstation.ui.pages.enroll.roster_import import RosterImport
from workstation.ui.pages.enroll.samples_card import SamplesCard
from workstation.ui.pages.page import Context, SamplePage
from workstation.ui.pages.pair import PairView, Record
from workstation.ui.sources.photos import Arrival
from workstation.ui.widgets.field import TYPING_PAUSE_S
from workstation.ui.widgets.parts import EmptyState, column
from workstation.workflows.recognition.enrollment import Enrollment
from workstation.workflows.recognition.reception import Reception
from workstation.workflows.recognition.visit import SAMPLES_A_VISIT, Attempt, Question, Visit
from workstation.workflows.samples import review
from workstation.workflows.samples.analysis import Analysis
from workstation.workflows.samples.editing import OpenSample
from workstation.workflows.subjects.erased_pictures import check_file_not_erased


class EnrollPage(SamplePage):
    takes_several = True
    takes_badges = True
    live: LiveVisits

    def __init__(self, context: Context) -> None:
        next_step = tr("After their consent, Space takes a sample.\nOr drop or paste photos here.")
        empty = EmptyState("hand-front-right-outline", tr("Palm down, fingers spread"), next_step)
        super().__init__(context, tr("Enroll"), "account-plus-outline", empty)
        self._reception: Reception[Arrival] = Reception(
            context.desk, self.editor, write_log=self._log, on_cancel=self._clear, on_visit=self._follow_visit
        )
        self._id_checks = Worker(self)
        self._stray_key_s = -math.inf
        self._build()
        self._connect()
        self._next_person()

    def _build(self) -> None:
        self.form = SubjectForm(self.context.desk)
        self.pair = PairView(self.context.actions)
        self.roster = RosterImport(self)
        self.samples = SamplesCard(self.context.actions)
        self.keep = self.button("keep")
        self.refuse = self.button("refuse")
        side = column(self.form, self.banner, self.keep, self.refuse, self.samples, grow=self.samples)
        action_names = ("import_roster", "open", "scan")
        self.lay_out(tr("A subject, their consent, three samples"), side, action_names, pair=self.pair)
        self.live = LiveVisits(self, self._reception)

    def _connect(self) -> None:
        self.editor.recalled.connect(self._recalled)
        self.editor.lost.connect(self.cancel)
        self.editor.corrected.connect(self._corrected)
        self.form.consented.connect(self._begin)
        self.form.entered.connect(lambda: None if self._reception.visit else self._prompt())
        self.form.edited.connect(self._withdraw_consent)
        self.pair.answered.connect(self._answer)
        self.live.taken.connect(self._advance_if_idle)
        self.context.camera.chose.connect(lambda: None if self._reception.question else self._prompt())
        self.changed.connect(lambda: self.keep.setVisible("keep" in self.handlers()))
        self.changed.connect(lambda: self.refuse.setVisible("refuse" in self.handlers()))

    # What the window asks

    def handlers(self) -> Handlers:
        handlers = super().handlers() | {"next": self._next_person, "import_roster": self.roster.choose}
        handlers |= self.live.handlers()
        if question := self._reception.question:
            handlers |= self.pair.handlers()
            if question.is_duplicate:
                handlers["refuse"] = self._refuse_person
        if self._is_working:
            handlers.pop("scan", None)
        if self._reception.can_keep and not self.stage.tools.is_dragging:
            handlers["keep"] = self._keep
        return handlers

    @property
    def _is_working(self) -> bool:
        return self.preview.busy or self._reception.is_storing

    def enter(self) -> None:
        self.follow_database()
        if self._reception.question:
            self.pair.setFocus()
        elif self._reception.visit:
            self.focus_centre()
        else:
            self.form.prompt()

    def follow_database(self) -> None:
        def end(error: BaseException) -> None:
            if visit is self._reception.visit:
                self._next_person()
                self.show_error(tr("The visit has ended"), error)

        if visit := self._reception.visit:
            self._id_checks.submit(partial(visit.check_id, self.context.desk), visit.note_record, end)

    def forget_erased(self) -> None:
        def prune(stored: dict[int, Sample]) -> None:
            if self._reception.forget_samples(keys - stored.keys(), self.form.subject.text()):
                self._next_person()

        super().forget_erased()
        self._reception.note_erasure(is_analysing=self.preview.busy)
        self._show_samples()
        self.form.show_id(self.form.subject.text())  # looks the name up again
        keys = set(self._reception.subject_ids)
        failed = partial(self.show_error, tr("The samples cannot be read"))
        self.editor.worker.submit(partial(review.describe, self.context.desk, list(keys)), prune, failed)

    def scan(self) -> None:
        visit = self._reception.visit
        if self.context.camera.chosen:
            if visit and self._reception.has_unstored:
                self.cancel()
            self.live.vouch()
        elif visit:
            self.take_sample(visit.subject_id)
        if visit is None:
            self._prompt()
            self.form.prompt()

    def cancel(self) -> None:
        self._reception.cancel()

    def receive(self, arrivals: list[Arrival]) -> None:
        self.live.give_way()
        self._reception.receive(arrivals)
        self._advance_if_idle()

    def take_badge(self, typed: str) -> None:
        visit = self._reception.visit
        drops_sample = self._reception.has_unstored or self.preview.busy or self.context.source.worker.busy
        match self._reception.take_badge(typed, self.form.entered_id):
            case "two_ids":
                self._next_person()
                self.banner.say(*messages.two_ids())
            case "names_next":
                self.form.fill(typed)
            case "ends_visit" if visit:
                self.form.fill(typed)
                self.form.consent.deselect()  # a Space that was meant for a sample must not wipe the note
                self.banner.say(*messages.ended_by_badge(visit, drops_sample=drops_sample))

    def take_stranger(self, analysis: Analysis) -> None:
        """Their scan waits for an id and their consent."""
        self._next_person()
        self._take(None, analysis)
        self.live.show_stages(True)

    def showEvent(self, event: QShowEvent) -> None:
        self.window().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Close:  # the workers have stopped by the time the page is hidden
            self._reception.abandon_question()
        return False

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # another page or the lock, and not the window manager
            self._reception.leave_unattended()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Nothing wanted this key. It may be the start of the next id, typed during the last scan."""
        if event.text().strip():
            self._stray_key_s = time.monotonic()
        super().keyPressEvent(event)

    # Visits

    def _begin(self, subject_id: str, consent_note: str) -> None:
        self.focus_centre()
        if self._reception.begin(subject_id, consent_note):
            self.follow_database()
            self._show_samples()
            self._prompt()
            self.changed.emit()

    def _withdraw_consent(self) -> None:
        self._reception.withdraw_consent(is_analysing=self.preview.busy)
        self._show_samples()

    def _next_person(self) -> None:
        self.form.reset()
        self._reception.next_person()
        self._show_samples()

    def _follow_visit(self, visit: Visit | None) -> None:
        self.preview.subject = visit.subject_id if visit else None

    def _show_completed(self, visit: Visit) -> None:
        self.banner.say(*messages.completed(visit))
        self.form.reset()
        if time.monotonic() - self._stray_key_s < TYPING_PAUSE_S:
            self.form.refuse_rest_of_typing()

    # Samples

    def analyse(self, arrival: Arrival) -> Analysis:
        analysis = super().analyse(arrival)
        check_file_not_erased(self.context.desk, analysis.original, arrival.path)
        return analysis

    def _read(self, arrival: Arrival, wanted: int, is_dropped: IsDropped) -> list[Analysis]:
        """Blocks. Only a video gives several."""
        if arrival.analysis:
            return [arrival.analysis]
        if (video := arrival.video()) is None:
            return [self.analyse(arrival)]
        from workstation.workflows.live.videos import video_samples

        return video_samples(video, self.context.desk.parameters, wanted, is_cancelled=is_dropped)

    def _advance_if_idle(self) -> None:
        if not self._is_working:
            self._advance()

    def _advance(self) -> None:
        visit = self._reception.visit
        if arrival := self._reception.next_picture():
            if arrival.seems_video:
                self.banner.say(*messages.viewing(arrival.file_name))
            unreadable = partial(self._pass_over, visit, arrival.file_name)
            wanted = max(visit.missing_count, 1) if visit else SAMPLES_A_VISIT
            job = partial(self._read, arrival, wanted)
            self.preview.replace_long(job, partial(self._take_first, visit), unreadable)
        elif completed := self._reception.end_if_complete():
            self._show_completed(completed)
        elif sample := self.live.next_sample():
            self._take(visit, sample)

    def _take_first(self, visit: Visit | None, samples: list[Analysis]) -> None:
        first, *others = samples
        self._reception.put_first([Arrival.of(sample) for sample in others])
        self._take(visit, first)

    def _take(self, visit: Visit | None, analysis: Analysis) -> None:
        match self._reception.take(self.editor.open(analysis), visit):
            case Attempt() as attempt:
                self._store(attempt)
            case "held":
                self._prompt()
            case "doubtful":
                self.banner.say(*messages.doubtful(analysis))
            case "failed":
                self.banner.say(*messages.unusable(analysis))
                self.live.ask_for_another()
                self._go_on()
        self.live.follow_reception()

    def _keep(self) -> None:
        if attempt := self._reception.keep():
            self._store(attempt)

    def _store(self, attempt: Attempt) -> None:
        job = partial(attempt.store, self.context.desk, self.editor.history)
        self.editor.worker.submit(job, partial(self._stored, attempt), partial(self._refused, attempt))

    def _stored(self, attempt: Attempt, enrollment: Enrollment) -> None:
        outcome = self._reception.note_stored(attempt, enrollment)
        is_live = self.live.is_running
        if outcome == "counted":
            self.samples.add_thumbnail(enrollment.sample_key, attempt.sample)
            self.banner.say(*messages.counted(attempt.visit, attempt.sample.analysis, is_live=is_live))
        elif outcome == "repeated":
            self.banner.say(*messages.repeated())
        elif outcome == "unmoved":
            self.banner.say(*messages.unmoved(is_live=is_live))
        if outcome in ("repeated", "unmoved"):
            self.live.ask_for_another()
        self.stored.emit()
        self._go_on()

    def _refused(self, attempt: Attempt, error: BaseException) -> None:
        is_in_view = attempt.sample is self.editor.sample
        if question := self._reception.note_refused(attempt, error, is_in_view=is_in_view):
            self._ask(question)
        else:
            self._show_refusal(attempt.visit, attempt.file_name, error)

    def _pass_over(self, visit: Visit | None, file_name: str, error: BaseException) -> None:
        if visit:
            visit.pass_over(file_name)
        self._show_refusal(visit, file_name, error)

    def _show_refusal(self, visit: Visit | None, file_name: str, error: BaseException) -> None:
        if visit and visit is not self._reception.visit:
            headline = tr("The last sample of {subject} was not stored").format(subject=visit.subject_id)
        else:
            headline = tr("Not enrolled")
            self.editor.clear()
            self.live.restart()  # or the same hand would be taken and refused without end
        self.show_error(headline, error, file_name)
        self._go_on()

    def _go_on(self) -> None:
        if self._reception.visit:  # otherwise the last person's samples stay on show
            self._show_samples()
        self._advance()

    def _recalled(self) -> None:
        self._reception.note_recalled(is_analysing=self.preview.busy)
        if self._reception.visit:
            self._show_samples()

    def _corrected(self, sample: OpenSample) -> None:
        if self._reception.hold_corrected(sample):
            self._prompt()
        elif sample.key is not None:
            self.banner.say(*messages.corrected(self._reception.subject_ids[sample.key], sample.analysis))
        self.changed.emit()

    # Questions

    def _ask(self, question: Question) -> None:
        def show(records: tuple[Record, Record]) -> None:
            self._reception.ask(question)
            self.pair.show_pair(*records)
            self.banner.say(*messages.asking(question))
            self.turn_to_pair(True)
            self.pair.setFocus()

        def give_up(error: BaseException) -> None:
            self._reception.abandon_question()
            self._pass_over(question.attempt.visit, question.attempt.file_name, error)

        self.preview.replace(partial(records_for, self.context.desk, question), show, give_up)

    def _answer(self, is_same: bool) -> None:
        if (question := self._reception.question) is None:
            return
        attempt = self._reception.answer(is_same=is_same)
        self._hide_question()
        if attempt is None:
            self.editor.clear()
            self.banner.say(*messages.discarded())
            self._go_on()
            return
        if attempt.visit is not question.attempt.visit:
            self.form.show_id(attempt.visit.subject_id)
        self._store(attempt)

    def _refuse_person(self) -> None:
        self._reception.refuse_person()
        self._next_person()
        self.banner.say(*messages.person_refused())

    def _log(self, job: Callable[[], None]) -> None:
        self.editor.worker.submit(job, lambda _: None, partial(self.show_error, tr("Not logged")))

    # Showing

    def _clear(self) -> None:
        self._hide_question()
        super().cancel()
        self.live.restart()
        self._prompt()

    def _hide_question(self) -> None:
        if self.shows_pair:
            had_focus = self.pair.hasFocus()
            self.pair.clear()
            self.turn_to_pair(False)
            if had_focus:
                self.focus_centre()

    def _prompt(self) -> None:
        visit = self._reception.visit
        held = self._reception.held
        subject_id = visit.subject_id if visit else self.form.entered_id
        need = self._reception.need(subject_id)
        is_live = self.context.camera.chosen is not None
        self.banner.say(*messages.prompt(need, subject_id, held.analysis if held else None, is_live=is_live))

    def _show_samples(self) -> None:
        self.samples.show_visit(self._reception.visit)
