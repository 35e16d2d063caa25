"""One constant as a field of a form: a slider with its number, or a list of choices."""

import math
from dataclasses import Field
from decimal import Decimal
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QAbstractSpinBox, QDoubleSpinBox, QSlider, QWidget

from workstation.support.translation import tr
from workstation.ui.text import plain_tooltip
from workstation.ui.widgets.parts import Choice, ToolButton, column, label, row

LEAST_SLIDER_STEPS = 30
NUMBER_WIDTH_PX = 64


class ConstantField(QWidget):
    edited = Signal(object)  # the new value

    def __init__(self, constant: Field[Any]) -> None:
        super().__init__()
        self.default = constant.default
        title = constant.metadata["title"]
        self.title = label(tr(title) if title else constant.name, wrap=True)
        self.title.setToolTip(plain_tooltip(constant.name))  # as settings files call it
        self.restore = ToolButton("restore", tr("Restore {value}").format(value=self.default))
        self.restore.clicked.connect(lambda: self.edited.emit(self.default))
        policy = self.restore.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # or the slider would move under the pointer
        self.restore.setSizePolicy(policy)

    def lay_out(self, *controls: QWidget) -> None:
        for control in controls:
            control.setAccessibleName(self.title.text())
        self.setLayout(column(self.title, row(*controls, self.restore, gap_px=4, grow=controls[0]), gap_px=0))

    def show_value(self, value: Any) -> None:
        is_changed = value != self.default
        self.restore.setVisible(is_changed)
        self.title.setProperty("role", "changed" if is_changed else "")
        self.title.style().polish(self.title)


class NumberField(ConstantField):
    def __init__(self, constant: Field[Any]) -> None:
        super().__init__(constant)
        least, most = constant.metadata["range"]
        self._is_whole = isinstance(self.default, int)
        decimals = 0 if self._is_whole else _decimals(least, most, constant.default)
        self._steps_a_unit = 10**decimals
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(round(least * self._steps_a_unit), round(most * self._steps_a_unit))
        self.number = QDoubleSpinBox()
        self.number.setKeyboardTracking(False)
        self.number.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.number.setDecimals(decimals if self._is_whole else decimals + 1)
        self.number.setRange(least, most)
        self.number.setSingleStep(1 / self._steps_a_unit)
        self.number.setCorrectionMode(QAbstractSpinBox.CorrectionMode.CorrectToPreviousValue)
        self.number.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self.number.setFixedWidth(NUMBER_WIDTH_PX)
        self.number.setToolTip(tr("From {least} to {most}").format(least=least, most=most))
        for control in (self.slider, self.number):
            control.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            control.installEventFilter(self)
        self.lay_out(self.slider, self.number)
        self.slider.valueChanged.connect(self._slide)
        self.number.valueChanged.connect(self._take)

    def show_value(self, value: Any) -> None:
        super().show_value(value)
        with QSignalBlocker(self.slider), QSignalBlocker(self.number):
            self.slider.setValue(round(value * self._steps_a_unit))
            self.number.setValue(value)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The wheel scrolls the form, and changes nothing in passing."""
        if event.type() == QEvent.Type.Wheel:
            event.ignore()
            return True
        return False

    def _slide(self, steps: int) -> None:
        """A default such as a third lies between two steps, and the nearer one stands for it."""
        default: Any = self.default
        self._take(default if steps == round(default * self._steps_a_unit) else steps / self._steps_a_unit)

    def _take(self, value: float) -> None:
        self.edited.emit(round(value) if self._is_whole else value)


class ChoiceField(ConstantField):
    def __init__(self, constant: Field[Any]) -> None:
        super().__init__(constant)
        self.choices = Choice(self.title.text())
        self.choices.addItems(constant.metadata["choices"])
        self.choices.textActivated.connect(lambda name: self.edited.emit(name))
        self.lay_out(self.choices)

    def show_value(self, value: Any) -> None:
        super().show_value(value)
        self.choices.setCurrentText(value)


def field_for(constant: Field[Any]) -> ConstantField:
    return ChoiceField(constant) if "choices" in constant.metadata else NumberField(constant)


def _decimals(least: float, most: float, default: Any) -> int:
    """Enough for a smooth slider that can land on its limits and on the default."""
    exact = (-int(Decimal(f"{it:.3g}").as_tuple().exponent) for it in (least, most, default))
    return max(0, math.ceil(math.log10(LEAST_SLIDER_STEPS / (most - least))), *exact)
