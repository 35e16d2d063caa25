"""Prints the baseline's milliseconds for a template with its palm, which its own `speed` leaves out.

BASELINE_PYTHON tests/benchmarks/baseline_template.py TOOLS IMAGE...
"""

import sys

from timing import median_ms

tools, *images = sys.argv[1:]
sys.path.insert(0, tools)

import baseline  # noqa: E402

print(median_ms(lambda image: baseline.template(image, palms=[]), images))
