from contextlib import closing

import pytest

from tests.workflows.subjects.test_erasure import plain_pages
from workstation.detection.records import Parameters
from workstation.workflows import audit
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.exports.exporting import export
from workstation.workflows.maintenance.backup import backup
from workstation.workflows.maintenance.checking import check
from workstation.workflows.maintenance.merging import merge
from workstation.workflows.maintenance.restoring import restore
from workstation.workflows.recognition.duplicates import flagged_duplicates
from workstation.workflows.recognition.enrollment import always_flag, enroll
from workstation.workflows.recognition.identification import verify
from workstation.workflows.samples import review
from workstation.workflows.samples.analysis import analyse
from workstation.workflows.subjects.erasure import copies_holding, erase
from workstation.workflows.subjects.record_merging import (
    HandsDifferError,
    compare_hands,
    merge_subjects,
    undo_merge,
)
from workstation.workflows.subjects.roster import Roster, look_up, store_roster
from workstation.workflows.subjects.subject_editing import edit_subject, load_record

pytestmark = pytest.mark.slow


@pytest.fixture
def keys(desk, hand):
    """Of two different people."""
    store_roster(desk, Roster({"id-b": "Name Bee"}))
    a, b = (enroll(desk, f"id-{it}", hand(n), f"consent-{it}").subject.key for n, it in enumerate("ab", 1))
    edit_subject(desk, b, "id-b", "Name Bee", "note-b")
    return a, b


def merge_anyway(desk, kept_key, absorbed_key):
    return merge_subjects(desk, kept_key, absorbed_key, though_hands_differ=True)


def state(desk):
    people = [
        (it, desk.samples(it.id), desk.consents(it), copies_holding(desk, it.key)) for it in desk.subjects()
    ]
    return people, flagged_duplicates(desk), look_up(desk, "id-b")


def counts(desk):
    return {it.id: it.sample_count for it in desk.subjects()}


def test_hands_that_differ_are_merged_only_knowingly_and_name_nobody(desk, keys, hand):
    assert compare_hands(desk, *keys).differ
    with pytest.raises(HandsDifferError):
        merge_subjects(desk, *keys)
    merge_anyway(desk, *keys)
    assert [verify(desk, "id-a", hand(n, 1)).decision for n in (1, 2)] == ["match", "review"]


def test_a_hand_that_cannot_be_compared_names_nobody_after_a_merge(desk, keys, hand_png):
    first, second = (analyse(hand_png(3, n, "left"), Parameters()) for n in (0, 1))
    left = enroll(desk, "left", first, "agreed").subject.key
    assert compare_hands(desk, keys[0], left) is None
    merge_subjects(desk, keys[0], left)
    assert verify(desk, "id-a", second).decision == "review"


def test_merges_are_undone_in_reverse_order_after_a_restart(desk, keys, hand, tmp_path):
    a, b = keys
    twin = enroll(desk, "twin", hand(2, 1), "agreed", judge=always_flag)
    review.accept(desk, twin.sample_key)
    export(desk, tmp_path / "of b", b)
    before = state(desk)
    merge_subjects(desk, b, twin.subject.key)
    merge_anyway(desk, a, b)
    desk.close()
    with closing(Desk.open(desk.database.path, "secret", Parameters())) as again:
        with pytest.raises(RefusedError, match="latest"):
            undo_merge(again, a, twin.subject.key)
        assert load_record(again, a).last_merge.absorbed.id == "id-b"
        undo_merge(again, a, b)
        undo_merge(again, b, twin.subject.key)
        assert state(again) == before
        assert load_record(again, a).last_merge is None and check(again).problems == []


def test_later_work_goes_to_whom_it_belongs(desk, keys, hand):
    a, b = keys
    merged = merge_anyway(desk, a, b)
    for person in (1, 2):
        review.accept(desk, enroll(desk, "id-a", hand(person, 1), judge=always_flag).sample_key)
    edit_subject(desk, a, "id-a", merged.name, f"{merged.notes}\nlater")
    enroll(desk, "id-b", hand(3), "agreed")
    assert undo_merge(desk, a, b).id == "id-b (2)"
    assert counts(desk) == {"id-a": 2, "id-b": 1, "id-b (2)": 2}
    assert (desk.subject("id-a").name, desk.subject("id-a").notes) == ("", "later")
    assert [verify(desk, it, hand(2, 2)).decision for it in ("id-a", "id-b (2)")] == ["no_match", "match"]


def test_the_log_stays_true_to_its_time(desk, keys, hand):
    def verified():
        mentions = [it.subject for it in reversed(audit.entries(desk, action="verify"))]
        return [(it.subject_id, it.name, it.now) for it in mentions]

    a, b = keys
    verify(desk, "id-b", hand(2, 1))
    verify(desk, "id-a", hand(1, 1))
    merge_anyway(desk, a, b)
    edit_subject(desk, a, "id-c", "Name Cee", "")
    verify(desk, "id-c", hand(1, 1))
    now = "id-c", "Name Cee"
    assert verified() == [("id-b", "Name Bee", now), ("id-a", "", now), (*now, None)]
    undo_merge(desk, a, b)
    assert verified() == [("id-b", "Name Bee", None), ("id-a", "", now), (*now, None)]


@pytest.mark.parametrize("is_undone", [False, True])
def test_an_erasure_leaves_nothing_of_a_merge(desk, keys, hand, is_undone):
    a, b = keys
    verify(desk, "id-b", hand(2, 1))
    merge_anyway(desk, a, b)
    if is_undone:
        undo_merge(desk, a, b)
    erase(desk, b if is_undone else a)
    pages = plain_pages(desk.database.path)
    assert [it for it in (b"id-b", b"Name Bee", b"name bee", b"note-b", b"consent-b") if it in pages] == []
    assert (b"id-a" in pages) == is_undone


def test_the_log_keeps_no_id_that_was_borrowed_from_an_erased_person(desk, hand):
    store_roster(desk, Roster({"id-b": "Name Bee"}))
    mistyped = enroll(desk, "id-b", hand(1), "agreed").subject.key
    edit_subject(desk, mistyped, "id-a", "Name Ay", "")
    erase(desk, enroll(desk, "id-b", hand(2), "agreed").subject.key)
    pages = plain_pages(desk.database.path)
    assert b"id-b" not in pages and b"Name Bee" not in pages


def test_a_backup_of_the_merged_record_neither_merges_again_nor_erases_the_wrong_one(desk, keys, tmp_path):
    merge_anyway(desk, *keys)
    saved = backup(desk, tmp_path / "merged.db").path
    undo_merge(desk, *keys)
    assert len(merge(desk, saved).conflicts) == 1 and counts(desk) == {"id-a": 1, "id-b": 1}
    erase(desk, keys[1])
    assert merge(desk, saved, agrees=lambda _: True).erased_here == 0 and counts(desk) == {"id-a": 1}
    desk.close()
    done = restore(desk.database.path, saved, "secret")
    with closing(Desk.open(desk.database.path, "secret", Parameters())) as restored:
        assert counts(restored) == {"id-a": 1} and restored.subject("id-a").name == ""
    with closing(Desk.open(saved, "secret", Parameters())) as far:
        assert merge(far, done.kept, agrees=lambda _: True).erased_here == 1 and counts(far) == {"id-a": 1}
