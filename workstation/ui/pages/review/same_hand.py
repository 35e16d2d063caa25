"""The same hand's other samples, each with a score that follows the drag."""

from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from workstation.detection.records import Detection
from workstation.storage.records import Sample
from workstation.support.translation import tr
from workstation.ui.actions import Actions, Handlers
from workstation.ui.background.workers import OnError, Worker
from workstation.ui.pages.contact_sheet import paint_rois
from workstation.ui.pages.sample_status import paint_sample
from workstation.ui.stage.editor import StageEditor
from workstation.ui.theme import colours
from workstation.ui.widgets.long_table import TWO_LINES_PX, Index, KeysModel, LongTable
from workstation.ui.widgets.parts import Card, ToolButton, column, label, row
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.samples.analysis import Analysis, with_detection
from workstation.workflows.samples.roi_pictures import Rois, cut_rois, overlay
from workstation.workflows.samples.same_hand import SameHand, Scores, same_hand

CELL_PX = 47
SCORE_PX = 52
ROW_PX = TWO_LINES_PX + 2 * CELL_PX + 4


@dataclass(frozen=True)
class _Live:
    """What follows the detection on show."""

    scores: Scores = field(default_factory=Scores)
    overlays: dict[int, Rois] = field(default_factory=dict)


def change_of(now: float | None, automatic: float | None) -> float | None:
    """Rounded as it is shown, so that no change is plus or minus nothing."""
    return None if now is None or automatic is None else round(now, 1) - round(automatic, 1)


def _overlaid(own: Rois, other: Rois) -> Rois:
    other = other.on_side_of(own)
    pairs = {place: (own.of(*place), roi) for place, roi in other.creases.items()}
    creases = {place: overlay(first, second) for place, (first, second) in pairs.items() if first is not None}
    if own.palm is None or other.palm is None:
        return Rois(creases)
    return Rois(creases, overlay(own.palm, other.palm, is_palm=True))


def _live(hand: SameHand, analysis: Analysis, detection: Detection, beneath: dict[int, Rois]) -> _Live:
    if detection is not analysis.detection:
        analysis = with_detection(analysis, detection)
    own = cut_rois(detection) if beneath else Rois()
    return _Live(hand.scores(analysis.template), {key: _overlaid(own, it) for key, it in beneath.items()})


