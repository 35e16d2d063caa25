"""A legend beneath a plot, where it hides nothing and is saved with the picture."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QLabel

from workstation.ui.instruments.instrument import Instrument, as_markup


class Legend(QLabel):
    def __init__(self, plot: Instrument) -> None:
        super().__init__(plot, wordWrap=True, textFormat=Qt.TextFormat.RichText)
        self._plot = plot
        self.setProperty("role", "caption")
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        plot.installEventFilter(self)

    def show_colours(self, by_name: Mapping[str, str]) -> None:
        entries = (
            f"<span style='color: {colour}'>●</span>&nbsp;{as_markup(name).replace(' ', '&nbsp;')}"
            for name, colour in by_name.items()
            if name
        )
        if (text := " &nbsp;".join(entries)) != self.text():
            self.setText(text)
            self._take_place()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Show):
            self._take_place()
        return False

    def _take_place(self) -> None:
        width_px = self._plot.width()
        height_px = self.heightForWidth(width_px) if self.text() else 0
        self.setGeometry(0, self._plot.height() - height_px, width_px, height_px)
        self._plot.plotItem.layout.setContentsMargins(0, 0, 0, height_px)
