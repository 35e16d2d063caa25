"""Plain text in the largest letters that fit a room, in any script."""

from bisect import bisect_left
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QSizeF, Qt
from PySide6.QtGui import QFont, QTextLayout, QTextOption

# Few sizes, since Qt loads a font anew for each.
SIZES_PX = (208, 180, 156, 136, 120, 104, 92, 80, 72, 64, 56, 48, 42, 36, 32, 28, 24, 21, 18, 16, 14, 12, 10)
WHOLE_WORDS_PX = 32  # sooner than go below this size, a long word is broken
ONE_LINE_SHARE = 0.7  # of the size that several lines would allow
LINE_SEPARATOR = "\u2028"
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute
CENTRED = Qt.AlignmentFlag.AlignHCenter


@dataclass(frozen=True)
class Lettering:
    layout: QTextLayout
    size_px: int
    needed: QSizeF

    def fits(self, room: QSizeF) -> bool:
        return self.needed.width() <= room.width() and self.needed.height() <= room.height()


def fitted(text: str, font: QFont, room: QSizeF, largest_px: float, alignment: Qt.AlignmentFlag) -> Lettering:
    """On one line, if that costs little of the size."""

    def at(size_px: int) -> Lettering:
        return _lettered(text, font, size_px, room.width(), alignment)

    sizes_px = [size_px for size_px in SIZES_PX[:-1] if size_px <= largest_px]
    place = bisect_left(sizes_px, True, key=lambda size_px: at(size_px).fits(room))
    largest = at(sizes_px[place] if place < len(sizes_px) else SIZES_PX[-1])
    nearly = (at(size_px) for size_px in sizes_px[place:] if size_px >= ONE_LINE_SHARE * largest.size_px)
    return next((it for it in nearly if it.layout.lineCount() <= 1), largest)


def _lettered(
    text: str, font: QFont, size_px: int, width_px: float, alignment: Qt.AlignmentFlag
) -> Lettering:
    sized = QFont(font)
    sized.setPixelSize(size_px)
    modes = QTextOption.WrapMode
    option = QTextOption(alignment)
    option.setWrapMode(modes.WordWrap if size_px > WHOLE_WORDS_PX else modes.WrapAtWordBoundaryOrAnywhere)
    layout = QTextLayout(text.replace("\n", LINE_SEPARATOR), sized)
    layout.setTextOption(option)
    layout.setCacheEnabled(True)
    needed = QSizeF(0, 0)
    layout.beginLayout()
    while text and (line := layout.createLine()).isValid():
        line.setLineWidth(width_px)
        line.setPosition(QPointF(0, needed.height()))
        needed = QSizeF(max(needed.width(), line.naturalTextWidth()), needed.height() + line.height())
    layout.endLayout()
    return Lettering(layout, size_px, needed)
