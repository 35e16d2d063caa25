"""Material Design icons by name, from the font that QtAwesome installs.

Importing QtAwesome itself takes a fifth of a second, and its icons call back into Python at every paint.
"""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QIcon, QPainter, QPixmap

BUTTON_PX = 18


@cache
def _font() -> tuple[str, dict[str, str]]:
    """Its family, and each icon's code point."""
    package = find_spec("qtawesome")
    if package is None or package.origin is None:
        raise ImportError("QtAwesome is not installed")
    folder = Path(package.origin).with_name("fonts")
    [glyphs], [names] = (folder.glob(f"materialdesignicons6-*.{suffix}") for suffix in ("ttf", "json"))
    [family] = QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(glyphs)))
    return family, json.loads(names.read_bytes())


@cache
def _pixmap(name: str, colour: str, size_px: int, ratio: float) -> QPixmap:
    family, codes = _font()
    (font := QFont(family)).setPixelSize(size_px)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    pixmap = QPixmap(round(size_px * ratio), round(size_px * ratio))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setFont(font)
        painter.setPen(QColor(colour))
        painter.drawText(
            QRect(0, 0, size_px, size_px), Qt.AlignmentFlag.AlignCenter, chr(int(codes[name], 16))
        )
    return pixmap


def paint_icon(painter: QPainter, place: QRect, name: str, colour: str) -> None:
    painter.drawPixmap(place, _pixmap(name, colour, place.height(), painter.device().devicePixelRatioF()))


@cache
def button_icon(name: str, colour: str, disabled: str, checked: str) -> QIcon:
    icon = QIcon()
    for ratio in {screen.devicePixelRatio() for screen in QGuiApplication.screens()}:
        icon.addPixmap(_pixmap(name, colour, BUTTON_PX, ratio))
        icon.addPixmap(_pixmap(name, disabled, BUTTON_PX, ratio), QIcon.Mode.Disabled)
        icon.addPixmap(_pixmap(name, checked, BUTTON_PX, ratio), QIcon.Mode.Normal, QIcon.State.On)
    return icon
