"""Enroll: a subject, their consent and three samples."""

from collections import deque
from dataclasses import dataclass, field
from functools import partial

from workstation.ui.actions import Handlers
from workstation.ui.pages.page import Context, SamplePage, reasons
from workstation.ui.pages.subject_form import SubjectForm
from workstation.ui.sources.photos import Arrival
from workstation.ui.text import tr
from workstation.ui.widgets import ActionButton, Card, EmptyState, Thumbnail, column, label, row
from workstation.workflows.analysis import Analysis
from workstation.workflows.editing import OpenSample
from workstation.workflows.enrollment import Enrollment

SAMPLES_A_VISIT = 3
THUMBNAIL_PX = 240
LISTED_FILES = 3


@dataclass(eq=False)
class Visit:
    """One consenting person's time at the desk."""

    subject_id: str
    consent_note: str
    enrolled: int = 0
    passed_over: list[str] = field(default_factory=list)  # names of files that were not enrolled


class EnrollPage(SamplePage):
    takes_several = True

    def __init__(self, context: Context) -> None:
        next_step = tr(
            "Enter the subject and their consent, then press Space.\nOr drop or paste photos here."
        )
        empty = EmptyState("mdi6.hand-front-right-outline", tr("Palm down, fingers spread"), next_step)
        super().__init__(context, tr("Enroll"), "account-plus-outline", empty)
        self._visit: Visit | None = None
        self._waiting: deque[Arrival] = deque()
        self._held: OpenSample | None = None  # on show, until the operator keeps or discards it
        self._storing: list[OpenSample] = []
        self._subject_ids: dict[int, str] = {}  # by sample: undo may bring back an earlier person's
        self.editor.recalled.connect(self._recalled)
        self.editor.corrected.connect(self._corrected)
        self.form = SubjectForm(context.desk)
        self.form.consented.connect(self._begin)
        self.form.edited.connect(self._withdraw)
        self.slots = [Thumbnail(str(number + 1)) for number in range(SAMPLES_A_VISIT)]
        self.count, self.passed_over = label(role="strong"), label(role="error", wrap=True)
        self._keep = ActionButton(context.actions["keep"])
        for slot in self.slots:
            slot.setFixedHeight(104)
        advice = tr("Each is stored at once. After the third, the cursor returns for the next id.")
        heading = row(label(tr("Samples"), "heading"), None, self.count)
        next_person = ActionButton(context.actions["next"])
        samples = Card(
            column(
                heading,
                row(*self.slots, gap_px=6),
                self.passed_over,
                label(advice, "caption", wrap=True),
                None,
                next_person,
                gap_px=6,
            )
        )
        side = column(self.form, self.banner, self._keep, samples, grow=samples)
        self.lay_out(tr("A subject, their consent, three samples"), side)
        self.changed.connect(lambda: self._keep.setVisible("keep" in self.handlers()))
        self._next_person()

    def handlers(self) -> Handlers:
        handlers = super().handlers() | {"next": self._next_person}
        if self._is_working:
            handlers.pop("scan", None)
        if self._held and self._visit and self._held.analysis.template and not self.stage.tools.is_dragging:
            handlers["keep"] = partial(self._enroll, self._visit, self._held)
        return handlers

    @property
    def _is_working(self) -> bool:
        return self.preview.busy or bool(self._storing)

    def enter(self) -> None:
        if self._visit:
            self.stage.setFocus()
        else:
            self.form.prompt()

    def scan(self) -> None:
        if self._visit:
            self.take_sample(self._visit.subject_id)
        else:
            self._prompt()
            self.form.prompt()

    def cancel(self) -> None:
        self._waiting.clear()
        self._held = None
        super().cancel()
        self._prompt()

    def receive(self, arrivals: list[Arrival]) -> None:
        if self._held or not self._visit:  # new photos take the place of those that were not kept
            self.cancel()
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
        self.cancel()
        self._show_samples()
        self.form.reset()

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
            self._set_visit(Visit(subject_id, consent_note))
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
            self.banner.say("warn", "mdi6.help-circle", tr("Not enrolled yet"), detail)
        elif self._held:
            self.banner.say(
                "warn", "mdi6.help-circle", tr("Not enrolled yet"), tr("Enter the subject and consent.")
            )
        elif self._visit:
            ask = tr("Ask for a flat hand, palm to the glass and fingers spread. Then press Space.")
            self.banner.say("accent", "mdi6.hand-front-right-outline", tr("Ready for a sample"), ask)
        else:
            ask = tr("Type their id and press Enter. Press Enter again when they consent.")
            self.banner.say("muted", "mdi6.account-plus-outline", tr("Who is next?"), ask)

    def _advance(self) -> None:
        visit = self._visit
        if self._waiting:
            arrival = self._waiting.popleft()
            judge, unreadable = partial(self._judge, visit), partial(self._refuse, visit, arrival.file_name)
            self.preview.replace(partial(self.analyse, arrival), judge, unreadable)
        elif visit and visit.enrolled >= SAMPLES_A_VISIT:
            self._set_visit(None)
            headline = tr("{subject} is enrolled").format(subject=visit.subject_id)
            detail = tr("{count} samples are stored. Type the next id.").format(count=visit.enrolled)
            self.banner.say("good", "mdi6.check-decagram", headline, detail)
            self.form.reset()

    def _judge(self, visit: Visit | None, analysis: Analysis) -> None:
        """`visit` is the one during which the image arrived."""
        sample, self._held = self.editor.open(analysis), None
        if analysis.detection.status == "failed":
            self._say_failed(analysis)
            self._pass_over(visit, analysis.file_name)
        elif visit is None:
            self._held = sample
            self._prompt()
        elif analysis.detection.status == "doubtful":
            self._held = sample
            choice = tr("Space takes another; K keeps this one.")
            self.banner.say("warn", "mdi6.alert", tr("Doubtful sample"), f"{reasons(analysis)}\n{choice}")
        else:
            self._enroll(visit, sample)

    def _say_failed(self, analysis: Analysis) -> None:
        detail = f"{reasons(analysis)}\n{tr('Take another, or correct this one by hand.')}"
        self.banner.say("bad", "mdi6.close-circle", tr("Not usable, not enrolled"), detail)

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
            self.banner.say("bad", "mdi6.close-circle", tr("Stored, but not usable"), detail)
        else:
            detail = reasons(sample.analysis) or tr("Searches use it from now on. Ctrl+Z takes it back.")
            headline = tr("Correction stored for {subject}").format(subject=self._subject_ids[sample.key])
            self.banner.say("good", "mdi6.check-circle", headline, detail)
        self.changed.emit()

    def _enroll(self, visit: Visit, sample: OpenSample) -> None:
        def refused(error: BaseException) -> None:
            self._storing.remove(sample)
            self._refuse(visit, sample.analysis.file_name, error)

        self._held = None
        self._storing.append(sample)
        job = partial(self.editor.history.enroll, sample, visit.subject_id, visit.consent_note)
        self.editor.worker.submit(job, partial(self._enrolled, visit, sample), refused)

    def _enrolled(self, visit: Visit, sample: OpenSample, enrollment: Enrollment) -> None:
        analysis = sample.analysis
        self._subject_ids[enrollment.sample_key] = visit.subject_id
        self._storing.remove(sample)
        self.stored.emit()
        if visit is not self._visit:
            self._advance()
        elif not enrollment.is_new:
            detail = tr("This very image is already stored. Take a new one.")
            self.banner.say("warn", "mdi6.content-duplicate", tr("Same image again"), detail)
            self._pass_over(visit, analysis.file_name)
        else:
            if visit.enrolled < SAMPLES_A_VISIT:
                self.slots[visit.enrolled].set_pixels(analysis.detection.picture.reduced(THUMBNAIL_PX).pixels)
            visit.enrolled += 1
            if analysis.file_name in visit.passed_over:  # it failed at first, and was corrected
                visit.passed_over.remove(analysis.file_name)
            self._show_samples()
            is_good = analysis.detection.status == "ok"
            headline = tr("Good sample, {count}") if is_good else tr("Sample kept, {count}")
            ask = tr("Ask them to lift the hand and put it back, then press Space.")
            self.banner.say("good", "mdi6.check-circle", headline.format(count=self.count.text()), ask)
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
        enrolled, names = (self._visit.enrolled, self._visit.passed_over) if self._visit else (0, [])
        for slot in self.slots[enrolled:]:
            slot.set_pixels(None)
        total = max(enrolled, SAMPLES_A_VISIT)
        self.count.setText(tr("{done} of {total}").format(done=enrolled, total=total))
        listed = ", ".join(names[:LISTED_FILES]) + ("…" if names[LISTED_FILES:] else "")
        text = tr("Not enrolled ({count}): {files}").format(count=len(names), files=listed)
        self.passed_over.setText(text if names else "")
