"""What the operator is doing on the stage: the selection, a drag, or a tool that waits for clicks."""

import math
from collections.abc import Hashable
from functools import partial

from PySide6.QtCore import QObject, Signal

from workstation.detection import edits
from workstation.detection.doubts import Doubt
from workstation.detection.geometry import Array, Axis, Point, as_point
from workstation.detection.names import FingerName
from workstation.detection.records import Detection
from workstation.support.translation import tr
from workstation.ui.stage.handles import PALM_BOX, Handle, PartName, within_reach
from workstation.ui.text import term
from workstation.workflows.samples.editing import Change
from workstation.workflows.samples.palm_clicks import PALM_CLICKS, place_palm

LEAST_CLICK_GAP = 0.02  # of the image's longer side: anything nearer is a double click


class Tools(QObject):
    dragged = Signal(object)  # the change so far
    abandoned = Signal()
    committed = Signal(object, object)  # a change, and the run that it belongs to
    changed = Signal()  # the selection or the tool
    looks_changed = Signal()
    replaced = Signal()  # another sample is in view, or none

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.detection: Detection | None = None
        self.hovered: Handle | None = None
        self.selected: Handle | None = None
        self.is_dragging = False
        self.wants_palm = False
        self.placing: PartName | None = None
        self.clicks: tuple[Point, ...] = ()  # of the placing, so far
        self.changed.connect(self.looks_changed)

    @property
    def wants_click(self) -> bool:
        return self.wants_palm or self.placing is not None

    @property
    def shows_two_hands(self) -> bool:
        """Then a click on the image says which is meant."""
        return self.detection is not None and Doubt.TWO_HANDS in self.detection.doubts

    @property
    def finger(self) -> FingerName | None:
        return self.selected.finger if self.selected else None

    @property
    def hint(self) -> str:
        if self.detection is None:
            return ""
        if self.wants_palm:
            return tr("Click on the palm. Esc cancels.")
        if self.placing == "palm":
            return (
                tr("Palm: click the middle of the wrist’s crease. Esc cancels."),
                tr("Palm: now click where the index finger leaves it. Esc cancels."),
                tr("Palm: now click where the little finger leaves it. Esc cancels."),
            )[len(self.clicks)]
        if self.placing and self.clicks:
            return tr("{finger}: now click its tip. Esc cancels.").format(finger=term(self.placing))
        if self.placing:
            return tr("{finger}: click where it leaves the palm. Esc cancels.").format(
                finger=term(self.placing)
            )
        if self.shows_two_hands:
            return tr("Click on the hand that is meant.")
        if self.is_dragging:
            return tr("Let go to keep it. Esc takes it back.")
        if (self.hovered or self.selected) == PALM_BOX and self.detection.corrections.palm_left_out:
            return tr("The palm is left out. Del uses it again.")
        if handle := self.hovered or self.selected:
            how = tr("Arrow keys nudge it.") if handle == self.selected else tr("Drag it.")
            return f"{_name(handle)}. {how}"
        if not (self.detection.fingers or self.detection.palm):
            return tr("Drag the threshold, press P and click the palm, or press N and place a finger.")
        return tr("Drag a mark to correct it, or right-click a finger or the palm.")

    def reset(self) -> None:
        self.hovered = self.selected = None
        self.is_dragging = False
        self._arm()
        self.replaced.emit()

    def interrupt(self) -> None:
        self.is_dragging = False
        self._arm()
        self.abandoned.emit()

    def hover(self, handle: Handle | None) -> None:
        if handle != self.hovered:
            self.hovered = handle
            self.looks_changed.emit()

    def select(self, handle: Handle | None, *, drag: bool = False) -> None:
        self.selected = handle
        self.is_dragging = drag
        self.changed.emit()

    def drag(self, shift: Array) -> None:
        if self.selected:
            self.dragged.emit(partial(self.selected.moved, shift))

    def release(self, shift: Array | None) -> None:
        """No shift is a mere click, which selects and corrects nothing."""
        self.select(self.selected)
        if self.selected and shift is not None:
            self.commit(partial(self.selected.moved, shift))

    def nudge(self, shift: Array) -> None:
        if self.selected and not self.is_dragging:
            self.commit(partial(self.selected.moved, shift), run=self.selected)

    def commit(self, change: Change, *, run: Hashable = None) -> None:
        self.committed.emit(change, run)

    def ask_for_palm(self) -> None:
        self._arm(palm=not self.wants_palm)

    def place(self, name: PartName) -> None:
        self._arm(placing=name)

    def click(self, position: Array) -> None:
        if self.detection is None:
            return
        point = as_point(within_reach(position, self.detection))
        name = self.placing
        if name is None:
            self._arm()
            self.commit(partial(edits.set_palm, point=point))
            return
        least_gap_px = LEAST_CLICK_GAP * max(self.detection.picture.size_px)
        if any(math.dist(point, earlier) <= least_gap_px for earlier in self.clicks):
            return
        clicks = (*self.clicks, point)
        if name == "palm" and len(clicks) == PALM_CLICKS:
            self._finish_placing(PALM_BOX, partial(place_palm, clicks=clicks))
        elif name != "palm" and self.clicks:
            self._finish_placing(Handle("tip", name), partial(edits.set_axis, name=name, axis=Axis(*clicks)))
        else:
            self._arm(placing=name, clicks=clicks)

    def _finish_placing(self, handle: Handle, change: Change) -> None:
        self.selected = handle
        self._arm()
        self.commit(change)

    def _arm(
        self, *, palm: bool = False, placing: PartName | None = None, clicks: tuple[Point, ...] = ()
    ) -> None:
        self.wants_palm = palm
        self.placing = placing
        self.clicks = clicks
        self.changed.emit()


def _name(handle: Handle) -> str:
    if handle.finger is None:
        return {
            "threshold": tr("Threshold"),
            "box": tr("Palm box"),
            "corner": tr("Size of the palm box"),
            "turn": tr("Angle of the palm box"),
        }[handle.kind]
    return {
        "base": tr("{finger}, base of the axis"),
        "tip": tr("{finger}, tip of the axis"),
        "peak": tr("{finger}, {crease} peak"),
        "box": tr("{finger}, {crease} box"),
        "corner": tr("{finger}, size of the {crease} box"),
        "turn": tr("{finger}, angle of the {crease} box"),
    }[handle.kind].format(finger=term(handle.finger), crease=term(handle.crease).lower())
