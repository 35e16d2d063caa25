"""Review: stored samples, worst first, to correct, accept or reject."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QLineEdit, QStackedWidget

from workstation.storage.records import Consent, ReviewFilter, Sample
from workstation.support.translation import tr
from workstation.ui.actions import Handlers
from workstation.ui.background.workers import Worker
from workstation.ui.instruments.splitter import RememberedSplitter
from workstation.ui.pages.contact_sheet import ContactSheet
from workstation.ui.pages.page import Context, SamplePage, beside
from workstation.ui.pages.review.dialogs import RejectDialog
from workstation.ui.pages.review.queue import QueueView
from workstation.ui.pages.review.same_hand import SameHandPanel
from workstation.ui.pages.review.transfers import Transfers
from workstation.ui.pages.review.unassigned import AssignDialog, DeleteDialog, delete_pictures
from workstation.ui.pages.sample_status import say_standing, title_of
from workstation.ui.shell.finder_panel import FinderChoice
from workstation.ui.sources.photos import Arrival
from workstation.ui.widgets.dialogs import choose_path, table_patterns
from workstation.ui.widgets.parts import Card, Choice, EmptyState, column, holding, label, row
from workstation.workflows.samples import review, unassigned
from workstation.workflows.samples.editing import OpenSample

RELIST_MS = 1500  # while an import runs
BANNER_PX = 124
SEARCH_PX = 260
SIDE_SHARES = 3, 2  # of the same hand's samples, and of the list


class ReviewPage(SamplePage):
    subject_wanted = Signal(str)  # a subject's id

    def __init__(self, context: Context) -> None:
        next_step = tr("Drop a folder or a labels file here to import it.\nOr choose All samples above.")
        empty = EmptyState("tray-arrow-down", tr("No sample to show"), next_step)
        super().__init__(context, tr("Review"), empty)
        self._desk = desk = context.desk
        self._key: int | None = None  # on show, or on its way
        self._place = 0  # of that sample in the list, or of the one that took its place
        self._sample: Sample | None = None
        self._is_changing = self._was_widened = False
        self._lists = Worker(self)
        self._details = Worker(self)
        self._prefetch = Worker(self)
        self._questions = Worker(self)
        self._unreadable = partial(self.show_error, tr("The samples cannot be read"))
        self.queue = QueueView(desk, self._unreadable)
        self.sheet = ContactSheet(desk, self._unreadable)
        self.transfers = Transfers(desk)
        self.filter = Choice(tr("Which samples are listed"))
        self.search = QLineEdit(
            placeholderText=tr("Search by id, name, file or reason"), clearButtonEnabled=True
        )
        self.same_hand = SameHandPanel(desk, context.actions, self.editor, self._unreadable)
        self._of_unassigned = holding(
            row(self.button("assign_picture"), self.button("delete_picture"), gap_px=6)
        )
        self.count = label(role="heading")
        self.finder = FinderChoice(tr("Detect this sample again with another finder; its corrections stay"))
        self._views = QStackedWidget()
        self._soon = QTimer(self, singleShot=True, interval=RELIST_MS)
        self._build()
        self.filter.activated.connect(self._refilter)
        self.search.textChanged.connect(self._search)
        self.search.returnPressed.connect(self._leave_search)
        self.same_hand.picked.connect(self._open)
        self.same_hand.changed.connect(self.changed)
        self.finder.activated.connect(self._detect_again)
        self.queue.picked.connect(self._open)
        self.sheet.picked.connect(self._open_from_sheet)
        self.editor.opened.connect(self._describe)
        self.editor.recalled.connect(self._follow_undo)
        self.editor.corrected.connect(self._describe)
        self.editor.stored.connect(self._expire)
        self.editor.failed.connect(self._show_finder)
        self.editor.lost.connect(self._move_on)
        self.transfers.stored.connect(lambda: self._soon.isActive() or self._soon.start())
        self.transfers.ended.connect(self._take_stock)
        self.transfers.job.worker.busy_changed.connect(self.changed)
        self._soon.timeout.connect(self._take_stock)

    def _build(self) -> None:
        act = self.button
        self.filter.addItem(tr("Waiting"), "waiting")
        self.filter.addItem(tr("All samples"), "all")
        self.filter.addItem(tr("Corrected"), "corrected")
        self.filter.addItem(tr("Rejected"), "rejected")
        self.filter.addItem(tr("No subject"), "unassigned")
        self.search.setAccessibleName(self.search.placeholderText())
        self.search.setAcceptDrops(False)
        self.search.setMaximumWidth(SEARCH_PX)
        widening = self.search.sizePolicy()
        widening.setHorizontalStretch(2)  # before the header's spare room
        self.search.setSizePolicy(widening)
        self._of_unassigned.hide()
        steps = row(self.count, None, act("previous_sample", "quiet"), act("next_sample", "quiet"), gap_px=2)
        listing = Card(column(steps, self.queue, gap_px=4, grow=self.queue))
        finder = row(label(tr("Detect again with"), "heading"), self.finder, grow=self.finder)
        judging = row(act("show_subject"), act("reject"), act("accept", "primary"), gap_px=6)
        self.banner.hold_still(BANNER_PX)
        lists = RememberedSplitter(
            "review_side", Qt.Orientation.Vertical, [self.same_hand, listing], SIDE_SHARES
        )
        side = column(self.banner, judging, self._of_unassigned, finder, lists, grow=lists)
        self._views.addWidget(holding(beside(self.stage, side)))
        self._views.addWidget(Card(column(self.sheet)))
        tools = map(act, ("contact_sheet", "import_folder", "export_geometry"))
        self.frame([self.filter, self.search, None, *tools], self.transfers, self._views)

    @property
    def _keys(self) -> list[int]:
        return self.queue.listed.keys

    @property
    def _is_listed(self) -> bool:
        return self._keys[self._place : self._place + 1] == [self._key]

    def handlers(self) -> Handlers:
        handlers: Handlers = {"contact_sheet": self._toggle_sheet, "find_subject": self._enter_search}
        if self._views.currentIndex():
            return handlers | {"cancel": self._toggle_sheet}
        if self.transfers.busy:
            handlers["cancel"] = self.transfers.job.cancel
        if self.search.text():
            handlers["cancel"] = self._end_search
        handlers |= self.same_hand.handlers() | self.editor.handlers()
        if self._is_changing or self.stage.tools.is_dragging:
            return handlers
        if self._place > 0 and self._keys:
            handlers["previous_sample"] = partial(self._go_to, self._place - 1)
        if (following := self._place + self._is_listed) < len(self._keys):
            handlers["next_sample"] = partial(self._go_to, following)
        shown = self.editor.sample
        if shown and shown.key is not None and shown.key == self._key:  # never one that was not yet seen
            accept = partial(self.editor.history.accept, shown.key)
            if shown.analysis.template:
                handlers["accept"] = partial(self._change, accept, self._advance, tr("Not accepted"))
            handlers["reject"] = partial(self._ask_reason, shown.key)
        elif shown is None and self._key is not None and not self.editor.worker.busy:  # it cannot be shown
            handlers["reject"] = partial(self._ask_reason, self._key)
        if self._sample and self._sample.key == self._key and "reject" in handlers:
            handlers |= self._subject_handlers(self._sample)
        return handlers

    def _subject_handlers(self, sample: Sample) -> Handlers:
        if sample.subject_id:
            return {"show_subject": partial(self.subject_wanted.emit, sample.subject_id)}
        handlers: Handlers = {"assign_picture": partial(self._ask_subject, sample)}
        if not self.transfers.busy:
            handlers["delete_picture"] = partial(self._ask_to_delete, sample)
        return handlers

    def transfer_handlers(self) -> Handlers:
        """These work from any page."""
        if self.transfers.busy:
            return {}
        choose = partial(choose_path, self)
        take = self.transfers.take
        labels = table_patterns(tr("Labels files"))
        geometry = tr("Geometry or COCO keypoints") + " (*.json)"
        corrections = self.transfers.import_corrections
        return {
            "import_folder": partial(choose, tr("Import a folder"), take),
            "import_labels": partial(choose, tr("Import a labels file"), take, labels),
            "import_corrections": partial(choose, tr("Import corrections"), corrections, geometry),
            "export_geometry": partial(choose, tr("Export into a folder"), self.transfers.export),
        }

    def enter(self) -> None:
        self.stage.setFocus()
        self._relist()

    def forget_erased(self) -> None:
        super().forget_erased()
        self._sample = None
        self.same_hand.clear()
        self.search.clear()  # it may be their name
        self.queue.samples.clear()
        self.sheet.tiles.clear()
        self._prefetch.replace(self._desk.forget_erased, lambda _: None, self._unreadable)  # after a late one
        if self._key is not None:
            self._relist()

    def _move_on(self) -> None:
        self._open(None)
        self._relist()

    def receive(self, arrivals: list[Arrival]) -> None:
        self.notify(tr("Not imported"), tr("Drop one folder or labels file here, or these photos on Enroll."))

    def _take_stock(self) -> None:
        self._soon.stop()
        self.stored.emit()
        if self.isVisible():
            self._relist()

    def _refilter(self) -> None:
        self._key = None
        self._place = 0
        self._was_widened = False
        self.stage.setFocus()
        self._relist()

    def _enter_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _leave_search(self) -> None:
        (self.sheet if self._views.currentIndex() else self.stage).setFocus()

    def _end_search(self) -> None:
        self.search.clear()
        self._leave_search()

    def _search(self) -> None:
        """The sample on show stays if it is found, and else the first that is takes its place."""

        def show(keys: list[int]) -> None:
            self._fill(keys)
            if self._key in keys or not (self.search.text() or self._key is None):
                self._mark(scroll=True)
            else:
                self._go_to(0)

        self._relist(show)

    def _relist(self, show: Callable[[list[int]], None] | None = None) -> None:
        job = partial(review.queue, self._desk, self.filter.currentData(), self.search.text())
        self._lists.replace(job, show or self._show_list, self._unreadable)

    def _show_list(self, keys: list[int]) -> None:
        self._fill(keys)
        if self._key is None:
            self._go_to(0)
            return
        self._mark(scroll=False)
        if self.editor.sample and self.editor.sample.key == self._key:
            self._describe(self.editor.sample)

    def _fill(self, keys: list[int]) -> None:
        if keys != self._keys:
            self.queue.listed.fill(keys)
            self.sheet.fill(keys)
        self._expire()

    def _expire(self) -> None:
        self.queue.samples.expire()
        self.sheet.tiles.expire()

    def _mark(self, *, scroll: bool) -> None:
        if not self._is_listed and self._key in self._keys:
            self._place = self._keys.index(self._key)
        self._place = min(self._place, len(self._keys))
        self.queue.mark(self._place if self._is_listed else None, scroll=scroll)
        count = len(self._keys)
        text = tr("{place:,} of {count:,}") if self._is_listed else tr("{count:,} listed", "", count)
        self.count.setText(text.format(place=self._place + 1, count=count))
        self.finder.setEnabled(self._key is not None)
        self.changed.emit()

    def _go_to(self, place: int) -> None:
        self._place = max(0, min(place, len(self._keys) - 1))
        self._open(self._keys[self._place] if self._keys else None)

    def _open(self, key: int | None) -> None:
        if self._key is None:
            self.banner.say("muted", "timer-sand", tr("Loading…"), "")
        if key != self._key:
            self.same_hand.clear()
        self._key = key
        self._details.drop()
        self._mark(scroll=True)
        if key is None:
            self.editor.clear()
            self._of_unassigned.hide()
            self._say_empty()
        else:
            self.editor.open_stored(key)
            self._questions.replace(partial(review.describe, self._desk, [key]), self._note, lambda _: None)

    def _note(self, found: dict[int, Sample]) -> None:
        """Also of a sample that cannot be shown, so that it can be deleted."""
        if self._key is not None and (sample := found.get(self._key)):
            self._sample = sample
            self._of_unassigned.setVisible(not sample.subject_id)
            self.changed.emit()

    def _say_empty(self) -> None:
        if self.search.text().strip():
            advice = tr("No sample in this list fits the search. Choose All samples, or press Esc.")
            self.banner.say("muted", "magnify", tr("Nothing found"), advice)
        elif self.editor.history.can_undo:
            advice = tr("This list is empty. Ctrl+Z takes back a decision.")
            self.banner.say("muted", "check-all", tr("Nothing to review"), advice)
        else:
            self.banner.say("muted", "check-all", tr("Nothing to review"), tr("This list is empty."))

    def _follow_undo(self, shown: OpenSample) -> None:
        self._key = shown.key
        self._mark(scroll=True)
        if not self._is_listed:  # a judgement that was taken back may have returned it to the list
            self._relist()

    def _describe(self, shown: OpenSample) -> None:
        def show(found: dict[int, Sample]) -> None:
            self._note(found)
            for sample in found.values():
                say_standing(self.banner, sample)
                self.finder.show_finder(sample.finder)
                analysis = shown.analysis
                shown_with = analysis.corrections, analysis.parameters.finder
                is_current = (sample.corrections, sample.finder) == shown_with
                if not is_current and not self.editor.worker.busy:  # imported corrections have replaced them
                    self._open(sample.key)

        if shown.key is not None:
            self._details.replace(partial(review.describe, self._desk, [shown.key]), show, self._unreadable)
        self.same_hand.load()
        near = self._keys[self._place : self._place + 3] + self._keys[max(0, self._place - 1) : self._place]
        self._prefetch.drop()
        for key in near:
            if key != shown.key:  # a fault is reported when that sample is opened
                self._prefetch.submit(partial(self._desk.prefetch, key), lambda _: None, lambda _: None)

    def _ask_reason(self, key: int) -> None:
        def reject(reason: str) -> None:
            self._change(partial(self.editor.history.reject, key, reason), self._advance, tr("Not rejected"))

        title = title_of(self._sample) if self._sample and self._sample.key == key else ""
        RejectDialog(self, title, reject).open()

    def _ask_subject(self, sample: Sample) -> None:
        def assign(subject_id: str, consent_note: str) -> None:
            job = partial(unassigned.assign, self._desk, sample.key, subject_id, consent_note)
            self._change(job, self._relist, tr("Not given a subject"))

        def ask(consent: Consent | None) -> None:
            purpose = consent.purpose if consent else ""
            AssignDialog(self, self._desk, self._questions, title_of(sample), purpose, assign).open()

        self._questions.replace(partial(unassigned.consent_of, self._desk, sample.key), ask, self._unreadable)

    def _ask_to_delete(self, sample: Sample) -> None:
        def ask(listed: list[int]) -> None:
            delete = partial(delete_pictures, self.transfers, self._desk)
            DeleteDialog(self, title_of(sample), sample.key, listed, delete).open()

        self._questions.replace(partial(unassigned.among, self._desk, self._keys), ask, self._unreadable)

    def _detect_again(self) -> None:
        if self.editor.sample and self.editor.sample.key == self._key:
            self.editor.detect_again(self.finder.finder)
        elif self._key is not None:  # it cannot be shown, perhaps for want of its finder's model
            job = partial(review.detect_again, self._desk, self._key, self.finder.finder)
            self._change(job, partial(self._open, self._key), tr("Not detected again"))

    def _show_finder(self) -> None:
        if self._sample:
            self.finder.show_finder(self._sample.finder)

    def _change(self, job: Callable[[], object], then: Callable[[], None], refusal: str) -> None:
        """Runs after the edits under way."""
        key = self._key

        def done(_: object) -> None:
            self._is_changing = False
            self._expire()
            self.stored.emit()
            if key == self._key:
                then()
            else:
                self._relist()

        def refused(error: BaseException) -> None:
            self._is_changing = False
            self.show_error(refusal, error)
            self._show_finder()

        self._is_changing = True
        self.editor.worker.submit(job, done, refused)

    def _advance(self) -> None:
        self._lists.drop()  # it may still hold the sample that was judged
        if self.filter.currentData() in ("all", "corrected", "unassigned"):
            self._go_to(self._place + self._is_listed)
            return
        if self._is_listed:
            self._fill(self._keys[: self._place] + self._keys[self._place + 1 :])
        self._go_to(self._place)
        if not self._keys:
            self._relist()

    def _toggle_sheet(self) -> None:
        """The sheet shows all samples, since confident mistakes do not wait. The queue returns after it."""
        is_opening = not self._views.currentIndex()
        self._views.setCurrentIndex(int(is_opening))
        (self.sheet if is_opening else self.stage).setFocus()
        if is_opening and self.filter.currentData() == "waiting":
            self._was_widened = True
            self._list("all")
        elif not is_opening and self._was_widened:
            self._was_widened = False
            self._list("waiting")
        self.changed.emit()

    def _list(self, shown: ReviewFilter) -> None:
        self.filter.setCurrentIndex(self.filter.findData(shown))
        self._relist()

    def _open_from_sheet(self, key: int) -> None:
        self._was_widened = False
        self._toggle_sheet()
        self._open(key)

    def show_sample(self, key: int) -> None:
        self._views.setCurrentIndex(0)
        self.search.clear()
        self._open(key)
        self._list("all")
