from dataclasses import replace

import pytest

from workstation.detection.corrections import Corrections
from workstation.workflows.errors import RefusedError
from workstation.workflows.recognition.enrollment import enroll
from workstation.workflows.recognition.identification import identify
from workstation.workflows.samples import review
from workstation.workflows.samples.editing import Editor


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


def test_undoing_a_rejection_brings_the_sample_back_into_searches(desk, hand):
    key, editor = enroll(desk, "001", hand(1), "Study").sample_key, Editor(desk, lambda _: None)
    editor.reject(key, "Smudged")
    editor.undo(None)
    assert identify(desk, hand(1, 1)).decision == "match"
    editor.redo(None)
    review.accept(desk, key)
    with pytest.raises(RefusedError, match="judged elsewhere"):
        editor.undo(None)
    assert desk.samples("001")[0].review_state == "accepted"
