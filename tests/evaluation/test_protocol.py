"""Splits, pairs and trials, with a method that compares plain numbers."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import ClassVar

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workstation.evaluation import splits
from workstation.evaluation.cohort import Cohort, Member
from workstation.evaluation.comparison import within_run
from workstation.evaluation.errors import EvaluationError
from workstation.evaluation.measures.intervals import Resampler
from workstation.evaluation.papers import nested_splits
from workstation.evaluation.reporting.layout.records import cell
from workstation.evaluation.scoring import Scorer
from workstation.evaluation.settings import Settings
from workstation.evaluation.trial import Protocol, System, run_trial
from workstation.matching.methods import Method


def idle(*_):
    pass


@dataclass(frozen=True)
class Nearness(Method):
    name = "nearness"
    is_fitted = True
    fits: ClassVar[list] = []

    def describe(self, detection, selection=None):
        raise NotImplementedError

    def fit(self, enrolled, hands=None):
        self.fits.append(set(enrolled))
        return self

    def score(self, probes, gallery, progress=None):
        return -abs(np.subtract.outer(probes, gallery))

    def score_all_pairs(self, descriptions, progress=None):
        return self.score(descriptions, descriptions)


def people(subjects, samples, labels=lambda subject, sample: {}):
    places = [(subject, sample) for subject in range(subjects) for sample in range(samples)]
    cohort = Cohort([Member(f"{a}_{b}", str(a), labels(a, b)) for a, b in places])
    return cohort, [100 * subject + sample for subject, sample in places]


def trial(cohort, descriptions, method=None, **changes):
    settings = Settings(**changes)
    resampler = Resampler(cohort.subjects.max() + 1, 20, 0, idle)
    protocol = Protocol(cohort, splits.make_split(cohort, settings), settings, resampler, lambda _: idle)
    Nearness.fits.clear()
    return run_trial(
        protocol, System("n", method or Nearness(), "automatic", descriptions, *np.zeros((2, len(cohort))))
    )


def test_the_side_column_wins_then_detection_then_the_usual_hand():
    sides = [("L", "right"), ("Left", None), ("", "right"), ("", "left"), ("", None)]
    cohort = Cohort([Member("", "a", {"side": label}, found) for label, found in sides])
    assert cohort.hands.tolist() == [0, 0, 1, 0, 0]


def test_failures_stay_in_every_denominator():
    cohort, descriptions = people(4, 3)
    descriptions[0] = descriptions[4] = None  # a gallery sample and a probe
    figures, _ = trial(cohort, descriptions)
    assert (figures.verification.same_hand_pairs, figures.verification.different_hand_pairs) == (12, 54)
    assert figures.verification.eer.value == pytest.approx(4 / 12)
    assert (figures.acquired_only.same_hand_pairs, figures.acquired_only.eer.value) == (8, 0)
    assert (figures.identification.rank1.count, figures.identification.rank1.total) == (5, 8)
    assert (figures.failures_to_acquire.count, figures.failures_to_enroll.count) == (2, 1)
    assert figures.open_set.mated_searches + figures.open_set.stranger_searches == 10


def test_nothing_is_fitted_on_a_probe():
    cohort, descriptions = people(6, 3)
    trial(cohort, descriptions)
    closed, opened = Nearness.fits
    assert closed == set(range(0, 600, 100))
    assert len(opened) == 3 and opened < closed


def test_training_subjects_are_fitted_on_and_never_tested():
    cohort, descriptions = people(6, 3)
    _, pairs = trial(cohort, descriptions, training_share=0.5, seed=3)
    tested = {descriptions[it] for it in np.r_[pairs.first, pairs.second]}
    assert len(tested) == 9
    assert Nearness.fits == [set(descriptions) - tested] * 2


def test_a_column_splits_and_a_wrong_word_is_named():
    cohort, _ = people(2, 3, lambda _, sample: {"use": ("Probe", "train", "GALLERY")[sample], "bad": "test"})
    split = splits.make_split(cohort, Settings(split_column="use"))
    assert [it.tolist() for it in (split.training, split.gallery, split.probes)] == [[1, 4], [2, 5], [0, 3]]
    with pytest.raises(EvaluationError, match='0_0 has "test"'):
        splits.make_split(cohort, Settings(split_column="bad"))


def test_a_random_gallery_follows_its_seed():
    cohort, _ = people(20, 4)
    a, again, b = (splits.make_split(cohort, Settings(gallery="random", seed=it)).gallery for it in (1, 1, 2))
    assert a.tolist() == again.tolist() != b.tolist()
    assert cohort.hands[a].tolist() == list(range(20))


@given(st.integers(2, 40), st.integers(1, 5), st.integers(200, 2000))
def test_a_sample_of_pairs_is_bounded_and_keeps_every_same_hand_pair(subjects, samples, limit):
    cohort, descriptions = people(subjects, samples)
    everyone = np.arange(len(cohort))
    pairs = Scorer(Nearness(), descriptions, cohort, everyone, idle).sampled_pairs(everyone, limit, 0)
    same = cohort.hands[pairs.first] == cohort.hands[pairs.second]
    assert same.sum() == subjects * samples * (samples - 1) // 2
    assert (~same).sum() <= limit
    assert len(set(map(frozenset, zip(pairs.first, pairs.second, strict=True)))) == len(pairs)
    assert (
        pairs.scores == -abs(np.take(descriptions, pairs.first) - np.take(descriptions, pairs.second))
    ).all()


def test_tiles_cover_all_pairs():
    cohort, descriptions = people(100, 3)
    everyone = np.arange(300)
    scores = Scorer(Nearness(), descriptions, cohort, everyone, idle).all_pairs(everyone)
    assert (scores == Nearness().score_all_pairs(descriptions)).all()


def test_large_sets_keep_to_the_limits():
    cohort, descriptions = people(60, 4)
    figures, _ = trial(cohort, descriptions, most_different_pairs=2400, most_gallery_hands=10, most_probes=25)
    assert 2200 < figures.verification.different_hand_pairs <= 2400
    assert figures.verification.same_hand_pairs == 360
    assert (figures.identification.gallery_hands, figures.identification.rank1.total) == (10, 25)
    assert figures.identification.rank1.count == 25
    assert figures.open_set.subjects_enrolled == 10
    assert figures.open_set.mated_searches + figures.open_set.stranger_searches == 25


def test_visits_and_groups_show_where_the_errors_lie():
    cohort, descriptions = people(4, 3, lambda a, b: {"visit": "xxy"[b], "skin": "ab"[a % 2]})
    descriptions[2] = 10_000  # the later visit of a subject in group a
    figures, _ = trial(cohort, descriptions, breakdowns=("skin",))
    same, other = figures.visits.values()
    assert (same.same_hand_pairs, same.eer.value) == (4, 0)
    assert (other.same_hand_pairs, other.missed_at[1e-2].value) == (8, 0.25)
    assert [(it.value, it.rank1.count, it.rank1.total) for it in figures.groups] == [("a", 3, 4), ("b", 4, 4)]


def test_a_calibrated_method_gives_verdicts_without_stored_templates():
    class Calibrated(Nearness):
        is_calibrated = True

        def score(self, probes, gallery, progress=None):
            return 20.0 * (abs(np.subtract.outer(probes, gallery)) < 10)

    figures, _ = trial(*people(6, 3), Calibrated())
    verdicts = figures.open_set.verdicts
    assert verdicts.right_matches.count == verdicts.right_matches.total == 6
    assert (verdicts.strangers_named.count, verdicts.strangers_named.total) == (0, 9)


def test_a_rate_needs_enough_strangers():
    figures, _ = trial(*people(16, 2))
    assert (figures.verification.different_hand_pairs, figures.open_set.stranger_searches) == (480, 16)
    shown = [cell(it).text for it in figures.verification.missed_at.values()]
    assert shown == ["0%", "too few to measure", "too few to measure"]
    assert [it.needs for it in figures.open_set.fnir_at.values()] == [30, 300, 3000]


@pytest.mark.parametrize(("samples", "measured"), [(8, 4), (5, 4), (3, 2), (2, 1)])
def test_the_papers_columns_share_their_probes(samples, measured):
    cohort, _ = people(10, samples)
    drawn = list(nested_splits(cohort, splits.make_split(cohort, Settings()), 0).values())
    assert [len(it.probes) for it in drawn] == [10 * (samples - measured)] * measured + [0] * (4 - measured)
    for enrolled, (smaller, larger) in enumerate(pairwise(drawn[:measured]), 1):
        assert smaller.probes.tolist() == larger.probes.tolist()
        assert len(smaller.gallery) == 10 * enrolled and set(smaller.gallery) < set(larger.gallery)
        assert set(larger.gallery).isdisjoint(larger.probes)


def test_a_correction_is_listed_first_and_then_what_it_changed():
    cohort, descriptions = people(4, 2)
    corrected = replace(trial(cohort, descriptions)[0], version="corrected")
    descriptions[3] = 302  # nearest to the last subject
    automatic, _ = trial(cohort, descriptions)
    (found,) = within_run([automatic, corrected], edited={3, 5})
    assert [(it.after.name, it.direction, it.is_edited) for it in found.changes] == [
        ("1_1", "better", True),
        ("2_1", "even", True),
        ("1_0", "better", False),
        ("3_1", "better", False),
    ]
    assert (found.changes[0].before.rank, found.changes[0].after.rank) == (3, 1)
