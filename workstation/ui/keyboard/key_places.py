"""What a key is on a US keyboard, whatever the layout makes of it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent

# Each row by the PC scan code of its first key.
_ROWS = {2: "1234567890-=", 16: "qwertyuiop[]", 30: "asdfghjkl;'`", 43: "\\zxcvbnm,./"}
_BY_SCAN_CODE = {first + step: key for first, keys in _ROWS.items() for step, key in enumerate(keys)}
_XKB_OFFSET = 8  # X11 and Wayland add it to the scan code
_MAC_KEYS = "asdfhgzxcv bqweryt123465=97-80]ou[ip lj'k;\\,/nm.  `"  # by virtual key code
_BY_MAC_CODE = {code: key for code, key in enumerate(_MAC_KEYS) if key != " "}
_SHIFTED = str.maketrans("1234567890-=[];'`\\,./", '!@#$%^&*()_+{}:"~|<>?')

_OTHER_SCRIPTS = (range(0x0370, 0x1E00), range(0x2D00, 0xA720), range(0xFB1D, 0xFF00))
# Places where Greek, Hebrew and Arabic have a sign instead of a letter, and Latin layouts do not.
_SIGNS_OF_OTHER_SCRIPTS = {("q", ";"), ("q", "/"), ("w", "'"), ("z", "~"), ("l", "/")}


def place_of(event: QKeyEvent) -> str:
    """The character without Shift. Empty outside the main block, and for an event that no key made."""
    platform = QGuiApplication.platformName()
    if platform == "cocoa":
        return _BY_MAC_CODE.get(event.nativeVirtualKey(), "")
    return _BY_SCAN_CODE.get(event.nativeScanCode() - (0 if platform == "windows" else _XKB_OFFSET), "")


def us_text(event: QKeyEvent) -> str:
    place = place_of(event)
    text = event.text()
    if not place:
        return text
    is_shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
    if not place.isalpha():
        return place.translate(_SHIFTED) if is_shifted else place
    has_case = text.lower() != text.upper()  # then it tells of Caps Lock too
    return place.upper() if (text.isupper() if has_case else is_shifted) else place


def shortcut_key(event: QKeyEvent) -> int:
    """A Latin layout keeps its letters, and another goes by place. So do digits with Ctrl, as on AZERTY."""
    key = event.key()
    place = place_of(event)
    is_foreign = any(key in script for script in _OTHER_SCRIPTS)
    is_foreign_sign = key <= Qt.Key.Key_AsciiTilde and (place, chr(key)) in _SIGNS_OF_OTHER_SCRIPTS
    is_numbered = place.isdigit() and event.modifiers() == Qt.KeyboardModifier.ControlModifier
    return ord(place.upper()) if place and (is_foreign or is_foreign_sign or is_numbered) else key
