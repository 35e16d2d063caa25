"""Writes the labels file that resources/calibration.json is fitted on, and prints its path.

crease calibrate "$(python tests/benchmarks/calibration_labels.py SCRATCH)" --out resources/calibration.json
"""

import argparse
import csv
from pathlib import Path

import real_sets
from degraded import FITTED_CHANGES, changed

SETS = ("desk", "strangers", "crowd", "wild", "harsh")


def degraded_copy(sample, change, scratch):
    path = scratch / "degraded" / change.replace(" ", "-") / sample.path.name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".draft")
        draft.write_bytes(changed(sample.path, change))
        draft.rename(path)
    return path


def rows(scratch):
    """No two sets use one id for different people, and `desk` shares its ids with what is made from it."""
    for name in SETS:
        for sample in real_sets.samples(name, scratch):
            yield sample.path, sample.labels["subject"], name
    for change in FITTED_CHANGES:
        for sample in real_sets.samples("desk", scratch):
            yield degraded_copy(sample, change, scratch), sample.labels["subject"], f"desk {change}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", type=Path, help="a folder outside the repository, for the derived sets")
    folder = parser.parse_args().scratch.resolve()
    table = [("file", "subject", "group"), *rows(folder)]
    labels = folder / "calibration.csv"
    with labels.open("w", newline="") as file:
        csv.writer(file).writerows(table)
    print(labels)
