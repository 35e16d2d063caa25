"""Enroll: a subject, their consent and three samples."""

import math
import time
from collections import deque
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent

from workstation.storage.records import Sample
from workstation.ui.actions import Handlers
from workstation.ui.background.workers import Worker
from workstation.ui.pages.enroll.form import SubjectForm
from workstation.ui.pages.enroll.roster_import import RosterImport
from workstation.ui.pages.enroll.visit import SAMPLES_A_VISIT, Question, SamplesCard, Visit
from workstation.ui.pages.page import Context, SamplePage, ask_for_hand, reasons
from workstation.ui.pages.pair import PairView, Record, record_of, stored_record
from workstation.ui.sources.photos import Arrival
from workstation.ui.text import tr
from workstation.ui.widgets.field import TYPING_PAUSE_S
from workstation.ui.widgets.parts import ActionButton, EmptyState, column
from workstation.workflows.errors import RefusedError
from workstation.workflows.recognition.enrollment import (
    ConcernError,
    Enrollment,
    Ruling,
    check_id_unchanged,
    log_abandoned,
)
from workstation.workflows.recognition.identification import decide_by_eye
from workstation.workflows.recognition.screening import Topic
from workstation.workflows.samples import review
from workstation.workflows.samples.analysis import Analysis
from workstation.workflows.samples.editing import OpenSample
from workstation.workflows.subjects.erased_pictures import check_file_not_erased
from workstation.workflows.typed_text import clean_text

THUMBNAIL_PX = 240


