"""Keeps Python's garbage collector, which stops every thread, from holding up the window."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# Young objects are walked in small batches. Full collections stay as rare as for the commands.
SHORT_PAUSES = 2_000, 10, 100


@contextmanager
def importing_for_good() -> Iterator[None]:
    """What the imports make lasts as long as the program, so no collection walks it, now or later."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(*SHORT_PAUSES)
        gc.enable()
