"""What the window needs from a page, and what the pages that take samples share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import QMimeData, Signal
from PySide6.QtWidgets import QLayout, QSizePolicy, QStackedWidget, QWidget

from workstation.support.translation import tr
from workstation.support.tunes import Tune
from workstation.ui.actions import Actions, Handlers
from workstation.ui.background.workers import Worker
from workstation.ui.desk.placard import Placard
from workstation.ui.desk.sounds import Sounds
from workstation.ui.desk.still import StillView
from workstation.ui.layouts import Layouts
from workstation.ui.sources.camera import CameraSource, CameraUser
from workstation.ui.sources.photos import Arrival
from workstation.ui.sources.source import Source
from workstation.ui.stage.editor import StageEditor
from workstation.ui.stage.view import StageView
from workstation.ui.widgets.faults import explain
from workstation.ui.widgets.parts import (
    ActionButton,
    Banner,
    EmptyState,
    Part,
    Tone,
    column,
    holding,
    label,
    row,
)
from workstation.workflows.desk import Desk
from workstation.workflows.samples.analysis import Analysis, analyse

SIDE_WIDTH_PX = 324  # at least
WIDEST_SIDE_PX = 560
MAIN_SHARE, SIDE_SHARE = 72, 28
PLACARD_SHARE, CENTRE_SHARE = 42, 58
PLACARD_SHARE_OVER_PAIR = 22

Message = tuple[Tone, str, str, str]  # for Banner.say: a tone, an icon, a headline and the detail
Means = Literal["camera", "scanner", "photos"]  # by which the next sample is expected


@dataclass(frozen=True)
class Context:
    desk: Desk
    actions: Actions
    source: Source
    camera: CameraSource
    layouts: Layouts
    sounds: Sounds


class Page(QWidget):
    """To add one, subclass this and list it in `PAGES` of `shell/pages.py`."""

    changed = Signal()  # `handlers` has a new answer
    stored = Signal()  # the database has changed
    takes_several = False  # photos at once
    takes_badges = False
    live: CameraUser | None = None  # of a page that uses the camera

    def __init__(self, context: Context, title: str) -> None:
        super().__init__()
        self.context = context
        self.title = title

    def button(self, action_name: str, role: str = "") -> ActionButton:
        return ActionButton(self.context.actions[action_name], role)

    def bench_only(self, *widgets: QWidget) -> None:
        """Hides them in the Desk layout. Put one that comes and goes by itself in a holder."""
        self.context.layouts.bench_only(*widgets)

    def frame(self, header: Sequence[Part], *parts: Part) -> None:
        """The title and the header, above the parts. The last of those takes the spare room."""
        top = row(label(self.title, "title"), *header, gap_px=12)
        layout = column(top, *parts, grow=parts[-1])
        layout.setContentsMargins(16, 12, 16, 14)
        self.setLayout(layout)

    def header_buttons(self, *action_names: str) -> list[ActionButton]:
        """The last is the page's main action."""
        *others, main = action_names
        return [*map(self.button, others), self.button(main, "primary")]

    def handlers(self) -> Handlers:
        """The actions that apply now, by name. The window disables the others."""
        return {}

    def enter(self) -> None:
        """The page has come into view."""

    def follow_database(self) -> None:
        """Some program has changed the database while this page is in view."""

    def forget_erased(self) -> None:
        """Somebody was erased. Drops whatever may hold or show them."""

    def claim(self, mime: QMimeData) -> bool:
        """Whether the page has taken this drop or paste in a way of its own."""
        return False

    def receive(self, arrivals: list[Arrival]) -> None:
        """Photos were opened, dropped or pasted, or a scan came in."""

    def take_badge(self, typed: str) -> None:
        """A badge was scanned, and the page `takes_badges`."""

    def notify(self, headline: str, detail: str) -> None:
        """Shows a remark from the window."""


