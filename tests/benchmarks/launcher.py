"""Runs its arguments as a command, and writes its seconds, busy cores and peak memory to standard error."""

import json
import resource
import subprocess
import sys
import time

start = time.perf_counter()
status = subprocess.call(sys.argv[1:], stderr=subprocess.DEVNULL)
seconds, usage = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
cores = (usage.ru_utime + usage.ru_stime) / seconds
figures = {"seconds": round(seconds, 2), "cores": round(cores, 2), "peak_mb": usage.ru_maxrss // 1024}
json.dump(figures, sys.stderr)
sys.exit(status)
