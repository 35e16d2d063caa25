"""Among simulated hands: does the shortlist change a real probe's first candidate, and are strangers named?

python tests/benchmarks/shortlist_check.py SCRATCH [--hands N] [--sure SCORE]
"""

import argparse
import json
import math
import os
from collections import Counter, defaultdict
from contextlib import closing
from dataclasses import replace

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
import simulated

from workstation.matching import calibration, elastic
from workstation.matching.decision import DEFAULT_RISK, decide, threshold
from workstation.matching.parts import Fit
from workstation.matching.template import Template
from workstation.storage.people import subjects
from workstation.workflows.desk import Desk

COUNT = 100_000
RISKS = (0.1, 0.01, 0.001)
_ROUNDING = 1e-3  # in score
_BLOCK = 128  # templates


class FullSearch:
    """A simulated hand's parts are the pool's, so fitting the pool once fits every hand."""

    def __init__(self, scratch, count):
        self._scratch = scratch
        self._recipes = simulated.recipes(count)
        pool = simulated.pool(scratch)
        blocks = [pool[it : it + _BLOCK] for it in range(0, len(pool), _BLOCK)]
        self._blocks = [(elastic.fixed_patches(it), len(it)) for it in blocks]

    def best_above(self, probe, least):
        """The best score of a simulated hand, or `least` if none is higher."""
        rivals = self._recipes
        if not probe.template.is_single:  # a lone finger is tried mirrored too, which the bound leaves out
            rivals = rivals[self._bounds(probe) > least]
        for start in range(0, len(rivals), _BLOCK):
            hands = [simulated.hand(self._scratch, it) for it in rivals[start : start + _BLOCK]]
            least = max(least, float(probe.scores(hands).max()))
        return least

    def _bounds(self, probe):
        """The scores before the allowance for patterns, which only lowers them."""
        of_pool = np.concatenate([probe.fit(*it) for it in self._blocks], axis=1)
        constants = calibration.shipped()
        found = calibration.evidence(Fit(*of_pool[:, self._recipes, simulated.PARTS]), constants)
        return calibration.scores(found, np.zeros(len(self._recipes), bool), constants)


def measure(scratch, count=COUNT, sure=math.inf):
    """A first candidate that scores over `sure` is checked against the real hands only."""
    enrolled, probes = simulated.real_hands(scratch)
    real = [Template.from_bytes(findings.template) for _, findings in enrolled.values()]
    full_search = FullSearch(scratch, count)
    counts = defaultdict(Counter)
    highest_stranger = 0.0
    with closing(Desk.open(simulated.database(scratch, count), simulated.PASSPHRASE)) as desk:
        for it in probes:
            with desk.database.reading() as connection:
                own = subjects.find(connection, it.hand).key
            probe = elastic.Probe(it.template)
            ranking = desk.search(probe)[0]
            first = ranking.candidates[0]
            best = max(first.score, float(probe.scores(real).max()))
            if is_searched := best < sure:
                best = full_search.best_above(probe, best)
            is_same = best - first.score < _ROUNDING
            counts[it.set_name].update(
                probes=1,
                searched_in_full=is_searched,
                same_first=is_same,
                match=first.subject_key == own and decide(ranking).decision == "match",
                lost_match=not is_same and best >= threshold(DEFAULT_RISK, ranking.comparisons),
            )
            # Without its own hand in the gallery, the probe is a stranger.
            others = replace(ranking, candidates=tuple(c for c in ranking.candidates if c.subject_key != own))
            named = {f"named_at_{risk}": decide(others, risk=risk).decision == "match" for risk in RISKS}
            counts["as strangers"].update(probes=1, **named)
            highest_stranger = max(highest_stranger, others.candidates[0].score)
    for group, numbers in sorted(counts.items()):
        yield {"work": f"among {count}, {group}"} | {key: int(it) for key, it in numbers.items()}
    yield {"work": f"among {count}, the highest stranger", "score": round(highest_stranger, 1)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", help="a folder outside the repository, for the simulated hands")
    parser.add_argument("--hands", type=int, default=COUNT, help="how many to simulate")
    parser.add_argument("--sure", type=float, default=math.inf, help=measure.__doc__)
    args = parser.parse_args()
    for figures in measure(args.scratch, args.hands, args.sure):
        print(json.dumps(figures), flush=True)
