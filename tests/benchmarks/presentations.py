"""Whether a presentation's many tries raise the risk to strangers, and what they gain for the enrolled.

    python tests/benchmarks/presentations.py SCRATCH [SET...]

A presentation is up to five pictures of one hand. They differ more than a camera's frames do, which gives a
stranger more chances. Against it stand up to three pictures of each other hand, or the first of its own.
"""

import pickle
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from real_sets import samples

from workstation.matching.decision import DEFAULT_RISK, threshold
from workstation.matching.elastic import score_all_pairs
from workstation.matching.search.frames import over_frames
from workstation.matching.search.fusion import fuse
from workstation.matching.search.gallery import Candidate, Ranking
from workstation.matching.template import TEMPLATE_VERSION
from workstation.workflows.live.evidence import MOST_TRIES
from workstation.workflows.samples.analysis import analyse_file, default_parameters

SETS = ("desk", "crowd", "pose", "rooms", "harsh")
MOST_ENROLLED = 3
NEEDED = threshold(DEFAULT_RISK, 100_000)


def scored(name, scratch):
    """Each usable picture's hand and template, and the scores of all pairs."""
    cache = Path(scratch) / f"presentations-{name}-{TEMPLATE_VERSION}.pickle"
    if not cache.exists():
        found = [
            (it.hand, analyse_file(it.path, default_parameters()).template) for it in samples(name, scratch)
        ]
        hands, templates = zip(*(it for it in found if it[1]), strict=True)
        cache.write_bytes(pickle.dumps((hands, templates, score_all_pairs(templates))))
    return pickle.loads(cache.read_bytes())


def ways(frames, enrolled, templates, table):
    """The score of the first picture, of the best with no price for the tries, and of the presentation."""
    rankings = []
    for frame in frames:
        best_first = sorted(enrolled, key=lambda it: -table[frame, it])
        score = fuse(table[frame, best_first].tolist(), [templates[it] for it in best_first])
        rankings.append(Ranking((Candidate(1, 1, score),), 1))
    shown = [templates[it] for it in frames]
    while_in_view = [over_frames(rankings[:n], shown[:n], MOST_TRIES) for n in range(1, len(frames) + 1)]
    verdicts = [*while_in_view, over_frames(rankings, shown, len(frames))]
    singles, fused = ([it.candidates[0].score for it in each] for each in (rankings, verdicts))
    return singles[0], max(singles), max(fused)


def report(name, scratch):
    hands, templates, table = scored(name, scratch)
    pictures = defaultdict(list)
    for index, hand in enumerate(hands):
        pictures[hand].append(index)
    several = [it for it in pictures.values() if len(it) > 1]
    strangers = np.array(
        [
            ways(own[:MOST_TRIES], other[:MOST_ENROLLED], templates, table)
            for own in several
            for other in pictures.values()
            if other is not own
        ]
    )
    owners = np.array([ways(own[1 : MOST_TRIES + 1], own[:1], templates, table) for own in several])
    print(f"{name}: {len(several)} presentations, {len(strangers)} against other hands")
    for column, way in enumerate(("one picture", "best picture", "presentation")):
        wrong, right = strangers[:, column], owners[:, column]
        over = ", ".join(
            f"over {it}: {(wrong > it).sum()} of {len(wrong) / 10**it:.1f} promised" for it in (2, 3, 4)
        )
        sure = f"owners over {NEEDED:.0f}: {(right > NEEDED).sum()}"
        print(f"  {way:13}{over}; highest {wrong.max():.1f}; {sure}", flush=True)


if __name__ == "__main__":
    for name in sys.argv[2:] or SETS:
        report(name, sys.argv[1])
