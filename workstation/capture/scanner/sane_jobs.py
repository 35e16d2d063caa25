"""Listing, describing and scanning, each run once in a child process of its own."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any, TypeVar

import _sane
import sane

from workstation.capture.scanner import sane_options
from workstation.capture.scanner.records import (
    Device,
    Fault,
    Offer,
    RawScan,
    Remark,
    ScannerError,
    Settings,
    scanners_among,
)
from workstation.capture.scanner.sane_link import Link
from workstation.capture.scanner.sane_turns import await_all_drivers, turn_at
from workstation.support.translation import QT_TR_NOOP

T = TypeVar("T")

_INVALID = "Invalid argument"
_FAULTS = {  # python-sane passes on only the text of a status
    "Device busy": Fault.BUSY,
    "Scanner cover is open": Fault.COVER_OPEN,
    "Document feeder jammed": Fault.JAMMED,
    "Document feeder out of documents": Fault.FEEDER_EMPTY,
    "Error during device I/O": Fault.DISCONNECTED,
    "Access to resource has been denied": Fault.DENIED,
    "Out of memory": Fault.TOO_LARGE,
    "Operation was canceled": Fault.CANCELLED,
    "End of file reached": Fault.SHORT,
}
_BUSY_PAUSES_S = (0.3, 1.0)
_PROGRESS_INTERVAL_S = 0.05
_STOP_READING_S = 10.0
_STOP_STARTING_S = 60.0  # warming the lamp and calibrating cannot be cut short in most drivers
_PARKING_S = 40.0  # in sane_cancel or sane_exit; sane_close gets the whole time to wind down


def run(job: str, arguments: tuple[Any, ...], link: Link) -> None:
    """Answers go out before the device is released, because that can take minutes."""
    with ExitStack() as turn:
        with _reporting_faults(link):
            sane.init()
            if job == "list_devices":
                await_all_drivers(link)
                link.send("answer", _list_devices(*arguments))
            else:
                wanted = arguments[0] or _first_scanner(link)
                turn.enter_context(turn_at(wanted.driver, link))
                device, handle = _open(wanted)
                with _releasing(handle, link), _reporting_faults(link):
                    answer: Offer | RawScan
                    if job == "describe":
                        answer = sane_options.offer(handle, device)
                    else:
                        answer = _scan(handle, device, link, *arguments[1:])
                    link.send("answer", answer)
        link.allow(_PARKING_S)
        sane.exit()


@contextmanager
def _reporting_faults(link: Link) -> Iterator[None]:
    try:
        yield
    except ScannerError as error:
        link.send("error", error)
    except _sane.error as error:
        fault = _FAULTS.get(str(error))
        said = Remark(QT_TR_NOOP("It said: {status}."), status=str(error))
        link.send("error", ScannerError(fault) if fault else ScannerError(Fault.REFUSED, said))


@contextmanager
def _releasing(handle: Any, link: Link) -> Iterator[None]:
    try:
        yield
    finally:
        link.allow(_PARKING_S)
        handle.cancel()  # SANE wants this after every scan, finished or not
        link.allow(math.inf)
        handle.close()


def _list_devices(network: bool) -> list[Device]:
    local = [Device(*entry[:3]) for entry in sane.get_devices(localOnly=True)]
    if not network:
        return local
    names = {device.name for device in local}
    everywhere = sane.get_devices(localOnly=False)
    return local + [
        Device(name, vendor, model, True) for name, vendor, model, _ in everywhere if name not in names
    ]


def _first_scanner(link: Link) -> Device:
    await_all_drivers(link)
    scanners = scanners_among(_list_devices(False))
    if not scanners:
        raise ScannerError(Fault.NO_SCANNER)
    return scanners[0]


def _open(device: Device) -> tuple[Device, Any]:
    try:
        return device, _when_free(sane.open, device.name)
    except _sane.error as error:
        if _FAULTS.get(str(error)) in (Fault.BUSY, Fault.DENIED):
            raise
    moved = _find_again(device)
    return moved, _when_free(sane.open, moved.name)


def _find_again(device: Device) -> Device:
    twins = [
        found
        for found in (_list_devices(device.network) if device.model else [])
        if (found.driver, found.label) == (device.driver, device.label)
    ]
    if not twins:
        raise ScannerError(
            Fault.NOT_FOUND, Remark(QT_TR_NOOP("Nothing answers as '{name}'."), name=device.label)
        )
    if len(twins) > 1:
        wording = QT_TR_NOOP("{count} scanners are called '{name}'.")
        raise ScannerError(Fault.NOT_FOUND, Remark(wording, count=len(twins), name=device.label))
    return twins[0]


def _when_free(action: Callable[..., T], *arguments: object) -> T:
    for pause_s in _BUSY_PAUSES_S:
        try:
            return action(*arguments)
        except _sane.error as error:
            if _FAULTS.get(str(error)) is not Fault.BUSY:
                raise
        time.sleep(pause_s)
    return action(*arguments)


def _scan(handle: Any, device: Device, link: Link, settings: Settings, max_megapixels: int) -> RawScan:
    notes = tuple(sane_options.apply_settings(handle, settings))
    dpi = sane_options.resolution_dpi(handle)
    size_mm = sane_options.size_mm(handle)

    def interrupt(limit_s: float) -> None:
        link.allow(limit_s)
        handle.cancel()

    def start() -> None:
        with link.interruptible(partial(interrupt, _STOP_STARTING_S)):  # escl makes its whole scan in here
            handle.start()

    def read(parameters: Any) -> RawScan:
        _check_readable(parameters, max_megapixels)
        _, _, (expected_columns, _), _, bytes_per_row = parameters
        rows = _RowCounter(handle, link)
        with link.interruptible(partial(interrupt, _STOP_READING_S)):
            # The call under arr_snap, made directly so that it leaves the final cancel to us.
            data, columns, _, channels, sample_bytes = handle.dev.snap(True, True, rows)
        stride = bytes_per_row if columns == expected_columns else 0
        return RawScan(data, columns, channels, sample_bytes, stride, rows.total, dpi, size_mm, device, notes)

    _when_free(start)
    try:
        return read(handle.get_parameters())  # exact only after the start
    except _sane.error as error:
        if str(error) != _INVALID:
            raise
    # epsonscan2 answers only once after the start, and python-sane needs that answer itself.
    handle.cancel()
    estimate = handle.get_parameters()
    _when_free(start)
    return read(estimate)


def _check_readable(parameters: Any, max_megapixels: int) -> None:
    frame, _, (columns, rows), depth, _ = parameters
    if frame not in ("gray", "color"):
        raise ScannerError(
            Fault.UNUSABLE_MODE, Remark(QT_TR_NOOP("The scanner sends its colours in separate passes."))
        )
    if depth == 1:
        raise ScannerError(Fault.UNUSABLE_MODE, Remark(QT_TR_NOOP("Pure black and white shows no creases.")))
    if columns < 1:
        raise ScannerError(Fault.BAD_OPTION, Remark(QT_TR_NOOP("The scan area is empty.")))
    if columns * rows > max_megapixels * 10**6:
        raise ScannerError(
            Fault.TOO_LARGE, Remark(QT_TR_NOOP("The limit is {limit} megapixels."), limit=max_megapixels)
        )


class _RowCounter:
    """python-sane's progress callback. It must never raise: that crashes the interpreter."""

    def __init__(self, handle: Any, link: Link) -> None:
        self._handle = handle
        self._link = link
        self._last_sent = -math.inf
        self.total: int | None = None

    def __call__(self, done: int, total: int) -> None:
        self.total = total if total > 0 else None
        if done == total or time.monotonic() - self._last_sent >= _PROGRESS_INTERVAL_S:
            self._last_sent = time.monotonic()
            if not self._link.send("progress", min(1.0, done / total) if self.total else None):
                with suppress(_sane.error):
                    self._handle.cancel()
