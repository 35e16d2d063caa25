"""Which actions the layout and the operator's role leave on offer, and how the menus show that."""

from workstation.support.translation import tr
from workstation.ui.actions import BENCH_ONLY, DUTIES, Actions, Handlers
from workstation.ui.layouts import Layouts
from workstation.ui.text import plain_tooltip
from workstation.workflows.access.roles import is_supervisor
from workstation.workflows.desk import Desk


class Menus:
    def __init__(self, actions: Actions, layouts: Layouts, desk: Desk) -> None:
        self._actions = actions
        self._layouts = layouts
        self._desk = desk
        self._routed = list(actions)
        self._wording = {name: (actions[name].text(), actions[name].toolTip()) for name in DUTIES}
        instruments = [actions.menus[title] for title in (tr("&Correct"), tr("&Review"), tr("&Evaluate"))]
        self._instrument_menus = instruments
        listed = {action for menu in (*instruments, actions.menus[tr("&View")]) for action in menu.actions()}
        # The Desk lists these only while they apply, as when its stages are on show.
        self._occasional = {name for name, action in actions.items() if action in listed} | set(BENCH_ONLY)
        for name in DUTIES:
            actions[name].setIconText(actions[name].iconText())  # buttons keep their words

    def on_offer(self, handlers: Handlers) -> Handlers:
        withheld = set(BENCH_ONLY if self._layouts.is_desk else ())
        if not is_supervisor(self._desk):
            withheld.update(DUTIES)
        return {name: handler for name, handler in handlers.items() if name not in withheld}

    def show_offer(self, handlers: Handlers) -> None:
        hidden = self._occasional - handlers.keys() if self._layouts.is_desk else set()
        if not self._desk.has_accounts:
            hidden.add("hand_over")
        for name in self._routed:
            self._actions[name].setVisible(name not in hidden)
            self._actions[name].setEnabled(name in handlers)
        for menu in self._instrument_menus:
            menu.menuAction().setVisible(any(action.isVisible() for action in menu.actions()))

    def show_role(self) -> None:
        for name, duty in DUTIES.items():
            text, tooltip = self._wording[name]
            if not is_supervisor(self._desk):
                text = tr("{action} (supervisor)").format(action=text)
                tooltip = plain_tooltip(tr(duty.value))
            self._actions[name].setText(text)
            self._actions[name].setToolTip(tooltip)
