"""The one thing that the person should do now, large enough to read from where they stand."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from workstation.ui.theme import colours

USUAL_HEIGHT_PX = 64
LETTER_SHARE = 0.6  # of the line's height


class InstructionLine(QWidget):
    """Its letters fit the room that it is given, so a new text never moves the picture."""

    def __init__(self, height_px: int = USUAL_HEIGHT_PX) -> None:
        super().__init__()
        self._text = ""
        self.setFixedHeight(height_px)

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.setAccessibleName(text)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        font = QFont(self.font())
        font.setWeight(QFont.Weight.DemiBold)
        font.setPixelSize(round(LETTER_SHARE * self.height()))
        if (needed_px := QFontMetrics(font).horizontalAdvance(self._text)) > self.width():
            font.setPixelSize(max(1, font.pixelSize() * self.width() // needed_px - 1))
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.setPen(QColor(colours().text))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self._text)