class EnrollPage(SamplePage):
    takes_several = True
    takes_badges = True

    def __init__(self, context: Context) -> None:
        next_step = tr("After their consent, Space takes a sample.\nOr drop or paste photos here.")
        empty = EmptyState("hand-front-right-outline", tr("Palm down, fingers spread"), next_step)
        super().__init__(context, tr("Enroll"), "account-plus-outline", empty)
        self._visit: Visit | None = None
        self._id_checks = Worker(self)
        self._stray_key_s = -math.inf
        self._waiting: deque[Arrival] = deque()
        self._held: OpenSample | None = None  # on show, until the operator keeps or discards it
        self._storing: list[OpenSample] = []
        self._subject_ids: dict[int, str] = {}  # by sample: undo may bring back an earlier person's
        self.editor.recalled.connect(self._recalled)
        self.editor.lost.connect(self.cancel)
        self.editor.corrected.connect(self._corrected)
        self.form = SubjectForm(context.desk)
        self.form.consented.connect(self._begin)
        self.form.entered.connect(lambda: None if self._visit else self._prompt())
        self.form.edited.connect(self._withdraw)
        self._question: Question | None = None  # on show, until the operator answers or moves on
        self._unanswered: Question | None = None  # the same, from before its pictures are loaded
        self.pair = PairView(context.actions)
        self.roster = RosterImport(self)
        self.pair.answered.connect(self._answer)
        self.samples = SamplesCard(context.actions)
        self._keep = ActionButton(context.actions["keep"])
        self.refuse = ActionButton(context.actions["refuse"])
        side = column(self.form, self.banner, self._keep, self.refuse, self.samples, grow=self.samples)
        names = ("import_roster", "open", "scan")
        self.lay_out(tr("A subject, their consent, three samples"), side, names, pair=self.pair)
        self.changed.connect(lambda: self._keep.setVisible("keep" in self.handlers()))
        self.changed.connect(lambda: self.refuse.setVisible("refuse" in self.handlers()))
        self._next_person()

    def handlers(self) -> Handlers:
        handlers = super().handlers() | {"next": self._next_person, "import_roster": self.roster.choose}
        if self._question:
            handlers |= self.pair.handlers()
            if self._question.concern.kind == "duplicate":
                handlers["refuse"] = self._refuse_person
        if self._is_working:
            handlers.pop("scan", None)
        if self._held and self._visit and self._held.analysis.template and not self.stage.tools.is_dragging:
            handlers["keep"] = partial(self._enroll, self._visit, self._held, {})
        return handlers

    @property
    def _is_working(self) -> bool:
        return self.preview.busy or bool(self._storing)

    def enter(self) -> None:
        self.follow_database()
        if self._visit:
            (self.pair if self._question else self.stage).setFocus()
        else:
            self.form.prompt()

    def follow_database(self) -> None:
        """Under an id that its record has lost, the next sample would make a second subject."""
        if (visit := self._visit) is None:
            return

        def note(subject_key: int | None) -> None:
            visit.subject_key = visit.subject_key or subject_key

        def end(error: BaseException) -> None:
            if visit is self._visit:
                self._next_person()
                self.show_error(tr("The visit has ended"), error)

        self._id_checks.submit(partial(self._check_id, visit), note, end)

    def _check_id(self, visit: Visit) -> int | None:
        """Blocks."""
        return check_id_unchanged(self.context.desk, visit.subject_id, visit.subject_key)

    def analyse(self, arrival: Arrival) -> Analysis:
        analysis = super().analyse(arrival)
        check_file_not_erased(self.context.desk, analysis.original, arrival.path)
        return analysis

    def showEvent(self, event: QShowEvent) -> None:
        self.window().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Close:  # the workers have stopped by the time the page is hidden
            self._abandon()
        return False

    def hideEvent(self, event: QHideEvent) -> None:
        """Another page, or the lock: an open duplicate must not wait unlogged for whoever comes next."""
        if not event.spontaneous() and self._unanswered and self._unanswered.owner_keys:
            self.cancel()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Nothing wanted this key. It may be the start of the next id, typed during the last scan."""
        if event.text().strip():
            self._stray_key_s = time.monotonic()
        super().keyPressEvent(event)

    def forget_erased(self) -> None:
        def prune(stored: dict[int, Sample]) -> None:
            gone = {self._subject_ids.pop(key, None) for key in keys if key not in stored}
            if self.form.subject.text() in gone or (self._visit and self._visit.subject_id in gone):
                self._next_person()

        super().forget_erased()
        if self._question or not (self._visit or self.preview.busy):
            self.cancel()
        self._show_samples()
        self.form.show_id(self.form.subject.text())  # looks the name up again
        keys = list(self._subject_ids)
        failed = partial(self.show_error, tr("The samples cannot be read"))
        self.editor.worker.submit(partial(review.describe, self.context.desk, keys), prune, failed)

    def scan(self) -> None:
        if self._visit:
            self.take_sample(self._visit.subject_id)
        else:
            self._prompt()
            self.form.prompt()

    def cancel(self) -> None:
        self._waiting.clear()
        self._held = None
        self._abandon()
        self._drop_question()
        super().cancel()
        self._prompt()

    def take_badge(self, typed: str) -> None:
        """Another id ends the visit: no hand is stored until the new person has consented."""
        visit = self._visit
        scanned_id = clean_text(typed)
        entered_id = self.form.entered_id
        if visit and visit.subject_id == scanned_id:
            return
        if not visit and entered_id not in ("", scanned_id):  # the next Enter might be for either person
            self._next_person()
            self.notify(tr("Two ids at once"), tr("Scan or type the id of the person at the desk again."))
            return
        is_arriving = self._waiting or self.preview.busy or self.context.source.worker.busy
        drops_sample = bool(self._held or self._question or is_arriving)
        self.form.fill(scanned_id)
        if visit:
            self.form.consent.deselect()  # a Space that was meant for a sample must not wipe the note
            detail = tr("{subject} has {count} of {total} samples. Press Enter when the new person consents.")
            detail = detail.format(subject=visit.subject_id, count=visit.enrolled, total=SAMPLES_A_VISIT)
            if drops_sample:
                detail = f"{tr('The last sample was not stored.')} {detail}"
            self.notify(tr("Another badge was scanned"), detail)

    def take_stranger(self, analysis: Analysis) -> None:
        """Their scan waits for an id and their consent."""
        self._next_person()
        self._judge(None, analysis)

    def receive(self, arrivals: list[Arrival]) -> None:
        if self._held or self._question or not self._visit:
            self.cancel()  # new photos take the place of those that were not kept
        self._waiting.extend(arrivals)
        if not self._is_working:
            self._advance()

    def _set_visit(self, visit: Visit | None) -> None:
        if self._visit:  # one person's hand must not come back during the next one's visit
            self.editor.forget_unstored()
        self._visit = visit
        self.preview.subject = visit.subject_id if visit else None

    def _next_person(self) -> None:
        self._set_visit(None)
        self.editor.forget_unstored()
        self.editor.forget_stored()
        self.form.reset()
        self.cancel()
        self._show_samples()

    def _withdraw(self) -> None:
        """The id or the note is being edited, so nothing under way may be enrolled."""
        if self._visit:
            self._set_visit(None)
            self.cancel()
        elif not (self._held or self.preview.busy):
            self.cancel()
        self._show_samples()

    def _begin(self, subject_id: str, consent_note: str) -> None:
        self.stage.setFocus()
        if self._visit is None:
            self.editor.forget_stored()  # Ctrl+Z must not change the last person's samples unnoticed
            self._set_visit(Visit(subject_id, consent_note))
            self.follow_database()
            self._show_samples()
            self._prompt()
            self.changed.emit()

    def _prompt(self) -> None:
        if self._held and not self._held.analysis.template:
            self._say_failed(self._held.analysis)
        elif self._held and self._visit:
            question = tr("Press K if this is the hand of {subject}, or Esc to discard it.")
            detail = (
                f"{reasons(self._held.analysis)} {question.format(subject=self._visit.subject_id)}".strip()
            )
            self.banner.say("warn", "help-circle", tr("Not enrolled yet"), detail)
        elif self._held:
            self.banner.say(
                "warn", "help-circle", tr("Not enrolled yet"), tr("Enter the subject and consent.")
            )
        elif self._visit:
            self.banner.say("accent", "hand-front-right-outline", tr("Ready for a sample"), ask_for_hand())
        elif subject_id := self.form.entered_id:
            headline = tr("Does {subject} consent?").format(subject=subject_id)
            ask = tr("Tell them what the note says. Press Enter when they agree.")
            self.banner.say("accent", "file-sign", headline, ask)
        else:
            ask = tr("Scan their badge, or type an id and Enter. Press Enter when they consent.")
            self.banner.say("muted", "account-plus-outline", tr("Who is next?"), ask)

    def _advance(self) -> None:
        visit = self._visit
        if self._waiting:
            arrival = self._waiting.popleft()
            judge = partial(self._judge, visit)
            unreadable = partial(self._refuse, visit, arrival.file_name)
            self.preview.replace(partial(self.analyse, arrival), judge, unreadable)
        elif visit and visit.enrolled >= SAMPLES_A_VISIT:
            self._set_visit(None)
            headline = tr("{subject} is enrolled").format(subject=visit.subject_id)
            detail = tr("{count} samples are stored. Type the next id.").format(count=visit.enrolled)
            self.banner.say("good", "check-decagram", headline, detail)
            self.form.reset()
            if time.monotonic() - self._stray_key_s < TYPING_PAUSE_S:
                self.form.refuse_rest_of_typing()

    def _judge(self, visit: Visit | None, analysis: Analysis) -> None:
        """`visit` is the one during which the image arrived."""
        sample = self.editor.open(analysis)
        self._held = None
        if analysis.detection.status == "failed":
            self._say_failed(analysis)
            self._pass_over(visit, analysis.file_name)
        elif visit is None or analysis.template is None:
            self._held = sample
            self._prompt()
        elif analysis.detection.status == "doubtful":
            self._held = sample
            choice = tr("Space takes another; K keeps this one.")
            self.banner.say("warn", "alert", tr("Doubtful sample"), f"{reasons(analysis)}\n{choice}")
        else:
            self._enroll(visit, sample, {})

    def _say_failed(self, analysis: Analysis) -> None:
        if analysis.detection.status == "doubtful":  # it waits for a word on which hand is meant
            self.banner.say("warn", "help-circle", tr("Not enrolled yet"), reasons(analysis))
            return
        detail = f"{reasons(analysis)}\n{tr('Take another, or correct this one by hand.')}"
        self.banner.say("bad", "close-circle", tr("Not usable, not enrolled"), detail)

    def _recalled(self) -> None:
        self._held = None
        if self._visit and not self._is_working:  # they waited for a word on the sample that has gone
            self._visit.passed_over += [arrival.file_name for arrival in self._waiting if arrival.file_name]
            self._waiting.clear()
            self._show_samples()

    def _corrected(self, sample: OpenSample) -> None:
        if sample.key is None:
            if sample not in self._storing:
                self._held = sample
                self._prompt()
        elif sample.analysis.template is None:
            detail = f"{reasons(sample.analysis)} {tr('Until then it is left out of searches.')}"
            self.banner.say("bad", "close-circle", tr("Stored, but not usable"), detail)
        else:
            is_corrected = bool(sample.analysis.corrections)
            doubts = reasons(sample.analysis)
            headline = tr("Correction stored for {subject}") if is_corrected else tr("{subject}: as detected")
            headline = headline.format(subject=self._subject_ids[sample.key])
            if doubts:
                self.banner.say("warn", "alert", headline, doubts)
            else:
                self.banner.say("good", "check-circle", headline, tr("Searches use it from now on."))
        self.changed.emit()

    def _enroll(self, visit: Visit, sample: OpenSample, answers: dict[Topic, Ruling]) -> None:
        def store() -> Enrollment:
            self._check_id(visit)
            return self.editor.history.enroll(
                sample, visit.subject_id, visit.consent_note, lambda it: rulings.get(it.topic, "ask")
            )

        def stored(enrollment: Enrollment) -> None:
            visit.subject_key = enrollment.subject.key
            visit.settled |= {topic: "pass" for topic in answers if topic[0] == "duplicate"}
            self._enrolled(visit, sample, enrollment)

        def refused(error: BaseException) -> None:
            self._storing.remove(sample)
            if isinstance(error, ConcernError):
                question = Question(visit, sample, error, answers)
                if visit is self._visit and sample is self.editor.sample:
                    self._ask(question)
                    return
                self._log_abandoned(question)
            self._refuse(visit, sample.analysis.file_name, error)

        self._held = None
        rulings = visit.settled | answers
        self._storing.append(sample)
        self.editor.worker.submit(store, stored, refused)

    def _ask(self, question: Question) -> None:
        def load() -> tuple[Record, Record]:
            title = tr("Now, as {subject}").format(subject=question.visit.subject_id)
            new = record_of(title, tr("Not stored"), question.sample.analysis)
            concern = question.concern
            try:
                return new, stored_record(self.context.desk, concern.subject, concern.sample_key)
            except RefusedError as error:  # the question still needs an answer
                return new, Record(concern.subject.id, str(error))

        def show(records: tuple[Record, Record]) -> None:
            self._question = question
            self.pair.show_pair(*records)
            self.banner.say("warn", "account-question", *question.wording())
            self.turn_to_pair(True)
            self.pair.setFocus()

        def unshown(error: BaseException) -> None:
            self._abandon()
            self._refuse(question.visit, question.sample.analysis.file_name, error)

        self._abandon()
        self._unanswered = question
        self.preview.replace(load, show, unshown)

    def _abandon(self, *, is_refused: bool = False) -> None:
        if question := self._unanswered:
            self._unanswered = None
            self._log_abandoned(question, is_refused=is_refused)

    def _log_abandoned(self, question: Question, *, is_refused: bool = False) -> None:
        if owner_keys := question.owner_keys:
            subject_id = question.visit.subject_id
            self._log(
                partial(log_abandoned, self.context.desk, subject_id, owner_keys, is_refused=is_refused)
            )

    def _refuse_person(self) -> None:
        self._abandon(is_refused=True)
        self._next_person()
        detail = tr("This sample was not stored, and the refusal is logged. Type the next id.")
        self.banner.say("bad", "account-cancel-outline", tr("Enrollment refused"), detail)

    def _drop_question(self) -> None:
        if self._question:
            self._question, had_focus = None, self.pair.hasFocus()
            self.pair.clear()
            self.turn_to_pair(False)
            if had_focus:
                self.stage.setFocus()

    def _answer(self, is_same: bool) -> None:
        if (question := self._question) is None:
            return
        self._unanswered = None
        self._drop_question()
        visit = question.visit
        sample = question.sample
        concern = question.concern
        is_duplicate = concern.kind == "duplicate"
        if is_duplicate and is_same and not question.error.fits_own_samples:
            self._log_decision(concern.subject.key, is_same)
            self._set_visit(visit := Visit(concern.subject.id, visit.consent_note, concern.subject.key))
            self.form.show_id(visit.subject_id)
            self._enroll(visit, sample, {})
        elif is_duplicate or is_same:
            self._enroll(
                visit, sample, question.answers | {concern.topic: "same" if is_same else "different"}
            )
        else:
            self._log_decision(concern.subject.key, is_same)
            self._log_abandoned(question)
            self.editor.clear()
            self.notify(tr("Not enrolled"), tr("Ctrl+N takes another id; Space takes another sample."))
            self._pass_over(visit, sample.analysis.file_name)

    def _log_decision(self, subject_key: int, is_same: bool) -> None:
        self._log(partial(decide_by_eye, self.context.desk, subject_key, is_same=is_same))

    def _log(self, job: Callable[[], None]) -> None:
        self.editor.worker.submit(job, lambda _: None, partial(self.show_error, tr("Not logged")))

    def _enrolled(self, visit: Visit, sample: OpenSample, enrollment: Enrollment) -> None:
        analysis = sample.analysis
        self._subject_ids[enrollment.sample_key] = visit.subject_id
        self._storing.remove(sample)
        self.stored.emit()
        if visit is not self._visit:
            self._advance()
        elif not enrollment.is_new:
            detail = tr("This very image is already stored. Take a new one.")
            self.banner.say("warn", "content-duplicate", tr("Same image again"), detail)
            self._pass_over(visit, analysis.file_name)
        else:
            visit.thumbnails.append(analysis.detection.picture.reduced(THUMBNAIL_PX).pixels)
            if analysis.file_name in visit.passed_over:  # it failed at first, and was corrected
                visit.passed_over.remove(analysis.file_name)
            self._show_samples()
            is_good = analysis.detection.status == "ok"
            headline = tr("Good sample, {count}") if is_good else tr("Sample kept, {count}")
            ask = tr("Ask them to lift the hand and put it back, then press Space.")
            self.banner.say("good", "check-circle", headline.format(count=self.samples.count.text()), ask)
            self._advance()

    def _refuse(self, visit: Visit | None, file_name: str, error: BaseException) -> None:
        headline = tr("Not enrolled")
        if visit and visit is not self._visit:
            headline = tr("The last sample of {subject} was not stored").format(subject=visit.subject_id)
        else:
            self.editor.clear()
        self.show_error(headline, error, file_name)
        self._pass_over(visit, file_name)

    def _pass_over(self, visit: Visit | None, file_name: str) -> None:
        if visit and file_name:
            visit.passed_over.append(file_name)
            self._show_samples()
        self._advance()

    def _show_samples(self) -> None:
        self.samples.show_visit(self._visit)
