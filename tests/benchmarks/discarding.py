"""The error-against-discard curve: same-hand pairs that miss, as the pictures of least quality are dropped.

python tests/benchmarks/discarding.py SCRATCH
"""

import json
import sys
from collections import defaultdict
from itertools import combinations

import numpy as np
import real_sets

from workstation.matching import elastic
from workstation.workflows.batch import in_order
from workstation.workflows.samples.analysis import analyse_file, default_parameters

SURE_SCORE = 6
DISCARDED_SHARES = (0, 0.02, 0.05, 0.1, 0.2)
MOST_OF_A_HAND = 50


def judged(sample):
    analysis = analyse_file(sample.path, default_parameters())
    return analysis.template, analysis.detection.quality, analysis.detection.status == "ok"


def curve(scratch, name):
    by_hand = defaultdict(list)
    for sample, picture in in_order(judged, real_sets.samples(name, scratch)):
        by_hand[sample.hand].append(picture)
    pairs = []
    for pictures in by_hand.values():
        pictures = pictures[:: -(-len(pictures) // MOST_OF_A_HAND)]
        for (one, one_quality, one_is_ok), (two, two_quality, two_is_ok) in combinations(pictures, 2):
            is_sure = bool(one and two and elastic.score([one], [two])[0, 0] >= SURE_SCORE)
            pairs.append((is_sure, min(one_quality, two_quality), one_is_ok and two_is_ok))
    is_sure, quality, is_ok = np.array(pairs).T
    limits = np.quantile([it[1] for pictures in by_hand.values() for it in pictures], DISCARDED_SHARES)
    missed = [round(100 * float(1 - is_sure[quality >= limit].mean()), 1) for limit in limits]
    return {
        "missed_by_discarded_share": dict(zip(DISCARDED_SHARES, missed, strict=True)),
        "sure_where_both_ok": round(100 * float(is_sure[is_ok > 0].mean()), 1),
    }


if __name__ == "__main__":
    for name in ("harsh", "rooms", "webcam"):
        print(json.dumps({"set": name, **curve(sys.argv[1], name)}), flush=True)
