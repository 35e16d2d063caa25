"""The constants of one finder or method, as a form made from its record's fields."""

from dataclasses import fields, replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent

from workstation.detection.constants import ConstantError, Constants
from workstation.support.translation import tr
from workstation.ui.study.constant_fields import field_for
from workstation.ui.study.step_grid import scrolling
from workstation.ui.widgets.parts import Card, button, column, holding, label
from workstation.workflows.study.constants import constants_named, remember_studied, studied_constants

REST_MS = 300  # after a change, before the settings are written
LEAST_WIDTH_PX = 240


class ConstantsForm(Card):
    changed = Signal()

    def __init__(self, name: str) -> None:
        self.constants = constants_named(name, studied_constants().get(name))
        self.fields = {it.name: field_for(it) for it in fields(self.constants)}
        self.problem = label(role="error", wrap=True)
        self.restore = button(tr("Restore the defaults"))
        heading = label(tr("Constants of {name}").format(name=name), "heading")
        listed = self.fields.values() or [label(tr("It has none."), "muted")]
        area = scrolling(holding(column(*listed, None, gap_px=6)))
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        reach = label(tr("Changes hold here and in evaluations, never for enrolling."), "caption", wrap=True)
        super().__init__(column(heading, area, self.problem, self.restore, reach, gap_px=6, grow=area))
        self.setMinimumWidth(LEAST_WIDTH_PX)
        self._resting = QTimer(self, singleShot=True, interval=REST_MS)
        self._resting.timeout.connect(self._remember)
        self.restore.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.restore.clicked.connect(lambda: self._take(type(self.constants)()))
        for field_name, field in self.fields.items():
            field.edited.connect(partial(self._edit, field_name))
        self._show()

    @property
    def changed_count(self) -> int:
        return sum(getattr(self.constants, name) != field.default for name, field in self.fields.items())

    def hideEvent(self, event: QHideEvent) -> None:
        """An evaluation may begin at once."""
        if self._resting.isActive():
            self._remember()

    def _edit(self, name: str, value: Any) -> None:
        try:
            self._take(replace(self.constants, **{name: value}))
        except ConstantError as error:
            self._show(str(error))

    def _take(self, constants: Constants) -> None:
        self.constants = constants
        self._show()
        self._resting.start()
        if not self.isVisible():  # a typed number counts when its field is left, which hiding does
            self._remember()
        self.changed.emit()

    def _show(self, problem: str = "") -> None:
        for name, field in self.fields.items():
            field.show_value(getattr(self.constants, name))
        self.restore.setEnabled(self.changed_count > 0)
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))

    def _remember(self) -> None:
        self._resting.stop()
        remember_studied(self.constants)
