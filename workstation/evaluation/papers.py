"""The experiments of Luo and Lin (2007) and of Xu et al. (2015), on a bounded part of the samples."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from workstation.detection.geometry import Array
from workstation.detection.names import CREASE_NAMES, HAND_FINGERS
from workstation.evaluation import splits
from workstation.evaluation.measures.figures import LuoLinTrial, Papers, XuTrial
from workstation.evaluation.measures.searches import probe_ranks
from workstation.evaluation.measures.verification import by_kind, verification
from workstation.evaluation.scoring import Descriptions, DescriptionSets, Pairs, Scorer
from workstation.evaluation.splits import Split
from workstation.evaluation.trial import Protocol, compare
from workstation.matching.methods import ALL_ROIS, Selection, method_named
from workstation.support.translation import tr

MOST_SAMPLES = 850  # Luo and Lin had 824
SAMPLES_ENROLLED = (1, 2, 3, 4)
FEATURE_LENGTHS = (5, 10, 15, 20, 30, 50)
MOMENT_ORDERS = (3, 5, 7, 9, 11, 13, 15, 20)
XU_METHODS = ("blpoc", "compcode", "pca", "gabor-hog")
_SINGLE_ROIS = [Selection(finger, crease) for finger in HAND_FINGERS for crease in CREASE_NAMES]
NEEDS = [("legendre", ALL_ROIS), *((name, it) for name in XU_METHODS for it in (ALL_ROIS, *_SINGLE_ROIS))]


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
    by_length, by_order = _luo_lin(protocol, described["legendre", ALL_ROIS], split)
    xu = [
        _xu(protocol, name, rois, described, split) for rois in (1, len(_SINGLE_ROIS)) for name in XU_METHODS
    ]
    return Papers(len(split.tested), by_length, by_order, xu)


def _luo_lin(
    protocol: Protocol, moments: Descriptions, whole: Split
) -> tuple[list[LuoLinTrial], list[LuoLinTrial]]:
    """As in the paper, each hand's enrolled samples are drawn at random and the rest are probes."""
    cohort = protocol.cohort
    settings = protocol.settings
    tick = protocol.stage(tr("Luo and Lin's experiments"))
    shuffled = np.random.default_rng(settings.seed).permutation(whole.tested)
    usual = settings.parameters["legendre"]

    def trial(enrolled: int, **changes: int) -> LuoLinTrial:
        split = splits.enroll_first(cohort, shuffled, enrolled, whole.training)
        table = {**usual, **changes}
        scorer = Scorer(method_named("legendre", table), moments, cohort, split.fitted_on, tick)
        ranks = probe_ranks(scorer.table(split.probes, split.gallery), split, cohort)
        rank1 = protocol.resampler.share(ranks == 1, cohort.subjects[split.probes])
        return LuoLinTrial(enrolled, int(table["feature_length"]), int(table["moment_order"]), rank1)

    return (
        [trial(enrolled, feature_length=it) for enrolled in SAMPLES_ENROLLED for it in FEATURE_LENGTHS],
        [trial(enrolled, moment_order=it) for enrolled in SAMPLES_ENROLLED for it in MOMENT_ORDERS],
    )


def _xu(protocol: Protocol, name: str, rois: int, described: DescriptionSets, split: Split) -> XuTrial:
    """One ROI is compared only with the same place on other samples, and all places are pooled."""
    cohort = protocol.cohort
    tick = protocol.stage(tr("Xu et al.'s experiments with {method}").format(method=name))
    selections = [ALL_ROIS] if rois > 1 else _SINGLE_ROIS
    if all("single" in it for it in described[name, ALL_ROIS] if it):  # then all four fingers are that one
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
    rates = verification(*by_kind(Pairs.joined(pairs), cohort), cohort, protocol.resampler)
    return XuTrial(name, rois, protocol.resampler.share(np.concatenate(ranks) == 1, subjects), rates)
