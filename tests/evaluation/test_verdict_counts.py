from types import SimpleNamespace

import numpy as np

from workstation.evaluation.cohort import Cohort, Member
from workstation.evaluation.measures.searches import verdicts
from workstation.evaluation.splits import Split
from workstation.matching.search.gallery import Candidate, Ranking


def test_a_poor_probe_that_fits_nobody_is_asked_for_again_and_not_called_a_stranger():
    cohort = Cohort([Member(str(place), subject, {}) for place, subject in enumerate("aaaabb")])
    split = Split(np.empty(0, int), np.array([0]), np.arange(1, 6))
    acquired = np.array([1, 1, 1, 0, 1, 1], bool)
    poor = np.array([0, 0, 1, 0, 0, 1], bool)
    counting = SimpleNamespace(share=lambda flags, _: int(flags.sum()))
    nobody_alike = Ranking((Candidate(0, 0, 0.5),), 1)
    found = verdicts(lambda _: nobody_alike, acquired, poor, poor, split, cohort, counting, lambda *_: None)
    assert (found.mates_unusable, found.mates_called_strangers, found.mates_missed) == (2, 1, 3)
    assert found.strangers_unusable == 1
