"""Enroll: a subject, their consent and their samples. `Reception` decides; this page works and shows."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent

from workstation.storage.records import Sample
from workstation.support.translation import tr
from workstation.ui.actions import Handlers
from workstation.ui.background.workers import Worker
from workstation.ui.keyboard.badges import BadgeGuard
from workstation.ui.pages.enroll import messages
from workstation.ui.pages.enroll.form import SubjectForm
from workstation.ui.pages.enroll.intake import Intake
from workstation.ui.pages.enroll.live import LiveVisits
from workstation.ui.pages.enroll.question import Asking
from workstation.ui.pages.enroll.retakes import Retakes
from workstation.ui.pages.enroll.roster_import import RosterImport
from workstation.ui.pages.enroll.routine import DeskRoutine
from workstation.ui.pages.enroll.samples_card import SamplesCard
from workstation.ui.pages.page import Context, SamplePage
from workstation.ui.pages.pair import PairView
from workstation.ui.sources.photos import Arrival
from workstation.ui.widgets.field import TYPING_PAUSE_S
from workstation.ui.widgets.parts import EmptyState, column
from workstation.workflows.samples import review
from workstation.workflows.samples.analysis import Analysis
from workstation.workflows.samples.editing import OpenSample
from workstation.workflows.subjects.erased_pictures import check_file_not_erased
from workstation.workflows.visits.reception import Reception
from workstation.workflows.visits.visit import Visit

ID_TO_ENTER_S = 5  # Enter after a longer pause does not end an id
LOOK_AGAIN_MS = 50


class EnrollPage(SamplePage):
    takes_several = True
    takes_badges = True
    live: LiveVisits

    def __init__(self, context: Context) -> None:
        next_step = tr("After their consent, Space takes a sample.\nOr drop or paste photos here.")
        empty = EmptyState("hand-front-right-outline", tr("A flat palm, fingers spread"), next_step)
        super().__init__(context, tr("Enroll"), empty)
        self._reception: Reception[Arrival] = Reception(
            context.desk, self.editor, write_log=self._log, on_cancel=self._clear, on_visit=self._follow_visit
        )
        self._id_checks = Worker(self)
        self._build()
        self._connect_form()
        self._connect_samples()
        self._next_person()
        self._routine.recall_wording(self.form.recall_wording)

    def _build(self) -> None:
        reception = self._reception
        self.form = SubjectForm(self)
        self.pair = PairView(self.context.actions)
        self.roster = RosterImport(self)
        self.samples = SamplesCard(self.context.actions)
        self.keep = self.button("keep")
        self.refuse = self.button("refuse")
        self.finish = self.button("finish")
        side = column(
            self.form, self.banner, self.keep, self.refuse, self.finish, self.samples, grow=self.samples
        )
        action_names = ("import_roster", "open", "scan")
        self.lay_out(tr("A subject, their consent, their samples"), side, action_names, pair=self.pair)
        self.bench_only(self.samples.advice)
        self.live = LiveVisits(self, reception)
        self._routine = DeskRoutine(self, reception)
        self._intake = Intake(self, reception, self.live)
        self._asking = Asking(self, reception, self._intake, self.pair)
        self._retakes = Retakes(self, reception, self._intake, self.samples)

    def _connect_form(self) -> None:
        self.form.consented.connect(self._begin)
        self.form.entered.connect(lambda: None if self._reception.visit else self._prompt())
        self.form.edited.connect(self._withdraw_consent)
        self.form.ambiguous.connect(lambda count: self.banner.say(*messages.ambiguous(count)))
        self.form.named.connect(self._take_name)
        self.form.changed.connect(self.changed)
        self.form.changed.connect(self._name_who_consents)
        self._asking.owner_found.connect(self.form.show_visit)
        self._asking.person_refused.connect(self._refuse_person)
        self._retakes.taken_up.connect(self._take_up)
        self._routine.changed.connect(self._follow_routine)

    def _connect_samples(self) -> None:
        self.editor.recalled.connect(self._recalled)
        self.editor.lost.connect(self.cancel)
        self.editor.corrected.connect(self._corrected)
        self._intake.held.connect(self._prompt)
        self._intake.counted.connect(self.samples.add_thumbnail)
        self._intake.progressed.connect(self._show_samples)
        self._intake.completed.connect(self._show_completed)
        self.context.camera.chose.connect(lambda: None if self._reception.question else self._prompt())
        self.changed.connect(self._show_buttons)

    # What the window asks

    def handlers(self) -> Handlers:
        reception = self._reception
        handlers = super().handlers() | {"next": self._next_person, "import_roster": self.roster.choose}
        for part in (self.live, self.form, self._asking, self._retakes, self._routine):
            handlers |= part.handlers()
        if self._intake.is_working:
            handlers.pop("scan", None)
        if reception.can_keep and not self.stage.tools.is_dragging:
            handlers["keep"] = self._intake.keep
        if "scan" in handlers and reception.can_finish:
            handlers["finish"] = self._finish_early
        return handlers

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

        self._routine.reload()
        if visit := self._reception.visit:
            self._id_checks.submit(partial(visit.check_id, self.context.desk), visit.note_record, end)

    def forget_erased(self) -> None:
        def prune(stored: dict[int, Sample]) -> None:
            if self._reception.forget_samples(keys - stored.keys(), self.form.subject.text()):
                self._next_person()

        super().forget_erased()
        shown_key = self.editor.sample.key if self.editor.sample else None
        self._reception.note_erasure(is_analysing=self.preview.busy, shown_key=shown_key)
        self._show_samples()
        self.form.look_up()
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
        self._intake.advance_if_idle()

    def take_badge(self, typed: str) -> None:
        self.form.finish_name()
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
        self._intake.take(None, analysis)
        self.live.show_stages(True)

    def showEvent(self, event: QShowEvent) -> None:
        self.window().installEventFilter(self)
        self._asking.word_question()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Close:  # the workers have stopped by the time the page is hidden
            self._reception.abandon_question()
        return False

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # another page or the lock, and not the window manager
            self._reception.leave_unattended()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Nothing wanted this key. After stray ones, Enter ends what the operator took for the next id."""
        visit = self._reception.visit
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if visit and is_enter and BadgeGuard.of(self).since_stray_key_s < ID_TO_ENTER_S:
            self._leave_unfinished(visit)
        super().keyPressEvent(event)

    # Visits

    def _begin(self, subject_id: str, consent_note: str) -> None:
        self.focus_centre()
        if self._reception.begin(
            subject_id, consent_note, is_new_id=self.form.is_new_id, name=self.form.typed_name
        ):
            self._routine.remember_wording(consent_note)
            self.follow_database()
            self._show_samples()
            self._prompt()
            self.changed.emit()

    def _take_name(self) -> None:
        if visit := self._reception.latest_visit:
            job = partial(visit.store_name, self.context.desk, visit.name)
            visit.name = self.form.typed_name
            failed = partial(self.show_error, tr("The name was not stored"))
            self.editor.worker.submit(job, lambda _: self.stored.emit(), failed)

    def _take_up(self, visit: Visit) -> None:
        self.form.finish_name()
        self.form.show_visit(visit)
        self.focus_centre()

    def _follow_routine(self) -> None:
        self._show_samples()
        self._intake.advance_if_idle()

    def _finish_early(self) -> None:
        if visit := self._reception.finish_early():
            self._show_samples()
            self._show_completed(visit)

    def _leave_unfinished(self, visit: Visit) -> None:
        """Or the next person's hand would be stored as this one's. A sample under way is stored first."""
        if visit is not self._reception.visit:
            return
        if self._intake.is_working or self.context.source.worker.busy:
            QTimer.singleShot(LOOK_AGAIN_MS, self, partial(self._leave_unfinished, visit))
            return
        message = messages.ended_by_typing(visit, drops_sample=self._reception.has_unstored)
        self._next_person()
        self.banner.say(*message)
        self.sound("again")

    def _refuse_person(self) -> None:
        self.form.reset()
        self._reception.refuse_person()
        self._show_samples()
        self.banner.say(*messages.person_refused(self._reception.ended))
        self.sound("refused")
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
        is_typing_name = self.form.walk_in.hasFocus()
        self.form.reset()
        if is_typing_name or BadgeGuard.of(self).since_stray_key_s < TYPING_PAUSE_S:
            self.form.refuse_rest_of_typing()

    # Samples

    def analyse(self, arrival: Arrival) -> Analysis:
        analysis = super().analyse(arrival)
        check_file_not_erased(self.context.desk, analysis.original, arrival.path)
        return analysis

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

    def _log(self, job: Callable[[], None]) -> None:
        self.editor.worker.submit(job, lambda _: None, partial(self.show_error, tr("Not logged")))

    # Showing

    def _clear(self) -> None:
        self._asking.hide()
        super().cancel()
        self.live.restart()
        self._prompt()

    def _show_buttons(self) -> None:
        handlers = self.handlers()
        visit = self._reception.open_visit
        self.keep.setVisible("keep" in handlers)
        self.refuse.setVisible("refuse" in handlers)
        self.finish.setVisible(bool(visit and visit.hands.guides_both and visit.hands.full_count))

    def _prompt(self) -> None:
        visit = self._reception.visit
        held = self._reception.held
        subject_id = visit.subject_id if visit else self.form.entered_id
        need = self._reception.need(subject_id)
        if need == "sample" and visit and (due := messages.due(visit.hands, self.means)):
            self.banner.say(*due)
        else:
            self.banner.say(*messages.prompt(need, subject_id, held.analysis if held else None, self.means))
            self._name_who_consents()

    def _name_who_consents(self) -> None:
        """On the Desk they can read it themselves, and so catch a mistyped id. The name may come late."""
        subject_id = self.form.entered_id
        if subject_id and self.context.layouts.is_desk and self.banner.icon.name == messages.CONSENT_ICON:
            self.banner.say(*messages.consent(subject_id, self.form.name.text()))

    def _show_samples(self) -> None:
        self.samples.show_visit(self._reception.latest_visit, self._reception.routine)
        self.changed.emit()
