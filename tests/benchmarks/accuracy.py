"""Measures every figure in docs/accuracy.md, one JSON line each.

python tests/benchmarks/accuracy.py SCRATCH [PART...]
"""

import argparse
import json
import os
import sys
import tempfile
from collections import Counter
from functools import cache
from unittest import mock

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
import real_sets
from degraded import CHANGES, changed

from workstation.matching import elastic
from workstation.matching.decision import decide
from workstation.matching.elastic import Probe
from workstation.matching.search.gallery import Gallery
from workstation.workflows.batch import in_order
from workstation.workflows.samples.analysis import analyse, default_parameters

CREASE = f"{sys.executable} -m workstation"
SETS = (*real_sets.REAL, "rough", "finger")
OTHER_METHODS = ("elastic-fingers", "legendre", "gabor-hog", "compcode", "pca", "blpoc")


def report(**figures):
    print(json.dumps(figures), flush=True)


def run_scorer(scratch, label, sets, seeds=(1,), **how):
    from score import score

    for name in sets:
        for seed in seeds[:1] if name in (*real_sets.REAL, "harsh") else seeds:
            figures = score(real_sets.folder(name, scratch, seed), **{"command": CREASE} | how)
            report(run=label, set=name, seed=seed, **figures)


def default(scratch):
    run_scorer(scratch, "default", (*SETS, "harsh"), seeds=(1, 2, 3))


def no_model(scratch):
    with tempfile.TemporaryDirectory() as empty, mock.patch.dict(os.environ, CREASE_MODELS=empty):
        run_scorer(scratch, "no model", (*SETS, "harsh"), seeds=(1, 2, 3))


def methods(scratch):
    for method in OTHER_METHODS:
        run_scorer(scratch, method, SETS, options=f"--method {method}", only="matching")
    for finder in ("threshold", "meanshift"):
        sets = (*real_sets.WITH_JOINTS, "rough", "finger")
        run_scorer(scratch, finder, sets, options=f"--finder {finder}", only="detection")


def baseline(scratch):
    sets = (*real_sets.REAL, "rough", "harsh")
    command = str(real_sets.TOOLS / "baseline")
    run_scorer(scratch, "baseline", sets, command=command)
    run_scorer(scratch, "baseline --palm", sets, command=command, options="--palm", only="matching")


@cache
def analysed(scratch, name, finder="auto", change=None):
    """Each sample's hand, template (None if it failed) and whether it is doubtful."""

    def work(sample):
        analysis = analyse(changed(sample.path, change), default_parameters(finder))
        return sample.hand, analysis.template, analysis.detection.status == "doubtful"

    return [result for _, result in in_order(work, real_sets.samples(name, scratch))]


def person_of(hand):
    return hand.rsplit("-", 1)[0]


def gallery_of(templates, subject_keys):
    gallery = Gallery(lambda keys: {key: templates[key] for key in keys})
    gallery.add(list(templates), subject_keys, b"".join(it.index_code() for it in templates.values()))
    return gallery


def walk_ups(enrolled, probes, hands):
    """Enrolls the first image of each of `hands`, and identifies every other image."""
    first = {hand: row for row, (hand, _, _) in reversed(list(enumerate(enrolled))) if hand in hands}
    templates = {row: enrolled[row][1] for row in first.values() if enrolled[row][1]}
    gallery = gallery_of(templates, list(templates))
    counts = Counter()
    for row, (hand, template, doubtful) in enumerate(probes):
        if row == first.get(hand):
            continue
        counts["known" if hand in first else "strangers"] += 1
        if template is not None:
            ranking = gallery.search(Probe(template))
            right, decision = (
                ranking.candidates[0].subject_key == first.get(hand),
                decide(ranking, doubtful=doubtful).decision,
            )
            counts.update(
                rank1=right,
                match=right and decision == "match",
                wrong_names=not right and decision == "match",
            )
            counts.update(strangers_in_review=hand not in first and decision == "review")
    if not counts["known"]:  # one picture a person
        return {key: counts[key] for key in ("strangers", "wrong_names", "strangers_in_review")}
    return dict(counts) | {key: round(100 * counts[key] / counts["known"], 1) for key in ("rank1", "match")}


