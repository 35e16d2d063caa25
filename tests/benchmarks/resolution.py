"""Measures the table of resolutions in docs/scanners.md, one JSON line a row.

python tests/benchmarks/resolution.py [desk] [flatbed]
"""

import json
import os
import sys

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import cv2
import numpy as np
import real_sets

from workstation.matching import elastic
from workstation.matching.decision import DEFAULT_RISK, threshold
from workstation.workflows.batch import in_order
from workstation.workflows.samples.analysis import analyse, default_parameters

FINGER_MM = 19  # assumed: the mean width of an adult's four fingers
RESOLUTIONS_DPI = (100, 75, 60, 50, 40, 30, 20)


def measure(data):
    """The template, the status and the mean finger width in pixels."""
    analysis = analyse(data, default_parameters())
    widths_px = [finger.width_px for finger in analysis.detection.fingers]
    return analysis.template, analysis.detection.status, np.mean(widths_px) if widths_px else np.nan


def reduced(path, factor):
    """Each pixel is the mean of its area, as on a sensor."""
    pixels = cv2.resize(cv2.imread(str(path)), None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".bmp", pixels)[1].tobytes()


def figures(hands, results):
    """In per cent. A failed image misses all its pairs."""
    templates, statuses, _ = zip(*results, strict=True)
    usable = [row for row, template in enumerate(templates) if template]
    scores = np.full((len(hands), len(hands)), -np.inf)
    scores[np.ix_(usable, usable)] = elastic.score_all_pairs([templates[row] for row in usable])
    upper, same = np.triu(np.ones_like(scores, bool), 1), hands[:, None] == hands
    genuine, impostor = scores[upper & same], scores[upper & ~same]
    needed = threshold(DEFAULT_RISK, 1000)
    shares = {
        "not_ok": np.array(statuses) != "ok",
        "missed": genuine < needed,
        "false_matches": impostor >= needed,
    }
    return {name: round(100 * float(flags.mean()), 3) for name, flags in shares.items()} | {
        "median_score": round(float(np.median(genuine)), 1),
        "genuine_pairs": len(genuine),
    }


def run(name):
    samples = real_sets.samples(name, scratch=None)
    hands, paths = np.array([it.hand for it in samples]), [it.path for it in samples]

    def row(dpi, read):
        results = [result for _, result in in_order(lambda path: measure(read(path)), paths)]
        finger_px = float(np.nanmedian([width_px for _, _, width_px in results]))
        dpi = dpi or finger_px / FINGER_MM * 25.4
        head = {"set": name, "dpi": round(dpi), "finger_px": round(finger_px)}
        print(json.dumps(head | figures(hands, results)), flush=True)
        return dpi

    # One factor for a whole set, so that small hands stay small.
    full_dpi = row(None, lambda path: path.read_bytes())
    for dpi in RESOLUTIONS_DPI:
        if dpi < 0.95 * full_dpi:
            row(dpi, lambda path, factor=dpi / full_dpi: reduced(path, factor))


if __name__ == "__main__":
    for name in sys.argv[1:] or ("desk", "flatbed"):
        run(name)
