"""Identify: the verdict on a walk-up or on their claimed id, and the candidates' creases beside theirs."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, QTimer, Signal

from workstation.detection.records import Detection
from workstation.ui.actions import Handlers
from workstation.ui.background.workers import Worker
from workstation.ui.pages.identify.candidates import CandidateList
from workstation.ui.pages.identify.choices import SearchChoices
from workstation.ui.pages.identify.comparison import Comparison
from workstation.ui.pages.identify.explanation import Exhibit, make_exhibit
from workstation.ui.pages.identify.verdicts import verdict_of
from workstation.ui.pages.page import Context, SamplePage, ask_for_hand
from workstation.ui.pages.pair import PairView, Record, named, record_of
from workstation.ui.sources.photos import Arrival
from workstation.ui.text import tr
from workstation.ui.widgets.faults import explain
from workstation.ui.widgets.field import Field
from workstation.ui.widgets.parts import ActionButton, Card, EmptyState, column, row
from workstation.workflows.recognition.identification import (
    Identification,
    NamedCandidate,
    claimed_subject_key,
    decide_by_eye,
    identify,
    verify,
)
from workstation.workflows.samples.analysis import Analysis, with_detection
from workstation.workflows.typed_text import clean_text

SEARCH_PAUSE_MS = 300  # from an answer to the next search of a drag, which leaves time for drawing


class IdentifyPage(SamplePage):
    stranger_found = Signal(Analysis)  # the operator wants this hand enrolled
    takes_badges = True

    def __init__(self, context: Context) -> None:
        next_step = tr("Press Space to take a sample.\nOr drop or paste a photo here.")
        empty = EmptyState("hand-front-right-outline", tr("Palm down, fingers spread"), next_step)
        super().__init__(context, tr("Identify"), "account-search-outline", empty)
        self._loader = Worker(self)
        self._matcher = Worker(self)
        self._deciding = Worker(self)
        self._stored: dict[int, tuple[Analysis, Record]] = {}  # by sample: a drag loads each candidate once
        self.editor.recalled.connect(self._forget_answer)
        self.editor.corrected.connect(lambda sample: self._search(sample.analysis))
        self._pause = QTimer(self, singleShot=True, interval=SEARCH_PAUSE_MS)
        self._unsearched: Detection | None = None
        self._pause.timeout.connect(lambda: self._search_preview(self._unsearched))
        self.editor.previewed.connect(self._search_preview)
        self._probe: Analysis | None = None
        # the search's, or else the operator's
        self._probe_record = Record()
        self._decision = ""
        self._ruled_out: set[int] = set()  # samples of candidates whom the operator has turned down
        self._claimed_id: str | None = None
        self._is_claim_spent = False  # it has had its verdict, so the next hand is somebody else's
        self._build()
        self.cancel()

    def _build(self) -> None:
        actions = self.context.actions
        self.choices = SearchChoices(self.context.desk)
        self.pair = PairView(actions)
        self.candidates = CandidateList()
        self.comparison = Comparison()
        self.claim_field = Field(tr("Claimed id"), tr("To verify, scan a badge or press V"))
        self.claim_field.setMinimumHeight(self.claim_field.sizeHint().height())  # or a low window crushes it
        self.claim_field.returnPressed.connect(lambda: self.take_badge(self.claim_field.text()))
        self.choices.changed.connect(self._search_again)
        self.choices.failed.connect(self.show_error)
        self.candidates.currentItemChanged.connect(self._compare)
        self.comparison.views.currentChanged.connect(self._compare)
        self.pair.answered.connect(self._decide)
        self._loader.busy_changed.connect(self.changed)
        self._matcher.busy_changed.connect(self.changed)
        self._matcher.busy_changed.connect(self._pause.start)
        offers = (ActionButton(actions[it], "quiet") for it in ("reveal", "compare", "enroll_stranger"))
        ranking = Card(column(self.candidates, row(*offers, gap_px=0), gap_px=2))
        side = column(self.claim_field, self.banner, ranking, self.comparison, gap_px=8, grow=self.comparison)
        self.lay_out("", side, choices=self.choices, pair=self.pair)

    def handlers(self) -> Handlers:
        handlers = super().handlers() | {"next": self.cancel, "workings": self.comparison.views.turn}
        handlers["claim"] = self._ask_claim
        if self.candidates.ranked:
            handlers["reveal"] = self._toggle_names
            handlers["compare"] = lambda: self._show_pair(not self.shows_pair)
        is_settled = not (self._matcher.busy or self.editor.worker.busy or self.stage.tools.is_dragging)
        if self.shows_pair:
            handlers |= self.pair.handlers() | {"cancel": partial(self._show_pair, False)}
        if not is_settled or self._loader.busy:
            handlers = {name: it for name, it in handlers.items() if name not in ("same", "different")}
        if is_settled and self._decision in ("no_match", "different"):
            handlers["enroll_stranger"] = self._hand_over
        return handlers

    def enter(self) -> None:
        self.candidates.setFocus()
        self._stored = {}  # another page may have corrected them
        self.candidates.reveal(False)
        self._compare()
        self.choices.refresh()

    def forget_erased(self) -> None:
        super().forget_erased()
        self.choices.refresh()  # drops their descriptions
        if self.editor.sample or self._claimed_id:  # the probe or the claim may be theirs
            self.cancel()
            self.notify(tr("Cleared"), tr("Somebody was erased meanwhile. Take the sample again."))

    def scan(self) -> None:
        with_claim = self._unspent_claim()
        self.take_sample(with_claim)
        self._set_claim(with_claim)

    def take_badge(self, typed: str) -> None:
        """A claim is never checked against a hand that came before it."""
        self.cancel()
        if claimed_id := clean_text(typed):
            self._set_claim(claimed_id)
            headline = tr("Are they {subject}?").format(subject=claimed_id)
            self.banner.say("accent", "card-account-details-outline", headline, ask_for_hand())
            job = partial(claimed_subject_key, self.context.desk, claimed_id)
            self._loader.replace(job, lambda _: None, partial(self.show_error, tr("Not verified")))

    def _ask_claim(self) -> None:
        self.claim_field.setFocus()
        self.claim_field.selectAll()

    def _unspent_claim(self) -> str | None:
        """What stands typed in the field counts, entered or not."""
        if self.claim_field.isModified():
            return clean_text(self.claim_field.text()) or None
        return None if self._is_claim_spent else self._claimed_id

    def _set_claim(self, claimed_id: str | None) -> None:
        self._claimed_id = claimed_id
        self._is_claim_spent = False
        self.claim_field.setText(claimed_id or "")

    def _forget_answer(self) -> None:
        self.context.source.cancel()
        for worker in (self.preview, self._loader, self._matcher):
            worker.drop()
        self._probe = None
        self._probe_record = Record()
        self._decision = ""
        self._stored = {}
        self._unsearched = None
        self._ruled_out = set()
        self.comparison.workings.show_exhibit(Exhibit())
        self.candidates.fill(None)
        self.candidates.reveal(False)
        self.comparison.show_rois({}, {})
        self.pair.clear()
        self.turn_to_pair(False)
        self.banner.say("accent", "timer-sand", tr("Searching…"), "")

    def cancel(self) -> None:
        self._forget_answer()
        self._set_claim(None)
        self.editor.forget_unstored()  # or undo would bring an earlier hand back under a new claim
        self.banner.say("muted", "account-search-outline", tr("Who is this?"), ask_for_hand())
        super().cancel()
        if self.isVisible():
            self.candidates.setFocus()

    def receive(self, arrivals: list[Arrival]) -> None:
        with_claim = self._unspent_claim()
        self.cancel()
        self._set_claim(with_claim)
        if len(arrivals) > 1:
            detail = tr("Identify takes one photo at a time, and these are {count}.")
            self.notify(tr("Choose one photo"), detail.format(count=len(arrivals)))
            return
        [arrival] = arrivals
        self.banner.say("accent", "timer-sand", tr("Searching…"), arrival.file_name)
        unreadable = partial(self.show_error, tr("Not usable"), file_name=arrival.file_name)
        self.preview.replace(partial(self.analyse, arrival), self._open, unreadable)

    def _open(self, probe: Analysis) -> None:
        self.editor.open(probe)
        self._search(probe, is_new=True)

    def _search_again(self) -> None:
        self.candidates.setFocus()  # or Up and Down would go on changing the choice
        if self.editor.sample:
            self._forget_answer()
            self._search(self.editor.sample.analysis)

    def _search_preview(self, detection: Detection | None) -> None:
        if (self._pause.isActive() or self._matcher.busy) and self.stage.tools.is_dragging:
            self._unsearched = detection
        elif detection and self.editor.sample:
            self._search(self.editor.sample.analysis, detection)

    def _search(self, analysis: Analysis, preview: Detection | None = None, *, is_new: bool = False) -> None:
        def job() -> tuple[Analysis, Record, Identification]:
            probe = with_detection(analysis, preview) if preview else analysis
            answer = search(probe, gallery=gallery, is_preview=preview is not None)
            return probe, record_of(tr("At the desk"), "", probe), answer

        desk = self.context.desk
        gallery = self.choices.gallery
        self._unsearched = None
        search = partial(verify, desk, self._claimed_id) if self._claimed_id else partial(identify, desk)
        self._matcher.follow(job, lambda found: self._answer(*found, is_new), self._search_failed)

    def _search_failed(self, error: BaseException) -> None:
        self._forget_answer()
        self._is_claim_spent = True
        self.show_error(tr("Not verified") if self._claimed_id else tr("The search failed"), error)

    def _answer(self, probe: Analysis, record: Record, answer: Identification, is_new: bool) -> None:
        self.banner.say(*verdict_of(probe, answer, self._claimed_id))
        if answer.risk:
            self.choices.show_risk(answer.risk)
        self._probe = probe
        self._probe_record = record
        self._decision = answer.decision
        self._is_claim_spent = answer.decision != "unusable"
        self._ruled_out = set()
        with QSignalBlocker(self.candidates):  # or each step of the filling would draw the comparison
            self.candidates.fill(answer)
        self._compare()
        if is_new and answer.decision == "review" and answer.risk:
            self._show_pair(True)

    def _toggle_names(self) -> None:
        self.candidates.reveal(not self.candidates.is_revealed)
        self._compare()

    def _show_pair(self, is_shown: bool) -> None:
        self.turn_to_pair(is_shown)
        self.candidates.setFocus()

    def _compare(self) -> None:
        if (probe := self._probe) is None:
            return
        chosen = self.candidates.chosen
        method = self.choices.gallery.method
        loaded = self._stored
        key, title = (chosen.sample_key, self.candidates.title_of(chosen)) if chosen else (None, "")
        rank = self.candidates.currentIndex().row() + 1
        note = tr("candidate {rank}").format(rank=rank) if chosen else ""
        is_open = self._decision in ("review", "different") and key not in self._ruled_out
        explains = self.comparison.shows_workings and probe.template is not None

        def load() -> Exhibit:
            if key is not None and key not in loaded:
                sample = self.context.desk.load_sample(key)
                loaded[key] = sample, record_of("", "", sample)
            return (
                make_exhibit(method, probe, None if key is None else loaded[key][0])
                if explains
                else Exhibit()
            )

        def show(exhibit: Exhibit, note: str = note) -> None:
            stored = replace(loaded[key][1] if key in loaded else Record(), title=title)
            self.comparison.show_rois(self._probe_record.rois, stored.rois, note)
            self.comparison.workings.show_exhibit(exhibit)
            self.pair.show_pair(self._probe_record, stored, asks=is_open and key in loaded)

        if key not in loaded or not explains:  # never one candidate's pictures under another's name
            show(Exhibit())
        self._loader.replace(load, show, lambda error: show(Exhibit(), explain(error)))

    def _decide(self, is_same: bool) -> None:
        def logged(candidate: NamedCandidate) -> None:
            if probe is self._probe:
                self._show_decision(candidate, is_same)

        probe = self._probe
        if (chosen := self.candidates.chosen) and not self._deciding.busy:
            job = partial(decide_by_eye, self.context.desk, chosen.subject_key, is_same=is_same)
            self._deciding.submit(job, lambda _: logged(chosen), partial(self.show_error, tr("Not decided")))

    def _show_decision(self, candidate: NamedCandidate, is_same: bool) -> None:
        if is_same:
            self._decision = "same"
            self.candidates.recognize(candidate)
            headline = tr("Confirmed: {subject}").format(subject=named(candidate.subject_id, candidate.name))
            self.banner.say("good", "account-check", headline, tr("By your decision, which is logged."))
        else:
            self._decision = "different"
            self._ruled_out.add(candidate.sample_key)
            detail = tr("Your decision is logged. Down brings the next candidate; E enrolls a stranger.")
            self.banner.say("bad", "account-off", tr("Not this candidate"), detail)
        self._compare()

    def _hand_over(self) -> None:
        if sample := self.editor.sample:
            self.cancel()
            self.stranger_found.emit(sample.analysis)
