"""Reads and sets the options of an open SANE device. Runs in the child process."""

import math
import os
from typing import Any

import _sane

from workstation.capture.scanner.presets import Preset
from workstation.capture.scanner.records import (
    Device,
    Fault,
    Offer,
    OptionValue,
    Remark,
    ScannerError,
    Settings,
)
from workstation.support.translation import QT_TR_NOOP

_CORNERS = ("tl_x", "tl_y", "br_x", "br_y")
_ORDER = ("source", "mode", "depth", "resolution", *_CORNERS)  # each may change what the next one allows
_USUAL_DPI = (75, 100, 150, 200, 300, 400, 600, 1200)
_WORD_BYTES = 4
_TRUTH = dict.fromkeys(("1", "true", "yes", "on"), 1) | dict.fromkeys(("0", "false", "no", "off"), 0)


def offer(handle: Any, device: Device) -> Offer:
    apply_settings(handle, Settings())
    left, top, right, bottom = (_span_mm(handle, name) for name in _CORNERS)
    bed_mm = (left[0], top[0], right[1], bottom[1]) if left and top and right and bottom else None
    dpi = resolution_dpi(handle)
    resolutions = {*_resolutions(handle), round(dpi)} if dpi else set()
    mode = handle.mode if _settable(handle, "mode") else None
    return Offer(
        device, tuple(sorted(resolutions)), _modes(handle), bed_mm, round(dpi) if dpi else None, mode
    )


def apply_settings(handle: Any, settings: Settings) -> list[Remark]:
    """Set everything, then read it back. Returns a note for each wish that was not met."""
    options = {name.replace("-", "_"): value for name, value in settings.options.items()}
    fields: dict[str, OptionValue | None] = {"mode": settings.mode, "resolution": settings.resolution_dpi}
    if settings.area_mm:
        fields.update(zip(_CORNERS, settings.area_mm, strict=True))
    lacking = []
    asked = {}
    for name in (*_ORDER, *(name for name in options if name not in _ORDER)):
        usable = _span_mm(handle, name) if name in _CORNERS else _settable(handle, name)
        if name in options:
            asked[name] = _set(handle, name, options[name])
        elif (wish := fields.get(name)) is not None:
            if usable:
                asked[name] = _set(handle, name, wish)
            else:
                lacking.append("area" if name in _CORNERS else name)
        elif _settable(handle, name) and (default := _better_default(handle, name)) is not None:
            _set(handle, name, default)
    left_out = QT_TR_NOOP("This scanner has no {option} setting, so it was left out.")
    notes = [Remark(left_out, option=name) for name in dict.fromkeys(lacking)]
    changed = QT_TR_NOOP("The scanner set {option} to {actual} instead of {asked}.")
    for name, value in asked.items():
        if _readable(handle, name) and _differs(value, actual := getattr(handle, name)):
            notes.append(Remark(changed, option=name, actual=_shown(actual), asked=_shown(value)))
    return notes


def resolution_dpi(handle: Any) -> float | None:
    return float(handle.resolution) if _readable(handle, "resolution") and handle.resolution >= 1 else None


def size_mm(handle: Any) -> tuple[float, float] | None:
    """Width and height of the area that will be scanned."""
    if not all(_span_mm(handle, name) for name in _CORNERS):
        return None
    width = abs(handle.br_x - handle.tl_x)
    height = abs(handle.br_y - handle.tl_y)
    if not width or not height:
        raise ScannerError(Fault.BAD_OPTION, Remark(QT_TR_NOOP("The scan area is empty.")))
    return width, height


def _better_default(handle: Any, name: str) -> OptionValue | None:
    """Many drivers start in line art, at a slow resolution or on the feeder, or scan one corner."""
    choices = handle.opt[name].constraint
    if name in _CORNERS and choices:
        ends = choices[:2] if isinstance(choices, tuple) else choices
        return min(ends) if name.startswith("tl") else max(ends)
    if name == "source" and isinstance(choices, list):
        return next((source for source in choices if "flatbed" in source.lower()), None)
    if name == "mode":
        colour = [mode for mode in _modes(handle) if "color" in mode.lower()]
        grey = [mode for mode in _modes(handle) if "gray" in mode.lower()]
        return min(colour or grey, key=len, default=None)  # longer names are deep or dithered variants
    if name == "depth" and isinstance(choices, list) and 8 in choices:
        return 8
    if name == "resolution":
        return Preset.FAST.dpi_among(_resolutions(handle))
    return None


