"""The scanner process's tie to its parent, which it may outlive in order to let a driver finish."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing.connection import Pipe

from workstation.capture.scanner.records import Fault, Limits, ScannerError
from workstation.support.child_processes import Connection

_OWN_RETURN_S = 0.3  # a driver that is sending rows is cancelled between two of them, which is safer


class Link:
    """The parent cancels by closing the connection, or by ending."""

    def __init__(self, connection: Connection, limits: Limits) -> None:
        self._connection = connection
        self._limits = limits
        self._watchdog = _start_watchdog(connection)
        self._interrupting = threading.Lock()
        self._interrupt: Callable[[], object] | None = None
        self._expect_life()
        threading.Thread(target=self._interrupt_when_left, daemon=True).start()

    def send(self, kind: str, content: object = None) -> bool:
        """False once the parent has stopped listening."""
        try:
            self._connection.send((kind, content))
        except OSError:
            return False
        self._expect_life()
        return True

    def raise_if_left(self) -> None:
        if self._connection.poll():  # the parent sends nothing after the job, so this is its end
            raise ScannerError(Fault.CANCELLED)

    @contextmanager
    def interruptible(self, interrupt: Callable[[], object]) -> Iterator[None]:
        """If the parent leaves while the block is stuck in a driver, another thread calls `interrupt`."""
        self._interrupt = interrupt
        try:
            self.raise_if_left()
            yield
        finally:
            with self._interrupting:
                self._interrupt = None

    def allow(self, limit_s: float) -> None:
        """How much longer the process may take to wind down."""
        self._watchdog.send(min(limit_s, self._limits.wind_down_s))

    def _expect_life(self) -> None:
        self._watchdog.send(self._limits.silence_s + self._limits.wind_down_s)

    def _interrupt_when_left(self) -> None:
        self._connection.poll(None)
        time.sleep(_OWN_RETURN_S)
        with self._interrupting:
            if self._interrupt:
                self._interrupt()


def _start_watchdog(parent: Connection) -> Connection:
    """Send it seconds: unless more come by then, it ends this process and any reader that a driver forked.

    It is a process, since a stuck driver can hold the locks that a thread needs, and some use SIGALRM.
    """
    watched = os.getpid()
    listening, telling = Pipe(duplex=False)
    if os.fork():
        listening.close()
        return telling
    try:
        parent.close()
        telling.close()
        limit_s = None
        while listening.poll(limit_s):
            limit_s = listening.recv()
        os.killpg(watched, signal.SIGKILL)
    finally:  # also by EOFError, when the watched process has ended
        os._exit(0)