class SameHandPanel(Card):
    """The page says which sample is on show, and this follows its editor from there."""

    picked = Signal(int)  # a sample's key
    changed = Signal()  # `handlers` has a new answer

    def __init__(self, desk: Desk, actions: Actions, editor: StageEditor, on_error: OnError) -> None:
        self.title = label(role="heading")
        self.summary = label(role="strong", wrap=True)
        self.legend = label(tr("Blue: this one. Orange: the other. Dark: both."), "caption", wrap=True)
        self.table = LongTable(ROW_PX)
        heading = row(self.title, None, ToolButton.of(actions["overlay"]))
        parts = heading, self.summary, self.legend, self.table
        super().__init__(column(*parts, gap_px=2, grow=self.table))
        self._desk = desk
        self._editor = editor
        self._on_error = on_error
        self.hand = SameHand()
        self.live = _Live()
        self.rois: dict[int, Rois] = {}
        self._key: int | None = None
        self._latest: Detection | None = None
        self._due: Detection | None = None  # the same, until it is scored
        self._is_overlaid = False
        self._loads = Worker(self)
        self._cuts = Worker(self)
        self._scorings = Worker(self)
        self.listed = KeysModel(self)
        self.table.setModel(self.listed)
        self.table.setItemDelegate(_Rows(self))
        self.table.setAccessibleName(tr("The same hand’s other samples"))
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.table.setSelectionMode(LongTable.SelectionMode.NoSelection)
        self.table.setVerticalScrollMode(LongTable.ScrollMode.ScrollPerPixel)
        self.table.doubleClicked.connect(lambda index: self.picked.emit(self.listed.key_at(index)))
        editor.previewed.connect(self._follow)
        self.clear()

    def handlers(self) -> Handlers:
        return {"overlay": self._toggle_overlay} if self.hand.others else {}

    def clear(self) -> None:
        for worker in (self._loads, self._cuts, self._scorings):
            worker.drop()
        self._key = self._latest = self._due = None
        self.rois = {}
        self._show_hand(SameHand())

    def load(self) -> None:
        """For the editor's sample, when it comes into view and whenever it or the database has changed."""
        shown = self._editor.sample
        if shown is None or shown.key != self._key:
            self.clear()
        if shown and shown.key is not None:
            self._key = shown.key
            self._follow(shown.analysis.detection)
            job = partial(same_hand, self._desk, shown.key, shown.analysis)
            self._loads.replace(job, self._take_hand, self._fail)

    def _take_hand(self, hand: SameHand) -> None:
        before = self.hand.others
        self.rois = {key: it for key, it in self.rois.items() if hand.others.get(key) == before.get(key)}
        self._scorings.drop()
        self._cuts.drop()
        self._show_hand(hand)
        self._score_shown()
        for key in hand.others:
            if key not in self.rois:  # a fault is reported when that sample is opened
                self._cuts.submit(partial(self._cut, key), partial(self._take_rois, key), lambda _: None)

    def _cut(self, key: int) -> Rois:
        return cut_rois(self._desk.load_sample(key).detection)

    def _take_rois(self, key: int, rois: Rois) -> None:
        self.rois[key] = rois
        self.table.viewport().update()
        if self._is_overlaid:
            self._score_shown()

    def _toggle_overlay(self) -> None:
        self._is_overlaid = not self._is_overlaid
        self._score_shown()

    def _score_shown(self) -> None:
        if self._editor.sample:
            self._follow(self._latest or self._editor.sample.analysis.detection)

    def _follow(self, detection: Detection) -> None:
        self._latest = self._due = detection
        self._score_due()

    def _score_due(self) -> None:
        shown = self._editor.sample
        if self._scorings.busy or not (shown and shown.key == self._key and self._due and self.hand.others):
            return
        job = partial(
            _live, self.hand, shown.analysis, self._due, dict(self.rois) if self._is_overlaid else {}
        )
        self._due = None
        self._scorings.submit(job, self._take_live, self._fail)

    def _take_live(self, live: _Live) -> None:
        self._show_live(live)
        self._score_due()

    def _fail(self, error: BaseException) -> None:
        self.clear()
        if not isinstance(error, RefusedError):  # the sample has left the database, which the page will learn
            self._on_error(error)

    def _show_hand(self, hand: SameHand) -> None:
        is_other = list(hand.others) != self.listed.keys
        self.hand = hand
        title = tr("Same hand")
        if hand.count > len(hand.others):
            title = tr("Same hand: the latest {shown} of {count}")
        self.title.setText(title.format(shown=len(hand.others), count=hand.count))
        if is_other:
            self.listed.fill(list(hand.others))
            self._show_live(_Live())
            self.summary.setText(tr("Comparing…") if hand.others else "")
        self.setVisible(bool(hand.others))
        self.changed.emit()

    def _show_live(self, live: _Live) -> None:
        self.live = live
        now = live.scores.fused
        automatic = self.hand.automatic.fused
        if now is None:
            text = tr("No score: this sample has nothing to match.")
        elif automatic is None:
            text = tr("Score {now:.1f}. The automatic result has none.")
        elif not change_of(now, automatic):
            text = tr("Score {now:.1f}, as the automatic result.")
        else:
            text = tr("Score {now:.1f}: {change:+.1f} on the automatic {automatic:.1f}.")
        self.summary.setText(text.format(now=now, automatic=automatic, change=change_of(now, automatic)))
        self.legend.setVisible(bool(live.overlays))
        self.table.viewport().update()


class _Rows(QStyledItemDelegate):
    def __init__(self, panel: SameHandPanel) -> None:
        super().__init__(panel)
        self._panel = panel

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        panel = self._panel
        sample = panel.hand.others[panel.listed.keys[index.row()]]
        place = option.rect
        paint_sample(painter, place.adjusted(-6, 0, -SCORE_PX, 0), sample)
        self._paint_score(painter, QRect(place.right() - SCORE_PX, place.top() + 4, SCORE_PX, 18), sample)
        rois = panel.live.overlays.get(sample.key) or panel.rois.get(sample.key) or Rois()
        paint_rois(painter, place.left(), place.top() + TWO_LINES_PX, CELL_PX, rois)

    def _paint_score(self, painter: QPainter, line: QRect, sample: Sample) -> None:
        now = self._panel.live.scores.by_key.get(sample.key)
        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if now is not None:
            painter.setPen(QColor(colours().text))
            painter.drawText(line, right, f"{now:.1f}")
        if change := change_of(now, self._panel.hand.automatic.by_key.get(sample.key)):
            painter.setPen(QColor(colours().good if change > 0 else colours().bad))
            painter.drawText(line.translated(0, line.height()), right, f"{change:+.1f}")
