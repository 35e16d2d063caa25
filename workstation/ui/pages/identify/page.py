"""Identify: the verdict on a walk-up or on their claimed id. `WalkUp` decides; this page works and shows."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal

from workstation.support.translation import tr
from workstation.ui.actions import Handlers
from workstation.ui.pages.identify import messages
from workstation.ui.pages.identify.candidates import CandidateList
from workstation.ui.pages.identify.choices import SearchChoices
from workstation.ui.pages.identify.claim_field import ClaimField
from workstation.ui.pages.identify.comparison import Comparison
from workstation.ui.pages.identify.live import LiveWalkUps
from workstation.ui.pages.identify.pictures import CandidatePictures
from workstation.ui.pages.identify.rulings import Rulings
from workstation.ui.pages.identify.searches import Found, Searches
from workstation.ui.pages.page import Context, SamplePage
from workstation.ui.pages.pair import PairView, Record
from workstation.ui.sources.photos import Arrival
from workstation.ui.widgets.parts import Card, EmptyState, column, row
from workstation.workflows.check_ins.recording import CheckIn
from workstation.workflows.live.records import Answered
from workstation.workflows.recognition.walk_up import OpenVerdict, WalkUp, probe_to_open
from workstation.workflows.samples.analysis import Analysis


class IdentifyPage(SamplePage):
    stranger_found = Signal(Analysis)  # the operator wants this hand enrolled
    takes_badges = True
    live: LiveWalkUps

    def __init__(self, context: Context) -> None:
        next_step = tr("Press Space to take a sample.\nOr drop or paste a photo here.")
        empty = EmptyState("hand-front-right-outline", tr("A flat palm, fingers spread"), next_step)
        super().__init__(context, tr("Identify"), empty)
        self._walk_up = WalkUp(context.desk)
        self._shows_ruling = False  # so the banner has a name, though there is no verdict
        self._build()
        self._connect()
        self.cancel()

    def _build(self) -> None:
        desk = self.context.desk
        self.choices = SearchChoices(self.context)
        self._searches = Searches(self, self._walk_up, self.choices)
        self.rulings = Rulings(self, self._walk_up)
        self.pair = PairView(self.context.actions)
        self.candidates = CandidateList()
        self.comparison = Comparison()
        self._pictures = CandidatePictures(self, desk, self.candidates, self.comparison, self.pair)
        self.claim_field = ClaimField(desk, self._walk_up)
        offers = (self.button(name, "quiet") for name in ("reveal", "compare", "enroll_stranger"))
        ranking = Card(column(self.candidates, row(*offers, gap_px=0), self.rulings.offer, gap_px=2))
        side = column(self.claim_field, self.banner, ranking, self.comparison, gap_px=8, grow=self.comparison)
        self.lay_out("", side, choices=self.choices, pair=self.pair)
        self.bench_only(self.comparison)
        self.candidates.keep_scores_on_bench(self.context.layouts)
        self.live = LiveWalkUps(self, self._walk_up, self.choices)

    def _connect(self) -> None:
        self.editor.recalled.connect(self._forget_verdict)
        self.claim_field.returnPressed.connect(lambda: self.take_badge(self.claim_field.text()))
        self.claim_field.refused.connect(self._refuse_claim)
        self.choices.changed.connect(self._search_again)
        self.choices.failed.connect(self.show_error)
        self.candidates.currentItemChanged.connect(self._compare)
        self.comparison.views.currentChanged.connect(self._compare)
        self.pair.answered.connect(
            lambda is_same: self.rulings.decide(self.candidates.chosen, is_same=is_same)
        )
        self.rulings.decided.connect(self._show_decision)
        self.rulings.ruled.connect(self._show_ruling)
        self._pictures.busy_changed.connect(self.changed)
        self._searches.busy_changed.connect(self.changed)
        self._searches.found.connect(self._show_found)
        self._searches.failed.connect(self._search_failed)
        self.context.camera.chose.connect(self.cancel)
        self.live.cleared.connect(self._clear_hand)
        self.live.answered.connect(partial(self._show_presentation, is_live=True))
        self.live.left.connect(self._show_left)

    # What the window asks

    def handlers(self) -> Handlers:
        handlers = (
            super().handlers() | self.live.handlers() | self.choices.handlers() | self.rulings.handlers()
        )
        handlers |= {
            "next": self.cancel,
            "workings": self.comparison.views.turn,
            "claim": self.claim_field.ask,
        }
        verdict = self._walk_up.verdict
        if verdict and (self.candidates.ranked or verdict.answer.owner):
            handlers["reveal"] = lambda: self._reveal(not self.candidates.is_revealed)
        if self.candidates.ranked:
            handlers["compare"] = lambda: self._show_pair(not self.shows_pair)
        if self.shows_pair:
            handlers |= self.pair.handlers() | {"cancel": partial(self._show_pair, False)}
        is_changing = self._searches.busy or self.editor.worker.busy or self.stage.tools.is_dragging
        if is_changing or self._pictures.busy:
            handlers.pop("same", None)
            handlers.pop("different", None)
        if verdict and verdict.may_be_stranger and not is_changing:
            handlers["enroll_stranger"] = self._hand_over
        return handlers

    def enter(self) -> None:
        self.candidates.setFocus()
        self._pictures.forget_loaded()  # another page may have corrected them
        self._reveal(False)
        self.choices.refresh()

    def forget_erased(self) -> None:
        super().forget_erased()
        self.choices.refresh()  # drops their descriptions
        self.live.restart()  # an answer on its way may name them
        if self.editor.sample or self._walk_up.subject_id or self._shows_ruling:  # any of these may be theirs
            self.cancel()
            self.notify(tr("Cleared"), tr("Somebody was erased meanwhile. Take the sample again."))

    def scan(self) -> None:
        claimed_id = self.claim_field.unspent_claim()
        if self.context.camera.chosen:
            if self.claim_field.isModified():
                self.take_badge(self.claim_field.text())
            self.live.attend()
            return
        self.take_sample(claimed_id)
        if self.context.source.is_ready:
            self._begin(claimed_id)

    def take_badge(self, typed: str) -> None:
        self.cancel()
        self._begin(typed)
        if claimed_id := self._walk_up.claimed_id:
            self._prompt()
            self.claim_field.check(claimed_id)

    def cancel(self) -> None:
        self._begin(None)
        self._clear_hand()
        self.live.withdraw_attendance()
        if self.isVisible():
            self.candidates.setFocus()

    def receive(self, arrivals: list[Arrival]) -> None:
        claimed_id = self.claim_field.unspent_claim()
        self.live.give_way()
        self.cancel()
        self._begin(claimed_id)
        if len(arrivals) > 1:
            detail = tr("Identify takes one photo at a time, and these are %n.", "", len(arrivals))
            self.notify(tr("Choose one photo"), detail)
            return
        [arrival] = arrivals
        self.banner.say(*messages.searching(arrival.file_name))
        unreadable = partial(self.show_error, tr("Not usable"), file_name=arrival.file_name)
        self.preview.replace_long(self._searches.reading(arrival), self._open, unreadable)

    # Claims

    def _begin(self, typed_id: str | None) -> None:
        self._walk_up.begin(typed_id)
        self.claim_field.show_claim()
        self.live.pass_claim()

    def _refuse_claim(self, error: BaseException) -> None:
        claimed_id = self._walk_up.claimed_id
        if self.context.camera.chosen:  # or everybody after a bad badge would be turned away
            self.cancel()
        self._walk_up.note_unenrolled(claimed_id)
        self.show_error(tr("Not verified"), error)
        self.sound("refused")
        self.changed.emit()

    def _prompt(self) -> None:
        self.banner.say(*messages.prompt(self._walk_up.claimed_id, self.means))

    # Presentations

    def _clear_hand(self) -> None:
        """A claim that has had no verdict stays, and so does the cursor."""
        self._walk_up.begin(self._walk_up.unspent_claim())
        self._forget_verdict()
        self.editor.forget_unstored()  # or undo would bring an earlier hand back under a new claim
        self.live.note_cleared()
        self.claim_field.drop_spent_claim()
        self._prompt()
        super().cancel()

    def _show_presentation(self, answered: Answered, *, is_live: bool) -> None:
        """It has been searched for and logged."""

        def show_probe(record: Record) -> None:
            self._pictures.probe = record
            self._compare()

        self._walk_up.begin(answered.claimed_id, answered.check_ins)
        probe = probe_to_open(answered)
        verdict = self._walk_up.note_answer(probe, answered.answer, is_live=is_live)
        self._show_verdict(verdict, Record())
        self._announce(verdict, may_take_focus=not self.claim_field.hasFocus())
        self.live.pass_claim()
        if probe:
            self.editor.open(probe)
            self._searches.picture(probe, show_probe)

    def _show_left(self) -> None:
        self._walk_up.note_left()
        if self._walk_up.verdict:
            self._reveal(False)
            self.claim_field.drop_spent_claim()

    # Searches

    def _open(self, read: Analysis | Answered) -> None:
        if isinstance(read, Answered):
            self._show_presentation(read, is_live=False)
        else:
            self.editor.open(read)
            self._searches.search(read, is_new=True)

    def _search_again(self) -> None:
        self.candidates.setFocus()  # or Up and Down would go on changing the choice
        self.live.restart()
        if self.editor.sample:
            self._forget_verdict()
            self._searches.search(self.editor.sample.analysis)
        self.changed.emit()

    def _show_found(self, found: Found) -> None:
        verdict = self._walk_up.note_answer(found.probe, found.answer, is_live=self.live.is_running)
        self._show_verdict(verdict, found.record)
        if found.is_new:
            self._announce(verdict, may_take_focus=True)

    def _search_failed(self, error: BaseException) -> None:
        self._forget_verdict()
        self._walk_up.note_failure()
        self.show_error(tr("Not verified") if self._walk_up.claimed_id else tr("The search failed"), error)

    # Verdicts

    def _show_verdict(self, verdict: OpenVerdict, probe: Record) -> None:
        self.live.note_shown()
        if verdict.answer.risk:
            self.choices.show_risk(verdict.answer.risk)
        self._pictures.probe = probe
        with QSignalBlocker(self.candidates):  # or each step of the filling would draw the comparison
            self.candidates.fill(verdict)
        self._say_verdict()

    def _announce(self, verdict: OpenVerdict, *, may_take_focus: bool) -> None:
        """Once a hand."""
        self.sound(messages.sound_of(verdict))
        if may_take_focus and verdict.needs_comparison:
            self._show_pair(True)

    def _say_verdict(self) -> None:
        if verdict := self._walk_up.verdict:
            is_revealed = self.candidates.is_revealed
            self.banner.say(*messages.about(verdict, self._walk_up.claimed_id, is_revealed=is_revealed))
            self._compare()
            self.changed.emit()

    def _forget_verdict(self) -> None:
        self.context.source.cancel()
        for worker in (self.preview, self._searches):
            worker.drop()
        self._walk_up.forget_verdict()
        self._shows_ruling = False
        self._pictures.clear()
        self.candidates.fill(None)
        self.candidates.reveal(False)
        self.turn_to_pair(False)
        self.banner.say(*messages.searching())

    def _reveal(self, is_revealed: bool) -> None:
        self.candidates.reveal(is_revealed)
        self._say_verdict()

    def _show_pair(self, is_shown: bool) -> None:
        self.turn_to_pair(is_shown)
        self.candidates.setFocus()

    def _compare(self) -> None:
        if verdict := self._walk_up.verdict:
            self._pictures.show_chosen(verdict, self.choices.gallery)

    def _show_decision(self) -> None:
        self.live.note_shown()
        self.candidates.show_titles()
        self._say_verdict()
        if (verdict := self._walk_up.verdict) and verdict.recognition:
            self.sound(messages.sound_of(verdict))

    def _show_ruling(self, check_in: CheckIn) -> None:
        self.cancel()
        self.banner.say(*messages.ruled(check_in))
        self._shows_ruling = True
        self.sound("refused" if check_in.how == "refused" else "accepted")
        self.live.note_ruled()

    def _hand_over(self) -> None:
        if sample := self.editor.sample:
            self.cancel()
            self.stranger_found.emit(sample.analysis)
