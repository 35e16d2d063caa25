"""A SANE scanner, kept in a child process so that a driver's crash or hang cannot reach the program."""

import importlib.util
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self

from workstation.capture.decoding.refusals import MAX_MEGAPIXELS
from workstation.capture.scanner.records import (
    Device,
    Fault,
    Limits,
    Offer,
    Scan,
    ScannerError,
    Settings,
)
from workstation.capture.scanner.sane_config import is_local
from workstation.capture.scanner.scan_picture import finish_scan
from workstation.support.child_processes import Child, Connection, start_child
from workstation.support.private_files import remove_abandoned_drafts

# The share done; None while warming up or if the length is unknown.
ScanProgress = Callable[[float | None], None]

_POLL_S = 0.05
_PARTING_S = 0.5  # most drivers are done by then


def missing() -> str | None:
    """What to install before scanning can work, or None. Does not touch SANE."""
    return None if importlib.util.find_spec("sane") else Fault.NO_SUPPORT.text


class Scanner:
    """Calls block, so make them from a worker thread; `cancel` and `close` may come from any other.

    Each call gets a fresh process, so nothing is left over from a fault and a retry is the same call again.
    A process that is still finishing, in this program or another, is waited for; `on_wait` is told so.
    """

    def __init__(
        self,
        *,
        silence_limit_s: float = 90.0,  # a cold lamp can take a minute
        wind_down_s: float = 240.0,  # genesys waits up to 200 s for its carriage
        on_wait: Callable[[], object] = lambda: None,
    ) -> None:
        self._silence_limit_s = silence_limit_s
        self._wind_down_s = wind_down_s
        self._on_wait = on_wait
        self._one_call = threading.Lock()
        self._cancelled = threading.Event()
        self._reaper: threading.Thread | None = None

    def devices(self, *, network: bool = False) -> list[Device]:
        return self._call("list_devices", (network,), not network)

    def offer(self, device: Device) -> Offer:
        return self._call("describe", (device,), is_local(device))

    def scan(
        self,
        device: Device | None = None,
        settings: Settings | None = None,
        progress: ScanProgress | None = None,
    ) -> Scan:
        """A whole picture or a `ScannerError`. With no device, the first local scanner is used."""
        settings = settings or Settings()
        raw = self._call("scan", (device, settings, MAX_MEGAPIXELS), is_local(device), progress)
        scan = finish_scan(raw, mirror=settings.mirror)
        self._raise_if_cancelled()
        return scan

    def cancel(self) -> None:
        """Make the running call, if any, raise `Fault.CANCELLED` at once."""
        self._cancelled.set()

    def close(self) -> None:
        """Cancel. A driver that is still finishing is left to it, and its process ends by itself."""
        self.cancel()
        with self._one_call:
            if self._reaper:
                self._reaper.join(_PARTING_S)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _call(
        self, job: str, arguments: tuple[Any, ...], local_only: bool, progress: ScanProgress | None = None
    ) -> Any:
        if missing():
            raise ScannerError(Fault.NO_SUPPORT)
        with self._one_call:
            self._cancelled.clear()
            if progress:
                progress(None)
            limits = Limits(self._silence_limit_s, self._wind_down_s)
            connection, child = start_child("workstation.capture.scanner.sane_child")
            try:
                with connection:  # closing it tells the child to cancel
                    connection.send((job, arguments, local_only, limits))
                    return self._await_answer(connection, child, progress)
            finally:
                self._reaper = threading.Thread(
                    target=_reap, args=(child,), name="scanner-reaper", daemon=True
                )
                self._reaper.start()

    def _await_answer(self, connection: Connection, child: Child, progress: ScanProgress | None) -> Any:
        last_heard = time.monotonic()
        last_kind = ""
        while True:
            self._raise_if_cancelled()
            ended = child.poll() is not None
            if connection.poll(_POLL_S):
                try:
                    kind, content = connection.recv()
                except (EOFError, OSError):
                    raise ScannerError(Fault.CRASHED) from None
                if kind == "answer":
                    return content
                if kind == "error":
                    raise content
                if kind == "waiting" and last_kind != kind:
                    self._on_wait()
                if kind == "progress" and progress:
                    progress(content)
                last_kind = kind
                last_heard = time.monotonic()
            elif ended:
                raise ScannerError(Fault.CRASHED)
            elif time.monotonic() - last_heard > self._silence_limit_s:
                _kill(child)
                raise ScannerError(Fault.HUNG)

    def _raise_if_cancelled(self) -> None:
        if self._cancelled.is_set():
            raise ScannerError(Fault.CANCELLED)


def _reap(child: Child) -> None:
    if child.wait():
        _kill(child)  # a reader that it left would hold the scanner
        remove_abandoned_drafts()  # its folder of settings


def _kill(child: Child) -> None:
    """With its process group, as some drivers fork a reader."""
    if sys.platform == "win32":
        child.kill()
    else:
        with suppress(ProcessLookupError, PermissionError):  # macOS gives the second for a group of zombies
            os.killpg(child.pid, signal.SIGKILL)
