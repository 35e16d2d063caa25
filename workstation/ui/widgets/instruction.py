"""The one thing to do now, large enough to read from where a person stands."""

from PySide6.QtCore import QPointF, QSizeF
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent

from workstation.ui.theme import colours
from workstation.ui.widgets.lettering import CENTRED, fitted
from workstation.ui.widgets.painted_text import PaintedText


class Instruction(PaintedText):
    """Its letters fit the room that it is given, so a new text never moves the picture."""

    def __init__(self, letter_share: float) -> None:
        super().__init__()
        self.letter_share = letter_share  # of its height, at most

    def paintEvent(self, event: QPaintEvent) -> None:
        font = QFont(self.font())
        font.setWeight(QFont.Weight.DemiBold)
        lettering = fitted(self._text, font, QSizeF(self.size()), self.letter_share * self.height(), CENTRED)
        with QPainter(self) as painter:
            painter.setPen(QColor(colours().text))
            lettering.layout.draw(painter, QPointF(0, (self.height() - lettering.needed.height()) / 2))