def _modes(handle: Any) -> tuple[str, ...]:
    return tuple(handle.opt["mode"].constraint or ()) if _settable(handle, "mode") else ()


def _resolutions(handle: Any) -> list[int]:
    allowed = handle.opt["resolution"].constraint if _settable(handle, "resolution") else []
    if isinstance(allowed, list):
        return sorted(round(dpi) for dpi in allowed)
    low, high, step = allowed or (0, math.inf, 0)
    return [dpi for dpi in _USUAL_DPI if low <= dpi <= high and (step <= 1 or (dpi - low) % step == 0)]


def _span_mm(handle: Any, name: str) -> tuple[float, float] | None:
    """The limits of one edge of the area. None also where a driver counts it in pixels."""
    if not _settable(handle, name):
        return None
    option = handle.opt[name]
    return (
        option.constraint[:2] if option.unit == _sane.UNIT_MM and type(option.constraint) is tuple else None
    )


def _readable(handle: Any, name: str) -> bool:
    """python-sane accepts any name as a plain attribute, and mishandles buttons and arrays."""
    option = handle.opt.get(name) if name else None
    if option is None or not option.is_active() or option.type == _sane.TYPE_BUTTON:
        return False
    return option.type == _sane.TYPE_STRING or option.size <= _WORD_BYTES


def _settable(handle: Any, name: str) -> bool:
    return _readable(handle, name) and bool(handle.opt[name].is_settable())


def _set(handle: Any, name: str, wish: OptionValue) -> OptionValue:
    if not _settable(handle, name):
        inactive = QT_TR_NOOP("'{option}' cannot be set now. It offers: {options}.")
        unknown = QT_TR_NOOP("'{option}' is not an option of this scanner. It offers: {options}.")
        wording = inactive if name in handle.opt else unknown
        names = ", ".join(sorted(other for other in handle.opt if _settable(handle, other)))
        raise ScannerError(Fault.BAD_OPTION, Remark(wording, option=name, options=names))
    option = handle.opt[name]
    try:
        value = _converted(str(wish), option.type)
        setattr(handle, name, value)
    except (ValueError, KeyError, _sane.error) as error:
        if isinstance(error, _sane.error) and str(error) != "Invalid argument":
            raise
        raise ScannerError(Fault.BAD_OPTION, _what_it_takes(name, option, wish)) from error
    return value


def _converted(text: str, kind: int) -> OptionValue:
    if kind == _sane.TYPE_STRING:
        return os.fsencode(text).decode("latin-1")  # python-sane sends Latin-1, so this passes bytes through
    if kind == _sane.TYPE_BOOL:
        return _TRUTH[text.strip().lower()]
    number = float(text)
    if kind == _sane.TYPE_FIXED and abs(number) < 2**15:
        return number
    if kind == _sane.TYPE_INT and number.is_integer() and abs(number) < 2**31:
        return int(number)
    raise ValueError(text)


def _what_it_takes(name: str, option: Any, wish: OptionValue) -> Remark:
    if isinstance(option.constraint, list):
        wording = QT_TR_NOOP("'{option}' takes one of {choices}, not '{wish}'.")
        return Remark(wording, option=name, choices=", ".join(map(_shown, option.constraint)), wish=wish)
    if option.constraint:
        whole = QT_TR_NOOP("'{option}' takes a whole number from {low:g} to {high:g}, not '{wish}'.")
        fractional = QT_TR_NOOP("'{option}' takes a number from {low:g} to {high:g}, not '{wish}'.")
        low, high, _ = option.constraint
        wording = whole if option.type == _sane.TYPE_INT else fractional
        return Remark(wording, option=name, low=low, high=high, wish=wish)
    wording = {
        _sane.TYPE_BOOL: QT_TR_NOOP("'{option}' takes yes or no, not '{wish}'."),
        _sane.TYPE_INT: QT_TR_NOOP("'{option}' takes a whole number, not '{wish}'."),
        _sane.TYPE_FIXED: QT_TR_NOOP("'{option}' takes a number, not '{wish}'."),
    }.get(option.type, QT_TR_NOOP("'{option}' takes other text, not '{wish}'."))
    return Remark(wording, option=name, wish=wish)


def _differs(asked: OptionValue, actual: OptionValue) -> bool:
    if isinstance(asked, str) or isinstance(actual, str):
        return str(asked).lower() != str(actual).lower()
    return not math.isclose(asked, actual, rel_tol=0.002, abs_tol=0.1)


def _shown(value: OptionValue) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)
