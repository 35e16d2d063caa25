"""Subjects: everybody's record, their samples, likely duplicates and those due for erasure."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from workstation.storage.records import Sample, Subject
from workstation.support.translation import tr
from workstation.ui.actions import Handlers
from workstation.ui.background.workers import Worker
from workstation.ui.instruments.splitter import RememberedSplitter
from workstation.ui.pages.page import Context, SamplePage, beside
from workstation.ui.pages.review.dialogs import RejectDialog
from workstation.ui.pages.sample_status import say_standing, title_of
from workstation.ui.pages.subjects.duplicates import DuplicatesView
from workstation.ui.pages.subjects.listing import SubjectList
from workstation.ui.pages.subjects.record import RecordView
from workstation.ui.pages.subjects.record_actions import Deeds
from workstation.ui.sources.photos import Arrival
from workstation.ui.text import local_time
from workstation.ui.widgets.faults import explain
from workstation.ui.widgets.parts import Card, Choice, EmptyState, button, column, label, row
from workstation.workflows.samples import review
from workstation.workflows.subjects.erasure import due_for_erasure

TABLE_AND_RECORD_SHARES = 1, 1
EVERYBODY, DUE, DUPLICATES = range(3)  # the entries of the filter


class SubjectsPage(SamplePage):
    export_wanted = Signal(int)  # a subject's key

    def __init__(self, context: Context) -> None:
        empty = EmptyState("hand-front-right-outline", tr("No sample to show"), tr("Esc goes back."))
        super().__init__(context, tr("Subjects"), empty)
        self._desk = desk = context.desk
        self._key: int | None = None  # of the sample on show, or on its way
        self._sample: Sample | None = None
        self.deeds = Deeds(desk)
        self._details = Worker(self)
        self._counts = Worker(self)
        self.filter = Choice(tr("Who is listed"))
        self.facts = label(role="muted", wrap=True)
        self.listing = SubjectList(desk, self._complain)
        self.record = RecordView(desk, context.actions, self._complain)
        self.duplicates = DuplicatesView(desk, context.actions, self._complain)
        self._views = QStackedWidget()
        self._records = QWidget()
        self._single = QWidget()
        self._build()
        self._choose(None)
        self.filter.activated.connect(self._refilter)
        self.listing.chosen.connect(self._choose)
        self.listing.search.returnPressed.connect(self.listing.table.setFocus)
        self.record.samples.picked.connect(self._open_sample)
        self.record.stored.connect(self.stored)
        self.record.stored.connect(self.listing.refresh)
        self.listing.table.offer_removal()
        self.listing.table.removal_wanted.connect(self.deeds.remove_field)
        self.duplicates.decided.connect(self.deeds.decide)
        self.deeds.ended.connect(self._take_stock)
        self.editor.stored.connect(self.record.samples.tiles.expire)
        self.editor.recalled.connect(lambda shown: self._turn_to_sample(shown.key))
        for signal in (self.editor.opened, self.editor.corrected):
            signal.connect(self._describe)
        for changed in (self.record.changed, self.duplicates.changed, self.deeds.job.worker.busy_changed):
            changed.connect(self.changed)

    def _build(self) -> None:
        act = self.button
        self.filter.addItems([tr("Everybody"), tr("Due for erasure"), tr("Likely duplicates")])
        tools = map(act, ("find_duplicates", "retention"))
        self.frame([self.filter, None, *tools], self.deeds, self._views)
        for view in (self._records, self._single):  # while empty: Qt styles a widget anew for each ancestor
            self._views.addWidget(view)
        halves = [Card(column(self.listing)), self.record]
        splitter = RememberedSplitter("subjects", Qt.Orientation.Vertical, halves, TABLE_AND_RECORD_SHARES)
        self._records.setLayout(column(splitter))
        self.back = button(tr("Back to the record (Esc)"))
        self.back.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.back.clicked.connect(self._leave_sample)
        steps = row(act("previous_sample"), act("next_sample"))
        about = Card(column(self.facts, steps, act("move_sample"), act("reject"), None, self.back))
        self._single.setLayout(beside(self.stage, column(self.banner, about, grow=about)))
        self._views.addWidget(self.duplicates)

    def handlers(self) -> Handlers:
        view = self._views.currentWidget()
        record = self.record.record
        deeds = self.deeds
        if view is self._single and self.stage.tools.is_dragging:
            return self.editor.handlers()
        handlers: Handlers = {"find_subject": self._find}
        asks: Handlers = {"find_duplicates": self._find_duplicates, "retention": deeds.set_retention}
        if view is self.duplicates:
            asks |= self.duplicates.handlers()
        elif view is self._single:
            handlers |= {"cancel": self._leave_sample, **self._steps(), **self.editor.handlers()}
            if (
                self._sample
                and self.editor.sample
                and self._sample.key == self.editor.sample.key == self._key
            ):
                asks["move_sample"] = partial(deeds.move_sample, self._sample)
                asks["reject"] = partial(self._ask_reason, self._sample)
        elif record:
            handlers["export_subject"] = partial(self.export_wanted.emit, record.subject.key)
            if record.sample_keys:
                handlers["open_sample"] = partial(self._open_sample, record.sample_keys[0])
            asks["record_consent"] = partial(deeds.record_consent, record)
            asks["merge_records"] = partial(deeds.merge_with_another, record.subject)
            if record.last_merge:
                asks["undo_merge"] = partial(deeds.ask_undo_merge, record)
            asks["erase"] = partial(deeds.erase, record.subject)
        return handlers if deeds.busy else handlers | asks

    def _ask_reason(self, sample: Sample) -> None:
        def reject(reason: str) -> None:
            job = partial(self.editor.history.reject, sample.key, reason)
            self.editor.worker.submit(job, lambda _: self._take_stock(), self._complain)

        RejectDialog(self, title_of(sample), reject).open()

    def _steps(self) -> Handlers:
        keys = self.record.record.sample_keys if self.record.record else []
        place = keys.index(self._key) if self._key in keys else -1
        near = {"previous_sample": place - 1, "next_sample": place + 1}
        return {
            name: partial(self._open_sample, keys[at]) for name, at in near.items() if 0 <= at < len(keys)
        }

    def enter(self) -> None:
        self._focus()
        self._count_due()
        self.follow_database()
        self.record.samples.tiles.expire()  # another page may have corrected them
        if self._key is not None:
            self.editor.open_stored(self._key)

    def follow_database(self) -> None:
        if self.filter.currentIndex() == DUPLICATES:
            self.duplicates.refresh()
        else:
            self.listing.refresh()
            self.record.refresh()
        self._describe()

    def forget_erased(self) -> None:
        super().forget_erased()
        self.deeds.forget()
        self.duplicates.clear()
        self.record.problem.clear()
        self.record.samples.tiles.clear()
        self.listing.forget()
        self._count_due()
        self.follow_database()

    def receive(self, arrivals: list[Arrival]) -> None:
        self.notify(tr("Not enrolled"), tr("Drop photos on Enroll or Identify."))

    def notify(self, headline: str, detail: str) -> None:
        if not self.deeds.busy:
            self.deeds.report(f"{headline}. {detail}")

    def _complain(self, error: BaseException) -> None:
        if not self.deeds.busy:
            self.deeds.say(explain(error), (tr("Close"), self.deeds.dismiss))

    def _take_stock(self) -> None:
        self.stored.emit()
        self._count_due()
        self.follow_database()

    def _count_due(self) -> None:
        def show(count: int) -> None:
            self.filter.setItemText(DUE, tr("Due for erasure") + (f" ({count:,})" if count else ""))

        self._counts.replace(lambda: len(due_for_erasure(self._desk)), show, self._complain)

    def _focus(self) -> None:
        (self.listing.search, self.stage, self.duplicates)[self._views.currentIndex()].setFocus()

    def _find(self) -> None:
        if self.filter.currentIndex() == DUPLICATES:
            self.filter.setCurrentIndex(EVERYBODY)
            self._refilter()
        self._leave_sample()
        self.listing.search.setFocus()
        self.listing.search.selectAll()

    def show_subject(self, subject_id: str) -> None:
        self.filter.setCurrentIndex(EVERYBODY)
        self.listing.search.setText(subject_id)
        self._refilter()

    def _find_duplicates(self) -> None:
        self.filter.setCurrentIndex(DUPLICATES)
        self._refilter()
        self.deeds.find_duplicates()

    def _refilter(self) -> None:
        self._leave_sample()
        if self.filter.currentIndex() == DUPLICATES:
            self._views.setCurrentWidget(self.duplicates)
            self.duplicates.refresh()
        else:
            self.listing.start_over(only_due=self.filter.currentIndex() == DUE)
        self._focus()
        self.changed.emit()

    def _choose(self, subject: Subject | None) -> None:
        due = tr("Choose one above. Those past the retention period are listed there.")
        usual = tr("Choose one above, search for another, or enroll somebody.")
        self.record.empty.next_step.setText(due if self.filter.currentIndex() == DUE else usual)
        self.record.open(subject.key if subject else None)

    def _open_sample(self, key: int) -> None:
        self._turn_to_sample(key)
        self.editor.open_stored(key)

    def _turn_to_sample(self, key: int | None) -> None:
        self._key = key
        self._details.drop()
        self._views.setCurrentWidget(self._single)
        self.stage.setFocus()
        self.changed.emit()

    def _leave_sample(self) -> None:
        was_open = self._key is not None
        self._key = self._sample = None
        self._details.drop()
        self.editor.clear()
        self.facts.clear()
        self.banner.say("muted", "timer-sand", tr("Loading…"), "")
        self._views.setCurrentWidget(self._records)
        if was_open:
            self.listing.table.setFocus()
        self.changed.emit()

    def _describe(self) -> None:
        if self._key is not None:
            self._details.follow(
                partial(review.describe, self._desk, [self._key]), self._show, self._complain
            )

    def _show(self, found: dict[int, Sample]) -> None:
        before = self._sample
        sample = next(iter(found.values()), None)
        if sample is None or (before and before.key == sample.key and before.subject_id != sample.subject_id):
            self._leave_sample()  # it is erased, or somebody else's now
            return
        self._sample = sample
        say_standing(self.banner, sample)
        facts = tr("Sample {place} of {count}, taken {time}. Each correction is stored at once.")
        keys = self.record.record.sample_keys if self.record.record else []
        place = sum(key < sample.key for key in keys) + 1
        count = max(len(keys), 1)
        self.facts.setText(facts.format(place=place, count=count, time=local_time(sample.created_at)))
        self.changed.emit()
