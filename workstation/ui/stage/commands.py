"""The corrections that are not drags, as handlers of actions and as the menu of a finger or the palm."""

from collections.abc import Callable
from functools import partial
from typing import get_args

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from workstation.detection import edits
from workstation.detection.corrections import Corrections
from workstation.detection.names import FINGER_NAMES, HAND_FINGERS, FingerName
from workstation.detection.records import Detection
from workstation.support.translation import tr
from workstation.ui.actions import Actions, Handlers
from workstation.ui.stage.handles import Handle, PartName, handles_of
from workstation.ui.stage.tools import Tools
from workstation.ui.text import term


def placed_names(detection: Detection) -> list[FingerName]:
    return [finger.name for finger in detection.fingers] + [place.name for place in detection.left_out]


def shown_names(detection: Detection | None) -> tuple[FingerName, ...]:
    """The fingers that have a place on the stage, found or not."""
    return ("single",) if detection and placed_names(detection) == ["single"] else HAND_FINGERS


def correction_handlers(tools: Tools, detection: Detection) -> Handlers:
    handlers: Handlers = {
        "palm": tools.ask_for_palm,
        "next_handle": partial(_select_next, tools, detection, 1),
        "previous_handle": partial(_select_next, tools, detection, -1),
    }
    placed = placed_names(detection)
    missing = placed if placed == ["single"] else [name for name in HAND_FINGERS if name not in placed]
    if name := next(iter(missing), tools.finger):
        handlers["place"] = partial(tools.place, name)
    if tools.finger in placed:
        handlers["leave_out"] = partial(tools.commit, partial(toggle_use, name=tools.finger))
    if tools.selected and tools.selected.part_name == "palm" and detection.placed_palm:
        handlers["leave_out"] = partial(tools.commit, toggle_palm)
    if placed != ["single"]:
        handlers["place_palm"] = partial(tools.place, "palm")
    if detection.side:
        handlers["side"] = partial(tools.commit, _other_side)
    for stage in get_args(edits.Stage):
        if detection.corrections and edits.reset(detection, stage) != detection.corrections:
            handlers[f"reset_{stage}"] = partial(tools.commit, partial(edits.reset, stage=stage))
    return handlers


def toggle_use(detection: Detection, name: FingerName) -> Corrections:
    return edits.leave_out(detection, name, not detection.corrections.of(name).left_out)


def toggle_palm(detection: Detection) -> Corrections:
    return edits.leave_out_palm(detection, not detection.corrections.palm_left_out)


def _other_side(detection: Detection) -> Corrections:
    return edits.set_side(detection, "left" if detection.side == "right" else "right")


def _select_next(tools: Tools, detection: Detection, step: int) -> None:
    handles: list[Handle] = handles_of(detection)
    place = handles.index(tools.selected) + step if tools.selected in handles else min(step, 0)
    tools.select(handles[place % len(handles)])


def stage_menu(
    parent: QWidget, actions: Actions, tools: Tools, detection: Detection, part: PartName | None
) -> QMenu:
    """What can be done to this part, if it has a place, and then to the hand."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def offer(to: QMenu, text: str, run: Callable[[], object], *, enabled: bool = True) -> None:
        action = to.addAction(text)
        action.triggered.connect(lambda: run())
        action.setEnabled(enabled)

    def offer_change(text: str, change: Callable[..., Corrections], **given: object) -> None:
        bound = partial(change, **given)
        offer(menu, text, partial(tools.commit, bound), enabled=bound(detection) != detection.corrections)

    if part == "palm":
        offer_change(tr("Leave out") if detection.palm else tr("Use again"), toggle_palm)
        offer_change(tr("Restore its box"), edits.reset, stage="palm")
        menu.addSeparator()
    elif finger := part:
        for name in HAND_FINGERS if finger != "single" and detection.side else FINGER_NAMES:
            if name != finger:
                offer_change(
                    tr("Rename to {name}").format(name=_title(name)), edits.rename, old=finger, new=name
                )
        menu.addSeparator()
        left_out = detection.corrections.of(finger).left_out
        offer_change(tr("Use again") if left_out else tr("Leave out"), toggle_use, name=finger)
        offer(menu, tr("Place anew by two clicks"), partial(tools.place, finger))
        offer_change(tr("Restore its axis"), edits.reset, stage="axes", only=finger)
        offer_change(tr("Restore its peaks"), edits.reset, stage="peaks", only=finger)
        offer_change(tr("Restore its boxes"), edits.reset, stage="boxes", only=finger)
        menu.addSeparator()
    placing = menu.addMenu(tr("Place a finger"))
    for name in FINGER_NAMES:
        offer(placing, _title(name), partial(tools.place, name))
    menu.addAction(actions["place_palm"])
    menu.addAction(actions["palm"])
    if detection.placed_palm or placed_names(detection) not in ([], ["single"]):
        for side in ("left", "right"):
            change = partial(edits.set_side, side=side)
            text = tr("It is a left hand") if side == "left" else tr("It is a right hand")
            offer(menu, text, partial(tools.commit, change), enabled=side != detection.side)
    menu.addAction(actions["reset_all"])
    return menu


def _title(name: FingerName) -> str:
    return tr("Single finger") if name == "single" else term(name)
