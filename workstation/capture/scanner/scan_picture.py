"""Checks a driver's bytes against its claims and makes the picture."""

from pathlib import Path

import numpy as np

from workstation.capture.photos import encode_png
from workstation.capture.scanner.records import Fault, RawScan, Scan, ScannerError
from workstation.detection.geometry import Array
from workstation.support.translation import tr

_SOFTWARE = "Crease scan"
_HEADER_BYTES = 128
_MM_PER_INCH = 25.4
_SIZE_TOLERANCE = 0.1  # drivers round and clip the area a little
# HP's LEDM driver works out its count of rows from the area, and sends what the scanner made of that.
_MISCOUNTED_ROWS = 2
_MISCOUNTED_SHARE = 0.001  # 0.3 mm of A4: at high resolutions the same rounding is more rows


def finish_scan(raw: RawScan, *, mirror: bool) -> Scan:
    pixels = _pixels(raw)
    dpi = raw.claimed_dpi
    notes = tuple(map(str, raw.notes))
    if dpi and raw.size_mm:
        measured_dpi = raw.columns / raw.size_mm[0] * _MM_PER_INCH
        if abs(measured_dpi / dpi - 1) > _SIZE_TOLERANCE:
            note = tr("The scanner claimed {claimed:.0f} dpi but delivered {measured:.0f} dpi.")
            notes += (note.format(claimed=dpi, measured=measured_dpi),)
            dpi = float(round(measured_dpi))
    png = encode_png(pixels[:, ::-1] if mirror else pixels, dpi, software=_SOFTWARE)
    return Scan(png, raw.device, dpi, notes)


def is_scan(path: Path) -> bool:
    """Whether `finish_scan` made this file. Raises OSError."""
    with path.open("rb") as file:
        return f"tEXtSoftware\0{_SOFTWARE}".encode() in file.read(_HEADER_BYTES)


def _pixels(raw: RawScan) -> Array:
    used_bytes = raw.columns * raw.channels * raw.bytes_per_sample
    stride = max(raw.bytes_per_row, used_bytes)
    rows = len(raw.data) // stride if raw.columns else 0
    if rows < _fewest_rows(raw, padded=stride > used_bytes):
        raise ScannerError(Fault.SHORT, tr("Only %n rows arrived.", "", rows))
    table = np.frombuffer(raw.data, np.uint8, rows * stride).reshape(rows, stride)[:, :used_bytes]
    if raw.bytes_per_sample == 2:
        table = (np.ascontiguousarray(table).view(np.uint16) >> 8).astype(np.uint8)
    return table.reshape(rows, raw.columns, 3) if raw.channels == 3 else table


def _fewest_rows(raw: RawScan, *, padded: bool) -> float:
    """SANE reports a scan that stops early as a success, so count what should have come."""
    if raw.promised_rows:
        miscounted = max(_MISCOUNTED_ROWS, raw.promised_rows * _MISCOUNTED_SHARE)
        # python-sane ignores padding, cuts the stream into shorter rows and drops the remainder.
        dropped = 1 if padded else 0
        return max(1, raw.promised_rows - miscounted - dropped)
    if raw.size_mm:
        return max(1, raw.columns * raw.size_mm[1] / raw.size_mm[0] * (1 - _SIZE_TOLERANCE))
    return 1
