"""Measures what cutting a hand from its room costs: status, own scores, strangers' scores and time.

python tests/benchmarks/kept_hands.py [EVERY [FIRST]]      takes every so many pictures of each set
"""

import sys
import time
from collections import Counter

import numpy as np
import real_sets
from handsets import read_set

from workstation.detection.live.hand_crop import hand_alone
from workstation.matching.elastic import score_all_pairs
from workstation.workflows.live.kept_sample import kept_sample
from workstation.workflows.samples.analysis import analyse_file, default_parameters

SETS = ("webcam", "rooms", "wild")
NAMED_SCORE = 5  # in a small gallery, at the default risk


def measure(samples):
    """Each usable picture's set and hand, its template, and its crop's."""
    parameters = default_parameters()
    rows, statuses, cutting_s = [], Counter(), []
    for name, sample in samples:
        whole = analyse_file(sample.path, parameters)
        if whole.template:
            started_s = time.process_time()
            hand_alone(whole.detection)
            cutting_s.append(time.process_time() - started_s)
            kept = kept_sample(whole.detection, parameters)
            statuses[f"{whole.detection.status} -> {kept.detection.status}"] += 1
            if kept.template:
                rows.append((name, sample.hand or sample.path.name, whole.template, kept.template))
    print(dict(statuses), f"cutting takes {1000 * np.median(cutting_s):.1f} ms")
    return rows


def main(every=1, first=0):
    samples = [(name, it) for name in SETS for it in read_set(real_sets.folder(name, None))[first::every]]
    names, hands, wholes, crops = zip(*measure(samples), strict=True)
    count = len(names)
    scores = score_all_pairs([*wholes, *crops])
    is_same = np.array(hands)[:, None] == hands
    is_pair = is_same & ~np.eye(count, dtype=bool) & (np.array(names)[:, None] == names)
    blocks = {
        "whole with whole": scores[:count, :count],
        "crop with whole": scores[count:, :count],
        "crop with crop": scores[count:, count:],
    }
    for title, block in blocks.items():
        print(title)
        for name in SETS:
            if len(own := block[is_pair & (np.array(names) == name)]):
                missed = (own < NAMED_SCORE).mean()
                print(f"  {name}: median {np.median(own):.1f}, {missed:.1%} of {len(own)} missed")
        others = block[~is_same]
        tail = np.percentile(others, [99, 99.9, 100]).round(2)
        print(f"  strangers: {len(others)} scores; 99%, 99.9% and highest {tail}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
