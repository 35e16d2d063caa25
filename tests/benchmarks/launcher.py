"""Runs its arguments as a command, and writes its seconds, busy cores and peak memory to standard error."""

import json
import resource
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path


def resident_kb(pid):
    """With its children's."""
    with suppress(OSError):
        children = " ".join(it.read_text() for it in Path(f"/proc/{pid}/task").glob("*/children")).split()
        return 4 * int(Path(f"/proc/{pid}/statm").read_text().split()[1]) + sum(map(resident_kb, children))
    return 0


def watch():
    while True:
        peaks_kb.append(resident_kb(process.pid))
        time.sleep(0.2)


start, peaks_kb = time.perf_counter(), []
process = subprocess.Popen(sys.argv[1:], stderr=subprocess.DEVNULL)
threading.Thread(target=watch, daemon=True).start()
status = process.wait()
seconds, usage = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
cores, peak_kb = (usage.ru_utime + usage.ru_stime) / seconds, max(usage.ru_maxrss, *peaks_kb)
json.dump({"seconds": round(seconds, 2), "cores": round(cores, 2), "peak_mb": peak_kb // 1024}, sys.stderr)
sys.exit(status)
