"""Words that a widget paints itself."""

from PySide6.QtWidgets import QWidget


class PaintedText(QWidget):
    """Unlike a label, it lays nothing out again when its text changes."""

    def __init__(self) -> None:
        super().__init__()
        self._text = ""

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.setAccessibleName(text)
            self.update()
