"""Prints the milliseconds of the Python API's calls, in a process that is set up as a user's script is.

CREASE_PASSPHRASE=... python tests/benchmarks/python_api.py DATABASE IMAGE...
"""

import json
import os
import sys
from itertools import pairwise

from timing import median_ms

import workstation

database, *images = sys.argv[1:]
samples = [it for it in map(workstation.analyse, images) if it.is_usable]
figures = {
    "analyse_ms": median_ms(workstation.analyse, images),
    "score_ms": median_ms(lambda pair: workstation.score(*pair), list(pairwise(samples))),
}
with workstation.open_desk(database, os.environ["CREASE_PASSPHRASE"]) as desk:
    figures["identify_ms"] = median_ms(desk.identify, samples)
print(json.dumps(figures))
