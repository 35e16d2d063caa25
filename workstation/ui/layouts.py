"""Which of the two layouts is on: the Bench with its instruments, or the Desk with a large verdict."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget


class Layouts(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, *, is_desk: bool = False) -> None:
        super().__init__(parent)
        self.is_desk = is_desk

    def turn(self) -> None:
        self.is_desk = not self.is_desk
        self.changed.emit()

    def bench_only(self, *widgets: QWidget) -> None:
        """Nothing else may show or hide them: put one that comes and goes in a holder."""
        self._confine(widgets, to_desk=False)

    def desk_only(self, *widgets: QWidget) -> None:
        self._confine(widgets, to_desk=True)

    def _confine(self, widgets: tuple[QWidget, ...], *, to_desk: bool) -> None:
        for widget in widgets:
            if self.is_desk != to_desk:  # showing one that has no parent yet would open it as a window
                widget.hide()
            self.changed.connect(partial(self._follow, widget, to_desk))

    def _follow(self, widget: QWidget, to_desk: bool) -> None:
        widget.setVisible(self.is_desk == to_desk)
