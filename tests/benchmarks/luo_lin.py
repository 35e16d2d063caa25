"""The figures of luo-lin.md: rank-1 of `legendre` for the people left out of its tuning.

    python tests/benchmarks/luo_lin.py SET [FINDER]

SET is a folder with a labels.csv. Everyone is enrolled, PCA is fitted on the enrolled samples only, and a
picture that fails is a miss. The split means something only for the people of `desk`.
"""

import csv
import random
import sys
from pathlib import Path

import numpy as np

from workstation.matching.methods.legendre import Legendre
from workstation.workflows.samples.analysis import default_parameters, detect_original

SPLIT_SEED = 14
TUNED_PEOPLE = 37
DRAWS = 40
RESAMPLES = 2000
METHODS = {
    "defaults": Legendre(finger="middle"),
    "raw light, length from the axis": Legendre(finger="middle", light="raw", crease_share=0.0),
}


def tuned_people(people):
    shuffled = sorted(set(people))
    random.Random(SPLIT_SEED).shuffle(shuffled)
    return shuffled[:TUNED_PEOPLE]


def hits_and_tries(method, described, hands, enrolled_each):
    """For each sample, over all draws. A hand keeps at least one sample as a probe, if it has two."""
    rng = np.random.default_rng(0)
    hits, tries = np.zeros((2, len(hands)))
    for _ in range(DRAWS):
        samples = [rng.permutation(np.flatnonzero(hands == it)) for it in np.unique(hands)]
        gallery = np.concatenate([it[: np.clip(len(it) - 1, 1, enrolled_each)] for it in samples])
        probes = np.setdiff1d(np.arange(len(hands)), gallery)
        enrolled = [described[it] for it in gallery]
        scores = method.fit(enrolled, hands[gallery]).score([described[it] for it in probes], enrolled)
        hits[probes] += (hands[gallery][scores.argmax(axis=1)] == hands[probes]) & scores.any(axis=1)
        tries[probes] += 1
    return hits, tries


def rate(hits, tries, people, chosen):
    """Per cent, with a 95% interval from resampling people."""
    counts = np.array([(hits[people == it].sum(), tries[people == it].sum()) for it in chosen])
    drawn = np.random.default_rng(0).choice(counts, (RESAMPLES, len(counts))).sum(axis=1)
    low, high = 100 * np.percentile(drawn[:, 0] / drawn[:, 1], (2.5, 97.5))
    return f"{100 * counts[:, 0].sum() / counts[:, 1].sum():.1f} ({low:.0f} to {high:.0f})"


def main(folder, finder="auto"):
    with (Path(folder) / "labels.csv").open(newline="") as file:
        rows = [it for it in csv.DictReader(file) if it["subject"]]
    described = {title: [] for title in METHODS}
    for row in rows:
        detection = detect_original((Path(folder) / row["file"]).read_bytes(), default_parameters(finder))
        for title, method in METHODS.items():
            described[title].append(method.describe(detection) if detection.is_usable else {})
    people = np.array([it["subject"] for it in rows])
    hands = np.array([it["subject"] + it["side"] for it in rows])
    tuned = tuned_people(people)
    groups = {"tuned on": tuned, "left out": sorted(set(people) - set(tuned)), "all": np.unique(people)}
    for title, method in METHODS.items():
        for enrolled_each in (1, 2, 4):
            counts = hits_and_tries(method, described[title], hands, enrolled_each)
            rates = [f"{name} {rate(*counts, people, it)}" for name, it in groups.items() if len(it)]
            print(f"{title}, up to {enrolled_each} enrolled:", "; ".join(rates), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