class SamplePage(Page):
    """A stage view with a verdict beside it. Whatever `editor` opens there has handles and undo."""

    def __init__(self, context: Context, title: str, empty: EmptyState) -> None:
        super().__init__(context, title)
        self.stage = StageView(context.actions, empty, self)
        self.banner = Banner()
        self._centre = QStackedWidget()
        self._under_pair: QWidget = self.stage  # or the live view, or the still
        self._still: StillView | None = None
        self._pair: QWidget | None = None
        self.preview = Worker(self)
        self.preview.busy_changed.connect(self.changed)
        self.editor = StageEditor(self.stage, context.desk)
        self.editor.changed.connect(self.changed)
        self.editor.stored.connect(self.stored)
        self.editor.failed.connect(self.show_error)

    def lay_out(
        self,
        purpose: str,
        side: QLayout,
        action_names: tuple[str, ...] = ("open", "scan"),
        *,
        choices: QWidget | None = None,
        pair: QWidget | None = None,
    ) -> None:
        """The actions and `choices` go into the header. `pair` may cover the stage."""
        self._pair = pair
        for view in filter(None, (self.stage, pair)):
            self._centre.addWidget(view)
        self.placard = Placard(self.banner)
        self._main = column(self.placard, self._centre)
        self._centre.currentChanged.connect(self._share_room)
        self.context.layouts.changed.connect(self._share_room)
        purpose_label = label(purpose, "muted")
        self.bench_only(purpose_label)
        controls = [*filter(None, [choices]), *self.header_buttons(*action_names)]
        self.frame([purpose_label, None, *controls], beside(holding(self._main), side))
        self._share_room()

    def _share_room(self) -> None:
        """The stages need all of it, so beside them the verdict is as small as on the Bench."""
        shown = self._centre.currentWidget()
        is_large = self.context.layouts.is_desk and shown is not self.stage
        self.placard.setVisible(is_large)
        self.banner.setVisible(not is_large)
        self.placard.show_detail(shown is not self._still)  # which shows it as the instruction
        placard_share = PLACARD_SHARE_OVER_PAIR if self.shows_pair else PLACARD_SHARE
        self._main.setStretchFactor(self.placard, placard_share)
        self._main.setStretchFactor(self._centre, CENTRE_SHARE)

    @property
    def still(self) -> StillView:
        if self._still is None:
            self._still = StillView(self.editor, self.banner)
            self.stage.make_panels_soon()  # or the first verdict would wait for them
        return self._still

    @property
    def means(self) -> Means:
        if self.context.camera.chosen:
            return "camera"
        return "scanner" if self.context.source.is_ready else "photos"

    def sound(self, tune: Tune) -> None:
        """Once for each new verdict or sample. It is silent unless the operator has turned sound on."""
        self.context.sounds.play(tune)

    @property
    def shows_pair(self) -> bool:
        return self._pair is not None and self._centre.currentWidget() is self._pair

    def turn_to_pair(self, is_shown: bool) -> None:
        self._centre.setCurrentWidget(self._pair if is_shown and self._pair else self._under_pair)
        self.changed.emit()

    def turn_to_view(self, view: QWidget) -> None:
        """The stage, the live view or the still. A pair stays on top of each."""
        if view is not self._under_pair:
            self._under_pair = view
            if self._centre.indexOf(view) < 0:
                self._centre.addWidget(view)
            self.turn_to_pair(self.shows_pair)

    def focus_centre(self) -> None:
        self._under_pair.setFocus()

    def handlers(self) -> Handlers:
        handlers: Handlers = {"cancel": self.cancel}
        if self._centre.currentWidget() is self.stage:
            handlers |= self.editor.handlers()
        if not self.context.source.worker.busy:
            handlers["scan"] = self.scan
        return handlers

    def forget_erased(self) -> None:
        self.editor.forget_erased()

    def scan(self) -> None:
        raise NotImplementedError

    def cancel(self) -> None:
        """Drops whatever is under way or on show."""
        self.context.source.cancel()
        self.preview.drop()
        self.editor.clear()
        self.changed.emit()

    def take_sample(self, subject: str | None) -> None:
        source = self.context.source
        if not source.is_ready:
            source.set_up()
            return
        self.cancel()
        self.banner.say("accent", "timer-sand", tr("Taking a sample…"), tr("Ask them to keep still."))
        source.worker.subject = subject
        source.take(subject, lambda arrival: self.receive([arrival]), self._scan_failed)

    def analyse(self, arrival: Arrival) -> Analysis:
        """Blocks."""
        return analyse(arrival.read(), self.context.desk.parameters, file_name=arrival.file_name)

    def notify(self, headline: str, detail: str) -> None:
        self.stage.enlarger.restore()
        self.banner.say("warn", "information", headline, detail)

    def show_error(self, headline: str, error: BaseException, file_name: str = "") -> None:
        reason = explain(error)
        self.stage.enlarger.restore()
        self.banner.say("bad", "alert-octagon", headline, f"{file_name}: {reason}" if file_name else reason)

    def _scan_failed(self, error: BaseException) -> None:
        self.sound("again")
        self.show_error(tr("No scan"), error)


def beside(main: QWidget, side: QLayout) -> QLayout:
    panel = holding(side)
    panel.setMinimumWidth(SIDE_WIDTH_PX)
    panel.setMaximumWidth(WIDEST_SIDE_PX)
    panel.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)  # no text may widen it
    halves = row()
    halves.addWidget(main, MAIN_SHARE)
    halves.addWidget(panel, SIDE_SHARE)
    return halves


def reasons(analysis: Analysis) -> str:
    return " ".join(doubt.text for doubt in analysis.detection.doubts)


def ask_for_hand(means: Means) -> str:
    if means == "photos":
        return tr("Drop a photo of a palm here, or press Ctrl+K for a camera. Space is for a scanner.")
    return tr("Ask for a flat hand, palm to the glass and fingers spread. Then press Space.")
