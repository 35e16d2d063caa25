"""Which samples train, which are enrolled and which are searched for."""

from dataclasses import dataclass

import numpy as np

from workstation.detection.geometry import Array
from workstation.evaluation.cohort import Cohort
from workstation.evaluation.errors import EvaluationError
from workstation.evaluation.settings import Settings
from workstation.support.translation import tr

_ROLES = {"training": 0, "train": 0, "gallery": 1, "probe": 2}


@dataclass(frozen=True, eq=False)
class Split:
    training: Array
    gallery: Array
    probes: Array

    @property
    def tested(self) -> Array:
        return np.union1d(self.gallery, self.probes)

    @property
    def fitted_on(self) -> Array:
        return self.training if len(self.training) else self.gallery


def make_split(cohort: Cohort, settings: Settings) -> Split:
    """Raises EvaluationError."""
    if settings.split_column:
        return _by_column(cohort, settings.split_column)
    random = np.random.default_rng(settings.seed)
    subjects = np.unique(cohort.subjects)
    trainers = random.permutation(subjects)[: int(np.ceil(settings.training_share * len(subjects)))]
    trains = np.isin(cohort.subjects, trainers)
    tested = np.flatnonzero(~trains)
    ordered = random.permutation(tested) if settings.gallery == "random" else tested
    return enroll_first(cohort, ordered, settings.samples_enrolled, np.flatnonzero(trains))


def enroll_first(cohort: Cohort, samples: Array, samples_enrolled: int, training: Array) -> Split:
    """The first samples of each hand are its gallery, even those that failed."""
    chosen = [sample for hand in cohort.by_hand(samples) for sample in hand[:samples_enrolled]]
    gallery = np.array(sorted(chosen), int)
    return Split(training, gallery, np.setdiff1d(samples, gallery))


def _by_column(cohort: Cohort, column: str) -> Split:
    words = cohort.column(column)
    for member, word in zip(cohort.members, words, strict=True):
        if word.casefold() not in _ROLES:
            text = tr('{sample} has "{word}" in the column "{column}". Write training, gallery or probe.')
            raise EvaluationError(text.format(sample=member.name, word=word, column=column))
    roles = np.array([_ROLES[word.casefold()] for word in words])
    return Split(*(np.flatnonzero(roles == role) for role in range(3)))


def closed_set(cohort: Cohort, split: Split, settings: Settings) -> Split:
    """The probes whose hand is in the gallery, both cut down by seed to the settings' limits."""
    hands = at_most(np.unique(cohort.hands[split.gallery]), settings.most_gallery_hands, settings.seed)
    gallery, probes = (it[np.isin(cohort.hands[it], hands)] for it in (split.gallery, split.probes))
    return Split(split.training, gallery, at_most(probes, settings.most_probes, settings.seed))


def open_set(cohort: Cohort, split: Split, settings: Settings) -> Split:
    """Half the subjects, enrolled from one sample each. Every other tested sample is a probe."""
    subjects, firsts = np.unique(cohort.subjects[split.gallery], return_index=True)
    people = np.random.default_rng(settings.seed).permutation(len(subjects))
    taking_part = people[: 2 * settings.most_gallery_hands]
    gallery = np.sort(split.gallery[firsts[taking_part[: (len(taking_part) + 1) // 2]]])
    others = np.setdiff1d(split.tested, gallery)
    probes = others[~np.isin(cohort.subjects[others], subjects[people[len(taking_part) :]])]
    return Split(split.training, gallery, at_most(probes, settings.most_probes, settings.seed))


def at_most(items: Array, limit: int, seed: int) -> Array:
    return np.sort(np.random.default_rng(seed).permutation(items)[:limit])
