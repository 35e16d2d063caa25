from dataclasses import replace

from workstation.detection.corrections import Corrections
from workstation.workflows import review
from workstation.workflows.enrollment import enroll
from workstation.workflows.identification import identify


def test_a_rejected_sample_is_not_searched_until_it_is_accepted(desk, hand):
    key = enroll(desk, "001", hand(1), "Study").sample_key
    review.reject(desk, key, "Wrong person")
    review.detect_again(desk, key, "outline")
    assert not identify(desk, hand(1, 1)).candidates and review.queue(desk, "rejected") == [key]
    review.accept(desk, key)
    assert identify(desk, hand(1, 1)).candidates[0].subject_id == "001"


def test_another_finder_keeps_corrections_and_outdates_a_prefetch(desk, hand):
    corrections = Corrections(side="left")
    key = enroll(desk, "001", replace(hand(1), corrections=corrections), "Study").sample_key
    desk.prefetch(key)
    review.detect_again(desk, key, "outline")
    loaded = desk.load_sample(key)
    assert (loaded.parameters.finder, loaded.corrections) == ("outline", corrections)
