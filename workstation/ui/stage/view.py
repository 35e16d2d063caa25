"""All stages of one sample, together, with their handles."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCursor, QHideEvent, QKeyEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QStackedLayout, QWidget

from workstation.capture.photos import decode
from workstation.detection.picture import Picture
from workstation.detection.records import Detection
from workstation.support.translation import tr
from workstation.ui.actions import Actions, Handlers
from workstation.ui.background.workers import Worker
from workstation.ui.instruments.instrument import Instrument
from workstation.ui.instruments.panel import Enlarger
from workstation.ui.stage.commands import correction_handlers, stage_menu
from workstation.ui.stage.handles import PALM_BOX, Handle, PartName
from workstation.ui.stage.image import ImageView, pyramid
from workstation.ui.stage.panels import Panels
from workstation.ui.stage.strips import StripPanel
from workstation.ui.stage.tools import Tools
from workstation.ui.widgets.parts import Card, EmptyState, column

ZOOM_STEP = 1.4
LONG_NUDGE = 10
MAKING_PAUSE_MS = 40
ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


def _full_levels(original: bytes) -> list[Picture]:
    return pyramid(decode(original, max_scale=1))


class StageView(QWidget):
    """An enlarged panel covers `page`, or else the stage."""

    def __init__(self, actions: Actions, empty: EmptyState, page: QWidget | None = None) -> None:
        super().__init__()
        self._actions = actions
        self._undecoded: bytes | None = None
        self.decoder = Worker(self)
        self.tools = Tools(self)
        self.enlarger = Enlarger(page or self)
        self._faces = QStackedLayout(self)
        self._faces.addWidget(Card(column(empty)))
        self._panels = Panels(actions, self.tools, self.enlarger)
        self._faces.addWidget(self._panels)
        self._making = QTimer(self, interval=MAKING_PAUSE_MS)
        self._making.timeout.connect(self._prepare)
        self._rehearsal: Iterator[bool] | None = self._rehearse()
        self._panels.menu_wanted.connect(self._open_menu)
        self._panels.view_changed.connect(self._sharpen)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.tools.changed.connect(self._take_focus)
        self.enlarger.changed.connect(self.tools.changed)

    @property
    def panels(self) -> Panels:
        while self.make_panel():
            pass
        return self._panels

    def make_panel(self) -> bool:
        """Whether one was left to make. They wait for the first paint, or they would hold up the start."""
        for _ in self._panels.making:
            return True
        return False

    def _prepare(self) -> None:
        if self.make_panel():
            return
        if self.isVisible():  # only then has it its size
            if self._rehearsal and not self.detection and next(self._rehearsal, False):
                return
            self._rehearsal = None
        self._making.stop()

    def _rehearse(self) -> Iterator[bool]:
        """Lays the empty panels out and draws them unseen, which takes long only the first time."""
        self._faces.setCurrentIndex(1)
        self._faces.setCurrentIndex(0)
        for plot in self._panels.findChildren(Instrument):
            yield True
            unseen = QPixmap(plot.size())
            with QPainter(unseen) as painter:
                plot.render(painter)

    @property
    def image(self) -> ImageView:
        return self.panels.picture.image

    @property
    def strips(self) -> list[StripPanel]:
        return self.panels.strips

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
            **self.panels.picture.exposure.handlers(),
            "enlarge": self.enlarger.toggle,
            "fit": self._fit,
            "pixels": self.image.show_real_pixels,
            "zoom_in": partial(self.image.zoom, ZOOM_STEP),
            "zoom_out": partial(self.image.zoom, 1 / ZOOM_STEP),
            "marks": self.image.toggle_marks,
        }
        if "leave_out" in handlers and tools.finger:
            handlers["rename"] = partial(self._open_menu, tools.finger)
        if tools.wants_click:
            handlers["cancel"] = tools.interrupt
        elif self.enlarger.enlarged:
            handlers["cancel"] = self.enlarger.restore
        return handlers

    def clear(self) -> None:
        self.decoder.drop()
        self._undecoded = None
        self.enlarger.restore()
        if self.detection:
            self.image.show_levels([])
            self.show_detection(None)
        self.tools.reset()

    def show_sample(self, original: bytes, detection: Detection) -> None:
        """A new image. It appears as it was detected, and its original is decoded once the zoom needs it."""
        self.decoder.drop()
        self._undecoded = None
        self.tools.reset()
        self.image.show_levels(pyramid(detection.picture))
        self.show_detection(detection)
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
        self.panels.show_detection(detection)
        self._faces.setCurrentIndex(int(detection is not None))

    def _fit(self) -> None:
        for plot in (self.enlarger if self.enlarger.enlarged else self.panels).findChildren(Instrument):
            plot.fit()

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

    def paintEvent(self, event: QPaintEvent) -> None:
        self.make_panels_soon()

    @property
    def is_making_panels(self) -> bool:
        return self._making.isActive()

    def make_panels_soon(self) -> None:
        if self._rehearsal and not self._making.isActive():
            self._making.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._making.stop()
        self.tools.interrupt()
        self.enlarger.restore()

    def _take_focus(self) -> None:
        if self.tools.selected or self.tools.wants_click or self.enlarger.enlarged:
            self.setFocus()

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
        self.panels.picture.title.setText(tr("Shown reduced: {reason}").format(reason=error))
