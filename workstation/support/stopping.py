"""Ending in good order when the system asks, so that no draft is left behind."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

from workstation.support.private_files import remove_own_drafts

GRACE_S = 15.0
SIGNALS = tuple(it for it in signal.Signals if it.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"))
_SIGNALLED_STATUS = 128  # shells add the signal's number to this


@contextmanager
def stopping_on_signals(stop: Callable[[signal.Signals], object]) -> Iterator[None]:
    """On the main thread. The first signal calls `stop`, which must make the block end.

    Later ones do nothing, since they would cut the cleaning short. The program then ends by the signal,
    as its parent expects, unless `stop` has turned it into KeyboardInterrupt.
    """
    received: list[signal.Signals] = []
    watchdog = threading.Timer(GRACE_S, lambda: _give_up(received[0]))
    watchdog.daemon = True
    is_fatal = True

    def handle(number: int, _frame: FrameType | None) -> None:
        nonlocal is_fatal
        if received:
            return
        received.append(signal.Signals(number))
        watchdog.start()
        try:
            stop(received[0])
        except KeyboardInterrupt:
            is_fatal = False
            raise

    heeded = [it for it in SIGNALS if signal.getsignal(it) is not signal.SIG_IGN]  # as under nohup
    former = {it: signal.signal(it, handle) for it in heeded}
    try:
        yield
    finally:
        if received:
            remove_own_drafts()
            watchdog.cancel()
        if received and is_fatal:
            signal.signal(received[0], signal.SIG_DFL)
            signal.raise_signal(received[0])
        for it, handler in former.items():
            signal.signal(it, handler)


def unwind(received: signal.Signals) -> None:
    """How a command stops."""
    raise KeyboardInterrupt if received == signal.SIGINT else SystemExit(_SIGNALLED_STATUS + received)


def _give_up(received: signal.Signals) -> None:
    remove_own_drafts()
    os._exit(_SIGNALLED_STATUS + received)
