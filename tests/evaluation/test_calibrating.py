from collections import Counter

import numpy as np
import pytest

from workstation.evaluation import calibrating
from workstation.evaluation.errors import EvaluationError
from workstation.matching.calibration import Calibration, shipped
from workstation.matching.parts import PALM_PART, Fit

MEANS = np.array([0.2] * PALM_PART + [0.1])
SPREADS = np.array([0.03] * PALM_PART + [0.01])


def strangers(pairs, seed, likeness=0.0):
    """`likeness` is in spreads."""
    noise = np.random.default_rng(seed).normal(likeness, 1, (pairs, PALM_PART + 1))
    return Fit(MEANS + SPREADS * noise, np.ones_like(noise))


def times_promised(fit, constants):
    return calibrating.check({"": fit}, constants)[""].times_promised


def test_the_fit_finds_chance_and_keeps_the_promise_on_other_pairs():
    constants = calibrating.fit_calibration([strangers(100_000, 0)])
    assert (constants.finger.mean, constants.finger.spread) == pytest.approx((0.2, 0.03), abs=3e-4)
    assert (constants.palm.mean, constants.palm.spread) == pytest.approx((0.1, 0.01), abs=3e-4)
    others = strangers(300_000, 1)
    assert all(0.15 < it < 1 for it in times_promised(others, constants).values())
    assert times_promised(others, shipped())[3] > 10
    assert Calibration.from_json(constants.to_json()) == constants


def test_the_promise_holds_in_the_group_whose_strangers_are_most_alike():
    usual = strangers(100_000, 0)
    others = strangers(100_000, 2, likeness=0.4)
    assert times_promised(others, calibrating.fit_calibration([usual]))[3] > 2
    both = calibrating.fit_calibration([usual, strangers(20_000, 1, likeness=0.4)])
    assert times_promised(others, both)[3] < 1


def test_a_small_group_has_no_say_and_an_empty_one_is_not_checked():
    usual = strangers(5000, 0)
    constants = calibrating.fit_calibration([usual])
    assert calibrating.fit_calibration([usual, strangers(100, 1, likeness=5)]) == constants
    assert list(calibrating.check({"usual": usual, "empty": strangers(0, 0)}, constants)) == ["usual"]


def test_too_few_pairs_are_refused():
    with pytest.raises(EvaluationError, match="the most is 1,999"):
        calibrating.fit_calibration([strangers(1999, 0), strangers(1500, 1)])


@pytest.mark.parametrize("palms", [0, 1200])
def test_groups_with_too_few_palms_are_refused(palms):
    groups = [strangers(3000, seed) for seed in (0, 1)]
    for group in groups:
        group.coverage[palms:, PALM_PART] = 0
    with pytest.raises(EvaluationError, match="palm whole"):
        calibrating.fit_calibration(groups)


def test_a_large_group_is_sampled_evenly_among_its_people():
    people = ["much photographed"] * 5000 + [str(it) for it in range(299)] * 3
    chosen = calibrating.chosen_pictures(people)
    assert len(set(chosen)) == calibrating.MOST_PICTURES
    assert set(Counter(people[it] for it in chosen).values()) == {2}
    assert calibrating.chosen_pictures(people) == chosen
    assert calibrating.chosen_pictures(["a", "a", "b"]) == [0, 1, 2]


def test_pictures_of_one_person_are_no_pair_of_strangers():
    assert calibrating.stranger_pairs(["a", "a", "a", "b", "c"]) == 7
