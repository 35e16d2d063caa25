from dataclasses import replace

import pytest

from workstation.workflows.recognition.enrollment import always_flag, enroll
from workstation.workflows.samples import review
from workstation.workflows.samples.same_hand import Scores, same_hand

pytestmark = pytest.mark.slow


def test_only_the_searched_samples_of_this_hand_are_compared(desk, hand):
    def of_other_side(analysis):
        return replace(analysis, template=analysis.template.mirrored())

    given = hand(1), hand(1, 1), of_other_side(hand(1, 2)), of_other_side(hand(2)), hand(1, 3)
    own, second, mirrored, _, rejected = (
        enroll(desk, "a", it, "agreed", judge=always_flag).sample_key for it in given
    )
    enroll(desk, "b", hand(3), "agreed")
    review.reject(desk, rejected, "smeared")
    found = same_hand(desk, own, hand(1))
    assert list(found.others) == [mirrored, second]
    assert found.automatic == found.scores(hand(1).template)
    assert found.automatic.fused > found.scores(hand(3).template).fused
    assert found.scores(None) == Scores()
