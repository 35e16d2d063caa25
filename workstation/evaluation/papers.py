"""The experiments of Luo and Lin (2007) and of Xu et al. (2015), on a bounded part of the samples."""

from collections import ChainMap, Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from workstation.detection.geometry import Array
from workstation.detection.names import CREASE_NAMES, HAND_FINGERS, FingerName
from workstation.evaluation import splits
from workstation.evaluation.cohort import Cohort
from workstation.evaluation.measures.figures import LuoLinTrial, Papers, XuTrial
from workstation.evaluation.measures.rates import Tradeoff
from workstation.evaluation.measures.searches import probe_ranks
from workstation.evaluation.measures.verification import by_kind, curve, verification
from workstation.evaluation.scoring import Descriptions, DescriptionSets, Pairs, Scorer
from workstation.evaluation.splits import Split
from workstation.evaluation.trial import Protocol, compare
from workstation.matching.methods import ALL_ROIS, Selection, method_named
from workstation.support.translation import tr

MOST_SAMPLES = 850  # Luo and Lin had 824
SAMPLES_ENROLLED = (1, 2, 3, 4)
USUAL_FINGER: FingerName = "middle"  # Luo and Lin do not say which they took
ENOUGH_SEARCHED_HANDS = 20  # or half of those that have a second sample
FEATURE_LENGTHS = (5, 10, 15, 20, 30, 50)
MOMENT_ORDERS = (3, 5, 7, 9, 11, 13, 15, 20)
XU_METHODS = ("blpoc", "compcode", "pca", "gabor-hog")
_SINGLE_ROIS = [Selection(finger, crease) for finger in HAND_FINGERS for crease in CREASE_NAMES]
NEEDS = [
    *(("legendre", Selection(it)) for it in HAND_FINGERS),
    *((name, it) for name in XU_METHODS for it in (ALL_ROIS, *_SINGLE_ROIS)),
]


def chosen_samples(subject_ids: Sequence[str], seed: int) -> Array:
    """Whole subjects, drawn by seed until there are enough samples."""
    counts = Counter(subject_ids)
    turns = dict(zip(counts, np.random.default_rng(seed).permutation(len(counts)).tolist(), strict=True))
    return np.sort(np.argsort([turns[it] for it in subject_ids], kind="stable")[:MOST_SAMPLES])


def run_papers(protocol: Protocol, described: DescriptionSets) -> Papers:
    """`described` holds what NEEDS lists, for the chosen samples."""
    chosen = chosen_samples([it.subject_id for it in protocol.cohort.members], protocol.settings.seed)
    whole = protocol.split
    split = Split(*(np.intersect1d(it, chosen) for it in (whole.training, whole.gallery, whole.probes)))
    if not len(split.gallery):
        return Papers(0)
    luo_lin = _luo_lin(protocol, described, split)
    xu = [
        _xu(protocol, name, rois, described, split) for rois in (1, len(_SINGLE_ROIS)) for name in XU_METHODS
    ]
    return replace(luo_lin, xu=xu)


def nested_splits(cohort: Cohort, whole: Split, seed: int) -> dict[int, Split]:
    """By samples enrolled, drawn at random. Each gallery holds the one before, and the probes stay the same.

    The probes are what the fullest gallery leaves. One that would leave too few gets none at all.
    """
    shuffled = np.random.default_rng(seed).permutation(whole.tested)
    drawn = {it: splits.enroll_first(cohort, shuffled, it, whole.training) for it in SAMPLES_ENROLLED}
    searched_hands = {it: len(np.unique(cohort.hands[split.probes])) for it, split in drawn.items()}
    enough = min(ENOUGH_SEARCHED_HANDS, searched_hands[1] / 2)
    fullest = max((it for it, count in searched_hands.items() if count and count >= enough), default=1)
    probes = drawn[fullest].probes
    return {it: replace(split, probes=probes if it <= fullest else probes[:0]) for it, split in drawn.items()}


def _luo_lin(protocol: Protocol, described: DescriptionSets, whole: Split) -> Papers:
    """On one finger, as in the paper. Only `by_finger` also fuses a hand's four."""
    cohort = protocol.cohort
    tick = protocol.stage(tr("Luo and Lin's experiments"))
    by_enrolled = nested_splits(cohort, whole, protocol.settings.seed)
    usual = protocol.settings.parameters["legendre"]
    by_finger = _moments_by_finger(described)

    def trials(finger: str, changes: Sequence[dict[str, int]]) -> Iterator[LuoLinTrial]:
        for (enrolled, split), change in product(by_enrolled.items(), changes):
            table = {**usual, **change}
            method = method_named("legendre", table)
            scorer = Scorer(method, by_finger[finger], cohort, split.fitted_on, tick)
            ranks = probe_ranks(scorer.table(split.probes, split.gallery), split, cohort)
            rank1 = protocol.resampler.share(ranks == 1, cohort.subjects[split.probes])
            yield LuoLinTrial(
                finger, enrolled, int(table["feature_length"]), int(table["moment_order"]), rank1
            )

    one = next(
        it for it in ("single", usual.get("finger", ""), USUAL_FINGER) if it in by_finger and it != "all"
    )
    return Papers(
        len(whole.tested),
        list(trials(one, [{"feature_length": it} for it in FEATURE_LENGTHS])),
        list(trials(one, [{"moment_order": it} for it in MOMENT_ORDERS])),
        [it for finger in by_finger for it in trials(finger, [{}])],
    )


def _moments_by_finger(described: DescriptionSets) -> dict[str, Descriptions]:
    """Of each finger alone, and of "all" together."""
    alone: dict[str, Descriptions] = {it: described["legendre", Selection(it)] for it in HAND_FINGERS}
    fused = [None if None in it else dict(ChainMap(*it)) for it in zip(*alone.values(), strict=True)]
    return {"single": fused} if _shows_single_fingers(fused) else {**alone, "all": fused}


def _shows_single_fingers(descriptions: Descriptions) -> bool:
    return all("single" in it for it in descriptions if it)


def _xu(protocol: Protocol, name: str, rois: int, described: DescriptionSets, split: Split) -> XuTrial:
    """One ROI is compared only with the same place on other samples, and all places are pooled."""
    cohort = protocol.cohort
    tick = protocol.stage(tr("Xu et al.'s experiments with {method}").format(method=name))
    selections = [ALL_ROIS] if rois > 1 else _SINGLE_ROIS
    if _shows_single_fingers(described[name, ALL_ROIS]):  # then all four fingers are that one
        selections = selections[: len(CREASE_NAMES)]
        rois = min(rois, len(CREASE_NAMES))
    method = protocol.settings.method(name)
    pairs, closed, ranks = zip(
        *(
            compare(protocol, method, described[name, it], split, tick, share=1 / len(selections))
            for it in selections
        ),
        strict=True,
    )
    subjects = cohort.subjects[np.concatenate([it.probes for it in closed])]
    same, different = by_kind(Pairs.joined(pairs), cohort)
    rank1 = protocol.resampler.share(np.concatenate(ranks) == 1, subjects)
    rates = verification(same, different, cohort, protocol.resampler)
    return XuTrial(name, rois, rank1, rates, curve(Tradeoff(same.scores, different.scores)))
