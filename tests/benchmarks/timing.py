"""The time of one piece of work. It needs no package, so the baseline's environment can run it too."""

import statistics
import time


def median_ms(work, inputs):
    """After one call that loads whatever the work needs."""

    def once(it):
        start = time.perf_counter()
        work(it)
        return (time.perf_counter() - start) * 1000

    work(inputs[0])
    return round(statistics.median(map(once, inputs)), 1)
