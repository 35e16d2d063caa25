"""All stages of one sample, together, with their handles."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor, QHideEvent, QKeyEvent
from PySide6.QtWidgets import QWidget

from workstation.capture.photos import decode
from workstation.detection.names import HAND_FINGERS, FingerName
from workstation.detection.picture import Picture
from workstation.detection.records import Detection
from workstation.support.translation import tr
from workstation.ui.actions import Actions, Handlers
from workstation.ui.background.workers import Worker
from workstation.ui.stage.commands import correction_handlers, placed_names, stage_menu
from workstation.ui.stage.handles import PALM_BOX, Handle, PartName
from workstation.ui.stage.image import ImageView, pyramid
from workstation.ui.stage.palm import PalmCard
from workstation.ui.stage.strips import STRIP_HEIGHT_PX, StripCard
from workstation.ui.stage.threshold import ThresholdPanel
from workstation.ui.stage.tools import Tools
from workstation.ui.text import finder_title, term
from workstation.ui.widgets.parts import Card, EmptyState, ToolButton, column, label, row

ZOOM_STEP = 1.4
LONG_NUDGE = 10
TOOLS = ("undo", "redo", "palm", "place", "side", "reset_all", "marks", "pixels", "fit")
ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


def _full_levels(original: bytes) -> list[Picture]:
    return pyramid(decode(original, max_scale=1))


class StageView(QWidget):
    def __init__(self, actions: Actions, empty: EmptyState) -> None:
        super().__init__()
        self._actions = actions
        self.decoder = Worker(self)
        self.tools = Tools(self)
        self.image = ImageView(self.tools)
        self.threshold = ThresholdPanel(self.tools)
        self.palm = PalmCard(self.tools)
        self.strips = [StripCard(self.tools) for _ in HAND_FINGERS]
        self.caption = label(role="heading")
        self.hint = label(role="caption")
        for words in (self.caption, self.hint):
            words.setMinimumWidth(1)
        # Nothing is shown or hidden in the page's own layouts, which would lay all of it out again.
        self._empty = empty
        self.image.viewport().setLayout(column(empty))
        self.buttons = {name: ToolButton.of(actions[name]) for name in TOOLS}
        heading = row(self.caption, *self.buttons.values(), gap_px=2, grow=self.caption)
        image_card = Card(column(heading, self.image, self.hint, gap_px=6, grow=self.image))
        beside = column()
        beside.addWidget(self.threshold, 2)
        beside.addWidget(self.palm, 1)
        upper = row(image_card, beside, grow=image_card)
        strips = row()
        for card in self.strips:
            strips.addWidget(card, 1)
            card.menu_wanted.connect(self._open_menu)
        alone = tr("A picture of one finger. It is compared with every finger that is enrolled.")
        self._single_note = Card(column(label(alone, "muted", wrap=True, centred=True)))
        strips.addWidget(self._single_note, 1)
        self.setLayout(column(upper, strips, grow=upper))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.image.menu_wanted.connect(self._open_menu)
        self.palm.more.clicked.connect(lambda: self._open_menu("palm"))
        self.tools.changed.connect(self._take_focus)
        self.tools.looks_changed.connect(self._show_hint)
        self.clear()
        self.image.view_changed.connect(self._sharpen)

    @property
    def detection(self) -> Detection | None:
        return self.tools.detection

    def handlers(self) -> Handlers:
        tools = self.tools
        if self.detection is None:
            return {}
        if tools.is_dragging:
            return {"cancel": tools.interrupt}
        handlers: Handlers = {
            **correction_handlers(tools, self.detection),
            "fit": self.image.fit,
            "pixels": self.image.show_real_pixels,
            "zoom_in": partial(self.image.zoom, ZOOM_STEP),
            "zoom_out": partial(self.image.zoom, 1 / ZOOM_STEP),
            "marks": self.image.toggle_marks,
        }
        if "leave_out" in handlers and tools.finger:
            handlers["rename"] = partial(self._open_menu, tools.finger)
        if tools.wants_click:
            handlers["cancel"] = tools.interrupt
        return handlers

    def clear(self) -> None:
        self.decoder.drop()
        self._undecoded: bytes | None = None
        self.image.show_levels([])
        self.show_detection(None)
        self.tools.reset()

    def show_sample(self, original: bytes, detection: Detection) -> None:
        """A new image. It appears as it was detected, and its original is decoded once the zoom needs it."""
        self.decoder.drop()
        self._undecoded = None
        self.image.show_levels(pyramid(detection.picture))
        self.show_detection(detection)
        self.tools.reset()
        self.image.frame_hand(detection)
        self._undecoded = original if detection.picture.scale > 1 else None
        self._sharpen()

    def _sharpen(self) -> None:
        if self._undecoded and self.image.is_magnified:
            job = partial(_full_levels, self._undecoded)
            self._undecoded = None
            self.decoder.submit(job, self.image.show_levels, self._stay_reduced)

    def show_detection(self, detection: Detection | None) -> None:
        """Another answer for the same image. The zoom stays."""
        self.tools.detection = detection
        self._empty.setVisible(detection is None)
        self.caption.setText(_caption(detection) if detection else "")
        self.threshold.show_detection(detection)
        self.palm.show_detection(detection)
        self.image.show_marks(detection)
        self._show_hint()
        is_single = detection is not None and placed_names(detection) == ["single"]
        names: tuple[FingerName, ...] = ("single",) if is_single else HAND_FINGERS
        for name, card in zip(names, self.strips, strict=False):
            card.show_finger(name, detection)
        if not self.tools.is_dragging:  # or the plot would change its size under the pointer
            self._single_note.setVisible(is_single)
            self.palm.setVisible(not is_single)
            self.strips[0].strip.setFixedHeight(STRIP_HEIGHT_PX * (2 if is_single else 1))
            for card in self.strips[1:]:
                card.setVisible(not is_single)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        handle = self.tools.selected
        if handle is None or event.key() not in ARROWS:
            super().keyPressEvent(event)
            return
        shift = np.array(ARROWS[event.key()], float)
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            shift *= LONG_NUDGE
        if handle.kind in ("threshold", "peak"):
            self.tools.nudge(np.array([shift[0] - shift[1], 0]))
        else:
            self.tools.nudge(shift * self.image.pixel_size)

    def hideEvent(self, event: QHideEvent) -> None:
        self.tools.interrupt()

    def _take_focus(self) -> None:
        if self.tools.selected or self.tools.wants_click:
            self.setFocus()

    def _show_hint(self) -> None:
        self.hint.setText(self.tools.hint)

    def _open_menu(self, part: PartName | None) -> None:
        if self.detection:
            if part == "palm":
                self.tools.select(PALM_BOX)
            else:
                self.tools.select(Handle("tip", part) if part else None)
            menu = stage_menu(self, self._actions, self.tools, self.detection, part)
            self.tools.replaced.connect(menu.close)  # its entries are about this sample alone
            menu.popup(QCursor.pos())

    def _stay_reduced(self, error: BaseException) -> None:
        self.caption.setText(tr("Shown reduced: {reason}").format(reason=error))


def _caption(detection: Detection) -> str:
    parts = [
        term(detection.side)
        if detection.side
        else tr("One finger")
        if placed_names(detection) == ["single"]
        else "",
        tr("{name} finder").format(name=finder_title(detection.hand.finder)),
        tr("corrected") if detection.corrections else "",
    ]
    return " · ".join(filter(None, parts))