def crossings(scratch):
    finders = [(("desk", "outline"), ("desk", finder)) for finder in ("landmarks", "threshold", "meanshift")]
    changes = [(("desk",), ("desk", "auto", change)) for change in ("third", "grey")]
    for pair in (*finders, *changes, (("desk",), ("rough",))):
        for enrolled, probes in (pair, pair[::-1]):
            gallery = analysed(scratch, *enrolled)
            figures = walk_ups(gallery, analysed(scratch, *probes), {hand for hand, _, _ in gallery})
            report(run="crossing", enrolled=enrolled, probes=probes, **figures)


def verdicts(scratch):
    for name in real_sets.REAL:
        everything = analysed(scratch, name)
        people = np.unique([person_of(hand) for hand, _, _ in everything])
        if len(people) < 2:
            continue
        for half in (0, 1):
            hands = {hand for hand, _, _ in everything if person_of(hand) in people[half::2]}
            report(run="verdicts", set=name, half=half, **walk_ups(everything, everything, hands))


def visits(scratch):
    """Frames of one `webcam` visit are enrolled among `crowd`, and the other visits' frames are searched."""
    crowd = [(hand, it) for hand, it, _ in analysed(scratch, "crowd") if it]
    hands = sorted({hand for hand, _ in crowd})
    own_key = len(hands)
    frames = analysed(scratch, "webcam")
    visit_of = [it.labels["visit"] for it in real_sets.samples("webcam", scratch)]
    for count in (1, 3):
        counts = Counter()
        for visit in sorted(set(visit_of)):
            usable = [it for (_, it, _), seen in zip(frames, visit_of, strict=True) if it and seen == visit]
            own = [usable[len(usable) * (2 * it + 1) // (2 * count)] for it in range(count)]  # evenly spread
            templates = [*(it for _, it in crowd), *own]
            subject_keys = [hands.index(hand) for hand, _ in crowd] + [own_key] * count
            gallery = gallery_of(dict(enumerate(templates)), subject_keys)
            for (_, template, doubtful), seen in zip(frames, visit_of, strict=True):
                counts["frames"] += seen != visit
                if template and seen != visit:
                    ranking = gallery.search(Probe(template))
                    if decide(ranking, doubtful=doubtful).decision == "match":
                        counts["named" if ranking.candidates[0].subject_key == own_key else "misnamed"] += 1
        named = round(100 * counts["named"] / counts["frames"], 1)
        report(
            run="visits", enrolled=count, frames=counts["frames"], named=named, wrong_names=counts["misnamed"]
        )


def _differ(labels):
    return np.not_equal.outer(labels, labels)


def tails(scratch):
    """How often strangers reach a score, against what it promises, when both sides share a flaw.

    Left hands are paired with right ones too. A person's own two hands are counted apart.
    """
    for name, change in [*((it, None) for it in (*SETS, "harsh")), *(("desk", it) for it in CHANGES)]:
        everything = analysed(scratch, name, "auto", change)
        hands, templates = zip(*((hand, it) for hand, it, _ in everything if it), strict=True)
        scores = elastic.score_all_pairs(templates)
        people = [person_of(it) for it in hands]
        are_strangers = np.triu(_differ(people))
        if not (rivals := scores[are_strangers]).size:
            continue
        own_other = scores[~_differ(people) & _differ(hands)]
        times = {
            f"times_promised_at_{it}": round(np.mean(np.greater(rivals, it)) * 10**it, 2) for it in (3, 4)
        }
        figures = walk_ups(everything, everything, set(sorted(set(hands))[::2]))
        figures["highest"] = round(float(rivals.max()), 1)
        if own_other.size:
            figures["highest_of_own_other_hand"] = round(float(own_other.max()), 1)
        report(run="tails", set=name, change=change, **times, **figures)


if __name__ == "__main__":
    parts = {
        it.__name__.replace("_", "-"): it
        for it in (default, no_model, crossings, verdicts, visits, tails, methods, baseline)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", help="a folder outside the repository, for the derived sets")
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    args = parser.parse_args()
    for part in args.parts or parts:
        parts[part](args.scratch)
